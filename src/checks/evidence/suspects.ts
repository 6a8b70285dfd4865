import { areasAt } from "../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  beside,
  type Direction,
  type FormulaRun,
  isInLine,
  isSeam,
  lengthOf,
  moveTo,
  runFrom,
  staysInLine,
} from "../../analysis/structure/lines.ts";
import type { Formula, Scan } from "../../analysis/structure/scan.ts";
import { isTotal, linkAt, membersOf, saysTotal } from "../../analysis/structure/sums.ts";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { isFilled } from "../../workbook/cells.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { Difference } from "./difference.ts";

/** Quarters and years in months or quarters, with or without a total column between. */
const CALENDAR_STEPS = [3, 4, 5, 12, 13];

/** A run of cells beside a longer run with another formula. */
interface Suspect {
  readonly scan: Scan;
  readonly own: FormulaRun;
  readonly model: FormulaRun;
  /** How many cells beside it have the model's formula. */
  readonly support: number;
  readonly difference: Difference;
  readonly direction: Direction;
}

/** How many cells have the suspect's formula in the line that crosses it. */
function crossingLength({ scan, own, direction }: Suspect): number {
  const reach = (side: number) => runFrom(scan, own.near, direction.cross, side)?.length ?? 1;
  return reach(-1) + reach(1) - 1;
}

/** A subtotal among its items, such as a year after its quarters. */
function summarisesLine({ own, model, direction }: Suspect): boolean {
  const cellsReadInLine = ({ formula, near }: FormulaRun) =>
    areasAt(formula.references, near)
      .filter((area) => isInLine(area, near, direction))
      .reduce((count, area) => count + lengthOf(area, direction), 0);
  return cellsReadInLine(own) > Math.max(1, cellsReadInLine(model));
}

/** In a total column flows are summed, balances take their last value and rates are averaged. */
function closesDifferently({ own, model, difference, direction }: Suspect): boolean {
  const sumsRow = (area: Area) => isInLine(area, model.near, ACROSS) && lengthOf(area, ACROSS) > 2;
  if (direction === ACROSS || !areasAt(model.formula.references, model.near).some(sumsRow)) return false;
  return !isTotal(own.formula.term) && !(difference.kind === "plug" && own.formula.term.kind === "sum");
}

/** The same formula on both sides. */
export function breaksRun(suspect: Suspect, after: FormulaRun): boolean {
  const { scan, own, model: before, support, difference, direction } = suspect;
  const recurs = (run: FormulaRun, side: number) => {
    const beyond = beside(scan, run.far, direction, side);
    return beyond !== undefined && scan.formula(beyond) === own.formula;
  };
  // A break that comes round again is a rhythm, such as a yearly step in a monthly row.
  const rhythm =
    (recurs(before, -1) || recurs(after, 1)) &&
    (own.length > 1 || before.length + after.length === 2 || isRegular(suspect, after));
  if (rhythm) return false;
  const crossing = crossingLength(suspect);
  // Rows are usually different things, so a column needs more agreement than a row before one of them is odd.
  const needed = direction === ACROSS ? 2 : 3;
  if (support < (crossing > 1 ? needed * crossing : needed)) return false;
  if (closesDifferently(suspect)) return false;
  if (difference.kind !== "other") return true;
  const seams = isSeam(scan, before.near, own.near, direction) && isSeam(scan, own.far, after.near, direction);
  if (summarisesLine(suspect)) return !seams && standsAmongItems(suspect);
  return !seams && crossing === 1;
}

/** A subtotal has a row to itself. This one is in an item's row, which has the inputs that the other items have. */
function standsAmongItems({ scan, own, model, direction }: Suspect): boolean {
  if (direction === ACROSS || saysTotal(scan.rowLabel(own.near)) || !staysInLine(model, ACROSS)) return false;
  const inputs = areasAt(model.formula.references, own.near).map(cornerOf);
  return (
    inputs.some((cell) => scan.number(cell) !== undefined) &&
    inputs.every((cell) => scan.formula(cell) === scan.formula({ ...cell, row: model.near.row }))
  );
}

