/** Rows and columns count from 0, and both ends are included. */
export interface Rect {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export interface Position {
  readonly row: number;
  readonly column: number;
}

export const LAST_ROW = 1_048_575;
export const LAST_COLUMN = 16_383;
export const WHOLE_SHEET: Rect = { top: 0, left: 0, bottom: LAST_ROW, right: LAST_COLUMN };

export const heightOf = (rect: Rect): number => rect.bottom - rect.top + 1;
export const widthOf = (rect: Rect): number => rect.right - rect.left + 1;
export const sizeOf = (rect: Rect): number => heightOf(rect) * widthOf(rect);

export const rectAt = ({ row, column }: Position): Rect => ({ top: row, left: column, bottom: row, right: column });

export function contains(rect: Rect, row: number, column: number): boolean {
  return row >= rect.top && row <= rect.bottom && column >= rect.left && column <= rect.right;
}

export function covers(outer: Rect, inner: Rect): boolean {
  return contains(outer, inner.top, inner.left) && contains(outer, inner.bottom, inner.right);
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  if (!overlaps(a, b)) return undefined;
  return {
    top: Math.max(a.top, b.top),
    left: Math.max(a.left, b.left),
    bottom: Math.min(a.bottom, b.bottom),
    right: Math.min(a.right, b.right),
  };
}

/** The smallest rectangle that holds both. */
export function enclose(a: Rect, b: Rect): Rect {
  return {
    top: Math.min(a.top, b.top),
    left: Math.min(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
  };
}

/** Every position in reading order, filled or not. */
export function* positionsIn(rect: Rect): Generator<Position> {
  for (let row = rect.top; row <= rect.bottom; row++) {
    for (let column = rect.left; column <= rect.right; column++) yield { row, column };
  }
}

/** A row of items for each row of the rectangle. */
export const gridOf = <Item>(rect: Rect, itemAt: (row: number, column: number) => Item): Item[][] =>
  Array.from({ length: heightOf(rect) }, (_, down) =>
    Array.from({ length: widthOf(rect) }, (_, across) => itemAt(rect.top + down, rect.left + across)),
  );

type Growing = { -readonly [Side in keyof Rect]: number };

/** Covers exactly the given positions with few rectangles: runs along rows, then equal runs stacked. */
export function coalesce(positions: Iterable<Position>): Rect[] {
  const runs: Growing[] = [];
  for (const position of [...positions].sort(inReadingOrder)) {
    const run = runs.at(-1);
    if (run?.top === position.row && position.column <= run.right + 1) run.right = position.column;
    else runs.push(rectAt(position));
  }
  const lowest = new Map<number, Growing>();
  return runs.filter((run) => {
    const above = lowest.get(run.left);
    const continues = above?.right === run.right && above.bottom === run.top - 1;
    if (continues) above.bottom = run.bottom;
    else lowest.set(run.left, run);
    return !continues;
  });
}

export const inReadingOrder = (a: Position, b: Position): number => a.row - b.row || a.column - b.column;

export const rectOf = ({ top, left, bottom, right }: Rect): Rect => ({ top, left, bottom, right });

/** What is left of a rectangle around a hole. */
export function around(rect: Rect, hole: Rect): Rect[] {
  const gap = intersection(rect, hole);
  if (!gap) return [rect];
  const sides = [
    { ...rect, bottom: gap.top - 1 },
    { ...gap, left: rect.left, right: gap.left - 1 },
    { ...gap, left: gap.right + 1, right: rect.right },
    { ...rect, top: gap.bottom + 1 },
  ];
  return sides.filter(({ top, left, bottom, right }) => top <= bottom && left <= right);
}
