import { counted, someOf } from "../../base/wording.ts";
import { columnName, formatRect } from "../../formula/address.ts";
import { covers, overlaps, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { quote } from "../reading/notation.ts";
import { regionsOf } from "../structure/regions.ts";
import { rowName } from "./describe.ts";
import { type Pagination, paginate } from "./pages.ts";

export const pageCount = ({ ranges }: Pagination): number =>
  ranges.reduce((sum, { rows, columns }) => sum + (rows.length + 1) * (columns.length + 1), 0);

/** As in "about 2 pages at 85%, breaking before row 41". Only the breaks `within` an area are named. */
export function describePages(pagination: Pagination, within: Rect = WHOLE_SHEET): string {
  const [{ ranges, scale }, pages] = [pagination, pageCount(pagination)];
  const starts = [
    ...ranges.flatMap(({ columns }) =>
      columns.filter((at) => at >= within.left && at <= within.right).map((column) => `column ${columnName(column)}`),
    ),
    ...ranges.flatMap(({ rows }) =>
      rows.filter((at) => at >= within.top && at <= within.bottom).map((row) => `row ${rowName(row)}`),
    ),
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

/** A longer sheet is a list, whose pages may end anywhere. */
const MOST_PAGES = 30;

/**
 * The row breaks, with the sheet's own, that keep each block and chart on one page if it can be. Absent if no page ends
 * inside one.
 */
export function tidyBreaks(snapshot: Snapshot, sheet: Sheet): number[] | undefined {
  const { zoom, rowBreaks: own = [] } = sheet.page ?? {};
  if (typeof zoom === "object" && zoom.tall > 0) return undefined;
  const blocks = [...regionsOf(sheet), ...sheet.objects].flatMap(({ rect }) => rect ?? []);
  const startsWith = (rowBreaks: readonly number[]) =>
    paginate(snapshot, { ...sheet, page: { ...sheet.page, rowBreaks } }).ranges.flatMap(({ rows }) => rows);
  const cuts = (row: number, { top, bottom }: Rect) => row > top && row <= bottom;
  let [breaks, starts] = [[...own], startsWith(own)];
  for (let page = 0; page < starts.length && starts.length <= MOST_PAGES; page++) {
    const start = starts[page] ?? 0;
    const cut = own.includes(start) ? [] : blocks.filter((block) => cuts(start, block));
    const top = Math.min(...cut.map((block) => block.top));
    if (cut.length === 0 || top <= (starts[page - 1] ?? 0)) continue;
    const tried = startsWith([...breaks, top]);
    if (!tried.some((row) => cut.some((block) => cuts(row, block)))) [breaks, starts] = [[...breaks, top], tried];
  }
  return breaks.length > own.length ? breaks.sort((a, b) => a - b) : undefined;
}
