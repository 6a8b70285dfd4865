import { lineHeight, wrapLines } from "../analysis/font-metrics.ts";
import { columnName } from "../formula/address.ts";
import { POINTS_PER_PIXEL } from "../workbook/style.ts";
import { type Box, type Frame, toPixels } from "./frame.ts";
import { fillBox } from "./paint-cells.ts";
import { chooseFont, clipped } from "./paint-text.ts";
import type { Pen, Surface } from "./surface.ts";

const LABEL_FONT = { name: "Calibri", size: 10, bold: false, italic: false };
const HEADING = "#EFEFEF";
const RULE = "#B4B4B4";
const INK = "#333333";

function paintCentered(pen: Pen, text: string, box: Box): void {
  pen.fillStyle = INK;
  pen.fillText(text, box.x + (box.width - 1 - pen.measureText(text).width) / 2, box.y + box.height / 2 + 4);
}

function paintLabel(pen: Pen, text: string, box: Box): void {
  fillBox(pen, RULE, box);
  fillBox(pen, HEADING, { ...box, width: box.width - 1, height: box.height - 1 });
  clipped(pen, box, () => paintCentered(pen, text, box));
}

export function paintHeadings(surface: Surface, { rows, columns, body, boxOf }: Frame): void {
  const { pen } = surface;
  chooseFont(surface, LABEL_FONT);
  paintLabel(pen, "", { x: 0, y: 0, width: body.x, height: body.y });
  for (const column of columns) {
    paintLabel(pen, columnName(column), { ...boxOf({ row: 0, column }), y: 0, height: body.y });
  }
  for (const row of rows) {
    paintLabel(pen, String(row + 1), { ...boxOf({ row, column: 0 }), x: 0, width: body.x });
  }
}

/** A few lines in the middle of a shaded box. */
export function paintNote(surface: Surface, text: string, box: Box): void {
  const { pen } = surface;
  const lines = wrapLines(text, LABEL_FONT, Math.max(box.width - 40, 80) * POINTS_PER_PIXEL);
  const step = toPixels(lineHeight(LABEL_FONT));
  const top = box.y + Math.max((box.height - lines.length * step) / 2, 0);
  chooseFont(surface, LABEL_FONT);
  paintLabel(pen, "", box);
  clipped(pen, box, () => {
    for (const [index, line] of lines.entries())
      paintCentered(pen, line, { ...box, y: top + index * step, height: step });
  });
}
