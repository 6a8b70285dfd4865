import type { Area } from "../formula/address.ts";
import { LAST_ROW } from "../formula/rect.ts";
import { entriesBetween } from "../workbook/cells.ts";
import type { Sheet } from "../workbook/snapshot.ts";
import { isHiddenLine } from "./invisible.ts";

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

export const isFiltered = (sheet: Sheet, { top, bottom }: Area): boolean =>
  [...entriesBetween(sheet.rowLines, top, bottom)].some(([row]) => isFilteredOut(sheet, row));

/** The blocks of an area that no filter hides. */
export function shownBlocks(sheet: Sheet, area: Area): Area[] {
  const blocks: Area[] = [];
  let top = area.top;
  const hidden = [...entriesBetween(sheet.rowLines, area.top, area.bottom)].map(([row]) => row);
  for (const row of [...hidden.filter((one) => isFilteredOut(sheet, one)).sort((a, b) => a - b), area.bottom + 1]) {
    if (row > top) blocks.push({ ...area, top, bottom: row - 1 });
    top = row + 1;
  }
  return blocks;
}
