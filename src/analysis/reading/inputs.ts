import { groupBy, splitWhere } from "../../base/lists.ts";
import { type Area, areasOverlap, formatRect, parseArea, splitAreas } from "../../formula/address.ts";
import { enclose, heightOf, type Rect, rectAt, widthOf } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { type Precision, remark, valueText, wrap } from "./notation.ts";
import { breaksRun } from "./runs.ts";

// Typed values, as the model in words gives them.

const MOST_IN_TABLE = 300;
const FIRST_ROWS = 3;
const MOST_BREAKS = 20;
/** So many unused series, each within a few rows of the last, are source data, and are listed once. */
const FEWEST_LISTED = 4;
const NEARBY_ROWS = 6;

export const alongRows = (cells: readonly PlacedCell[]): PlacedCell[][] =>
  splitWhere(cells, (before, next) => next.row !== before.row || next.column !== before.column + 1);

/** A table of data by its rows: all of a short one, and of a long one the ends and what is typed among its formulas. */
export function tableLines(sheet: Sheet, table: Rect, typed: readonly PlacedCell[], precision: Precision): string[] {
  const isWhole = typed.length <= MOST_IN_TABLE;
  const breaks = new Set(typed.filter((placed) => breaksRun(sheet, placed)).slice(0, MOST_BREAKS));
  const shown = typed.filter(
    (placed) => isWhole || placed.row < table.top + FIRST_ROWS || placed.row === table.bottom || breaks.has(placed),
  );
  const show = (placed: PlacedCell) =>
    valueText(placed.cell, precision) +
    remark(breaks.has(placed) ? "breaks run" : undefined) +
    remark(invisibleFormat(placed.cell) ? "invisible" : undefined);
  const extent = isWhole ? "" : " Only a sample follows: scope range reads the rest.";
  return [
    `${formatRect(table)} is a table of data, of ${heightOf(table)} rows.${extent}`,
    ...wrap(
      alongRows(shown).map((cells) => `${formatRect(cells.map(rectAt).reduce(enclose))} ${cells.map(show).join(" ")}`),
      "; ",
    ),
  ];
}

const plotted = new WeakMap<Snapshot, Area[]>();

export function feedsChart(snapshot: Snapshot, area: Area): boolean {
  const areas =
    plotted.get(snapshot) ??
    snapshot.sheets
      .flatMap(({ objects }) => objects.flatMap((object) => (object.kind === "chart" && object.series) || []))
      .flatMap(({ values, categories }) => [values, categories ?? ""])
      .flatMap((formula) => splitAreas(formula.replace(/^=\((.*)\)$|^=/, "$1")))
      .flatMap((text) => parseArea(text) ?? []);
  plotted.set(snapshot, areas);
  return areas.some((other) => areasOverlap(other, area));
}

/** Of the stretches that no formula refers to, in reading order, the groups that are better listed than marked one by one. */
export const unusedGroups = (unused: readonly Rect[]): Rect[][] =>
  splitWhere(
    unused.filter((rect) => widthOf(rect) > 1),
    (before, next) => next.top - before.top > NEARBY_ROWS,
  ).filter((group) => group.length >= FEWEST_LISTED);

export function unusedLines(group: readonly Rect[]): string[] {
  const blocks = [...groupBy(group, ({ left, right }) => `${left}:${right}`).values()]
    .flatMap((alike) => splitWhere(alike, (before, next) => next.top !== before.top + 1))
    .map((rects) => formatRect(rects.reduce(enclose)));
  return wrap(["No formula refers to", ...wrap(blocks, ", ")]);
}
