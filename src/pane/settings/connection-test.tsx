import { mergeClasses } from "@fluentui/react-components";
import { useCallback, useEffect, useRef } from "react";
import type { ModelChoice } from "../../model/choice.ts";
import { testConnection } from "../../model/connection-test.ts";
import { Callout } from "../parts/callout.tsx";
import { Mark } from "../parts/mark.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";
import { useLoaded } from "../use-loaded.ts";

/** Tests the choice for as long as it is shown, and again for each new one. */
export function ConnectionTest({ choice }: { choice: ModelChoice }) {
  const shared = useSharedStyles();
  const test = useLoaded(useCallback((signal) => testConnection(choice, signal), [choice]));
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (test.state !== "loading") outcome.current?.scrollIntoView({ block: "nearest" });
  }, [test]);
  return (
    <div ref={outcome} role="status">
      {test.state === "loading" && (
        <p className={mergeClasses(shared.row, shared.muted)}>
          <Mark kind="working" /> Asking {choice.model}
        </p>
      )}
      {test.state === "ready" && (
        <Callout tone={test.value.callsTools ? "success" : "warning"}>{test.value.message}</Callout>
      )}
      {test.state === "failed" && (
        <Callout tone="error">
          <Markdown text={test.reason} />
        </Callout>
      )}
    </div>
  );
}
