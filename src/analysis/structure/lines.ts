import { range } from "es-toolkit";
import { type Area, type CellAddress, formatArea, formatCell } from "../../formula/address.ts";
import { enclose, type Rect, rectAt } from "../../formula/rect.ts";
import type { Axis, Region } from "../../formula/region.ts";
import { isFilled } from "../../workbook/cells.ts";
import { periodShape, says } from "../lexicon/lexicon.ts";
import { isDate, isPlaceholder, isYear } from "./headings.ts";
import type { Formula, Scan } from "./scan.ts";
import { nearestStack } from "./stacks.ts";
import { linkAt } from "./sums.ts";
import { areaAt } from "./term.ts";

/** A date, one of a row of years or counted periods, or a link to one. */
export function isHeading(scan: Scan, cell: CellAddress): boolean {
  if (isPeriod(scan, cell)) return true;
  const source = Number.isInteger(scan.number(cell)) ? linkAt(scan, cell)?.cell : undefined;
  return source !== undefined && isPeriod(scan, source);
}

export function isInTimeline(scan: Scan, { sheet: name, row, column }: CellAddress): boolean {
  const sheet = scan.sheet(name);
  const stack = sheet && nearestStack(sheet, row + 1, column);
  return stack?.run.timeline === true && stack.bottom >= row;
}

/** A typed 0 or 1 that the next cells count up from, each as the one before plus one. */
function startsCount(scan: Scan, cell: CellAddress): boolean {
  const start = scan.typedNumber(cell);
  if (start !== 0 && start !== 1) return false;
  const countsOn = (direction: Direction, by: number) => {
    const [before, next] = [direction.step(cell, by - 1), direction.step(cell, by)];
    if (scan.number(next) !== start + by) return false;
    const reads = scan.graph.precedents(next).map(({ area }) => formatArea(area));
    return reads.length === 1 && reads[0] === formatCell(before);
  };
  return DIRECTIONS.some((direction) => countsOn(direction, 1) && countsOn(direction, 2));
}

function isPeriod(scan: Scan, cell: CellAddress): boolean {
  const number = scan.number(cell);
  if (number === undefined) return false;
  if (isDate(scan.cell(cell))) return true;
  if (!Number.isInteger(number)) return false;
  if (says("periodFormat", scan.cell(cell)?.style?.numberFormat ?? "")) return true;
  if (startsCount(scan, cell)) return true;
  const counts = (by: number) => [by, -by].some((step) => scan.number(ACROSS.step(cell, by)) === number + step);
  if (isYear(number))
    return [-2, -1, 1, 2].some(counts) || says("periods", scan.rowLabel(cell)) || isInTimeline(scan, cell);
  const isCounted = counts(1) ? counts(-1) || counts(2) : counts(-1) && counts(-2);
  return isCounted && says("periods", scan.rowLabel(cell));
}

export const isPercentage = (scan: Scan, cell: CellAddress): boolean =>
  scan.cell(cell)?.style?.numberFormat?.includes("%") === true;

/** A number that could be added to others. */
export const isAmount = (scan: Scan, cell: CellAddress): boolean =>
  scan.number(cell) !== undefined && !isHeading(scan, cell);

/** In a line of ones and zeros, which switches other lines on and off. */
function isFlag(scan: Scan, cell: CellAddress, direction: Direction): boolean {
  const values: (number | undefined)[] = [scan.number(cell)];
  const isBinary = (): boolean => values.every((value) => value === 0 || value === 1);
  for (const side of [-1, 1]) {
    for (let by = 1; by < LONGEST_COUNTED && isBinary(); by++) {
      const next = direction.step(cell, side * by);
      if (!isAmount(scan, next)) break;
      values.push(scan.number(next));
    }
  }
  return values.length > 1 && values.includes(1) && isBinary();
}

/** An amount of the same kind as `item`: neither a percentage nor a flag is added to money. */
export const isLike = (scan: Scan, cell: CellAddress, item: CellAddress): boolean =>
  isAmount(scan, cell) &&
  isPercentage(scan, cell) === isPercentage(scan, item) &&
  !DIRECTIONS.some(
    (way) => way.cross.index(cell) !== way.cross.index(item) && isFlag(scan, cell, way) && !isFlag(scan, item, way),
  );

/** Under a heading such as `FY24A`. Reported figures are typed by right, so what is found in them is a note. */
export const isActual = (scan: Scan, cell: CellAddress): boolean => says("actual", scan.columnLabel(cell));

/** Under a heading that names a period, and not a kind of figure such as "Amount" or "Rate". */
export const isUnderPeriod = (scan: Scan, cell: CellAddress): boolean =>
  periodShape(scan.columnLabel(cell)).includes("#");

