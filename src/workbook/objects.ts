import type { Position, Rect } from "../formula/rect.ts";
import type { PartlyModelled } from "./rules.ts";

/** A note, or the first message of a thread. One with replies, rich text or another's name is `partial` in Excel. */
export interface Comment extends Position, PartlyModelled {
  readonly text: string;
}

/** A hyperlink on cells, as opposed to the HYPERLINK function. */
export interface Link extends PartlyModelled {
  readonly rect: Rect;
  /** A web page, an email address or a file. */
  readonly address?: string;
  /** A place at `address`. Without one, a reference or a name in this workbook, with no `=`. */
  readonly location?: string;
  readonly tip?: string;
  /** What a file says that the cell shows. The cell's own value decides. */
  readonly display?: string;
}

/** How it looks is in its `source`. Office.js cannot read one. */
export interface Sparkline extends PartlyModelled {
  readonly rect: Rect;
  readonly formula?: string;
}

export const CHART_TYPES = [
  "column",
  "stackedColumn",
  "bar",
  "stackedBar",
  "line",
  "area",
  "pie",
  "doughnut",
  "scatter",
] as const;

/** References are formulas with their sheet, as in `=Model!$C$5:$H$5`. */
export interface Series {
  /** Plain text, or a reference. Office.js sets and reads only text, so the two are never compared. */
  readonly name?: string;
  /** The x values of a scatter chart. */
  readonly categories?: string;
  readonly values: string;
}

/** What a host cannot read is absent, and what is absent from an edit stays as it is. */
export interface Chart extends PartlyModelled {
  readonly kind: "chart";
  /** No two charts on a sheet share one. */
  readonly name: string;
  /** The cells that it covers. */
  readonly rect?: Rect;
  /** That of its series which are not lines. Absent for other types, and for other combinations. */
  readonly type?: (typeof CHART_TYPES)[number];
  /** The empty string for none, here and on the axes. */
  readonly title?: string;
  readonly categoryTitle?: string;
  readonly valueTitle?: string;
  readonly secondaryTitle?: string;
  /** An axis's number format. The empty string takes that of the cells. */
  readonly categoryFormat?: string;
  readonly valueFormat?: string;
  readonly secondaryFormat?: string;
  readonly series?: readonly Series[];
  /** Series by their numbers, from 1 and ascending: those that are lines in a chart of another type, */
  readonly lineSeries?: readonly number[];
  /** those on the second value axis, */
  readonly secondarySeries?: readonly number[];
  /** and those that show their values. */
  readonly labelledSeries?: readonly number[];
}

export const SUMMARIES = ["sum", "count", "average", "min", "max"] as const;

export interface PivotLayout {
  /** A range with its sheet and headers, or a table, as a formula: `=Data!$A$1:$F$90`, `=Sales`. */
  readonly data: string;
  /** Fields, by their headers. */
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  readonly values: readonly { readonly field: string; readonly summary: (typeof SUMMARIES)[number] }[];
}

export interface Pivot extends PartlyModelled {
  readonly kind: "pivot";
  readonly name: string;
  /** The cells that Excel has filled. An edit decides only the top-left one. */
  readonly rect?: Rect;
  /** Absent when the host cannot read it. */
  readonly layout?: PivotLayout;
}

export type SheetObject = Chart | Pivot;
