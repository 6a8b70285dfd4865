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
export function gridOf<Item>(rect: Rect, itemAt: (row: number, column: number) => Item): Item[][] {
  const grid: Item[][] = [];
  for (let row = rect.top; row <= rect.bottom; row++) {
    const items = new Array<Item>(Math.max(widthOf(rect), 0));
    for (let across = 0; across < items.length; across++) items[across] = itemAt(row, rect.left + across);
    grid.push(items);
  }
  return grid;
}

type Growing = { -readonly [Side in keyof Rect]: number };

/** Covers positions with few rectangles, as they come in reading order: runs along rows, then equal runs stacked. */
export class Coalescer {
  private readonly rects: Growing[] = [];
  private readonly lowest = new Map<number, Growing>();
  private run: Growing | undefined;

  add(row: number, column: number): void {
    if (this.run?.top === row && column <= this.run.right + 1) this.run.right = column;
    else {
      this.endRun();
      this.run = { top: row, left: column, bottom: row, right: column };
    }
  }

  finish(): Rect[] {
    this.endRun();
    return this.rects;
  }

  private endRun(): void {
    const { run } = this;
    if (!run) return;
    const above = this.lowest.get(run.left);
    if (above?.right === run.right && above.bottom === run.top - 1) above.bottom = run.bottom;
    else {
      this.lowest.set(run.left, run);
      this.rects.push(run);
    }
    this.run = undefined;
  }
}

/** Covers exactly the given positions with few rectangles. */
export function coalesce(positions: Iterable<Position>): Rect[] {
  const found = new Coalescer();
  for (const { row, column } of [...positions].sort(inReadingOrder)) found.add(row, column);
  return found.finish();
}

/** As `coalesce`, for the positions of a rectangle that pass a test. */
export function rectsWhere(rect: Rect, test: (row: number, column: number) => boolean): Rect[] {
  const found = new Coalescer();
  for (let row = rect.top; row <= rect.bottom; row++) {
    for (let column = rect.left; column <= rect.right; column++) if (test(row, column)) found.add(row, column);
  }
  return found.finish();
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
