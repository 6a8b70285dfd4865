import { numbersIn } from "../../analysis/structure/evaluate.ts";
import { isDate } from "../../analysis/structure/headings.ts";
import {
  ACROSS,
  beside,
  between,
  DIRECTIONS,
  type Direction,
  DOWN,
  type FormulaRun,
  lengthOf,
  runFrom,
} from "../../analysis/structure/lines.ts";
import { cached, type Fill, type Formula, type Scan } from "../../analysis/structure/scan.ts";
import { isTotal } from "../../analysis/structure/sums.ts";
import { isCall } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import {
  type Area,
  areasOverlap,
  type CellAddress,
  cornerOf,
  formatArea,
  formatPosition,
} from "../../formula/address.ts";
import { fromPattern } from "../../formula/pattern.ts";
import { type Fault, filledWith } from "../rule.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { stepAt } from "./steps.ts";
import { breaksRun, slipsAtEnd } from "./suspects.ts";

/** The same line of a block that is repeated, down a sheet or on several: equal columns under equal labels. */
function placeInBlock(scan: Scan, { block, first }: Fill): string | undefined {
  const label = block.top === block.bottom && scan.rowLabel(first);
  const above = label && scan.rowLabel(DOWN.step(first, -1));
  return above ? `${block.left} ${block.right} ${label}\n${above}` : undefined;
}

/**
 * Whole rows that differ, by one slip, from the same row of every other such block or sheet.
 *
 *     North!Profit   =B1-B2
 *     South!Profit   =B1-B2
 *     West!Profit    =B1+B2    found. Another rate or range is left, as each block has its own.
 */
function siblingOutliers(scan: Scan): Outlier[] {
  return [...groupBy(scan.fills, (fill) => placeInBlock(scan, fill))].flatMap(([place, siblings]) => {
    const variants = [...groupBy(siblings, ({ formula }) => formula.pattern).values()];
    const [usual = [], [odd, second] = []] = variants.sort((a, b) => b.length - a.length);
    const [model] = usual;
    if (place === undefined || variants.length !== 2 || usual.length < 2 || !model || !odd || second) return [];
    const difference = differenceOf(odd.formula.term, model.formula.term, odd.first);
    // Blocks have their own lengths, rates and distances from shared rows. They share signs and periods.

    if (!["period", "sign", "plug", "operator"].includes(difference.kind)) return [];
    const source = `the same line of ${usual.length} other blocks, such as ${formatArea(model.block)}`;
    return [{ area: odd.block, difference, expected: model.formula, model: model.first, source, direction: ACROSS }];
  });
}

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

/** Several rules share these, each taking the differences that it names. */
export const outliersOf = cached((scan: Scan): readonly Outlier[] => [
  ...DIRECTIONS.flatMap((direction) => scan.fills.flatMap((fill) => outliersIn(scan, fill, direction))),
  ...siblingOutliers(scan),
]);

export function outlierFault({ area, expected, model, source }: Outlier, problem: string): Fault {
  const wanted = fromPattern(expected.pattern, cornerOf(area));
  return {
    severity: "warning",
    areas: [area],
    message: `${problem} Filled like ${source} (see ${formatPosition(model)}), it would be ${wanted}.`,
    fix: filledWith(expected.pattern),
  };
}

/** New work often gives a first or last period its own formula, so there it counts only with one formula on both sides. */
export function doubtfulOutlier(scan: Scan, outlier: Outlier, problem: string): Fault {
  const { area } = outlier;
  const [first, last] = [cornerOf(area), { sheet: area.sheet, row: area.bottom, column: area.right }];
  const isEnclosed = DIRECTIONS.some((direction) => {
    const [before, after] = [scan.formula(direction.step(first, -1)), scan.formula(direction.step(last, 1))];
    const goesOn = [direction.step(first, -2), direction.step(last, 2)].some((cell) => scan.formula(cell) === before);
    return before !== undefined && before === after && (direction === ACROSS || goesOn);
  });
  const fault: Fault = { ...outlierFault(outlier, problem), ifNew: isEnclosed ? "warning" : "note" };
  if (hasPurpose(scan, outlier)) return { ...fault, severity: "note", fix: undefined };
  // Rows are different things, and nothing shows that one with a formula all its own was meant to be like the next.
  const isOwnLine =
    outlier.difference.kind === "other" && outlier.direction === DOWN && !isTotal(scan.formula(first)?.term);
  return isOwnLine || isSpanOfDates(scan, first) || isOnlyInUse(scan, outlier) ? { ...fault, fix: undefined } : fault;
}

/** A first or last period is often shorter than the rest, and filling the row would change its length. */
function isSpanOfDates(scan: Scan, cell: CellAddress): boolean {
  const read = scan.areasReadBy(cell).map(cornerOf);
  return read.length > 0 && read.every((each) => isDate(scan.cell(each)));
}

/** The others all come to nothing, so nobody has seen whether their sign is the right one. */
function isOnlyInUse(scan: Scan, { area, difference, model, direction }: Outlier): boolean {
  if (difference.kind !== "sign" || !scan.number(cornerOf(area))) return false;
  const others = [-1, 1].flatMap((side) => runFrom(scan, model, direction, side) ?? []);
  return others.every(({ near, far }) => !numbersIn(scan, between(near, far)).some(Boolean));
}

/**
 * A different formula that an auditor would pass: a step in a level line, a point that its neighbours are interpolated
 * from, a label, or one of several that were written alike.
 */
function hasPurpose(scan: Scan, { area, difference, direction, expected }: Outlier): boolean {
  const cell = cornerOf(area);
  if (!["longer", "shifted", "period", "other"].includes(difference.kind)) return false;
  const ways = DIRECTIONS.map((way) => stepAt(scan, cell, way));
  if (ways.some(({ isBetweenLevels, bringsFigure }) => isBetweenLevels && bringsFigure)) return true;
  const isLabel = typeof scan.cell(cell)?.value === "string" && !expected.calls.some((call) => isCall(call, "IF"));
  if (isLabel && !scan.graph.isReferenced(cell)) return true;
  if (difference.kind !== "other") return false;
  const readsIt = (by: number) => scan.areasReadBy(direction.step(cell, by)).some((read) => areasOverlap(read, area));
  const twins = outliersByFormula(scan).get(scan.formula(cell)) ?? [];
  const isHabit = twins.some(
    (twin) => twin.expected === expected && twin.direction === direction && !areasOverlap(twin.area, area),
  );
  return [-1, 1].every(readsIt) || isLabel || (isHabit && direction === DOWN);
}

const outliersByFormula = cached((scan: Scan) => groupBy(outliersOf(scan), ({ area }) => scan.formula(cornerOf(area))));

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

function judge(scan: Scan, own: FormulaRun, direction: Direction): Outlier | undefined {
  const before = runFrom(scan, beside(scan, own.near, direction, -1), direction, -1);
  const after = runFrom(scan, beside(scan, own.far, direction, 1), direction, 1);
  const flanked = before && after && before.formula === after.formula;
  for (const model of flanked ? [before] : [before, after]) {
    const support = flanked ? before.length + after.length : (model?.length ?? 0);
    if (!model || model.formula === own.formula || support < 2 * own.length) continue;
    const difference = differenceOf(own.formula.term, model.formula.term, own.near);
    const suspect = { scan, own, model, support, difference, direction };
    if (difference.kind === "none" || !(flanked ? breaksRun(suspect, after) : slipsAtEnd(suspect))) continue;
    const area = between(own.near, own.far);
    const source = `the rest of its ${direction.line}`;
    return { area, difference, expected: model.formula, model: model.near, source, direction };
  }
  return undefined;
}
