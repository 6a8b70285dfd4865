import clearingPrompt from "../../../playbooks/verification/clearing.md?raw";
import { graphOf } from "../../analysis/graph/graph.ts";
import { actionsOf } from "../../analysis/preview/actions.ts";
import { describeArea } from "../../analysis/reading/area.ts";
import { describeFormats } from "../../analysis/reading/formats.ts";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { covers, LAST_COLUMN } from "../../formula/rect.ts";
import { sweep } from "../../formula/region.ts";
import { followArea, withLaterMoves } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { type Attachment, MOST_ATTACHMENTS, openTable } from "../attachment.ts";
import { attachmentsIn, type Entry } from "../entries.ts";
import { describeCellsOf, describeIfSmall, linesWithin } from "../excerpts.ts";
import { quoted } from "../orientation.ts";
import { bulleted } from "../review.ts";
import type { Run } from "../run.ts";
import type { Assignment } from "../subagent.ts";
import { describeExamination } from "./briefs.ts";
import type { Checked } from "./check.ts";
import { describeDocument } from "./documents.ts";
import type { FigureCheck } from "./figures.ts";
import { pointsOf, type Raised } from "./points.ts";
import { describeRequest } from "./request.ts";

const MOST_PLACES = 50;
const NEARBY_ROWS = 3;
/** In characters. What is left out is said, and the Reviewer can read it. */
const BUDGET = { now: 16_000, before: 6_000, sources: 6_000, attachment: 8_000 };

/** The whole rows that the areas lie in, with those that are near one another read together. */
function describeRows(snapshot: Snapshot, areas: readonly Area[]): string[] {
  return [...groupBy(areas, ({ sheet }) => sheet)].flatMap(([sheet, own]) => {
    const stretches: { top: number; bottom: number }[] = [];
    for (const { top, bottom } of findSheet(snapshot, sheet) ? own.toSorted((a, b) => a.top - b.top) : []) {
      const last = stretches.at(-1);
      if (last && top <= last.bottom + NEARBY_ROWS) last.bottom = Math.max(last.bottom, bottom);
      else stretches.push({ top, bottom });
    }
    return stretches
      .slice(0, MOST_PLACES)
      .flatMap((rows) => describeArea(snapshot, { sheet, ...rows, left: 0, right: LAST_COLUMN }, { linkResults: true }))
      .concat(stretches.length > MOST_PLACES ? `(More rows of ${sheet} are left out.)` : []);
  });
}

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
  const heading = "The rows that were changed, as they were before the work and at their addresses then:";
  return [[heading, ...linesWithin(describeRows(before, rows), BUDGET.before)].join("\n")];
}

/** The sections as they are, and the rows elsewhere that their new formulas read. */
function describePresent({ now, change, sections }: Checked): string[] {
  // Every sub-agent is given the cells of a small workbook.
  if (describeIfSmall(now)) {
    const formats = sections.flatMap((section) => [
      `${formatArea(section)}:`,
      ...describeFormats(requireSheet(now, section.sheet), section),
    ]);
    return [["The formats of the sections around them:", ...linesWithin(formats, BUDGET.now)].join("\n")];
  }
  const graph = graphOf(now);
  const sources = change.written
    .flatMap((area) => graph.slicesIn(area.sheet, area))
    .flatMap(({ block, rect }) => block.refers.links.map((link) => ({ sheet: link.sheet, ...sweep(link, rect) })))
    .filter((area) => !sections.some((section) => section.sheet === area.sheet && covers(section, area)));
  const cells = sections.flatMap((section) => describeArea(now, section, { formats: true, linkResults: true }));
  const rows = linesWithin(describeRows(now, sources), BUDGET.sources);
  return [
    ["The sections around them, as they are now:", ...linesWithin(cells, BUDGET.now)].join("\n"),
    ...(rows.length > 0 ? [["The other rows that the new formulas read:", ...rows].join("\n")] : []),
  ];
}

async function describeAttachment(attachment: Attachment, state: Checked, own: readonly Entry[]): Promise<string> {
  switch (attachment.kind) {
    case "image":
      return `The user attached the image ${JSON.stringify(attachment.name)}, which comes with this message.`;
    case "document":
      return describeDocument(attachment, state, own);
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
  const { change } = state;
  const entries = transcript.entries.get();
  const attachments = attachmentsIn(entries).slice(-MOST_ATTACHMENTS);
  const own = entries.filter(({ run }) => run === id);
  const places = (areas: readonly Area[]) => someOf([...new Set(areas.map(formatArea))], MOST_PLACES) || "none";
  const actions = actionsOf(change.structural.filter(({ kind }) => kind !== "set_column_width"));
  const task = [
    "Review the work that was just done in this workbook.",
    describeRequest(entries, id),
    ...(await Promise.all(attachments.map((attachment) => describeAttachment(attachment, state, own)))),
    `Cells written: ${places(change.written)}`,
    ...bulleted("Other changes:", [...new Set(actions.map(({ text }) => text))]),
    ...describePresent(state),
    ...describeReplaced(work.before, state),
    describeExamination(round),
    ...(draft
      ? [`The user will be told this. It is the author's claim, and no evidence:\n${quoted(draft.marked)}`]
      : []),
    ...(pointsOf(round).length > 0 ? [clearingPrompt.trim()] : []),
  ];
  return { task: task.join("\n\n"), images: attachments.filter((attachment) => attachment.kind === "image") };
}
