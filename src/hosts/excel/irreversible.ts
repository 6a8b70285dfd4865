import { type Area, areasOverlap, type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { contains, covers, rectAt } from "../../formula/rect.ts";
import { cellAt, cellsIn, spanRect } from "../../workbook/cells.ts";
import {
  type Edit,
  type Format,
  type SetCells,
  type SetColumnWidth,
  sheetOf,
  writtenCells,
} from "../../workbook/edit.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { isError } from "../../workbook/value.ts";
import { RICH_VALUE } from "./read-sheets.ts";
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

function lostByWriting(before: Snapshot, sheet: Sheet, edit: SetCells): string[] {
  const written = [...writtenCells(edit)];
  const isWritten = (area: Area) =>
    areasOverlap(area, edit.area) && written.some(({ row, column }) => contains(area, row, column));
  const untypeable = written.filter(({ row, column }) => {
    const { value, formula, spilled } = cellAt(sheet, row, column) ?? { value: null };
    return !formula && !spilled && isError(value) && !TYPEABLE_ERRORS.includes(value.error);
  });
  const filled = written.filter(({ content }) => "formula" in content || content.value !== null).map(rectAt);
  const grown = sheet.tables.filter(({ rect, hasTotals }) => {
    const [below, beside] = [rect.bottom + 1, rect.right + 1];
    const fringe = [
      { ...rect, left: beside, right: beside },
      ...(hasTotals ? [] : [{ ...rect, top: below, bottom: below }]),
    ];
    return filled.some((cell) => fringe.some((line) => covers(line, cell)));
  });
  return [
    ...fixedSpans(sheet)
      .filter(({ area }) => isWritten(area))
      .map(({ area, isTable }) =>
        isTable
          ? `${formatArea(area)} is a what-if data table, which an add-in cannot enter again.`
          : `${formatArea(area)} is stored as an array formula. Undo would enter it without Ctrl+Shift+Enter.`,
      ),
    ...before.unread
      .filter(({ area, reason }) => reason === RICH_VALUE && isWritten(area))
      .map(({ area }) => `${formatArea(area)} holds a picture or linked data type, which undo cannot put back.`),
    ...listed(untypeable).map(
      (place) => `${place} holds an error value that cannot be typed, so undo cannot enter it.`,
    ),
    ...grown.map(({ name }) => `Excel may extend the table ${name} over the new cells, and undo would not shrink it.`),
  ];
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

function lostByResizing(sheet: Sheet, { left, right }: SetColumnWidth): string[] {
  const hidesOne = [...sheet.columnLines].some(([column, { hidden }]) => hidden && column >= left && column <= right);
  return hidesOne ? [`Setting a width shows the hidden columns on ${sheet.name}, and undo would not hide them.`] : [];
}

function lostBy(before: Snapshot, edit: Edit): string[] {
  if (edit.kind === "set_calculation") {
    const mayBeExceptTables =
      edit.change.mode !== undefined &&
      before.calculation.mode === "automatic" &&
      before.sheets.some((sheet) => fixedSpans(sheet).some(({ isTable }) => isTable));
    return mayBeExceptTables
      ? ['Excel can report "automatic except for data tables" as "automatic", so undo may choose the wrong one.']
      : [];
  }
  const sheet = findSheet(before, sheetOf(edit) ?? "");
  if (!sheet) return [];
  if (edit.kind === "set_cells") return lostByWriting(before, sheet, edit);
  if (edit.kind === "format") return lostByFormatting(sheet, edit);
  return edit.kind === "set_column_width" ? lostByResizing(sheet, edit) : [];
}

/** What Office.js can destroy but cannot make. */
export function irreversible(before: Snapshot, edits: readonly Edit[]): string[] {
  return [...new Set(edits.flatMap((edit) => lostBy(before, edit)))];
}
