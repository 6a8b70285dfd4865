import { graphOf } from "../analysis/graph/graph.ts";
import { copyOf } from "../calc/what-if/copy.ts";
import { movedIn } from "../calc/what-if/effect.ts";
import type { CellAddress } from "../formula/address.ts";
import type { Edit } from "../workbook/edit.ts";
import { isMove } from "../workbook/moves.ts";
import { rearrangementsIn } from "../workbook/rearrangements.ts";
import { closeValue, type Snapshot, type Value } from "../workbook/snapshot.ts";
import { Transaction } from "../workbook/transaction.ts";

export interface DisplacedResult extends CellAddress {
  readonly before: Value;
  /** Absent when the copy cannot calculate it. */
  readonly after?: Value;
}

/** Of the cells that the copy cannot calculate, those whose references do not follow their cells. */
function stranded(after: Snapshot, cells: readonly CellAddress[]): CellAddress[] {
  if (cells.length === 0) return [];
  const graph = graphOf(after);
  return cells.filter(
    (cell) =>
      graph.unresolved(cell).some(({ kind }) => kind === "computed") ||
      graph.precedents(cell).some(({ via }) => via?.kind === "3d"),
  );
}

/**
 * The results that change because a batch rearranges the workbook, whatever it writes: an INDIRECT, a 3D sum, a lookup
 * by column number. One that the batch itself puts right is left out.
 */
export function displacedResults(snapshot: Snapshot, edits: readonly Edit[]): DisplacedResult[] {
  const copy = copyOf(snapshot);
  const transaction = new Transaction(copy.snapshot, edits);
  const rearrangements = rearrangementsIn(transaction);
  // The other moves come too, since they decide the addresses.
  const moves = edits.filter((edit) => isMove(edit) || rearrangements.includes(edit));
  const alone = copy.edited(moves);
  const [moved, unknown] = [movedIn(alone), stranded(transaction.aligned, alone.unpredictable())];
  if (moved.length + unknown.length === 0) return [];
  const whole = moves.length === edits.length ? alone : copy.edited(edits);
  return [...moved, ...unknown.map((cell) => ({ ...cell, before: null }))].flatMap(({ sheet, row, column, before }) => {
    const after = whole.value({ sheet, row, column });
    return after !== undefined && closeValue(before, after) ? [] : { sheet, row, column, before, after };
  });
}