/** Along a row or down a column, so that a rule is written once for both. */
export interface Direction {
  readonly line: "row" | "column";
  readonly cross: Direction;
  step(cell: CellAddress, by: number): CellAddress;
  index(cell: CellAddress): number;
  ends(rect: Rect): readonly [first: number, last: number];
  axis(region: Region): Axis;
  /** The name of the line that runs this way through the cell. */
  label(scan: Scan, cell: CellAddress): string;
}

export const ACROSS: Direction = {
  line: "row",
  get cross() {
    return DOWN;
  },
  step: ({ sheet, row, column }, by) => ({ sheet, row, column: column + by }),
  index: (cell) => cell.column,
  ends: (rect) => [rect.left, rect.right],
  axis: (region) => region.columns,
  label: (scan, cell) => scan.rowLabel(cell),
};

export const DOWN: Direction = {
  line: "column",
  cross: ACROSS,
  step: ({ sheet, row, column }, by) => ({ sheet, row: row + by, column }),
  index: (cell) => cell.row,
  ends: (rect) => [rect.top, rect.bottom],
  axis: (region) => region.rows,
  label: (scan, cell) => scan.columnLabel(cell),
};

/** For a total that stands above its items. Rows count backwards. */
export const UP: Direction = {
  ...DOWN,
  step: (cell, by) => DOWN.step(cell, -by),
  index: (cell) => -cell.row,
  ends: (rect) => [-rect.bottom, -rect.top],
};

export const DIRECTIONS = [ACROSS, DOWN];

export function lengthOf(rect: Rect, direction: Direction): number {
  const [first, last] = direction.ends(rect);
  return last - first + 1;
}

export const moveTo = (cell: CellAddress, direction: Direction, index: number): CellAddress =>
  direction.step(cell, index - direction.index(cell));

/** The cells of the line through `cell`, from one index to another. */
export const cellsAlong = (cell: CellAddress, direction: Direction, start: number, end: number): CellAddress[] =>
  range(start, end + 1).map((index) => moveTo(cell, direction, index));

export const between = (first: CellAddress, last: CellAddress): Area => ({
  sheet: first.sheet,
  ...enclose(rectAt(first), rectAt(last)),
});

/** Whether the area lies wholly in the line that runs this way through the cell. */
export function isInLine(area: Area, cell: CellAddress, direction: Direction): boolean {
  const [first, last] = direction.cross.ends(area);
  return area.sheet === cell.sheet && first === last && first === direction.cross.index(cell);
}

/** Empty, or holding only a dash or the like. */
export function isVacant(scan: Scan, address: CellAddress): boolean {
  const cell = scan.cell(address);
  return (
    !isFilled(cell) || (cell?.formula === undefined && typeof cell?.value === "string" && isPlaceholder(cell.value))
  );
}

/** The next cell that holds something, past at most one spacer. `side` is -1 for before and 1 for after. */
export function beside(scan: Scan, cell: CellAddress, direction: Direction, side: number): CellAddress | undefined {
  const next = direction.step(cell, side);
  if (!isVacant(scan, next)) return next;
  const further = direction.step(next, side);
  return isVacant(scan, further) ? undefined : further;
}

/** Cells in a line with one formula, from `near` outward to `far`. */
export interface FormulaRun {
  readonly formula: Formula;
  readonly near: CellAddress;
  readonly far: CellAddress;
  readonly length: number;
}

/** Whether the run's formula reads nothing outside the line that runs this way through it. */
export const staysInLine = ({ formula, near }: Pick<FormulaRun, "formula" | "near">, direction: Direction): boolean =>
  formula.references.every((reference) => isInLine(areaAt(reference, near), near, direction));

/** A run this long is as convincing as any longer one. */
const LONGEST_COUNTED = 60;

export function runFrom(
  scan: Scan,
  near: CellAddress | undefined,
  direction: Direction,
  side: number,
): FormulaRun | undefined {
  const formula = near && scan.formula(near);
  if (!near || !formula || formula.isConstant) return undefined;
  let [far, length] = [near, 1];
  for (; length < LONGEST_COUNTED; length++) {
    const next = beside(scan, far, direction, side);
    if (!next || scan.formula(next) !== formula) break;
    far = next;
  }
  return { formula, near, far, length };
}

const SEAM_REACH = 12;

/**
 * Whether the lines nearby also change between these two cells, as they do where actuals end or a total column begins.
 * Such a change belongs to the layout and not to one formula.
 */
export function isSeam(scan: Scan, one: CellAddress, other: CellAddress, direction: Direction): boolean {
  let [changes, continues] = [0, 0];
  for (let by = -SEAM_REACH; by <= SEAM_REACH; by++) {
    const [a, b] = [direction.cross.step(one, by), direction.cross.step(other, by)];
    if (by === 0 || (scan.number(a) === undefined && scan.number(b) === undefined)) continue;
    const [first, second] = [scan.formula(a), scan.formula(b)];
    if (first !== second) changes++;
    else if (first) continues++;
  }
  return changes > 0 && changes * 2 >= continues;
}
