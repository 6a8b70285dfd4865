import { uniq } from "es-toolkit";
import clearingPrompt from "../../../playbooks/verification/clearing.md?raw";
import { actionsOf } from "../../analysis/preview/actions.ts";
import { describeArea } from "../../analysis/reading/area.ts";
import { groupBy, splitWhere } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { LAST_COLUMN } from "../../formula/rect.ts";
import { followArea, withLaterMoves } from "../../workbook/moves.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { type Attachment, MOST_ATTACHMENTS, openTable } from "../attachment.ts";
import { entriesOf } from "../entries.ts";
import { describeCellsOf, linesWithin } from "../excerpts.ts";
import { quoted } from "../orientation.ts";
import { bulleted } from "../review.ts";
import type { Run } from "../run.ts";
import type { Assignment } from "../subagent.ts";
import { describeExamination } from "./briefs.ts";
import type { Checked } from "./check.ts";
import type { FigureCheck } from "./figures.ts";
import { pointsOf, type Raised } from "./points.ts";
import { describeRequest } from "./request.ts";

const MOST_PLACES = 50;
const NEARBY_ROWS = 3;
/** In characters. What is left out is said, and the Reviewer can read it. */
const BUDGET = { now: 16_000, before: 6_000, attachment: 8_000 };

/** The rows that the work overwrote or deleted, as they were. A Reviewer cannot read those from the workbook. */
function describeReplaced(before: Snapshot | undefined, { change }: Checked): string[] {
  const rows = withLaterMoves(change.inverse).flatMap(([edit, later]): Area[] => {
    if (edit.kind !== "set_cells") return [];
    return edit.cells.flatMap((contents, down) => {
      const row = edit.area.top + down;
      const heldSomething = contents.some((content) => content && ("formula" in content || content.value !== null));
      return (heldSomething && followArea({ ...edit.area, top: row, bottom: row }, later)) || [];
    });
  });
  if (rows.length === 0) return [];
  if (!before) return ["The work overwrote or deleted cells, and what they held is not available."];
  const lines = [...groupBy(rows, ({ sheet }) => sheet)].flatMap(([sheet, own]) =>
    splitWhere(
      uniq(own.map(({ top }) => top)).sort((a, b) => a - b),
      (row, next) => next > row + NEARBY_ROWS,
    ).flatMap((stretch) =>
      findSheet(before, sheet)
        ? describeArea(before, {
            sheet,
            top: stretch[0] ?? 0,
            bottom: stretch.at(-1) ?? 0,
            left: 0,
            right: LAST_COLUMN,
          })
        : [],
    ),
  );
  const heading = "The rows that were changed, as they were before the work and at their addresses then:";
  return [[heading, ...linesWithin(lines, BUDGET.before)].join("\n")];
}

async function describeAttachment(attachment: Attachment): Promise<string> {
  switch (attachment.kind) {
    case "image":
      return `The user attached the image ${JSON.stringify(attachment.name)}, which comes with this message.`;
    case "table": {
      const lines = describeCellsOf((await openTable(attachment)).snapshot);
      const heading = `The user attached ${JSON.stringify(attachment.name)}. It is not part of the workbook, and holds:`;
      return [heading, ...linesWithin(lines, BUDGET.attachment)].join("\n");
    }
  }
}

/** Enough that the Reviewer seldom needs a read, and none of the agent's reasoning. */
export async function reviewerBrief(
  { id, transcript, work }: Run,
  round: Raised & Pick<Checked, "examination"> & { readonly state: Checked; readonly draft?: FigureCheck },
): Promise<Pick<Assignment, "task" | "images">> {
  const { state, draft } = round;
  const { now, change, sections } = state;
  const entries = transcript.entries.get();
  const attachments = entriesOf(entries, "user")
    .flatMap((entry) => entry.attachments ?? [])
    .slice(-MOST_ATTACHMENTS);
  const places = (areas: readonly Area[]) => someOf([...new Set(areas.map(formatArea))], MOST_PLACES) || "none";
  const actions = actionsOf(change.structural.filter(({ kind }) => kind !== "set_column_width"));
  const cells = sections.flatMap((section) => describeArea(now, section, { formats: true }));
  const task = [
    "Review the work that was just done in this workbook.",
    describeRequest(entries, id),
    ...(await Promise.all(attachments.map(describeAttachment))),
    `Cells written: ${places(change.written)}`,
    ...bulleted("Other changes:", [...new Set(actions.map(({ text }) => text))]),
    ["The sections around them, as they are now:", ...linesWithin(cells, BUDGET.now)].join("\n"),
    ...describeReplaced(work.before, state),
    describeExamination(round),
    ...(draft
      ? [`The user will be told this. It is the author's claim, and no evidence:\n${quoted(draft.marked)}`]
      : []),
    ...(pointsOf(round).length > 0 ? [clearingPrompt.trim()] : []),
  ];
  return { task: task.join("\n\n"), images: attachments.filter((attachment) => attachment.kind === "image") };
}
