import { LAST_COLUMN, LAST_ROW, type Position, type Rect, WHOLE_SHEET } from "./rect.ts";

export type LineAxis = "rows" | "columns";

/** `count` new lines before the line `at`, or if it is negative, that many lines deleted from `at` on. */
export interface Shift {
  readonly axis: LineAxis;
  readonly at: number;
  readonly count: number;
}

export type Stretch = readonly [first: number, last: number];

export const lastLine = (axis: LineAxis): number => (axis === "rows" ? LAST_ROW : LAST_COLUMN);

export const stretchOf = (rect: Rect, axis: LineAxis): Stretch =>
  axis === "rows" ? [rect.top, rect.bottom] : [rect.left, rect.right];

export function withStretch<Shape extends Rect>(rect: Shape, axis: LineAxis, [first, last]: Stretch): Shape {
  return axis === "rows" ? { ...rect, top: first, bottom: last } : { ...rect, left: first, right: last };
}

/** Whole rows or columns. */
export const linesRect = (axis: LineAxis, stretch: Stretch): Rect => withStretch(WHOLE_SHEET, axis, stretch);

/** Where a line goes. Undefined when it is deleted, or pushed off the grid. */
export function shiftIndex(index: number, { axis, at, count }: Shift): number | undefined {
  if (index < at) return index;
  const moved = index + count;
  return moved < at || moved > lastLine(axis) ? undefined : moved;
}

/** As Excel moves a range: lines inserted inside it make it grow, and it lasts until all of its lines are deleted. */
export function shiftStretch([first, last]: Stretch, shift: Shift): Stretch | undefined {
  const edge = lastLine(shift.axis);
  if (first === 0 && last === edge) return [first, last];
  const isInsert = shift.count > 0;
  const start = shiftIndex(first, shift) ?? (isInsert ? edge + 1 : shift.at);
  const end = shiftIndex(last, shift) ?? (isInsert ? edge : shift.at - 1);
  return start <= end ? [start, end] : undefined;
}

export function shiftRect<Shape extends Rect>(rect: Shape, shift: Shift): Shape | undefined {
  const stretch = shiftStretch(stretchOf(rect, shift.axis), shift);
  return stretch && withStretch(rect, shift.axis, stretch);
}

export function shiftPosition<Place extends Position>(place: Place, shift: Shift): Place | undefined {
  const key = shift.axis === "rows" ? "row" : "column";
  const index = shiftIndex(place[key], shift);
  return index === undefined ? undefined : { ...place, [key]: index };
}

export const reversed = (shift: Shift): Shift => ({ ...shift, count: -shift.count });
