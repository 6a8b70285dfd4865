import { memoize } from "es-toolkit";
import { contains, type Rect, rectAt, WHOLE_SHEET } from "../formula/rect.ts";
import { cellAt, cellsIn } from "../workbook/cells.ts";
import { displayText } from "../workbook/display.ts";
import type { Cell, Sheet, Snapshot, Value } from "../workbook/snapshot.ts";
import { POINTS_PER_PIXEL, type Style } from "../workbook/style.ts";
import { type Font, fontOf, textWidth } from "./font-metrics.ts";

/** A stretch of a formatted value. A format's `_)` leaves a `gap` as wide as its text, and `*-` repeats to `fill` the cell. */
export interface FormatSegment {
  readonly kind: "text" | "gap" | "fill";
  readonly text: string;
}

/** Both margins of a cell and its gridline, in points. */
const PADDING = 5 * POINTS_PER_PIXEL;
const INDENT = 9 * POINTS_PER_PIXEL;
const WIDEST_COLUMN = 1342;
// Private-use characters carry a format's gaps and fills through to its output.
const MARKS: Readonly<Record<string, string>> = { _: "\uE000", "*": "\uE001" };

export const indentOf = (style: Style | undefined): number => (style?.indent ?? 0) * INDENT;

/** What is left for the text of a cell this wide. */
export const roomIn = (width: number, style: Style | undefined): number => width - PADDING - indentOf(style);

/** In points, and 0 when hidden. */
export function columnWidth(sheet: Sheet, column: number): number {
  const line = sheet.columnLines.get(column);
  return line?.hidden ? 0 : (line?.size ?? sheet.defaultColumnWidth);
}

export const mergeAt = (sheet: Sheet, row: number, column: number): Rect | undefined =>
  sheet.merges.find((merge) => contains(merge, row, column));

export function piecesWidth(pieces: readonly FormatSegment[], font: Font): number {
  return pieces.reduce((sum, { kind, text }) => sum + (kind === "fill" ? 0 : textWidth(text, font)), 0);
}

const withMarks = memoize((format: string | undefined) =>
  format?.replace(/"[^"]*"|\\.|\[[^\]]*\]|([_*])(.)/g, (whole, mark?: string, next?: string) =>
    mark ? `\\${MARKS[mark]}\\${next}` : whole,
  ),
);

function formatted(snapshot: Snapshot, { value, style }: Cell): FormatSegment[] {
  const shown = displayText(value, withMarks(style?.numberFormat), snapshot.date1904);
  if (!/[\uE000\uE001]/.test(shown)) return shown === "" ? [] : [{ kind: "text", text: shown }];
  return shown
    .split(/([\uE000\uE001].)/)
    .filter((text) => text !== "")
    .map((text) => {
      if (text[0] === MARKS._) return { kind: "gap", text: text.slice(1) };
      return text[0] === MARKS["*"] ? { kind: "fill", text: text.slice(1) } : { kind: "text", text };
    });
}

/** The ever shorter ways in which General shows a number: fewer decimals, then an exponent. */
function shorterForms(value: number): string[] {
  const rounded = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0].map((decimals) => displayText(Number(value.toFixed(decimals))));
  const scientific = ["0.####", "0.###", "0.##", "0.#", "0"].map((digits) =>
    displayText(value, `${digits}E+00`).replace(".E", "E"),
  );
  return Math.abs(value) < 1e-4 ? [...scientific, "0"] : [...rounded, ...scientific];
}

/** What a cell of this width shows, or undefined for ####. Text is never too wide: it overflows or is cut off. */
export function fittedPieces(snapshot: Snapshot, cell: Cell, width: number): FormatSegment[] | undefined {
  const { value, style } = cell;
  const pieces = formatted(snapshot, cell);
  if (typeof value === "string" || pieces.length === 0) return pieces;
  const font = fontOf(snapshot, style);
  const room = roomIn(width, style);
  if (piecesWidth(pieces, font) <= room) return pieces;
  if (typeof value !== "number" || !/^(general|@)$/i.test(style?.numberFormat ?? "General")) return undefined;
  const text = shorterForms(value).find((form) => textWidth(form, font) <= room);
  return text === undefined ? undefined : [{ kind: "text", text }];
}

/** The width in points of a column that just holds the cell on one line. */
export function displayedWidth(snapshot: Snapshot, cell: Cell): number {
  return piecesWidth(formatted(snapshot, cell), fontOf(snapshot, cell.style)) + PADDING + indentOf(cell.style);
}

export function rectWidth(sheet: Sheet, { left, right }: Rect): number {
  let width = 0;
  for (let column = left; column <= right; column++) width += columnWidth(sheet, column);
  return width;
}

/** Tells whether cells show as ####, measuring each value once. A hidden cell shows nothing, so it does not. */
export function widthTest(snapshot: Snapshot): (sheet: Sheet, row: number, column: number) => boolean {
  const known = memoize((_: Style | undefined) => memoize((_width: number) => new Map<Value, boolean>()));
  const fits = (cell: Cell, width: number) => {
    const answers = known(cell.style)(width);
    const answer = answers.get(cell.value) ?? fittedPieces(snapshot, cell, width) !== undefined;
    answers.set(cell.value, answer);
    return answer;
  };
  return (sheet, row, column) => {
    const cell = cellAt(sheet, row, column);
    const width = columnWidth(sheet, column);
    if (!cell || width === 0 || sheet.rowLines.get(row)?.hidden || fits(cell, width)) return false;
    const shown = mergeAt(sheet, row, column) ?? rectAt({ row, column });
    return shown.top === row && shown.left === column && !fits(cell, rectWidth(sheet, shown));
  };
}

export const isTooWide = (snapshot: Snapshot, sheet: Sheet, row: number, column: number): boolean =>
  widthTest(snapshot)(sheet, row, column);

/**
 * The width in points at which the column's cells, or those in `rect`'s rows, all show in full: the sheet's default if
 * there are none. As in Excel's AutoFit, merged cells do not count, and wrapped text needs only its longest word.
 */
export function fittingWidth(snapshot: Snapshot, sheet: Sheet, column: number, rect: Rect = WHOLE_SHEET): number {
  let widest = 0;
  const measured = memoize((_: Style | undefined) => new Set<Value>());
  for (const { row, cell } of cellsIn(sheet, { ...rect, left: column, right: column })) {
    if (cell.value === null || cell.style?.horizontal === "centerAcross" || measured(cell.style).has(cell.value))
      continue;
    const values = typeof cell.value === "string" && cell.style?.wrap ? cell.value.split(/\s+/) : [cell.value];
    const width = Math.max(...values.map((value) => displayedWidth(snapshot, { ...cell, value })));
    const merge = width > widest && mergeAt(sheet, row, column);
    if (merge && merge.left !== merge.right) continue;
    widest = Math.max(widest, width);
    measured(cell.style).add(cell.value);
  }
  // The margin covers screens on which Excel's characters come out wider than the estimate.
  return widest === 0 ? sheet.defaultColumnWidth : Math.min(Math.ceil(widest * 1.06 + 2), WIDEST_COLUMN);
}
