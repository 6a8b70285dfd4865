import {
  areasAt,
  digitsOf,
  evaluate,
  isRoundingOf,
  lastPlaceOf,
  numbersIn,
} from "../../../analysis/structure/evaluate.ts";
import { textOf } from "../../../analysis/structure/headings.ts";
import {
  ACROSS,
  type Direction,
  type FormulaRun,
  isInLine,
  isVacant,
  runFrom,
} from "../../../analysis/structure/lines.ts";
import type { Formula, Scan } from "../../../analysis/structure/scan.ts";
import { isTotal } from "../../../analysis/structure/sums.ts";
import { type Area, areaOf, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { contains, sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";

/** The typed numbers that follow a run of formulas in its line, with what its formula would give for each. */
export interface Stretch {
  readonly scan: Scan;
  /** From its end nearest the numbers. */
  readonly run: FormulaRun;
  readonly direction: Direction;
  /** -1 if the numbers come before the run, 1 if after. */
  readonly side: number;
  readonly typed: readonly Typed[];
  /** The run's formula again, straight after the typed numbers. */
  readonly resumes: FormulaRun | undefined;
}

export interface Typed {
  readonly cell: CellAddress;
  readonly value: number;
  readonly result: number;
  readonly matches: boolean;
  /** How many digits of the match the formula can take credit for. */
  readonly digits: number;
  /** It equals one of the formula's own inputs, as 40 does for =SUM(B1:B3) over 40, 0 and 0, so the match proves little. */
  readonly echoes: boolean;
  /** No other formula, words or wide gap come between it and the run. */
  readonly adjoins: boolean;
}

/** Where the walk gives up: after so many blanks, numbers that do not match, or other cells in a row. */
const MOST = { blanks: 8, misses: 12, others: 4 };
const LONGEST_UNIT = 3;
const MOST_DIGITS_BY_CHANCE = 3;
const CROSS_STEPS = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5];

function compare(scan: Scan, formula: Formula, cell: CellAddress, value: number, adjoins: boolean): Typed {
  const result = evaluate(scan, formula.term, cell);
  const matches = value !== 0 && isRoundingOf(value, result);
  if (!matches) return { cell, value, result, matches, digits: 0, echoes: false, adjoins };
  const inputs = areasAt(formula.references, cell).flatMap((area) => numbersIn(scan, area));
  const distance = inputs.reduce(
    (least, input) => Math.min(least, Math.abs(Math.abs(input) - Math.abs(result))),
    Math.abs(result),
  );
  // 24 after 23.5 fits almost any growth rate: a rounded figure proves only as much as it moved from its inputs.
  // A link has nothing to fit, so all the digits of its rounded copy count.
  const digits =
    closeValue(value, result) || formula.term.kind === "reference"
      ? digitsOf(value)
      : Math.max(0, Math.floor(Math.log10(distance / lastPlaceOf(value))));
  return { cell, value, result, matches, digits, echoes: distance === 0, adjoins };
}

/**
 * Whether the number is one of a typed line of inputs, such as a postage column, that runs beside a fill of the formula.
 * Nearly all of those differ from what the formula would give, so one that is like it is so by chance.
 */
export function isInputLine({ scan, run, direction }: Stretch, { cell, digits }: Typed): boolean {
  if (digits > MOST_DIGITS_BY_CHANCE) return false;
  const others = CROSS_STEPS.flatMap((by) => {
    const other = direction.cross.step(cell, by);
    const value = scan.typedNumber(other);
    const isBesideFill = scan.formula(direction.cross.step(run.near, by)) === run.formula;
    return value && isBesideFill ? [compare(scan, run.formula, other, value, true)] : [];
  });
  return others.length >= 3 && others.filter(({ matches }) => matches).length * 4 < others.length;
}

/**
 * In a column that opens the timeline, an amount where the forecast applies an assumption is the year that it starts from.
 *
 *     Sales    3850    =B1*1.1
 *     Costs    -1230   =C1*C3     left as a note, though B1*B3 is near it
 *     Share    -32%    -30%
 */
export function isBaseYear({ scan, run, direction, side }: Stretch, { cell, digits }: Typed): boolean {
  const isAssumed = (area: Area) => scan.typedNumber(cornerOf(area)) !== undefined;
  const applies = !isTotal(run.formula.term) && scan.areasReadBy(run.near).some(isAssumed);
  const isItem = scan.graph.dependents(areaOf(cell)).some((area) => isTotal(scan.formula(cornerOf(area))?.term));
  return direction === ACROSS && side < 0 && applies && isItem && digits <= MOST_DIGITS_BY_CHANCE;
}

/** The values that a data table tries are chosen freely, often with the base case among equal steps. */
export const headsDataTable = (scan: Scan, cell: CellAddress): boolean =>
  scan.graph.readers(areaOf(cell)).some(({ block }) => scan.cell(cornerOf(block))?.mode === "data-table");

export function stretchFrom(scan: Scan, edge: CellAddress, direction: Direction, side: number): Stretch | undefined {
  const formula = scan.formula(edge);
  if (!formula) return undefined;
  const typed: Typed[] = [];
  let [blanks, misses, others, adjoins] = [0, 0, 0, true];
  let cell = direction.step(edge, side);
  // The items of a total are not candidates for its formula.
  const isItem = (area: Area) =>
    sizeOf(area) > 1 && isInLine(area, cell, direction) && contains(area, cell.row, cell.column);
  if (formula.term.kind === "sum" && areasAt(formula.references, edge).some(isItem)) return undefined;
  for (; blanks <= MOST.blanks && misses <= MOST.misses && others <= MOST.others; cell = direction.step(cell, side)) {
    const value = scan.typedNumber(cell);
    if (value !== undefined) {
      const compared = compare(scan, formula, cell, value, adjoins);
      typed.push(compared);
      [blanks, misses] = [0, compared.matches ? 0 : misses + 1];
    } else if (scan.formula(cell) === formula) break;
    else if (isVacant(scan, cell)) [blanks, adjoins] = [blanks + 1, adjoins && blanks === 0];
    // A label in a row starts another table. One in a column may head the next block of the same kind.
    else if (direction === ACROSS && (textOf(scan.cell(cell))?.length ?? 0) > LONGEST_UNIT) break;
    else [adjoins, others] = [false, others + 1];
  }
  const run = typed.length > 0 ? runFrom(scan, edge, direction, -side) : undefined;
  const resumes = run && adjoins && scan.formula(cell) === formula ? runFrom(scan, cell, direction, side) : undefined;
  return run && { scan, run, direction, side, typed, resumes };
}
