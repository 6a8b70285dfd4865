import { covers, enclose, intersection, LAST_COLUMN, LAST_ROW, type Rect, rectAt } from "../../formula/rect.ts";
import { type LineAxis, type Stretch, stretchOf } from "../../formula/shift.ts";
import { usedRect } from "../../workbook/cells.ts";
import {
  BREAKS,
  findPaper,
  linesAxis,
  MARGINS,
  PAPERS,
  PRINT_AREA,
  PRINT_TITLES,
  printRanges,
} from "../../workbook/page.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { rowHeight } from "../row-height.ts";
import { columnWidth } from "../text-width.ts";

/** A range that prints, with the rows and columns that start a page in it after its first. */
export interface Printed extends Readonly<Record<LineAxis, readonly number[]>> {
  readonly rect: Rect;
}

export interface Pagination {
  readonly ranges: readonly Printed[];
  /** A percentage. */
  readonly scale: number;
}

/** The printer may hold either A4 or Letter, so this is what fits on both. */
const ANY_PAPER = { width: PAPERS.A4.width, height: PAPERS.Letter.height };
/** Columns print wider than they show: nine of the standard width fill an upright page, where ten would fit. */
const PRINTED_WIDTH = 1.07;
export const SMALLEST_SCALE = 10;
/** Below this, 11-point text prints smaller than 5 points. */
export const LEGIBLE_SCALE = 45;
const AXES = ["rows", "columns"] as const;

/** The print area, or else all from A1 to the last cell or chart. */
export function printedRects(snapshot: Snapshot, sheet: Sheet): Rect[] {
  const shown = [usedRect(sheet), ...sheet.objects.map(({ rect }) => rect)].filter((rect) => rect !== undefined);
  const all = shown.reduce(enclose, rectAt({ row: 0, column: 0 }));
  const areas = printRanges(snapshot, sheet.name, PRINT_AREA);
  if (areas.length === 0) return shown.length > 0 ? [all] : [];
  return areas.flatMap((area) =>
    area.bottom === LAST_ROW || area.right === LAST_COLUMN ? (intersection(area, all) ?? []) : area,
  );
}

/** In Excel, the sizes of lines are known only where formats have been read. */
export const knowsSizes = (snapshot: Snapshot, sheet: Sheet): boolean =>
  printedRects(snapshot, sheet).every((rect) => sheet.formatsRead?.some((read) => covers(read, rect)) ?? true);

/** Works out where the lines of one direction break, at any scale. */
function breaker(snapshot: Snapshot, sheet: Sheet, axis: LineAxis, isFitted: boolean) {
  const { page = {} } = sheet;
  const paper = findPaper(page.paper)?.[1] ?? ANY_PAPER;
  const { left, right, top, bottom } = page.margins ?? MARGINS.normal;
  const room =
    ((axis === "columns") === !page.landscape ? paper.width : paper.height) -
    (axis === "rows" ? top + bottom : left + right);
  const sizes: number[] = [];
  const sizeOf = (line: number) =>
    (sizes[line] ??= axis === "rows" ? rowHeight(snapshot, sheet, line) : columnWidth(sheet, line) * PRINTED_WIDTH);
  const titles = printRanges(snapshot, sheet.name, PRINT_TITLES).find((area) => linesAxis(area) === axis);
  const [firstTitle, lastTitle] = titles ? stretchOf(titles, axis) : [0, -1];
  let repeated = 0;
  for (let line = firstTitle; line <= lastTitle && repeated < room; line++) repeated += sizeOf(line);
  // Excel ignores manual breaks in a direction that it has to fit.
  const manual = new Set(isFitted ? [] : page[BREAKS[axis]]);
  return ([first, last]: Stretch, scale: number): number[] => {
    const starts: number[] = [];
    let used = first > lastTitle ? repeated : 0;
    for (let line = first; line <= last; line++) {
      const overflows = sizeOf(line) > 0 && (used + sizeOf(line)) * scale > room * 100;
      if (line > first && (overflows || manual.has(line))) {
        starts.push(line);
        used = line > lastTitle ? repeated : 0;
      }
      used += sizeOf(line);
    }
    return starts;
  };
}

/** An estimate: a printer's own fonts and edges can move a break by a line. */
export function paginate(snapshot: Snapshot, sheet: Sheet): Pagination {
  const { zoom = 100 } = sheet.page ?? {};
  const most = typeof zoom === "object" ? { rows: zoom.tall, columns: zoom.wide } : { rows: 0, columns: 0 };
  const rects = printedRects(snapshot, sheet);
  const breakers = {
    rows: breaker(snapshot, sheet, "rows", most.rows > 0),
    columns: breaker(snapshot, sheet, "columns", most.columns > 0),
  };
  const starts = (rect: Rect, axis: LineAxis, scale: number) => breakers[axis](stretchOf(rect, axis), scale);
  const fits = (scale: number) =>
    AXES.every((axis) => most[axis] === 0 || rects.every((rect) => starts(rect, axis, scale).length < most[axis]));
  let scale = typeof zoom === "object" ? 100 : zoom;
  while (scale > SMALLEST_SCALE && !fits(scale)) scale--;
  return {
    scale,
    ranges: rects.map((rect) => ({ rect, rows: starts(rect, "rows", scale), columns: starts(rect, "columns", scale) })),
  };
}
