import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { fontOf, lineHeight, wrapLines } from "./font-metrics.ts";
import { columnWidth, mergeAt, roomIn } from "./text-width.ts";

const TALLEST_ROW = 409;

/** In points, and 0 when hidden. A row with no height of its own grows to hold large fonts and wrapped text. */
export function rowHeight(snapshot: Snapshot, sheet: Sheet, row: number): number {
  const line = sheet.rowLines.get(row);
  if (line?.hidden) return 0;
  if (line?.size !== undefined) return line.size;
  let height = sheet.defaultRowHeight;
  for (const [column, { value, style }] of sheet.rows.get(row) ?? []) {
    const wraps = style?.wrap && typeof value === "string";
    if (value === null || !(wraps || (style?.fontSize ?? 0) > snapshot.defaultFont.size)) continue;
    const width = columnWidth(sheet, column);
    if (width === 0 || mergeAt(sheet, row, column)) continue;
    const font = fontOf(snapshot, style);
    const lines = wraps ? wrapLines(value, font, roomIn(width, style)).length : 1;
    height = Math.max(height, lines * lineHeight(font) + 0.75);
  }
  return Math.min(height, TALLEST_ROW);
}
