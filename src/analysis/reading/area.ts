import { compact, partition, range } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type Area, columnName, formatRect } from "../../formula/address.ts";
import { coalesce, contains, inReadingOrder, intersection, type Rect } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell, usedRect } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { headingText } from "../structure/headings.ts";
import { columnLabel, rowLabelCell } from "../structure/labels.ts";
import { headingRows } from "../structure/stacks.ts";
import { hiddenLines, staleLines, unreadLines, visibilityRemark } from "./caveats.ts";
import { findDataTables } from "./data-tables.ts";
import { describeFormats, formatsRect } from "./formats.ts";
import { foldedFormulas, formulasWithEveryValue, isLink } from "./formulas.ts";
import { linesOf } from "./lines.ts";
import { EXACT, labelNote, quote, remark, sheetText, withoutSheet, wrap } from "./notation.ts";
import { describeObjects } from "./objects.ts";
import { profileTable } from "./profile.ts";
import { foldRuns, formulaOf } from "./runs.ts";
import { isTyped, layOutTyped } from "./typed.ts";

export interface AreaOptions {
  /** Adds colours, number formats and emphasis. */
  readonly formats?: boolean;
  /** Every value in full, in place of telling values and profiles. */
  readonly values?: boolean;
  /** A row that only repeats another gives its results too. */
  readonly linkResults?: boolean;
}

/** With this few cells, every value costs little and is probably what was wanted. */
const SMALL_AREA = 60;
const FOLDED_DIGITS = 5;
const SMALL_AREA_DIGITS = 10;
/** The headings above an area are those of its first rows. */
const HEADED_ROWS = 20;
const MOST_EMPTY_PLACES = 12;
const MOST_HIDDEN_STRETCHES = 40;

const KEY = 'Key: "text", typed number, =formula→result. A range is filled from its first cell.';
const FOLDED_KEY =
  'Key: "text", typed number, =formula filled from its first cell→first…last result (one if all equal), rounded; values: true gives all.';
const LINKS_KEY = "Links to another row omit results.";
const OWN_NAME_KEY = "This sheet's name is left out of formulas.";

function holdsAtMost(sheet: Sheet, rect: Rect, most: number): boolean {
  let count = 0;
  for (const { cell } of cellsIn(sheet, rect)) if (isFilled(cell) && ++count > most) return false;
  return true;
}

/** The headings above the area, which a reader of the area alone would miss. */
export function headingsAbove(sheet: Sheet, rect: Rect, date1904: boolean): string[] {
  // A column's first cell says what it stands under, since the area may begin with a header of its own.
  const firsts = new Map<number, number>();
  for (const { row, column, cell } of cellsIn(sheet, {
    ...rect,
    bottom: Math.min(rect.bottom, rect.top + HEADED_ROWS),
  }))
    if (isFilled(cell) && !firsts.has(column)) firsts.set(column, row);
  const headers = new Set([...firsts].flatMap(([column, row]) => headingRows(sheet, row, column)));
  const headings = range(rect.left, rect.right + 1).flatMap((column) => {
    const first = firsts.get(column) ?? rect.top;
    const [label, rows] = [columnLabel(sheet, first, column, date1904), headingRows(sheet, first, column)];
    const opensHeader = first < rect.bottom && headingRows(sheet, first + 1, column)[0] === first;
    if (label === undefined || opensHeader || !rows.some((row) => row < rect.top && headers.has(row))) return [];
    const isYear = rows.some((row) => cellAt(sheet, row, column)?.value === Number(label));
    return `${columnName(column)} ${isYear ? label : quote(label)}`;
  });
  return headings.length > 0 ? wrap(["Headings above:", ...headings]) : [];
}

/** The label of a row's first figure, if it lies left of the area. */
export function labelBeside(sheet: Sheet, rect: Rect, row: number, date1904: boolean): string[] {
  const figure = [...cellsIn(sheet, { ...rect, top: row, bottom: row })].find(
    ({ cell }) => typeof cell.value === "number",
  );
  const label = rowLabelCell(sheet, row, figure?.column ?? rect.left);
  return label && label.column < rect.left ? [labelNote(headingText(label.cell, date1904)).trimStart()] : [];
}

