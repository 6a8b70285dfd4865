import { ErrorCircleRegular } from "@fluentui/react-icons";
import { useCallback } from "react";
import { openAssistant } from "../assistant/open.ts";
import type { Workbook } from "../workbook/workbook.ts";
import { Boundary } from "./parts/boundary.tsx";
import { Placard, Waiting } from "./parts/placard.tsx";
import { Shell } from "./shell.tsx";
import { useLoaded } from "./use-loaded.ts";

/** Fills its parent, inside a `FluentProvider`. */
export function Pane({ workbook }: { workbook: Workbook }) {
  const open = useCallback(
    async (replaced: AbortSignal) => {
      const assistant = await openAssistant(workbook);
      if (replaced.aborted) await assistant.close();
      else replaced.addEventListener("abort", () => assistant.close());
      return assistant;
    },
    [workbook],
  );
  const opened = useLoaded(open);
  if (opened.state === "loading") return <Waiting label="Opening Crossfoot" />;
  if (opened.state === "failed") {
    return (
      <Placard icon={<ErrorCircleRegular />} title="Crossfoot could not start">
        <p role="alert">{opened.reason}</p>
        <p>Your workbook is unchanged. Close the pane and open it again.</p>
      </Placard>
    );
  }
  return (
    <Boundary name="The pane">
      <Shell assistant={opened.value} />
    </Boundary>
  );
}
