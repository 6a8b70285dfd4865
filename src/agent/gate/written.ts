import { areasOverlap } from "../../formula/address.ts";
import { cellsIn, valueAt } from "../../workbook/cells.ts";
import { applyFitting, changesBetween, fitting } from "../../workbook/diff/compare.ts";
import { allDifferences, type Edit } from "../../workbook/edit.ts";
import { relinking, unfilling, withoutRespelt } from "../../workbook/liberties.ts";
import { linesArea } from "../../workbook/lines.ts";
import { followArea, movesCells, movesIn, traceArea, withLaterMoves } from "../../workbook/moves.ts";
import { patched } from "../../workbook/same-data.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { landmarksFor } from "../../workbook/undo/landmarks.ts";
import type { Change } from "../change.ts";
import { bearingsFor } from "./bearings.ts";

/** One batch as it reached the workbook. */
export interface Written {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** Places that read back differently from what was sent. */
  readonly mismatches: readonly string[];
  /** `before`, with its old values, at the addresses of `after`. */
  readonly aligned: Snapshot;
}

/** How new lines look, how rules split around them, and which neighbour shows a shared border, is Excel's to decide. */
function askedFor(differences: readonly Edit[], edits: readonly Edit[]): Edit[] {
  const kinds = new Set(edits.map(({ kind }) => kind)).add("set_cells");
  const formatted = withLaterMoves(edits).flatMap(([edit, later]) => {
    const area = edit.kind === "format" && followArea(edit.area, later);
    return area ? { area, settings: Object.keys(edit.change) } : [];
  });
  return differences.filter((edit) =>
    edit.kind === "format"
      ? formatted.some(
          ({ area, settings }) => areasOverlap(area, edit.area) && settings.some((key) => key in edit.change),
        )
      : kinds.has(edit.kind),
  );
}

/** Spares a write of many cells the two copies of them that undoing and redoing would make. */
const isAsPlanned = ({ moves, after: planned }: Transaction, after: Snapshot): boolean =>
  moves.length === 0 && changesBetween(after, planned).length === 0;

/** Undoes and redoes the transaction on what was read back, which then has to be as it is. */
export function readBack(transaction: Transaction, after: Snapshot): { written: Written; undo: Transaction } {
  const { before, edits, aligned } = transaction;
  const back = [...unfilling(transaction, after), ...transaction.inverse, ...relinking(transaction, after)];
  const { transaction: undone, obstacles } = fitting(after, back);
  // A rule is found by what it says, and Excel may have reworded it.
  const isRule = ({ kind }: Edit) => kind === "set_conditional_format";
  const repairs = edits.some(isRule) ? changesBetween(undone.after, before).filter(isRule) : [];
  const unmet = isAsPlanned(transaction, after)
    ? []
    : askedFor(changesBetween(after, applyFitting(undone.after, edits)), edits);
  const mismatches = [
    ...obstacles,
    ...allDifferences(
      after,
      unmet.map((edit) => withoutRespelt(edit, after)),
    ),
  ];
  const inverse = [...back, ...repairs];
  const undo = repairs.length > 0 ? fitting(after, inverse).transaction : undone;
  return { written: { before, after, edits, inverse, mismatches, aligned }, undo };
}

function deletedValues(before: Snapshot, edits: readonly Edit[], after: Snapshot): Change["deleted"] {
  return movesIn(edits).flatMap((edit, index, moves) => {
    if (edit.kind !== "delete_lines") return [];
    const area = traceArea(linesArea(edit), moves.slice(0, index));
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

type Batch = Pick<Written, "before" | "after" | "edits" | "inverse">;

/**
 * What the journal keeps of a write, to take it back and to know whether that is still safe.
 * @param redo the edits as the workbook holds them
 * @param recall the host's record of what they removed
 */
export function recordOf(
  { before, after, edits, inverse }: Batch,
  redo: readonly Edit[],
  recall: readonly Edit[] = [],
) {
  return {
    inverse: [...recall, ...inverse],
    result: withUnread(redo, edits),
    since: [],
    landmarks: [...landmarksFor(after, inverse), ...bearingsFor(after, inverse)],
    deleted: deletedValues(before, edits, after),
    state: "applied",
  } satisfies Partial<Change>;
}
