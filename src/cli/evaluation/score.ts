import { isDateFormat } from "numfmt";
import { formatCell, splitAreas, splitSheet } from "../../formula/address.ts";
import { cellsIn, findCell } from "../../workbook/cells.ts";
import { resolveArea } from "../../workbook/resolve.ts";
import { type Cell, findSheet, isError, type Snapshot } from "../../workbook/snapshot.ts";
import type { Task } from "./tasks.ts";

const NUMERIC_TEXT = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** SpreadsheetBench's rule: numbers and numeric text to two decimals, dates to days, and "" equals empty. */
function comparable(cell: Cell | undefined): string | number {
  const value = cell?.value ?? "";
  if (isError(value)) return value.error;
  if (typeof value === "string" && !NUMERIC_TEXT.test(value)) return value;
  const number = Number(value);
  const isDate = typeof value === "number" && number >= 1 && isDateFormat(cell?.style?.numberFormat ?? "General");
  return isDate ? Math.round(number) : Number(number.toFixed(2));
}

/** The first cell of the answer that lacks its golden value. Undefined when the task is passed. */
export function firstMiss(task: Task, result: Snapshot, golden: Snapshot): string | undefined {
  const parts = splitAreas(task.answer_position);
  const home = splitSheet(parts[0] ?? "").sheet ?? task.answer_sheet ?? golden.sheets[0]?.name;
  for (const area of parts.map((part) => resolveArea(golden, part, home))) {
    const sheets = [golden, result].flatMap((snapshot) => findSheet(snapshot, area.sheet) ?? []);
    if (sheets.length < 2) return `the sheet ${area.sheet}`;
    const cells = sheets
      .flatMap((sheet) => [...cellsIn(sheet, area)])
      .map(({ row, column }) => ({ sheet: area.sheet, row, column }));
    const miss = cells.find((cell) => comparable(findCell(result, cell)) !== comparable(findCell(golden, cell)));
    if (miss) return formatCell(miss);
  }
  return undefined;
}
