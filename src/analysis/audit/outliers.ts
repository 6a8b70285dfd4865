import { type Area, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { fromPattern } from "../../formula/pattern.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { areasAt } from "./evaluate.ts";
import { type Fault, filledWith } from "./fault.ts";
import {
  ACROSS,
  beside,
  between,
  DIRECTIONS,
  type Direction,
  isInLine,
  isSeam,
  lengthOf,
  type Run,
  runFrom,
} from "./lines.ts";
import type { Fill, Formula, Scan } from "./scan.ts";
import { siblingOutliers } from "./siblings.ts";
import { isTotal } from "./sums.ts";

/** Cells whose formula departs from the one that the cells around them agree on. */
export interface Outlier {
  readonly area: Area;
  readonly difference: Difference;
  readonly expected: Formula;
  /** A cell that has the expected formula. */
  readonly model: CellAddress;
  /** Where the expected formula was learnt, as in "the rest of its row". */
  readonly source: string;
  readonly direction: Direction;
}

/** A formula filled over more lines than this is a fill in its own right. */
const THICKEST = 3;
/** Quarters and years in months or quarters, with or without a total column between. */
const CALENDAR_STEPS = [3, 4, 5, 12, 13];
const known = new WeakMap<Scan, Outlier[]>();

/** Several rules share these, each taking the differences that it names. */
export function outliersOf(scan: Scan): readonly Outlier[] {
  const outliers = known.get(scan) ?? [
    ...DIRECTIONS.flatMap((direction) => scan.fills.flatMap((fill) => outliersIn(scan, fill, direction))),
    ...siblingOutliers(scan),
  ];
  known.set(scan, outliers);
  return outliers;
}

export function outlierFault({ area, expected, model, source }: Outlier, problem: string): Fault {
  const wanted = fromPattern(expected.pattern, cornerOf(area));
  return {
    severity: "warning",
    areas: [area],
    message: `${problem} Filled like ${source} (see ${formatPosition(model)}), it would be ${wanted}.`,
    mend: filledWith(expected.pattern),
  };
}

function outliersIn(scan: Scan, { block, first, formula }: Fill, direction: Direction): Outlier[] {
  const lines = lengthOf(block, direction.cross);
  if (lines > THICKEST || formula.isConstant || block.fills) return [];
  return Array.from({ length: lines }, (_, line) => direction.cross.step(first, line)).flatMap((start) => {
    const previous = beside(scan, start, direction, -1);
    const own = previous && scan.formula(previous) === formula ? undefined : runFrom(scan, start, direction, 1);
    const outlier = own && judge(scan, own, direction);
    return outlier ? [outlier] : [];
  });
}

function judge(scan: Scan, own: Run, direction: Direction): Outlier | undefined {
  const before = runFrom(scan, beside(scan, own.near, direction, -1), direction, -1);
  const after = runFrom(scan, beside(scan, own.far, direction, 1), direction, 1);
  const flanked = before && after && before.formula === after.formula;
  for (const model of flanked ? [before] : [before, after]) {
    const support = flanked ? before.length + after.length : (model?.length ?? 0);
    if (!model || model.formula === own.formula || support < 2 * own.length) continue;
    const difference = differenceOf(own.formula.term, model.formula.term, own.near);
    const suspect = { scan, own, model, support, difference, direction };
    if (difference.kind === "none" || !(flanked ? breaksRun(suspect, after) : slipsAtEnd(suspect))) continue;
    const source = `the rest of its ${direction.line}`;
    return {
      area: between(own.near, own.far),
      difference,
      expected: model.formula,
      model: model.near,
      source,
      direction,
    };
  }
  return undefined;
}

interface Suspect {
  readonly scan: Scan;
  readonly own: Run;
  readonly model: Run;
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
  const cellsReadInLine = ({ formula, near }: Run) =>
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
function breaksRun(suspect: Suspect, after: Run): boolean {
  const { scan, own, model: before, support, difference, direction } = suspect;
  const recurs = (run: Run, side: number) => {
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
  return !seams && !summarisesLine(suspect) && crossing === 1;
}

function isRegular({ scan, own, model: before, direction }: Suspect, after: Run): boolean {
  const hasOwn = (by: number) => scan.formula(direction.step(own.near, by)) === own.formula;
  const repeats = (period: number) =>
    hasOwn(period) && (hasOwn(2 * period) || hasOwn(-period) || CALENDAR_STEPS.includes(Math.abs(period)));
  return repeats(-before.length - 1) || repeats(after.length + 1);
}

/** First and last periods often have formulas of their own, so only a slip of the hand counts there. */
function slipsAtEnd(suspect: Suspect): boolean {
  const { scan, own, model, support, difference, direction } = suspect;
  const crossing = crossingLength(suspect);
  if (direction !== ACROSS && support < 3) return false;
  if (crossing > 1 && (direction !== ACROSS || support < 2 * crossing || isSeam(scan, own.near, model.near, direction)))
    return false;
  if (difference.kind === "sign" || difference.kind === "plug") return true;
  if (!hasItsInputs(scan, model, own.near)) return false;
  if (difference.kind === "shorter") return addsAlike(own.formula, model.formula) && !closesDifferently(suspect);
  if (difference.kind === "constant")
    return own.formula.references.length < model.formula.references.length && crossing === 1;
  if (!("found" in difference)) return false;
  const moved = (way: Direction) => Math.abs(way.ends(difference.found)[0] - way.ends(difference.expected)[0]);
  return moved(direction.cross) === 0 && moved(direction) <= 1;
}

/** A first period that has no earlier one to add drops a term. A range cut short keeps them all. */
const addsAlike = (one: Formula, other: Formula): boolean => one.references.length === other.references.length;

/** Whether the run's formula would find a number in `cell` wherever it finds one in its own. */
export function hasItsInputs(scan: Scan, { formula, near }: Pick<Run, "formula" | "near">, cell: CellAddress): boolean {
  const theirs = areasAt(formula.references, near);
  return areasAt(formula.references, cell).every((area, index) => {
    const startsWithNumber = (read: Area | undefined) => read && scan.number(cornerOf(read)) !== undefined;
    if (area.top < 0 || area.left < 0) return false;
    const crossesLine = area.top !== area.bottom && area.left === area.right && cell.row === near.row;
    return crossesLine || startsWithNumber(area) || !startsWithNumber(theirs[index]);
  });
}
