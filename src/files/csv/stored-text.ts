import { counted } from "../../base/wording.ts";
import type { Rect } from "../../formula/rect.ts";
import { cellsIn, type PlacedCell, withCells } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { typedCells } from "./cells.ts";
import { type ColumnSetting, columnLabel } from "./dialect.ts";

/**
 * Numbers and dates that a workbook stores as text. They may be meant as text, so only the columns that are given a
 * reading are converted, and the others get a note.
 */
export function readStoredText(
  sheet: Sheet,
  rect: Rect,
  settings: readonly ColumnSetting[] = [],
): { sheet: Sheet; notes: string[] } {
  const records: string[][] = [];
  const texts: PlacedCell[] = [];
  for (const placed of cellsIn(sheet, rect)) {
    const { row, column, cell } = placed;
    if (cell.value === null) continue;
    while (records.length <= row) records.push([]);
    const record = records[row] ?? [];
    while (record.length < column) record.push("");
    record.push(typeof cell.value === "string" ? cell.value : "0");
    if (typeof cell.value === "string") texts.push(placed);
  }
  const { rows, columns } = typedCells(records, "", settings);
  const converted: PlacedCell[] = [];
  const counts = new Map<number, number>();
  const given = new Set(columns.filter(({ isGiven }) => isGiven).map(({ column }) => column));
  for (const { row, column } of texts) {
    const cell = rows.get(row)?.get(column);
    if (typeof cell?.value !== "number") continue;
    if (given.has(column)) converted.push({ row, column, cell });
    else counts.set(column, (counts.get(column) ?? 0) + 1);
  }
  const notes = columns.flatMap((report) => {
    const [count, name] = [counts.get(report.column), `Column ${columnLabel(report)}`];
    if (report.isGiven) return [`${name} has its text read as ${report.reading}.`, ...report.notes];
    if (!count) return report.isAmbiguous ? report.notes : [];
    return `${name} has ${counted(count, "number or date", "numbers or dates")} that the file stores as text, which a sum leaves out. Give the column a reading to convert its text.`;
  });
  return { sheet: withCells(sheet, converted), notes };
}
