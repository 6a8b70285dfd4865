import { contains, type Position, type Rect, rectAt } from "../formula/rect.ts";
import { styleAt } from "../workbook/cells.ts";
import type { Border, BorderLine } from "../workbook/style.ts";
import type { DataBar } from "./conditional/effects.ts";
import type { Box, Frame } from "./frame.ts";
import type { Pen } from "./surface.ts";

export const PAPER = "#FFFFFF";
const GRIDLINE = "#D9D9D9";

/** A border's one-pixel strokes, as offsets from the gridline, and the length of its dashes and of their period. */
const STROKES: Record<BorderLine, { offsets: number[]; dash?: [number, number] }> = {
  hair: { offsets: [0], dash: [1, 2] },
  dotted: { offsets: [0], dash: [2, 4] },
  dashed: { offsets: [0], dash: [4, 6] },
  thin: { offsets: [0] },
  medium: { offsets: [-1, 0] },
  thick: { offsets: [-1, 0, 1] },
  double: { offsets: [-1, 1] },
};

export function fillBox(pen: Pick<Pen, "fillStyle" | "fillRect">, color: string, { x, y, width, height }: Box): void {
  pen.fillStyle = color;
  pen.fillRect(x, y, width, height);
}

function* shownCells(frame: Frame): Generator<Position & { merge: Rect }> {
  for (const row of frame.rows) {
    const merges = frame.merges.filter(({ top, bottom }) => row >= top && row <= bottom);
    for (const column of frame.columns) {
      yield { row, column, merge: merges.find((merge) => contains(merge, row, column)) ?? rectAt({ row, column }) };
    }
  }
}

/** Gridlines do not cross a merge, nor any of the boxes that text runs through. */
export function paintGridlines(pen: Pen, frame: Frame, texts: readonly Box[]): void {
  if (!frame.sheet.gridlines) return;
  fillBox(pen, GRIDLINE, frame.body);
  const boxes = [...shownCells(frame)].map(({ merge }) => frame.boxOf(merge));
  for (const box of [...boxes, ...texts]) fillBox(pen, PAPER, { ...box, width: box.width - 1, height: box.height - 1 });
}

/** Half transparent, so that the number stays legible over it or under it. */
export function paintBar(
  pen: Pick<Pen, "fillStyle" | "fillRect">,
  { color, from, to }: DataBar,
  { x, y, width, height }: Box,
): void {
  const room = width - 3;
  fillBox(pen, `${color}80`, { x: x + 1 + from * room, y: y + 1, width: (to - from) * room, height: height - 3 });
}

/** A fill covers the gridlines on all four sides of its cell. */
export function paintFills(pen: Pen, frame: Frame): void {
  for (const { row, column, merge } of shownCells(frame)) {
    const { style, bar } = frame.looks.at({ row: merge.top, column: merge.left });
    const { x, y, width, height } = frame.boxOf({ row, column });
    if (style?.fill) fillBox(pen, style.fill, { x: x - 1, y: y - 1, width: width + 1, height: height + 1 });
    if (bar && row === merge.bottom && column === merge.right) paintBar(pen, bar, frame.boxOf(merge));
  }
}

/** `edge` is the gridline that the border lies on: one pixel high, or one wide. */
function paintBorder(pen: Pen, border: Border | undefined, edge: Box): void {
  if (!border) return;
  const isLevel = edge.height === 1;
  const length = isLevel ? edge.width : edge.height;
  const { offsets, dash: [dash, period] = [length, length] } = STROKES[border.line];
  if (border.line === "double") fillBox(pen, PAPER, edge);
  pen.fillStyle = border.color ?? "#000000";
  for (const offset of offsets) {
    for (let along = 0; along < length; along += period) {
      const size = Math.min(dash, length - along);
      if (isLevel) pen.fillRect(edge.x + along, edge.y + offset, size, 1);
      else pen.fillRect(edge.x + offset, edge.y + along, 1, size);
    }
  }
}

export function paintBorders(pen: Pen, frame: Frame): void {
  for (const { row, column, merge } of shownCells(frame)) {
    const style = styleAt(frame.sheet, row, column);
    if (!style) continue;
    const { x, y, width, height } = frame.boxOf({ row, column });
    const level = { x: x - 1, width: width + 1, height: 1 };
    const upright = { y: y - 1, width: 1, height: height + 1 };
    if (row === merge.top) paintBorder(pen, style.borderTop, { ...level, y: y - 1 });
    if (row === merge.bottom) paintBorder(pen, style.borderBottom, { ...level, y: y + height - 1 });
    if (column === merge.left) paintBorder(pen, style.borderLeft, { ...upright, x: x - 1 });
    if (column === merge.right) paintBorder(pen, style.borderRight, { ...upright, x: x + width - 1 });
  }
}
