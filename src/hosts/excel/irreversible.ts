import { type CellAddress, coalesceCells, formatArea, quoteSheet } from "../../formula/address.ts";
import { contains, covers, overlaps, positionsIn, type Rect, rectAt, WHOLE_SHEET } from "../../formula/rect.ts";
import { lastLine, linesRect } from "../../formula/shift.ts";
import { cellsIn, entriesBetween, fixedSpans, styleAt } from "../../workbook/cells.ts";
import { type SetCells, writtenCells } from "../../workbook/edit.ts";
import type { Format } from "../../workbook/edits/format.ts";
import type { DeleteLines } from "../../workbook/edits/insert-delete.ts";
import type { SetMerge } from "../../workbook/edits/merge.ts";
import { findChart, type SetChart } from "../../workbook/edits/objects.ts";
import type { RemoveSheet } from "../../workbook/edits/sheets.ts";
import type { SetCalculation } from "../../workbook/edits/workbook.ts";
import { type Lines, linesOf } from "../../workbook/lines.ts";
import { isError, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { sameStyle } from "../../workbook/style.ts";
import { isLack } from "./lacks.ts";
import { canPlot } from "./objects/write-charts.ts";
import { RICH_VALUE } from "./read-sheets.ts";
import { approximateKeys } from "./styles.ts";
import { mayBeInArray } from "./targets.ts";

/** Where an edit finds itself. */
export interface Scene {
  readonly before: Snapshot;
  /** Empty for an edit to the whole workbook. */
  readonly sheet: Sheet;
  /** The tables whose ranges its batch sets. */
  readonly resized: readonly string[];
}

const TYPEABLE_ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

const addressesOf = (cells: Iterable<CellAddress>) => coalesceCells(cells).map(formatArea);

/** What the cells hold that Office.js cannot enter. `isLost` says whether any cell of a rectangle is. */
function lostContents(before: Snapshot, sheet: Sheet, within: Rect, isLost: (rect: Rect) => boolean): string[] {
  const untypeable = [...cellsIn(sheet, within)]
    .filter(
      ({ cell: { value, formula, spilled } }) =>
        !formula && !spilled && isError(value) && !TYPEABLE_ERRORS.includes(value.error),
    )
    .filter((placed) => isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  const possibleArrays = [...cellsIn(sheet, within)]
    .filter((placed) => mayBeInArray(placed.cell) && isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  return [
    ...addressesOf(possibleArrays).map(
      (place) => `${place} may be a Ctrl+Shift+Enter array. Undo would enter its formula in each cell by itself.`,
    ),
    ...fixedSpans(sheet)
      .filter(({ rect }) => isLost(rect))
      .map(({ rect, what }) => ({ area: { sheet: sheet.name, ...rect }, what }))
      .map(({ area, what }) =>
        what === "a data table"
          ? `${formatArea(area)} is a what-if data table, which an add-in cannot enter again.`
          : `${formatArea(area)} is stored as an array formula. Undo would enter it without Ctrl+Shift+Enter.`,
      ),
    ...before.unread
      .filter(({ area, reason }) => reason === RICH_VALUE && area.sheet === sheet.name && isLost(area))
      .map(({ area }) => `${formatArea(area)} holds a picture or linked data type, which undo cannot put back.`),
    ...addressesOf(untypeable).map(
      (place) => `${place} holds an error value that cannot be typed, so undo cannot enter it.`,
    ),
  ];
}

export function lostByWriting(edit: SetCells, { before, sheet, resized }: Scene): string[] {
  const written = [...writtenCells(edit)];
  const isWritten = (rect: Rect) =>
    overlaps(rect, edit.area) && written.some(({ row, column }) => contains(rect, row, column));
  const filled = written.filter(({ content }) => "formula" in content || content.value !== null).map(rectAt);
  const grown = sheet.tables.filter(({ name, rect, hasTotals }) => {
    const [below, beside] = [rect.bottom + 1, rect.right + 1];
    const fringe = [
      { ...rect, left: beside, right: beside },
      ...(hasTotals ? [] : [{ ...rect, top: below, bottom: below }]),
    ];
    return !resized.includes(name) && filled.some((cell) => fringe.some((line) => covers(line, cell)));
  });
  return [
    ...lostContents(before, sheet, edit.area, isWritten),
    ...grown.map(({ name }) => `Excel may extend the table ${name} over the new cells, and undo would not shrink it.`),
  ];
}

/** Much of what a sheet can hold is out of an add-in's sight, so it may be there wherever anything is. */
function lostByDeleting(before: Snapshot, sheet: Sheet, rect: Rect, unseen: string): string[] {
  const isLost = (other: Rect) => overlaps(rect, other);
  const unread = before.unread.filter(
    (entry) =>
      // Names and formulas anywhere may refer to what is deleted.
      isLack("names", entry) ||
      isLack("cells", entry) ||
      (entry.reason !== RICH_VALUE && entry.area.sheet === sheet.name && isLost(entry.area)),
  );
  return [
    ...lostContents(before, sheet, rect, isLost),
    ...unread.map(({ area, reason }) => `Undo cannot put back what was not read of ${formatArea(area)}: ${reason}.`),
    ...(cellsIn(sheet, rect).next().done ? [] : [unseen]),
  ];
}

export function lostByDeletingLines({ axis, first, last }: DeleteLines, { before, sheet }: Scene): string[] {
  const rect = linesRect(axis, [first, last]);
  const place = formatArea({ sheet: sheet.name, ...rect });
  const unseen = `Undo puts back the cells and formats of ${place}, but not any notes, hyperlinks, shapes or outline levels.`;
  // Excel does not say which cells a chart covers, nor before ExcelApi 1.15 which it plots.
  const charts = before.sheets.flatMap(({ id, objects }) =>
    objects.filter((object) => object.kind === "chart" && (id === sheet.id || !object.series)),
  );
  return [
    ...lostByDeleting(before, sheet, rect, unseen),
    ...hiddenAmong(sheet, { axis, first, last }, `Deleting ${place} removes`),
    ...charts.map(({ name }) => `If the chart ${name} covers or plots ${place}, undo may not bring it back as it is.`),
  ];
}

export function lostByMerging({ area, merged }: SetMerge, { sheet }: Scene): string[] {
  const first = styleAt(sheet, area.top, area.left);
  const differs =
    merged && [...positionsIn(area)].some(({ row, column }) => !sameStyle(styleAt(sheet, row, column), first));
  return differs
    ? [`Excel gives all of ${formatArea(area)} the format of its first cell, and undo would leave that.`]
    : [];
}

export function hiddenAmong(sheet: Sheet, { axis, first, last }: Omit<Lines, "sheet">, change: string): string[] {
  const hasOne = [...entriesBetween(linesOf(sheet, axis), first, last)].some(([, { hidden }]) => hidden);
  return hasOne ? [`${change} hidden ${axis} on ${quoteSheet(sheet.name)}, whose sizes undo cannot know.`] : [];
}

export function lostByFormatting({ area, change }: Format, { sheet }: Scene): string[] {
  if (sheet.formatsRead && !sheet.formatsRead.some((rect) => covers(rect, area))) {
    return [
      `Not all the formats of ${formatArea(area)} were read, so undo could not restore them. Format fewer cells.`,
    ];
  }
  const simplified = [...cellsIn(sheet, area)]
    .filter(({ cell }) => approximateKeys(cell.style).some((key) => change[key] !== undefined))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  return addressesOf(simplified).map(
    (place) => `${place} has a patterned fill, a dash-dot border or mixed fonts, which undo would make plain.`,
  );
}

export function lostByCalculation({ change }: SetCalculation, { before }: Scene): string[] {
  const mayBeExceptTables =
    change.mode !== undefined &&
    before.calculation.mode === "automatic" &&
    before.sheets.some((sheet) => fixedSpans(sheet).some(({ what }) => what === "a data table"));
  return mayBeExceptTables
    ? ['Excel can report "automatic except for data tables" as "automatic", so undo may choose the wrong one.']
    : [];
}

export function lostByRemoving(_: RemoveSheet, { before, sheet }: Scene): string[] {
  const unseen = `Undo puts back the cells and formats of ${quoteSheet(sheet.name)}, but not any notes, hyperlinks, shapes, outline levels, print settings or macros.`;
  const hidden = (["rows", "columns"] as const).flatMap((axis) =>
    hiddenAmong(sheet, { axis, first: 0, last: lastLine(axis) }, "This removes the"),
  );
  return [...lostByDeleting(before, sheet, WHOLE_SHEET, unseen), ...hidden];
}

export function lostByChangingChart({ name, chart }: SetChart, { sheet }: Scene): string[] {
  const old = findChart(sheet, name);
  if (!old || !chart) return [];
  const place = `the chart ${name} on ${quoteSheet(sheet.name)}`;
  const losesSeries = chart.series && !(old.series && canPlot(old.series) && chart.series.length >= old.series.length);
  return [
    ...(chart.type && !old.type ? [`Undo could not give ${place} its type again.`] : []),
    ...(losesSeries ? [`Undo could not put back the series of ${place} as they are.`] : []),
  ];
}
