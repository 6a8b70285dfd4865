import { type Cost, describeCost } from "../../agent/cost.ts";
import type { SubagentEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStoreList } from "../use-store.ts";
import { dotted } from "../wording.ts";
import { CallLine } from "./call-line.tsx";
import { LiveReply } from "./live-reply.tsx";
import { rowsIn } from "./outline.ts";
import { Report } from "./report.tsx";

/** A sub-agent's brief, steps and report. */
export function SubagentWork({ entry, cost }: { entry: SubagentEntry; cost: Cost }) {
  const shared = useSharedStyles();
  const rows = useStoreList(useAssistant().chat.entries, rowsIn(entry.id));
  return (
    <>
      <Verbatim label="Task">{entry.task}</Verbatim>
      {rows.map((row) => {
        if (row.kind === "call") return <CallLine key={row.id} entry={row} />;
        const isRemark = row.kind === "reply" && !entry.report?.includes(row.text.trim());
        return isRemark && <Report key={row.id} text={row.text} />;
      })}
      {entry.ending === undefined && <LiveReply thread={entry.id} />}
      {entry.report && (entry.parent !== undefined || entry.withheld) && <Report text={entry.report} />}
      <p className={shared.muted}>{dotted(entry.model, describeCost(cost))}</p>
    </>
  );
}
