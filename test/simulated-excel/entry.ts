import { tokenize } from "@borgar/fx";
import { type Area, areaOf, formatCell, parseArea } from "../../src/formula/address.ts";
import { fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { contains, heightOf, positionsIn, sizeOf, widthOf } from "../../src/formula/rect.ts";
import { cutColumns } from "../../src/hosts/excel/ranges.ts";
import { cellAt, cellsIn, spanRect, styleAt } from "../../src/workbook/cells.ts";
import { setCellsOf, writtenCells } from "../../src/workbook/content.ts";
import { findSheet } from "../../src/workbook/snapshot.ts";
import { bodyOf } from "../../src/workbook/tables.ts";
import type { Book } from "./book.ts";
import { unlink } from "./objects/cells.ts";
import { invalid, refuse } from "./refusal.ts";
import { restyle } from "./styling.ts";
import { checkFormula, parseTyped, respell } from "./typing.ts";

export function checkShape(area: Area, grid) {
  const fits =
    Array.isArray(grid) && grid.length === heightOf(area) && grid.every((row) => row.length === widthOf(area));
  if (!fits) invalid("the array does not have the shape of the range");
}

function inheritedFormat(book: Book, sheetName: string, formula: string) {
  const reference = tokenize(formula).find(({ type }) => type === "range");
  const area = reference && parseArea(reference.value, sheetName);
  const sheet = area && findSheet(book.snapshot, area.sheet);
  const format = sheet && styleAt(sheet, area.top, area.left)?.numberFormat;
  return book.quirks.inheritsNumberFormats && format !== "@" ? format : undefined;
}

function interpret(book: Book, sheetName: string, entry, currentFormat) {
  if (entry === "") return { value: null };
  if (typeof entry === "string" && entry.startsWith("'")) return { value: entry.slice(1) };
  if (currentFormat === "@") return { value: typeof entry === "boolean" ? String(entry).toUpperCase() : String(entry) };
  if (typeof entry !== "string") return { value: entry };
  const parsed = book.quirks.parsesAsTyped ? parseTyped(entry, book.snapshot.date1904) : { value: entry };
  if (typeof parsed.value !== "string" || !/^[=+-]./s.test(entry)) return parsed;
  const given = entry.startsWith("=") ? entry : `=${entry}`;
  checkFormula(given);
  const formula = book.quirks.rewritesFormulas ? respell(given, book.snapshot) : given;
  return { formula, numberFormat: inheritedFormat(book, sheetName, formula) };
}

/** The grid as it lands: the rows meant for hidden ones go to the visible rows after them. */
function landing(book: Book, area: Area, grid) {
  if (!book.quirks.skipsFilteredRows || grid.length === 1) return grid;
  const { rowLines } = book.sheet(area.sheet);
  let next = 0;
  return grid.map((row, down) => (rowLines.get(area.top + down)?.hidden ? row.map(() => null) : grid[next++]));
}

function checkAllowed(book: Book, area: Area, grid) {
  const sheet = book.sheet(area.sheet);
  const isWritten = ({ row, column }) =>
    contains(area, row, column) && grid[row - area.top][column - area.left] !== null;
  if (
    sheet.protected &&
    [...positionsIn(area)].some((at) => isWritten(at) && !styleAt(sheet, at.row, at.column)?.unlocked)
  ) {
    refuse("AccessDenied", "You cannot perform the requested operation.");
  }
  for (const placed of cellsIn(sheet, { ...area, top: 0, left: 0 })) {
    if (placed.cell.mode !== "array" && placed.cell.mode !== "data-table") continue;
    const cells = [...positionsIn(spanRect(placed))];
    if (cells.some(isWritten) && !cells.every(isWritten))
      refuse("InvalidOperation", "You can't change part of an array.");
  }
  if (sheet.objects.some(({ kind, rect }) => kind === "pivot" && rect && [...positionsIn(rect)].some(isWritten))) {
    refuse("InvalidOperation", "You can't change part of a pivot table.");
  }
  const isLong = (entry) => typeof entry === "string" && entry.length > 8190 && /^'?-/.test(entry);
  if (book.quirks.failsOnLongText && sizeOf(area) > 1 && grid.flat().some(isLong))
    refuse("GeneralException", "An internal error.");
}

/** The last formula entered in a table's column goes to all of it but the constants that came with it. */
function filledColumns(sheet, edit) {
  const columns = sheet.tables.flatMap((table) => cutColumns(bodyOf(table), 1));
  return columns.flatMap((column) => {
    const written = [...writtenCells(edit)].filter((cell) => contains(column, cell.row, cell.column));
    const last = written.findLast(({ content }) => content.formula);
    const others = [...positionsIn(column)].filter(({ row }) => !written.some((cell) => cell.row === row));
    const kinds = others.map((at) => {
      const { formula, value = null } = cellAt(sheet, at.row, at.column) ?? {};
      return formula ? toPattern(formula, at) : value === null ? "" : undefined;
    });
    if (!last || kinds.includes(undefined) || new Set(kinds).size > 1) return [];
    const pattern = toPattern(last.content.formula, last);
    const isConstant = (row) => written.some((cell) => cell.row === row && !cell.content.formula);
    return setCellsOf({ sheet: sheet.name, ...column }, (row) =>
      isConstant(row) ? null : { formula: fromPattern(pattern, { row, column: column.left }) },
    );
  });
}

/** Enters a grid in cells, as assigning to `formulas` or typing does. */
export function enter(book: Book, area: Area, given, by: "ThisLocalAddin" | "Unknown") {
  checkShape(area, given);
  const grid = landing(book, area, given);
  checkAllowed(book, area, grid);
  const sheet = book.sheet(area.sheet);
  const formats = [];
  const cells = grid.map((entries, down) =>
    entries.map((entry, across) => {
      const [row, column] = [area.top + down, area.left + across];
      const merge = sheet.merges.find((rect) => contains(rect, row, column));
      if (entry === null || (merge && (merge.top !== row || merge.left !== column))) return null;
      const current = styleAt(sheet, row, column)?.numberFormat;
      const { numberFormat, ...content } = interpret(book, sheet.name, entry, current);
      if (numberFormat && !current && !sheet.protected) formats.push({ row, column, change: { numberFormat } });
      if (book.richCells.size > 0) book.richCells.delete(formatCell({ sheet: sheet.name, row, column }));
      return content;
    }),
  );
  const edit = { kind: "set_cells", area, cells };
  book.apply([edit, ...(book.quirks.fillsTableColumns ? filledColumns(sheet, edit) : [])]);
  restyle(book, area.sheet, formats);
  for (const cell of book.quirks.unlinksEmptiedCells ? writtenCells(edit) : [])
    if (cell.content.value === null) unlink(book, areaOf(cell));
  book.raiseChange(area, by);
}
