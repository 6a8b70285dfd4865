import { mergeClasses } from "@fluentui/react-components";
import { useCallback, useEffect, useRef } from "react";
import { mainPrompt } from "../../assistant/engine/main-prompt.ts";
import { type ModelChoice, modelKey } from "../../model/choice.ts";
import { testConnection } from "../../model/connection-test.ts";
import { useAssistant } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Mark } from "../parts/mark.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";
import { useLoaded } from "../use-loaded.ts";

/** Tests the choice for as long as it is shown, and again for each new one. */
export function ConnectionTest({ choice }: { choice: ModelChoice }) {
  const shared = useSharedStyles();
  const { setup } = useAssistant();
  const test = useLoaded(
    useCallback(
      (signal) =>
        testConnection({ ...choice, ...setup.settings.get().stated?.[modelKey(choice)] }, mainPrompt(), signal),
      [choice, setup],
    ),
  );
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
        <Callout tone={test.value.isFit ? "success" : "warning"}>
          <div className={shared.tight}>
            {[test.value.message, ...test.value.details].map((line) => (
              <div key={line}>{line}</div>
            ))}
          </div>
        </Callout>
      )}
      {test.state === "failed" && (
        <Callout tone="error">
          <Markdown text={test.reason} />
        </Callout>
      )}
    </div>
  );
}
