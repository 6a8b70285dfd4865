import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { type Cost, costOf, describeCost, formatDollars } from "../../agent/cost.ts";
import { type Entry, entriesOf, type SubagentEnding, type SubagentEntry } from "../../agent/entries.ts";
import { parseReview } from "../../agent/review.ts";
import { counted, dotted } from "../../base/wording.ts";
import { ReviewBody } from "../cards/review-body.tsx";
import { useAssistant, useStoreList, useStorePart } from "../context.ts";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";
import { CallLine, Step } from "./call-line.tsx";
import { LiveReply } from "./live-reply.tsx";
import { entriesOfThread, rowsIn } from "./outline.ts";

const ENDINGS: Readonly<Record<SubagentEnding, { mark: MarkKind; name: string }>> = {
  finished: { mark: "done", name: "Finished" },
  "out-of-turns": { mark: "warning", name: "Out of turns" },
  stopped: { mark: "stopped", name: "Stopped" },
  failed: { mark: "error", name: "Failed" },
  "not-run": { mark: "stopped", name: "Not run" },
};

const useStyles = makeStyles({
  name: { fontWeight: tokens.fontWeightSemibold, color: tokens.colorNeutralForeground1 },
  line: { display: "block" },
});

/** A sub-agent's words: a Reviewer's JSON as a review, and anything else as Markdown. */
function Report({ text }: { text: string }) {
  const review = parseReview(text);
  return review ? <ReviewBody review={review} /> : <Markdown text={text} />;
}

/** What a running sub-agent is doing now. Only running ones listen to the models' activity. */
function SubagentProgress({ entry, work }: { entry: SubagentEntry; work: readonly Entry[] }) {
  const retry = useStorePart(useAssistant().chat.activity, (all) => all[entry.id]?.retry);
  const call = entriesOf(work, "call").find(({ outcome }) => outcome === undefined);
  const turn = Math.min(entriesOf(work, "reply").length + (call ? 0 : 1), entry.maxTurns);
  return dotted(
    `Turn ${turn} of ${entry.maxTurns}`,
    retry ? `Retry ${retry.attempt}: ${retry.reason}` : (call?.label ?? "Thinking"),
  );
}

/** A sub-agent's brief, steps and report. */
function SubagentWork({ entry, cost }: { entry: SubagentEntry; cost: Cost }) {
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

function SubagentLine({ entry }: { entry: SubagentEntry }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const work = useStoreList(useAssistant().chat.entries, entriesOfThread(entry.id));
  const cost = costOf(work);
  const turns = entriesOf(work, "reply").length;
  const ending = entry.ending && ENDINGS[entry.ending];
  const price = cost.requests > 0 && cost.unpricedRequests === 0 && formatDollars(cost.dollars);

  const summary = (
    <>
      <span className={mergeClasses(shared.muted, shared.mono)}>spawn_subagent</span>{" "}
      <span className={styles.name}>{entry.name}</span>{" "}
      <span className={mergeClasses(shared.muted, shared.oneLine, styles.line)}>
        {ending ? (
          dotted(ending.name, turns > 0 && counted(turns, "turn"), price, entry.ending === "failed" && entry.report)
        ) : (
          <SubagentProgress entry={entry} work={work} />
        )}
      </span>
    </>
  );
  return (
    <Step mark={<Mark kind={ending ? ending.mark : "working"} />} summary={summary}>
      <SubagentWork entry={entry} cost={cost} />
    </Step>
  );
}

/** The sub-agents that work for a call, a verification round or a plan. */
export function Subagents({ parent }: { parent: string }) {
  const rows = useStoreList(useAssistant().chat.entries, rowsIn(parent));
  return entriesOf(rows, "subagent").map((entry) => <SubagentLine key={entry.id} entry={entry} />);
}

/** A sub-agent that the user sent. Its report is the answer, so it is shown in full, unless a verified summary takes its place. */
export function SubagentRow({ entry }: { entry: SubagentEntry }) {
  return (
    <>
      <SubagentLine entry={entry} />
      {entry.report && !entry.withheld && entry.ending !== "stopped" && <Report text={entry.report} />}
    </>
  );
}
