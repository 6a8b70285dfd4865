import type { CellAddress } from "../formula/address.ts";
import { findCell, formulasWhere } from "../workbook/cells.ts";
import { type Cell, type Snapshot, sameValue, type Value } from "../workbook/snapshot.ts";
import { baselineOf } from "./engine/baseline.ts";
import { MISMATCH } from "./engine/marks.ts";
import { type Judge, Pass } from "./engine/pass.ts";
import { withResults } from "./engine/results.ts";
import { SavedResults } from "./engine/saved-results.ts";
import { NAME_ERROR } from "./values/coercion.ts";
import type { Values } from "./values/matrix.ts";

const ROUNDING_NOISE = 1e-14;

/** Excel's last bits are kept, since a test such as `A1>B1` on two sums that should be equal turns on them. */
function withSavedDigits(result: Values, saved: Value): Values {
  const isSame =
    typeof result === "number" &&
    typeof saved === "number" &&
    Math.abs(result - saved) <= ROUNDING_NOISE * Math.abs(saved);
  return isSame ? saved : result;
}

/** Takes every result that can be had. A cell without one keeps its saved value, and others calculate from that. */
const AFRESH: Judge = {
  decide({ members, problem }, pass) {
    const doubt = members.find(({ attempt }) => attempt?.doubt)?.attempt?.doubt;
    return members.map((slot) => {
      const saved = slot.before?.value ?? null;
      const wasSupplied = saved !== null && !sameValue(saved, NAME_ERROR);
      const mark = slot.attempt?.problem ?? (wasSupplied ? slot.attempt?.foreign : undefined) ?? problem ?? doubt;
      return mark === undefined
        ? { result: withSavedDigits(slot.result, saved) }
        : { result: pass.present(slot), mark };
    });
  },
  spreads: (slot) => slot.value === null,
  solvesTables: true,
};

function calculateWhere(snapshot: Snapshot, isWanted: (cell: Cell) => boolean): Snapshot {
  const overlay = Pass.run(snapshot, baselineOf(snapshot), AFRESH, (pass) => {
    for (const cell of formulasWhere(snapshot, isWanted)) pass.include(cell);
  });
  return withResults(snapshot, overlay);
}

/** Every formula afresh, whatever the calculation mode. One that cannot be calculated is marked `uncalculated`. */
export const recalculate = (snapshot: Snapshot): Snapshot => calculateWhere(snapshot, () => true);

/** Calculates the formulas that have no saved result. Returns the same snapshot if all have one. */
export const calculateMissing = (snapshot: Snapshot): Snapshot =>
  calculateWhere(snapshot, ({ value }) => value === null);

/** Those of the cells whose formula does not give its saved result from the saved values that it reads. */
export function unreproducedAmong<Place extends CellAddress>(snapshot: Snapshot, cells: readonly Place[]): Place[] {
  const saved = new SavedResults(baselineOf(snapshot));
  return cells.filter((cell) => {
    const content = findCell(snapshot, cell);
    return content?.formula !== undefined && saved.replayOf({ ...cell, content })?.problem === MISMATCH;
  });
}
