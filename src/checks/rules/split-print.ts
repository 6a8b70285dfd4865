import { periodShape } from "../../analysis/lexicon/lexicon.ts";
import { LEGIBLE_SCALE, type Pagination, paginate } from "../../analysis/print/pages.ts";
import { describePages, isSplitAcross, splitCharts } from "../../analysis/print/splits.ts";
import { type HeadingRun, headingRuns, textOf } from "../../analysis/structure/headings.ts";
import { regionsOf } from "../../analysis/structure/regions.ts";
import { groupBy } from "../../base/lists.ts";
import { withAnd } from "../../base/wording.ts";
import { formatRect, quoteSheet } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import { linesAxis, PRINT_TITLES, printRanges } from "../../workbook/page.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { defineRule } from "../rule.ts";

const FEWEST_PERIODS = 3;
/** A timeline may stand under a title and a row or two of other headings. */
const HEADING_ROWS = 4;

/** Years and dates, or words that differ only in their number or month. */
function periodColumns({ cells, timeline }: HeadingRun): number[] {
  const shapes = cells.map(([column, cell]) => ({ column, shape: periodShape(textOf(cell) ?? (timeline ? "#" : "")) }));
  const alike = groupBy(shapes, ({ shape }) => shape.replace(/#\p{L}$/u, "#"));
  return [...alike].flatMap(([shape, group]) =>
    shape.includes("#") && group.length >= FEWEST_PERIODS ? group.map(({ column }) => column) : [],
  );
}

/** Each from the left of its block, where the labels are, to its last period. */
function timelinesOn(sheet: Sheet): Rect[] {
  return regionsOf(sheet).flatMap(({ rect: { top, left, bottom, right } }) => {
    for (let row = top; row <= Math.min(bottom, top + HEADING_ROWS - 1); row++) {
      const columns = headingRuns(sheet.rows.get(row) ?? new Map()).flatMap(periodColumns);
      const own = columns.filter((column) => column >= left && column <= right);
      if (own.length > 0) return { top: row, bottom: row, left, right: Math.max(...own) };
    }
    return [];
  });
}

/** The breaks that nobody chose. */
const automatic = ({ ranges, scale }: Pagination, { page }: Sheet): Pagination => ({
  scale,
  ranges: ranges.map((one) => ({ ...one, columns: one.columns.filter((at) => !page?.columnBreaks?.includes(at)) })),
});

function problemOf(snapshot: Snapshot, sheet: Sheet): string | undefined {
  const pagination = paginate(snapshot, sheet);
  const isFitted = pagination.ranges.every(({ columns }) => columns.length === 0);
  const fitted = { ...sheet, page: { ...sheet.page, landscape: true, zoom: { wide: 1, tall: 0 } } } as const;
  const couldFit = isFitted || paginate(snapshot, fitted).scale >= LEGIBLE_SCALE;
  const repeatsLabels = printRanges(snapshot, sheet.name, PRINT_TITLES).some((area) => linesAxis(area) === "columns");
  const timelines = isFitted || (!couldFit && repeatsLabels) ? [] : timelinesOn(sheet);
  const timeline = timelines.find((rect) => isSplitAcross(automatic(pagination, sheet), rect));
  const split = [...(timeline ? [`the periods in ${formatRect(timeline)}`] : []), ...splitCharts(sheet, pagination)];
  if (split.length === 0) return undefined;
  const remedy =
    isFitted || (!couldFit && !timeline)
      ? "Start a page above the chart, or move it."
      : couldFit
        ? "Set its pages up in landscape, one page wide."
        : "It is too wide for one page, so repeat its label columns on each.";
  return `${quoteSheet(sheet.name)} would print on ${describePages(pagination)}, which splits ${withAnd(split)}. ${remedy}`;
}

/**
 * A new sheet whose periods or chart would not print whole.
 *
 *     Year 1 to Year 5, with a page's edge before Year 5         found
 *     Sixty months over four pages, with the labels repeated     left
 *     A list of thirty columns                                   left
 */
export const splitPrint = defineRule({
  name: "split-print",
  needs: "change",
  find: ({ snapshot }, { change }) =>
    snapshot.sheets.flatMap((sheet) => {
      const isNew = sheet.visibility === "visible" && change.isNewSheet(sheet.name);
      const message = isNew && problemOf(snapshot, sheet);
      return message ? { severity: "note", areas: [], message } : [];
    }),
});
