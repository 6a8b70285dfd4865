import { isHiddenLine } from "../../analysis/invisible.ts";
import { LAST_ROW } from "../../formula/rect.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

/** As in Excel, copying, pasting and deleting pass over these rows, but not over others that were hidden by hand. */
export function isFilteredOut({ rowLines, filter, tables }: Sheet, row: number): boolean {
  const isOver = ({ rect }: Pick<Sheet["tables"][number], "rect">) => row >= rect.top && row <= rect.bottom;
  return isHiddenLine(rowLines.get(row)) && ((!!filter && isOver(filter)) || tables.some(isOver));
}

/** The rows from `top` that no filter hides, up to `bottom` and at most `most` of them. */
export function shownRows(sheet: Sheet, top: number, { bottom = LAST_ROW, most = Infinity }): number[] {
  const rows: number[] = [];
  for (let row = top; row <= bottom && rows.length < most; row++) if (!isFilteredOut(sheet, row)) rows.push(row);
  return rows;
}
