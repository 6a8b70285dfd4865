import { type Area, type CellAddress, coalesceCells, formatArea, quoteSheet } from "../../formula/address.ts";
import { contains, covers, overlaps, positionsIn, type Rect, rectAt, WHOLE_SHEET } from "../../formula/rect.ts";
import { lastLine, linesRect } from "../../formula/shift.ts";
import { cellsIn, spanRect, styleAt } from "../../workbook/cells.ts";
import {
  type Edit,
  type Format,
  type SetCalculation,
  type SetCells,
  sheetOf,
  writtenCells,
} from "../../workbook/edit.ts";
import { linesOf } from "../../workbook/lines.ts";
import type { SetMerge } from "../../workbook/object-edits.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { DeleteLines, Lines } from "../../workbook/structure-edits.ts";
import { sameStyle } from "../../workbook/style.ts";
import { isError } from "../../workbook/value.ts";
import { lostByChangingChart, objectsLostBy } from "./objects/losses.ts";
import { RICH_VALUE } from "./read-sheets.ts";
import { inTurn } from "./refusal.ts";
import { approximateKeys } from "./styles.ts";

const TYPEABLE_ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

const listed = (cells: Iterable<CellAddress>) => coalesceCells(cells).map(formatArea);

const spansBySheet = new WeakMap<Sheet, { area: Area; isTable: boolean }[]>();

function fixedSpans(sheet: Sheet): { area: Area; isTable: boolean }[] {
  const known = spansBySheet.get(sheet);
  if (known) return known;
  const spans = [];
  for (const placed of cellsIn(sheet)) {
    const { mode } = placed.cell;
    if (mode !== "array" && mode !== "data-table") continue;
    spans.push({ area: { sheet: sheet.name, ...spanRect(placed) }, isTable: mode === "data-table" });
  }
  spansBySheet.set(sheet, spans);
  return spans;
}

/** What the cells hold that Office.js cannot enter. `isLost` says whether any cell of a rectangle is. */
function lostContents(before: Snapshot, sheet: Sheet, within: Rect, isLost: (rect: Rect) => boolean): string[] {
  const untypeable = [...cellsIn(sheet, within)]
    .filter(
      ({ cell: { value, formula, spilled } }) =>
        !formula && !spilled && isError(value) && !TYPEABLE_ERRORS.includes(value.error),
    )
    .filter((placed) => isLost(rectAt(placed)))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  return [
    ...fixedSpans(sheet)
      .filter(({ area }) => isLost(area))
      .map(({ area, isTable }) =>
        isTable
          ? `${formatArea(area)} is a what-if data table, which an add-in cannot enter again.`
          : `${formatArea(area)} is stored as an array formula. Undo would enter it without Ctrl+Shift+Enter.`,
      ),
    ...before.unread
      .filter(({ area, reason }) => reason === RICH_VALUE && area.sheet === sheet.name && isLost(area))
      .map(({ area }) => `${formatArea(area)} holds a picture or linked data type, which undo cannot put back.`),
    ...listed(untypeable).map(
      (place) => `${place} holds an error value that cannot be typed, so undo cannot enter it.`,
    ),
  ];
}

function lostByWriting(before: Snapshot, sheet: Sheet, edit: SetCells, resized: readonly string[]): string[] {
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
    ({ area, reason }) => reason !== RICH_VALUE && area.sheet === sheet.name && isLost(area),
  );
  return [
    ...lostContents(before, sheet, rect, isLost),
    ...unread.map(({ area, reason }) => `Undo cannot put back what was not read of ${formatArea(area)}: ${reason}.`),
    ...(cellsIn(sheet, rect).next().done ? [] : [unseen]),
  ];
}