/** Cells that hold an empty text, as pasted formulas leave behind. They look blank, but count as filled. */
function emptyTexts(cells: readonly PlacedCell[]): string[] {
  const places = someOf(coalesce(cells).map(formatRect), MOST_EMPTY_PLACES);
  return cells.length > 0 ? [`"" (empty text) in ${counted(cells.length, "cell")}: ${places}`] : [];
}

function describeCells(sheet: Sheet, rect: Rect, digits: number, date1904: boolean, omitsLinks: boolean) {
  const precision = { digits, date1904 };
  const folds = digits === FOLDED_DIGITS;
  const cells = [...cellsIn(sheet, rect)];
  const tables = folds ? findDataTables(sheet, rect, cells) : [];
  const [empty, filled] = partition(
    cells.filter(({ cell }) => isTyped(cell)),
    ({ cell }) => folds && cell.value === "",
  );
  const typedByTable = groupBy(filled, ({ row, column }) => tables.find((table) => contains(table, row, column)));
  const profiles = tables.map((table) => profileTable(sheet, table, typedByTable.get(table) ?? [], date1904));
  const untabled = typedByTable.get(undefined) ?? [];
  const typed = [...untabled, ...profiles.flatMap(({ shown }) => shown)].sort(inReadingOrder);
  const runs = foldRuns(sheet, cells);
  const formulas = folds
    ? foldedFormulas(sheet, runs, tables, precision, rect, omitsLinks)
    : formulasWithEveryValue(sheet, runs, precision);
  const noteOn = (row: number) => labelBeside(sheet, rect, row, date1904);
  const { rows, key } = linesOf(formulas.concat(layOutTyped(sheet, typed, date1904)), noteOn, folds);
  const inOrder = [...profiles.map(({ top, lines }) => [top, lines] as const), ...rows].sort(([a], [b]) => a - b);
  const namesItself = (formula: string) => withoutSheet(formula, sheet.name) !== formula;
  const hasLinks = folds && omitsLinks && runs.some((run) => isLink(sheet, run, rect));
  const isShortened = folds && runs.some((run) => namesItself(formulaOf(sheet, run)));
  return {
    key: compact([folds ? FOLDED_KEY : KEY, key, isShortened && OWN_NAME_KEY, hasLinks && LINKS_KEY]).join(" "),
    lines: [
      ...inOrder.flatMap(([, lines]) => lines),
      ...emptyTexts(empty),
      ...profiles.flatMap(({ appendix }) => appendix),
    ],
  };
}

/** All that an area holds, folded. The first line is the title. */
export function describeArea(snapshot: Snapshot, area: Area, options: AreaOptions = {}): string[] {
  const sheet = requireSheet(snapshot, area.sheet);
  const { date1904 } = snapshot;
  const used = usedRect(sheet);
  const rect = used && intersection(used, area);
  const name = sheetText(sheet.name);
  const unread = unreadLines(snapshot, { ...area, sheet: sheet.name });
  const formatted = options.formats && formatsRect(sheet, area);
  const formats = formatted ? describeFormats(sheet, formatted) : [];
  if (!rect || holdsAtMost(sheet, rect, 0)) {
    const emptiness = used
      ? `${name}!${formatRect(area)} is empty. The sheet's cells lie in ${formatRect(used)}.`
      : `${name} is empty.`;
    return [
      unread.length > 0 ? `Nothing was read in ${name}!${formatRect(area)}.` : emptiness + visibilityRemark(sheet),
      ...unread,
      ...describeObjects(snapshot, sheet, area),
      ...formats,
    ];
  }
  const hidden = hiddenLines(sheet, MOST_HIDDEN_STRETCHES, rect).map(remark).join("");
  const digits = options.values ? EXACT : holdsAtMost(sheet, rect, SMALL_AREA) ? SMALL_AREA_DIGITS : FOLDED_DIGITS;
  const { key, lines } = describeCells(sheet, rect, digits, date1904, !options.linkResults);
  return [
    `${name}!${formatRect(rect)}${visibilityRemark(sheet)}${hidden}. ${key}`,
    ...unread,
    ...staleLines(snapshot),
    ...describeObjects(snapshot, sheet, area),
    ...headingsAbove(sheet, rect, date1904),
    ...lines,
    ...formats,
  ];
}
