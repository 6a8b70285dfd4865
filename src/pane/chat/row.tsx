import { type ComponentType, memo } from "react";
import type { CallEntry, CompactionEntry, Entry, EntryOf } from "../../agent/entries.ts";
import { ChangeCard } from "../cards/change-card.tsx";
import { PlanCard } from "../cards/plan-card.tsx";
import { QuestionCard } from "../cards/question-card.tsx";
import { RoundCard } from "../cards/round-card.tsx";
import { SendCard } from "../cards/send-card.tsx";
import { SummaryCard } from "../cards/summary-card.tsx";
import { useAssistant, useStorePart } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Mark } from "../parts/mark.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { CallLine, Step } from "./call-line.tsx";
import { NoticeRow } from "./notice-row.tsx";
import { rowsIn } from "./outline.ts";
import { SubagentRow, Subagents } from "./subagents.tsx";
import { UserRow } from "./user-row.tsx";

/** A call that sent sub-agents is drawn as their lines. */
function CallRow({ entry }: { entry: CallEntry }) {
  const hasDelegated = useStorePart(useAssistant().chat.entries, (entries) => rowsIn(entry.id)(entries).length > 0);
  return hasDelegated ? <Subagents parent={entry.id} /> : <CallLine entry={entry} />;
}

function CompactionRow({ entry }: { entry: CompactionEntry }) {
  return (
    <Step mark={<Mark kind="info" />} summary="Earlier messages were summarised to fit the model">
      <Markdown text={entry.text} />
    </Step>
  );
}

const ROWS: { readonly [Kind in Entry["kind"]]: ComponentType<{ entry: EntryOf<Kind> }> | null } = {
  user: UserRow,
  reply: ({ entry }) => <Markdown text={entry.text} />,
  call: CallRow,
  subagent: SubagentRow,
  card: ChangeCard,
  send: SendCard,
  round: RoundCard,
  summary: SummaryCard,
  plan: PlanCard,
  question: QuestionCard,
  notice: NoticeRow,
  compaction: CompactionRow,
  // The first is for the model alone, and the second is pinned above the composer.
  briefing: null,
  checklist: null,
};

export const Row = memo(function Row({ entry }: { entry: Entry }) {
  // The table's type pairs each kind with its component, which an index by a union cannot show.
  const Kind = ROWS[entry.kind] as ComponentType<{ entry: Entry }> | null;
  return (
    <Boundary name="This step" source={entry}>
      {Kind && <Kind entry={entry} />}
    </Boundary>
  );
});
