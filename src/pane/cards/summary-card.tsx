import { Button } from "@fluentui/react-components";
import { ArrowDownload16Regular } from "@fluentui/react-icons";
import { costOf, describeCost } from "../../agent/cost.ts";
import { type SummaryEntry, VERDICT_NAMES, type VerdictKind } from "../../agent/entries.ts";
import { counted, dotted } from "../../base/wording.ts";
import { entriesOfRun } from "../chat/outline.ts";
import { useAssistant, useStoreList, useStorePart } from "../context.ts";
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
  const { chat, workbook } = useAssistant();
  const { run, busy, problem } = useAction();

  async function exportRecord() {
    const [{ reviewRecord }, { name }] = await Promise.all([
      import("../../assistant/review-record.ts"),
      workbook.read(),
    ]);
    const page = new Blob([reviewRecord(chat.entries.get(), id, name)], { type: "text/html" });
    download(`${name.replace(/\.\w+$/, "")} review record.html`, page);
  }

  return (
    <>
      <Points title="Checked" mark="done" points={verdict.checked} />
      <Points title="Fixed during verification" mark="success" points={verdict.fixed} />
      <Points title="Not checked" mark="stopped" points={verdict.notChecked} />
      <Points title="There before this work" mark="info" points={verdict.inherited} />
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
  const record = dotted(
    "Review record",
    verdict.notChecked.length > 0 && `${verdict.notChecked.length} not checked`,
    verdict.inherited.length > 0 && counted(verdict.inherited.length, "earlier fault"),
  );
  return (
    <CardFrame entryId={entry.id} mark={MARKS[verdict.kind]} title={VERDICT_NAMES[verdict.kind]} subtitle={reviewer}>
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
      <Disclosure summary={record}>
        <ReviewRecord summary={entry} />
      </Disclosure>
      <p className={shared.muted}>This run: {describeCost(costOf(run))}</p>
    </CardFrame>
  );
}