function isRegular({ scan, own, model: before, direction }: Suspect, after: FormulaRun): boolean {
  const hasOwn = (by: number) => scan.formula(direction.step(own.near, by)) === own.formula;
  const repeats = (period: number) =>
    hasOwn(period) && (hasOwn(2 * period) || hasOwn(-period) || CALENDAR_STEPS.includes(Math.abs(period)));
  return repeats(-before.length - 1) || repeats(after.length + 1);
}

/** First and last periods often have formulas of their own, so only a small difference counts there: a sign, a number, a reference off by one. */
export function slipsAtEnd(suspect: Suspect): boolean {
  const { scan, own, model, support, difference, direction } = suspect;
  const crossing = crossingLength(suspect);
  if (direction !== ACROSS && support < 3) return false;
  if (crossing > 1 && (direction !== ACROSS || support < 2 * crossing || isSeam(scan, own.near, model.near, direction)))
    return false;
  if (difference.kind === "sign" || difference.kind === "plug") return true;
  if (difference.kind === "shorter" && skipsInput(suspect)) return true;
  if (!hasItsInputs(scan, model, own.near)) return false;
  if (difference.kind === "shorter") return addsAlike(own.formula, model.formula) && !closesDifferently(suspect);
  if (difference.kind === "constant")
    return own.formula.references.length < model.formula.references.length && crossing === 1;
  if (!("found" in difference)) return false;
  const moved = (way: Direction) => Math.abs(way.ends(difference.found)[0] - way.ends(difference.expected)[0]);
  if (moved(direction.cross) === 0) return moved(direction) <= 1;
  return moved(direction) === 0 && passesOverCarry(suspect, cornerOf(difference.found), cornerOf(difference.expected));
}

/** A first period may open from elsewhere, but not with another figure than the one that its schedule has closed with. */
function passesOverCarry({ scan, own, model }: Suspect, found: CellAddress, expected: CellAddress): boolean {
  const carried = linkAt(scan, model.near)?.cell;
  const closing = scan.formula(expected);
  if (!carried || !closing || carried.column !== model.near.column - 1 || scan.formula(carried) !== closing)
    return false;
  const isInSchedule = found.row > own.near.row && found.row < expected.row;
  return isInSchedule || !closeValue(scan.number(found) ?? 0, scan.number(expected) ?? 0);
}

/** It leaves out an input of its own period or record. That does no harm while a 0 or a dash is typed there. */
function skipsInput({ scan, own, model, direction }: Suspect): boolean {
  const [taken, wanted] = [own, model].map(({ formula }) => membersOf(formula.term, own.near));
  if (!taken || !wanted || !staysInLine(model, direction.cross)) return false;
  // A line that is calculated elsewhere, such as an opening balance, may have nothing to give in the first period.
  const isInput = (cell: CellAddress) =>
    isFilled(scan.cell(cell)) &&
    [cell, moveTo(cell, direction, direction.index(model.near))].every((each) => !scan.formula(each));
  return [...wanted].some(([key, { cell }]) => !taken.has(key) && isInput(cell));
}

/** A first period that has no earlier one to add drops a term. A range cut short keeps them all. */
const addsAlike = (one: Formula, other: Formula): boolean => one.references.length === other.references.length;

/** Whether the run's formula would find a number in `cell` wherever it finds one in its own. */
export function hasItsInputs(
  scan: Scan,
  { formula, near }: Pick<FormulaRun, "formula" | "near">,
  cell: CellAddress,
): boolean {
  const theirs = areasAt(formula.references, near);
  return areasAt(formula.references, cell).every((area, index) => {
    const startsWithNumber = (read: Area | undefined) => read && scan.number(cornerOf(read)) !== undefined;
    if (area.top < 0 || area.left < 0) return false;
    const crossesLine = area.top !== area.bottom && area.left === area.right && cell.row === near.row;
    return crossesLine || startsWithNumber(area) || !startsWithNumber(theirs[index]);
  });
}
