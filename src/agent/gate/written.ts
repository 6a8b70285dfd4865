import { areasOverlap } from "../../formula/address.ts";
import { linesRect } from "../../formula/shift.ts";
import { cellsIn, valueAt } from "../../workbook/cells.ts";
import { applyFitting, changesBetween } from "../../workbook/compare.ts";
import { allDifferences } from "../../workbook/differences.ts";
import type { Edit } from "../../workbook/edit.ts";
import { invertAll } from "../../workbook/invert.ts";
import { landmarksFor } from "../../workbook/landmarks.ts";
import { followArea, movesCells, movesIn, traceArea } from "../../workbook/moves.ts";
import { patched } from "../../workbook/same-data.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Change } from "../change.ts";

/** One batch as it reached the workbook. */
export interface Written {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** Places that read back differently from what was sent. */
  readonly mismatches: readonly string[];
}

/** How new lines look, and how rules split around them, is Excel's to decide. */
function wasAskedFor(difference: Edit, edits: readonly Edit[]): boolean {
  if (difference.kind !== "format")
    return difference.kind === "set_cells" || edits.some(({ kind }) => kind === difference.kind);
  const later = (index: number) =>
    edits.some(({ kind }) => kind === "insert_lines") ? movesIn(edits.slice(index)) : [];
  return edits.some((edit, index) => {
    const area = edit.kind === "format" && followArea(edit.area, later(index));
    return area && areasOverlap(area, difference.area);
  });
}

export function writtenFrom(before: Snapshot, edits: readonly Edit[], after: Snapshot): Written {
  const planned = invertAll(before, edits);
  const undone = applyFitting(after, planned);
  // A rule is found by what it says, and Excel may have reworded it.
  const isRule = ({ kind }: Edit) => kind === "set_conditional_format";
  const repairs = edits.some(isRule) ? changesBetween(undone.snapshot, before).filter(isRule) : [];
  const redone = applyFitting(undone.snapshot, edits).snapshot;
  const unmet = changesBetween(after, redone).filter((difference) => wasAskedFor(difference, edits));
  const mismatches = [...undone.obstacles, ...allDifferences(after, unmet)];
  return { before, after, edits, inverse: [...planned, ...repairs], mismatches };
}

function deletedValues(before: Snapshot, edits: readonly Edit[], after: Snapshot): Change["deleted"] {
  return edits.flatMap((edit, index) => {
    if (edit.kind !== "delete_lines") return [];
    const lines = { sheet: edit.sheet, ...linesRect(edit.axis, [edit.first, edit.last]) };
    const area = traceArea(lines, movesIn(edits.slice(0, index)));
    const sheet = area && findSheet(before, area.sheet);
    for (const { row, column, cell } of sheet ? cellsIn(sheet, area) : []) {
      const typed = { sheet: edit.sheet, row, column, value: cell.formula === undefined ? cell.value : null };
      if (typed.value !== null && valueAt(after, typed) !== typed.value) return [typed];
    }
    return [];
  });
}

/** Older Excel cannot say what a chart or pivot table shows, so redo takes that from the edits that made it. */
export function withUnread(result: readonly Edit[], known: readonly Edit[]): readonly Edit[] {
  // After a move, their references would be those of another moment.
  if (known.some(movesCells)) return result;
  return result.map((edit) => {
    if (edit.kind !== "set_chart" && edit.kind !== "set_pivot") return edit;
    const made = known.findLast((one) => one.kind === edit.kind && one.sheet === edit.sheet && one.name === edit.name);
    if (edit.kind === "set_chart" && made?.kind === "set_chart" && edit.chart)
      return { ...edit, chart: patched(edit.chart, { series: edit.chart.series ?? made.chart?.series }) };
    if (edit.kind === "set_pivot" && made?.kind === "set_pivot" && edit.pivot)
      return { ...edit, pivot: patched(edit.pivot, { layout: edit.pivot.layout ?? made.pivot?.layout }) };
    return edit;
  });
}

/** What the journal keeps of a write, to take it back and to know whether that is still safe. */
export function recordOf({ before, after, edits, inverse }: Omit<Written, "mismatches">, state: "applied" | "undone") {
  const again = invertAll(after, applyFitting(after, inverse).applied);
  return {
    ...(state === "applied" ? { inverse, result: withUnread(again, edits) } : { inverse: again, result: inverse }),
    since: [],
    landmarks: landmarksFor(after, inverse),
    deleted: deletedValues(before, edits, after),
    state,
  } satisfies Partial<Change>;
}
