import type { SubagentEntry } from "../../agent/entries.ts";
import { Report } from "./report.tsx";
import { SubagentLine } from "./subagent-line.tsx";

/** A sub-agent that the user sent. Its report is the answer, so it is shown in full, unless a verified summary takes its place. */
export function SubagentRow({ entry }: { entry: SubagentEntry }) {
  return (
    <>
      <SubagentLine entry={entry} />
      {entry.report && !entry.withheld && <Report text={entry.report} />}
    </>
  );
}