function lostByDeletingLines(before: Snapshot, sheet: Sheet, { axis, first, last }: DeleteLines): string[] {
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

function lostByMerging(sheet: Sheet, { area, merged }: SetMerge): string[] {
  const first = styleAt(sheet, area.top, area.left);
  const differs =
    merged && [...positionsIn(area)].some(({ row, column }) => !sameStyle(styleAt(sheet, row, column), first));
  return differs
    ? [`Excel gives all of ${formatArea(area)} the format of its first cell, and undo would leave that.`]
    : [];
}

function hiddenAmong(sheet: Sheet, { axis, first, last }: Omit<Lines, "sheet">, change: string): string[] {
  const hasOne = [...linesOf(sheet, axis)].some(([index, { hidden }]) => hidden && index >= first && index <= last);
  return hasOne ? [`${change} hidden ${axis} on ${quoteSheet(sheet.name)}, whose sizes undo cannot know.`] : [];
}

function lostByFormatting(sheet: Sheet, { area, change }: Format): string[] {
  if (sheet.formatsRead && !sheet.formatsRead.some((rect) => covers(rect, area))) {
    return [
      `Not all the formats of ${formatArea(area)} were read, so undo could not restore them. Format fewer cells.`,
    ];
  }
  const simplified = [...cellsIn(sheet, area)]
    .filter(({ cell }) => approximateKeys(cell.style).some((key) => change[key] !== undefined))
    .map(({ row, column }) => ({ sheet: sheet.name, row, column }));
  return listed(simplified).map(
    (place) => `${place} has a patterned fill, a dash-dot border or mixed fonts, which undo would make plain.`,
  );
}

function lostByCalculation(before: Snapshot, { change }: SetCalculation): string[] {
  const mayBeExceptTables =
    change.mode !== undefined &&
    before.calculation.mode === "automatic" &&
    before.sheets.some((sheet) => fixedSpans(sheet).some(({ isTable }) => isTable));
  return mayBeExceptTables
    ? ['Excel can report "automatic except for data tables" as "automatic", so undo may choose the wrong one.']
    : [];
}

function lostOnSheet(before: Snapshot, sheet: Sheet, edit: Edit, resized: readonly string[]): string[] {
  switch (edit.kind) {
    case "set_cells":
      return lostByWriting(before, sheet, edit, resized);
    case "set_column_width":
      return hiddenAmong(sheet, { axis: "columns", first: edit.left, last: edit.right }, "Setting a width shows the");
    case "set_lines":
      return edit.change.height === undefined ? [] : hiddenAmong(sheet, edit, "Setting a height shows the");
    case "set_merge":
      return lostByMerging(sheet, edit);
    case "delete_lines":
      return [...lostByDeletingLines(before, sheet, edit), ...objectsLostBy(before, edit)];
    case "remove_sheet": {
      const unseen = `Undo puts back the cells and formats of ${quoteSheet(sheet.name)}, but not any notes, hyperlinks, shapes, outline levels, print settings or macros.`;
      const hidden = (["rows", "columns"] as const).flatMap((axis) =>
        hiddenAmong(sheet, { axis, first: 0, last: lastLine(axis) }, "This removes the"),
      );
      return [...lostByDeleting(before, sheet, WHOLE_SHEET, unseen), ...hidden, ...objectsLostBy(before, edit)];
    }
    case "set_chart":
      return [...lostByChangingChart(sheet, edit), ...objectsLostBy(before, edit)];
    case "set_conditional_format":
    case "set_comment":
    case "set_table":
    case "set_pivot":
      return objectsLostBy(before, edit);
    default:
      return [];
  }
}

/** What Office.js can destroy but cannot make. */
export function irreversible(before: Snapshot, edits: readonly Edit[]): string[] {
  const resized = edits.flatMap((edit) => (edit.kind === "set_table" ? edit.name : []));
  const reasons = [...inTurn(before, edits)].flatMap(([snapshot, edit]) => {
    if (edit.kind === "set_calculation") return lostByCalculation(snapshot, edit);
    const sheet = findSheet(snapshot, sheetOf(edit) ?? "");
    if (!sheet) return [];
    return edit.kind === "format" ? lostByFormatting(sheet, edit) : lostOnSheet(snapshot, sheet, edit, resized);
  });
  return [...new Set(reasons)];
}
