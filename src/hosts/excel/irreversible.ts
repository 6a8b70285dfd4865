import { type Area, type CellAddress, coalesceCells, formatArea, quoteSheet } from "../../formula/address.ts";
import { contains, covers, overlaps, positionsIn, type Rect, rectAt, WHOLE_SHEET } from "../../formula/rect.ts";
import { lastLine, linesRect } from "../../formula/shift.ts";
import { cellsIn, entriesBetween, fixedSpans, isFilled, styleAt } from "../../workbook/cells.ts";
import { type SetCells, writtenCells } from "../../workbook/edit.ts";
import type { Carry } from "../../workbook/edits/carry.ts";
import type { Format } from "../../workbook/edits/format.ts";
import type { DeleteLines } from "../../workbook/edits/insert-delete.ts";
import type { SetMerge } from "../../workbook/edits/merge.ts";
import { findChart, type SetChart } from "../../workbook/edits/objects.ts";
import type { RemoveSheet } from "../../workbook/edits/sheets.ts";
import type { SetCalculation } from "../../workbook/edits/workbook.ts";
import { type Lines, linesOf } from "../../workbook/lines.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { sameStyle } from "../../workbook/style.ts";
import { canCarry } from "./carry.ts";
import { isLack } from "./lacks.ts";
import { NOTES_API } from "./objects/comments.ts";
import { canPlot } from "./objects/write-charts.ts";
import { RICH_VALUE } from "./read-sheets.ts";
import { approximateKeys, hasMixedFonts } from "./styles.ts";
import { mayBeInArray } from "./targets.ts";
import { isTypeable } from "./write-cells.ts";

/** Where an edit finds itself. */
export interface Scene {
  readonly before: Snapshot;
  /** Empty for an edit to the whole workbook. */
  readonly sheet: Sheet;
  /** The tables whose ranges its batch sets. */
  readonly resized: readonly string[];
  /** The cells that Excel's own sort or move takes along whole, if the edit is part of one. */
  readonly carried: Area | undefined;
  readonly isUndo: boolean;
}

const addressesOf = (cells: Iterable<CellAddress>) => coalesceCells(cells).map(formatArea);

/** What the cells hold that Office.js cannot enter. `isLost` says whether any cell of a rectangle is. */
function lostContents(before: Snapshot, sheet: Sheet, within: Rect, isLost: (rect: Rect) => boolean): string[] {
  const untypeable = [...cellsIn(sheet, within)]
    .filter(({ cell: { value, formula, spilled } }) => !formula && !spilled && !isTypeable(value))
    .filter((placed) => isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  const possibleArrays = [...cellsIn(sheet, within)]
    .filter((placed) => mayBeInArray(placed.cell) && isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  const flattened = [...cellsIn(sheet, within)]
    .filter((placed) => hasMixedFonts(placed.cell) && placed.cell.rich === undefined && isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  return [
    ...addressesOf(flattened).map((place) => `${place} has text in several fonts, which undo would put back in one.`),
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

export function lostByWriting(edit: SetCells, { before, sheet, resized, carried }: Scene): string[] {
  const written = [...writtenCells(edit)];
  const isWritten = (rect: Rect) =>
    overlaps(rect, edit.area) &&
    !(carried?.sheet === sheet.name && covers(carried, rect)) &&
    written.some(({ row, column }) => contains(rect, row, column));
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

const seesNotes = () => Office.context.requirements.isSetSupported("ExcelApi", NOTES_API);

export function lostByCarrying(edit: Carry, { before, isUndo }: Scene): string[] {
  if (edit.edge === "end" || isUndo || seesNotes() || canCarry(edit, before)) return [];
  return [`Excel cannot do this itself here, so any notes in ${formatArea(edit.from)} will stay where they are.`];
}

/** Much of what a sheet can hold is out of an add-in's sight, in empty cells too. Undo deletes only what it added. */
function lostByDeleting({ before, sheet, isUndo }: Scene, rect: Rect, unseen: string): string[] {
  const isLost = (other: Rect) => overlaps(rect, other);
  const unread = before.unread.filter(
    (entry) =>
      // Names and formulas anywhere may refer to what is deleted.
      isLack("names", entry) ||
      isLack("cells", entry) ||
      (entry.reason !== RICH_VALUE && entry.area.sheet === sheet.name && isLost(entry.area)),
  );
  if (isUndo && [...cellsIn(sheet, rect)].every(({ cell }) => !isFilled(cell))) return [];
  return [
    ...lostContents(before, sheet, rect, isLost),
    ...unread.map(({ area, reason }) => `Undo cannot put back what was not read of ${formatArea(area)}: ${reason}.`),
    unseen,
  ];
}

export function lostByDeletingLines({ axis, first, last }: DeleteLines, scene: Scene): string[] {
  const { before, sheet } = scene;
  const rect = linesRect(axis, [first, last]);
  const place = formatArea({ sheet: sheet.name, ...rect });
  const unseen = `Undo puts back the cells, formats and links of ${place}, but not any ${seesNotes() ? "" : "notes, "}sparklines or outline levels.`;
  // Excel does not say which cells a chart covers, nor before ExcelApi 1.15 which it plots.
  const charts = before.sheets.flatMap(({ id, objects }) =>
    objects.filter((object) => object.kind === "chart" && (id === sheet.id || !object.series)),
  );
  return [
    ...lostByDeleting(scene, rect, unseen),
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

export function lostByFormatting({ area, change }: Format, { sheet, carried }: Scene): string[] {
  if (carried?.sheet === sheet.name && covers(carried, area)) return [];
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

export function lostByRemoving(_: RemoveSheet, scene: Scene): string[] {
  const { sheet } = scene;
  const unseen = `Undo puts back the cells, formats and links of ${quoteSheet(sheet.name)}, but not any ${seesNotes() ? "" : "notes, "}sparklines, outline levels, header margins, print options or macros.`;
  const hidden = (["rows", "columns"] as const).flatMap((axis) =>
    hiddenAmong(sheet, { axis, first: 0, last: lastLine(axis) }, "This removes the"),
  );
  return [...lostByDeleting(scene, WHOLE_SHEET, unseen), ...hidden];
}

export function lostByChangingChart({ name, chart }: SetChart, { sheet, isUndo }: Scene): string[] {
  const old = findChart(sheet, name);
  if (!old || !chart) return [];
  const place = `the chart ${name} on ${quoteSheet(sheet.name)}`;
  const losesLabels = !isUndo && old.labelledSeries?.some((number) => chart.labelledSeries?.includes(number) === false);
  const losesSeries = chart.series && !(old.series && canPlot(old.series) && chart.series.length >= old.series.length);
  return [
    ...(chart.type && !old.type ? [`Undo could not give ${place} its type again.`] : []),
    ...(losesLabels ? [`Undo would put back the data labels of ${place} without any styling of their own.`] : []),
    ...(losesSeries ? [`Undo could not put back the series of ${place} as they are.`] : []),
  ];
}
