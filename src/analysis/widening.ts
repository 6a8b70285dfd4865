import type { Rect } from "../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell, withCells } from "../workbook/cells.ts";
import type { SetColumnWidth } from "../workbook/edits/lines.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { columnWidth, fittingWidth } from "./text-width.ts";

/** All of so many rows are measured, since the longest text is not always the widest. */
const FIRST_ROWS = 200;
const WIDEST_COLUMN = 300;

/** The cells that decide how wide their columns must be. Text that can run on into an empty cell does not. */
export function widestCells(sheet: Sheet, rect: Rect): PlacedCell[] {
  const first: PlacedCell[] = [];
  const extremes = new Map<string, { size: number; placed: PlacedCell }>();
  for (const placed of cellsIn(sheet, rect)) {
    const { row, column, cell } = placed;
    const { value, style } = cell;
    if (typeof value === "string" && column < rect.right && !isFilled(cellAt(sheet, row, column + 1))) continue;
    if (row < rect.top + FIRST_ROWS) first.push(placed);
    const isNumber = typeof value === "number";
    const key = `${column} ${isNumber ? value < 0 : ""} ${style?.numberFormat}`;
    const size = isNumber ? Math.abs(value) : String(value).length;
    if (size > (extremes.get(key)?.size ?? 0)) extremes.set(key, { size, placed });
  }
  return [...first, ...[...extremes.values()].map(({ placed }) => placed)];
}

/** Widens the sheet's columns that are too narrow for these cells. A hidden column stays as it is. */
export function widenings(snapshot: Snapshot, sheet: Sheet, cells: readonly PlacedCell[]): SetColumnWidth[] {
  const measured = withCells({ ...sheet, rows: new Map() }, cells);
  return [...new Set(cells.map(({ column }) => column))].flatMap((column) => {
    const [now, width] = [
      columnWidth(sheet, column),
      Math.min(WIDEST_COLUMN, fittingWidth(snapshot, measured, column)),
    ];
    const isNarrow = now > 0 && width > now && width !== sheet.defaultColumnWidth;
    return isNarrow ? { kind: "set_column_width", sheet: sheet.name, left: column, right: column, width } : [];
  });
}
