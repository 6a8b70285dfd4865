import { counted, someOf } from "../../base/wording.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { covers, overlaps, type Rect } from "../../formula/rect.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { quote } from "../reading/notation.ts";
import { rowName } from "./describe.ts";
import type { Pagination } from "./pages.ts";

/** As in "about 2 pages at 85%, breaking before row 41". */
export function describePages({ ranges, scale }: Pagination): string {
  const pages = ranges.reduce((sum, { rows, columns }) => sum + (rows.length + 1) * (columns.length + 1), 0);
  const starts = [
    ...ranges.flatMap(({ columns }) => columns.map((column) => `column ${columnName(column)}`)),
    ...ranges.flatMap(({ rows }) => rows.map((row) => `row ${rowName(row)}`)),
  ];
  return `about ${counted(pages, "page")} at ${scale}%${starts.length > 0 ? `, breaking before ${someOf(starts)}` : ""}`;
}

export function isSplitAcross({ ranges }: Pagination, { left, right, ...lines }: Rect): boolean {
  return ranges.some(
    ({ rect, columns }) =>
      overlaps(rect, { ...lines, left, right }) && columns.some((column) => column > left && column <= right),
  );
}

/** The charts that would not be whole on one page, a clause each. One outside the print area is meant not to print. */
export function splitCharts(sheet: Sheet, pagination: Pagination): string[] {
  return sheet.objects.flatMap(({ kind, name, rect }) => {
    if (kind !== "chart" || !rect) return [];
    const isCut = pagination.ranges.some(
      (printed) =>
        overlaps(printed.rect, rect) &&
        (!covers(printed.rect, rect) || printed.rows.some((row) => row > rect.top && row <= rect.bottom)),
    );
    return isCut || isSplitAcross(pagination, rect) ? `the chart ${quote(name)} in ${formatRect(rect)}` : [];
  });
}
