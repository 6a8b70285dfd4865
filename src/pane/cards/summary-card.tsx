import { Button } from "@fluentui/react-components";
import { ArrowDownload16Regular } from "@fluentui/react-icons";
import { costOf, describeCost } from "../../agent/cost.ts";
import { entriesOf, type SummaryEntry, VERDICT_NAMES, type VerdictKind } from "../../agent/entries.ts";
import { otherPoints } from "../../agent/review.ts";
import { counted } from "../../base/wording.ts";
import { entriesOfRun } from "../chat/outline.ts";
import { useAssistant, useStore, useStoreList, useStorePart } from "../context.ts";
import { download } from "../download.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import type { MarkKind } from "../parts/mark.tsx";
import { Problem } from "../parts/problem.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { CardFrame } from "./card-frame.tsx";
import { Points } from "./points.tsx";

const MARKS: Readonly<Record<VerdictKind, MarkKind>> = {
  verified: "verified",
  "needs-judgment": "judgment",
  "problems-remain": "error",
  "not-verified": "warning",
};

function ReviewRecord({ summary: { id, verdict } }: { summary: SummaryEntry }) {
  const { chat, changes, workbook } = useAssistant();
  const { run, busy, problem } = useAction();

  async function exportRecord() {
    const [{ reviewRecord }, { name }] = await Promise.all([
      import("../../assistant/review-record.ts"),
      workbook.read(),
    ]);
    const page = new Blob([reviewRecord(chat.entries.get(), id, name, changes.journal.get())], { type: "text/html" });
    download(`${name.replace(/\.\w+$/, "")} review record.html`, page);
  }

  return (
    <>
      <Points title="Checked" mark="done" points={verdict.checked} />
      <div>
        <Button
          size="small"
          icon={<ArrowDownload16Regular />}
          disabledFocusable={busy}
          onClick={() => run(exportRecord)}
        >
          Export as HTML
        </Button>
      </div>
      <Problem text={problem} />
    </>
  );
}

export function SummaryCard({ entry }: { entry: SummaryEntry }) {
  const shared = useSharedStyles();
  const { verdict } = entry;
  const { chat, changes } = useAssistant();
  const undone = useStorePart(
    changes.journal,
    (journal) => journal.filter(({ run, state }) => run === entry.run && state !== "applied").length,
  );
  const run = useStoreList(chat.entries, entriesOfRun(entry.run));
  const reviewer = verdict.reviewedBy ? `Reviewed by ${verdict.reviewedBy}` : "No model reviewed this";
  const others = otherPoints(verdict).filter(([, points]) => points.length > 0);
  const isRunning = useStore(chat.running);
  const stands = entriesOf(run, "summary").at(-1) === entry;
  const canVerify = useStorePart(
    changes.journal,
    (journal) =>
      stands &&
      verdict.kind === "not-verified" &&
      journal.some(({ run, state }) => run === entry.run && state === "applied"),
  );
  return (
    <CardFrame
      entryId={entry.id}
      mark={undone > 0 ? "undone" : MARKS[verdict.kind]}
      title={VERDICT_NAMES[verdict.kind]}
      subtitle={reviewer}
    >
      {undone > 0 && (
        <Callout tone="info">
          {counted(undone, "change of this run is", "changes of this run are")} no longer in the workbook.
        </Callout>
      )}
      {verdict.reason && (
        <Callout tone="warning">
          <Linked text={verdict.reason} />
        </Callout>
      )}
      {entry.text && <Markdown text={entry.text} />}
      <Points title="Problems" mark="error" points={verdict.problems} />
      <Points title="For your judgment" mark="judgment" points={verdict.judgments} />
      {canVerify && !isRunning && (
        <div>
          <Button size="small" onClick={() => chat.verify(entry.run)}>
            Verify now
          </Button>
        </div>
      )}
      {others.map(([heading, points]) => (
        <Disclosure key={heading} summary={`${heading} (${points.length})`}>
          <Points mark="info" points={points} />
        </Disclosure>
      ))}
      <Disclosure summary="Review record">
        <ReviewRecord summary={entry} />
      </Disclosure>
      <p className={shared.muted}>This run: {describeCost(costOf(run))}</p>
    </CardFrame>
  );
}
