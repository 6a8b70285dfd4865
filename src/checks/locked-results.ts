import { once } from "es-toolkit";
import { type Breach, filledIn } from "../analysis/locks/breach.ts";
import { formulasIn } from "../analysis/locks/names.ts";
import { valueText } from "../analysis/reading/notation.ts";
import { type PlacedLock, placedLocks } from "../analysis/saved/locks.ts";
import { recalculate } from "../calc/recalculate.ts";
import type { Scenario } from "../calc/scenario.ts";
import { copyAfter, copyOf } from "../calc/what-if/copy.ts";
import { type Area, areaOf, areasOverlap, type CellAddress, formatArea, formatCell } from "../formula/address.ts";
import { needsArrayEvaluation } from "../formula/array-evaluation.ts";
import { contains, overlaps, sizeOf, WHOLE_SHEET } from "../formula/rect.ts";
import { cellsIn, findCell, spanRect, valueAt } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { anchoredArea } from "../workbook/parts/anchors.ts";
import { requireSheet } from "../workbook/resolve.ts";
import { closeValue, type Snapshot, type Value } from "../workbook/snapshot.ts";
import { Transaction } from "../workbook/transaction.ts";

/** Only the noise of floating point passes: a cent in a billion does not. */
const NOISE = 1e-12;

interface Trial {
  readonly transaction: Transaction;
  readonly scenario: Scenario;
}

const isIn = (area: Area) => (cell: CellAddress) => areasOverlap(area, areaOf(cell));

function movement({ date1904 }: Snapshot, cell: CellAddress, before: Value, after: Value): string | undefined {
  const text = (value: Value) => (value === null ? "blank" : valueText({ value }, { digits: 15, date1904 }));
  return closeValue(before, after, NOISE)
    ? undefined
    : `move ${formatCell(cell)} from ${text(before)} to ${text(after)}`;
}

const doubt = (place: string, reason: string): string =>
  `perhaps move ${place}, which Crossfoot cannot calculate (${reason})`;

function valuesMoved({ transaction: { after }, scenario }: Trial, area: Area): string | undefined {
  for (const change of scenario.changed().filter(isIn(area))) {
    const deed = movement(after, change, change.before, change.after);
    if (deed) return deed;
  }
  const unknown = scenario.unpredictable().find(isIn(area));
  if (unknown) return doubt(formatCell(unknown), unknown.reason);
  // The change may reach the lock by way of formulas that were not read.
  const unread = after.unread.find(({ what }) => what === undefined);
  const mayFollow = unread && (areasOverlap(unread.area, area) || formulasIn(after, area).length > 0);
  return mayFollow ? doubt("its values", `${formatArea(unread.area)} was not read`) : undefined;
}

/** A spill from outside that would begin to fill blank cells of the lock. */
function spillInto({ transaction: { before, after, edits }, scenario }: Trial, area: Area): string | undefined {
  const isOutside = (cell: CellAddress) => !isIn(area)(cell);
  const filled = scenario.changed().filter((cell) => isIn(area)(cell) && cell.before === null);
  if (filled.length > 0) {
    const sheet = requireSheet(copyAfter(before, edits).snapshot, area.sheet);
    for (const placed of cellsIn(sheet)) {
      const [anchor, rect] = [{ ...placed, sheet: sheet.name }, spanRect(placed)];
      if (placed.cell.span && isOutside(anchor) && filled.some(({ row, column }) => contains(rect, row, column)))
        return `spill into it from ${formatCell(anchor)}`;
    }
  }
  const mayReach = (cell: CellAddress) =>
    cell.sheet === area.sheet &&
    overlaps({ ...WHOLE_SHEET, top: cell.row, left: cell.column }, area) &&
    needsArrayEvaluation(findCell(after, cell)?.formula ?? "=0", after.names);
  const unknown = scenario
    .unpredictable()
    .find((cell) => isOutside(cell) && findCell(after, cell)?.mode === undefined && mayReach(cell));
  return unknown && `perhaps spill into it from ${formatCell(unknown)}, which Crossfoot cannot calculate`;
}

/** Results that have waited under manual calculation move when it next runs. */
function valuesCaughtUp(present: Snapshot, calculated: Snapshot, area: Area): string | undefined {
  for (const { row, column, cell } of cellsIn(requireSheet(calculated, area.sheet), area)) {
    const address = { sheet: area.sheet, row, column };
    const deed = cell.uncalculated
      ? doubt(formatCell(address), cell.uncalculated)
      : movement(present, address, valueAt(present, address), cell.value);
    if (deed) return deed;
  }
  return undefined;
}

/**
 * The first lock that the edits would break once they are calculated. What cannot be calculated does not pass.
 * No edits at all stand for "Recalculate now".
 */
export function breachOnceCalculated(snapshot: Snapshot, edits: readonly Edit[]): Breach | undefined {
  const transaction = new Transaction(snapshot, edits);
  const { aligned, after } = transaction;
  const { mode } = snapshot.calculation;
  const catchesUp = mode !== "automatic" && (edits.length === 0 || after.calculation.mode !== mode);
  const calculated = once(() => recalculate(after));
  const trial = once(() => ({ transaction, scenario: copyOf(snapshot).previewed(edits) }));
  function deedTo({ anchor, holdsValues }: PlacedLock): string | undefined {
    const area = anchoredArea(after, anchor);
    if (!area) return undefined;
    if (holdsValues && catchesUp) return valuesCaughtUp(aligned, calculated(), area);
    const hasBlanks = filledIn(after, area) < sizeOf(area);
    return (holdsValues ? valuesMoved(trial(), area) : undefined) ?? (hasBlanks ? spillInto(trial(), area) : undefined);
  }
  for (const lock of placedLocks(snapshot)) {
    const deed = deedTo(lock);
    if (deed) return { lock, deed };
  }
  return undefined;
}
