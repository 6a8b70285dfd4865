import { columnName } from "../formula/address.ts";
import type { Box, Frame } from "./frame.ts";
import { fillBox } from "./paint-cells.ts";
import { chooseFont, clipped } from "./paint-text.ts";
import type { Pen, Surface } from "./surface.ts";

const LABEL_FONT = { name: "Calibri", size: 10, bold: false, italic: false };
const HEADING = "#EFEFEF";
const RULE = "#B4B4B4";
const INK = "#333333";

function paintLabel(pen: Pen, text: string, box: Box): void {
  fillBox(pen, RULE, box);
  fillBox(pen, HEADING, { ...box, width: box.width - 1, height: box.height - 1 });
  clipped(pen, box, () => {
    pen.fillStyle = INK;
    pen.fillText(text, box.x + (box.width - 1 - pen.measureText(text).width) / 2, box.y + box.height / 2 + 4);
  });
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

/** Marks where each chart is, since a blank there would be read as a missing one. Cells under it stay legible. */
export function paintChartPlaces(surface: Surface, { sheet, boxOf }: Frame): void {
  const { pen } = surface;
  chooseFont(surface, LABEL_FONT);
  for (const { kind, name, rect } of sheet.objects) {
    if (kind !== "chart" || !rect) continue;
    const box = boxOf(rect);
    if (box.width === 0 || box.height === 0) continue;
    fillBox(pen, "#8080801F", box);
    paintLabel(pen, `Chart "${name}" is here, not drawn`, {
      ...box,
      y: box.y + Math.round(box.height / 2) - 10,
      height: 20,
    });
  }
}
