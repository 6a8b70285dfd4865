import type { Position, Rect } from "./rect.ts";

/** A row or column index, or with `relative` its distance from the formula's own. */
export interface End {
  readonly offset: number;
  readonly relative: boolean;
}

/** The two ends come in either order: `A$5:A1` turns over as it is filled down. */
export type Axis = readonly [End, End];

/** A reference's rectangle, in a form that holds for every cell that its formula is filled into. */
export interface Region {
  readonly rows: Axis;
  readonly columns: Axis;
  /** Implicitly intersected: only the cell in line with the formula is read. */
  readonly intersected?: boolean;
}

export const fixedAxis = (first: number, last: number): Axis => [
  { offset: first, relative: false },
  { offset: last, relative: false },
];

export const fixedRegion = (rect: Rect): Region => ({
  rows: fixedAxis(rect.top, rect.bottom),
  columns: fixedAxis(rect.left, rect.right),
});

export const indexAt = (end: End, own: number): number => (end.relative ? own + end.offset : end.offset);

const median = (a: number, b: number, c: number): number => Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

function firstAt(axis: Axis, own: number, intersected: boolean | undefined): number {
  const one = indexAt(axis[0], own);
  const other = indexAt(axis[1], own);
  return intersected ? median(one, other, own) : Math.min(one, other);
}

function lastAt(axis: Axis, own: number, intersected: boolean | undefined): number {
  const one = indexAt(axis[0], own);
  const other = indexAt(axis[1], own);
  return intersected ? median(one, other, own) : Math.max(one, other);
}

/** Everything that the formulas in `cells` refer to. Both ends only ever move forward, so the corners decide. */
export function sweep({ rows, columns, intersected }: Region, cells: Rect): Rect {
  return {
    top: firstAt(rows, cells.top, intersected),
    left: firstAt(columns, cells.left, intersected),
    bottom: lastAt(rows, cells.bottom, intersected),
    right: lastAt(columns, cells.right, intersected),
  };
}

export const regionAt = (region: Region, { row, column }: Position): Rect =>
  sweep(region, { top: row, left: column, bottom: row, right: column });

function firstReaching(axis: Axis, index: number, intersected: boolean | undefined): number {
  const from = (end: End) => (end.relative ? index - end.offset : end.offset >= index ? -Infinity : Infinity);
  return median(from(axis[0]), from(axis[1]), intersected ? index : -Infinity);
}

function lastReaching(axis: Axis, index: number, intersected: boolean | undefined): number {
  const until = (end: End) => (end.relative ? index - end.offset : end.offset <= index ? Infinity : -Infinity);
  return median(until(axis[0]), until(axis[1]), intersected ? index : Infinity);
}

/** The inverse of `sweep`: those of `cells` whose reference overlaps `target`. */
export function readersOf({ rows, columns, intersected }: Region, cells: Rect, target: Rect): Rect | undefined {
  const top = Math.max(cells.top, firstReaching(rows, target.top, intersected));
  const left = Math.max(cells.left, firstReaching(columns, target.left, intersected));
  const bottom = Math.min(cells.bottom, lastReaching(rows, target.bottom, intersected));
  const right = Math.min(cells.right, lastReaching(columns, target.right, intersected));
  return top <= bottom && left <= right ? { top, left, bottom, right } : undefined;
}

export const isFixed = ({ rows, columns, intersected }: Region): boolean =>
  !intersected && !rows[0].relative && !rows[1].relative && !columns[0].relative && !columns[1].relative;

/** `A$1:A1` is not: it is one row where it stands, and more once filled down. */
export const isOneLine = ([first, last]: Axis): boolean =>
  first.offset === last.offset && first.relative === last.relative;
