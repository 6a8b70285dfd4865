import { cellAt } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";
import { headingRuns, isYear } from "../structure/headings.ts";
import { columnLabel, rowLabel } from "../structure/labels.ts";

/** The words that a figure stands under, in a workbook or in a document. Empty where there are none. */
export interface Labels {
  readonly line: string;
  readonly heading: string;
}

const LONGEST_LABEL = 200;
/** How far up a column its year is looked for. */
const REACH = 300;

const isNumberAt = (sheet: Sheet, row: number, column: number): boolean =>
  typeof cellAt(sheet, row, column)?.value === "number";

/** A year by itself is no timeline. It heads its column if it is the first number there, and has others close under it. */
function isLoneYear(sheet: Sheet, row: number, column: number): boolean {
  const cell = cellAt(sheet, row, column);
  if (!isYear(cell?.value) || cell.style?.numberFormat?.includes(",")) return false;
  // Beside a label and under a year, it is an amount that looks like one.
  if (rowLabel(sheet, row, column) && says("dated", columnLabel(sheet, row, column) ?? "")) return false;
  return (
    [1, 2].every((by) => !isNumberAt(sheet, row - by, column)) &&
    [1, 2, 3].some((by) => isNumberAt(sheet, row + by, column)) &&
    [-1, 1].every((by) => !isNumberAt(sheet, row, column + by) || isYear(cellAt(sheet, row, column + by)?.value))
  );
}

/** A number that names a period, and is no figure. */
export function isPeriodAt(sheet: Sheet, row: number, column: number): boolean {
  const cells = sheet.rows.get(row);
  const value = cells?.get(column)?.value;
  if (!cells || !Number.isInteger(value)) return false;
  const isInTimeline = () => headingRuns(cells).some((run) => run.timeline && run.cells.some(([at]) => at === column));
  return isYear(value) ? isInTimeline() || isLoneYear(sheet, row, column) : false;
}

function yearOver(sheet: Sheet, row: number, column: number): string | undefined {
  for (let at = row - 1; at >= Math.max(row - REACH, 0); at--)
    if (isLoneYear(sheet, at, column)) return String(cellAt(sheet, at, column)?.value);
  return undefined;
}

export const lineAt = (sheet: Sheet, row: number, column: number, date1904 = false): string =>
  (rowLabel(sheet, row, column, date1904) ?? "").slice(0, LONGEST_LABEL);

export const labelsAt = (sheet: Sheet, row: number, column: number, date1904 = false): Labels => ({
  line: lineAt(sheet, row, column, date1904),
  heading: (columnLabel(sheet, row, column, date1904) ?? yearOver(sheet, row, column) ?? "").slice(0, LONGEST_LABEL),
});
