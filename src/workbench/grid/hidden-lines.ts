import { isHiddenLine } from "../../analysis/invisible.ts";
import type { Rect } from "../../formula/rect.ts";
import { type LineAxis, stretchOf } from "../../formula/shift.ts";
import { linesOf } from "../../workbook/lines.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

/** The whole hidden stretch in which the rectangle starts, so that a row is seen among its group. */
function opened(sheet: Sheet, axis: LineAxis, rect: Rect) {
  const lines = linesOf(sheet, axis);
  const [start] = stretchOf(rect, axis);
  if (!isHiddenLine(lines.get(start))) return lines;
  const shown = new Map(lines);
  for (const step of [-1, 1]) {
    for (let index = start; isHiddenLine(lines.get(index)); index += step) shown.delete(index);
  }
  return shown;
}

/** The sheet as the grid draws it so that a cell that was gone to can be seen. The same sheet if it can be already. */
export function unhiddenAt(sheet: Sheet, rect: Rect): Sheet {
  const [rowLines, columnLines] = [opened(sheet, "rows", rect), opened(sheet, "columns", rect)];
  return rowLines === sheet.rowLines && columnLines === sheet.columnLines ? sheet : { ...sheet, rowLines, columnLines };
}
