import { range } from "es-toolkit";
import { rowHeight } from "../analysis/row-height.ts";
import { columnWidth } from "../analysis/text-width.ts";
import type { Area } from "../formula/address.ts";
import { enclose, intersection, overlaps, type Position, type Rect, rectAt, WHOLE_SHEET } from "../formula/rect.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { POINTS_PER_PIXEL } from "../workbook/style.ts";
import type { Titles } from "../workbook/workbook.ts";
import { type AnchoredChart, chartsOn } from "./chart/anchored.ts";
import { type Looks, looksOf } from "./conditional/looks.ts";

/** In pixels from the picture's corner. A cell's gridlines are the last pixels of its own width and height. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Where the cells of an area fall in its picture. */
export interface Frame {
  readonly snapshot: Snapshot;
  readonly sheet: Sheet;
  readonly looks: Looks;
  /** The area with the cells around it, whose text, merges or charts can reach into the picture. */
  readonly surroundings: Rect;
  /** The area's rows and columns that are not hidden. */
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly merges: readonly Rect[];
  readonly charts: readonly AnchoredChart[];
  /** The part of the picture that is not headings. */
  readonly body: Box;
  boxOf(place: Rect | Position): Box;
}

const HEADING_HEIGHT = 20;
const REACH = 30;

export const toPixels = (points: number): number => points / POINTS_PER_PIXEL;

/** The edges of the lines from `first` to `last`, placed so that the line `origin` starts at `offset`. */
function axis(first: number, last: number, origin: number, offset: number, sizeOf: (index: number) => number) {
  const edges = [0];
  let edge = 0;
  for (let index = first; index <= last; index++) {
    edge += Math.round(toPixels(sizeOf(index)));
    edges.push(edge);
  }
  const at = (index: number) => edges[Math.max(index - first, 0)] ?? edge;
  return (index: number) => at(index) - at(origin) + offset;
}

function shownLines(first: number, last: number, edgeOf: (index: number) => number): number[] {
  return range(first, last + 1).filter((index) => edgeOf(index + 1) > edgeOf(index));
}

/** What lies between the titles and the area takes no room, as if it were hidden. */
export function frameOf(snapshot: Snapshot, area: Area, titles: Titles = { rows: [], columns: [] }): Frame {
  const sheet = requireSheet(snapshot, area.sheet);
  const { bottom, right } = area;
  const [top, left] = [Math.min(area.top, ...titles.rows), Math.min(area.left, ...titles.columns)];
  const widthAt = (column: number) =>
    column >= left && column < area.left && !titles.columns.includes(column) ? 0 : columnWidth(sheet, column);
  const heightAt = (row: number) =>
    row >= top && row < area.top && !titles.rows.includes(row) ? 0 : rowHeight(snapshot, sheet, row);
  const widened = { top: top - REACH, left: left - REACH, bottom: bottom + REACH, right: right + REACH };
  const charts = chartsOn(sheet).filter(({ rect }) => overlaps(rect, area));
  const surroundings = intersection(charts.map(({ rect }) => rect).reduce(enclose, widened), WHOLE_SHEET) ?? area;
  const headingWidth = Math.max(26, 12 + 7 * String(bottom + 1).length);
  const x = axis(surroundings.left, surroundings.right, left, headingWidth, widthAt);
  const y = axis(surroundings.top, surroundings.bottom, top, HEADING_HEIGHT, heightAt);
  const boxOf = (place: Rect | Position): Box => {
    const rect = "row" in place ? rectAt(place) : place;
    const corner = { x: x(rect.left), y: y(rect.top) };
    return { ...corner, width: x(rect.right + 1) - corner.x, height: y(rect.bottom + 1) - corner.y };
  };
  return {
    snapshot,
    sheet,
    looks: looksOf(snapshot, sheet),
    surroundings,
    rows: shownLines(top, bottom, y),
    columns: shownLines(left, right, x),
    merges: sheet.merges.filter((merge) => overlaps(merge, { ...surroundings, top, bottom })),
    charts,
    body: boxOf({ top, left, bottom, right }),
    boxOf,
  };
}
