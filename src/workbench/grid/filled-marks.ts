import type { ICellData, Worksheet } from "@univerjs/core";
import { isFilled } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

const MARK: ICellData = { v: "filled" };

/**
 * Tells Univer which cells are filled, which is all that it stores: Ctrl+arrow and Ctrl+A look for the edges of a
 * block there. Only the rows that differ from `before` are visited.
 */
export function markFilled(worksheet: Worksheet, rows: Sheet["rows"], before: Sheet["rows"] | undefined): void {
  const marks = worksheet.getCellMatrix().getMatrix();
  for (const row of before?.keys() ?? []) if (!rows.has(row)) delete marks[row];
  for (const [row, cells] of rows) {
    if (cells === before?.get(row)) continue;
    const columns: Record<number, ICellData> = {};
    for (const [column, cell] of cells) if (isFilled(cell)) columns[column] = MARK;
    marks[row] = columns;
  }
}
