import { parseRect } from "../../../formula/address.ts";
import { removeSheetIn, renameSheetIn, shiftFormula } from "../../../formula/follow.ts";
import { type Shift, shiftIndex, shiftRect } from "../../../formula/shift.ts";
import { shiftFilter, shiftTable } from "../../../workbook/shift/objects.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { storedRange } from "../addresses.ts";
import { type Book, tabsOf } from "../package/book.ts";
import type { Package } from "../package/package.ts";
import { readFilter } from "../read/filters.ts";
import { readTable } from "../read/tables.ts";
import { placeRestorer } from "../recall/places.ts";
import type { Removed } from "../recall/record.ts";
import type { LoggedShift, ShiftLog } from "../shift-log.ts";
import { dropEmptyComments } from "../write/comments.ts";
import { writeSheetFilter } from "../write/filters.ts";
import { renamePivotCharts } from "../write/pivots.ts";
import { removeTable, reshapeTable } from "../write/table-shape.ts";
import { removeTab } from "../write/tabs.ts";
import { encodeText } from "../xml/escape.ts";
import { shiftCells } from "./cells.ts";
import { shiftControls, shiftDrawing, shiftVml } from "./drawings.ts";
import { followFormulas } from "./formulas.ts";
import { shiftPlaces } from "./places.ts";

const columnsAfter = (shift: Shift) => (column: number) => (shift.axis === "rows" ? column : shiftIndex(column, shift));

function shiftTablePart(parts: Package, sheetPath: string, path: string, shift: Shift): void {
  const old = readTable(parts, path);
  const table = old && shiftTable(old, shift);
  if (table) reshapeTable(parts.xml(path), old, table, columnsAfter(shift));
  else removeTable(parts, sheetPath, path);
}

/** Moves all that a worksheet and its parts place on the grid. Formulas are not touched. */
function shiftWorksheet(parts: Package, sheetPath: string, shift: LoggedShift): void {
  const worksheet = parts.xml(sheetPath);
  shiftCells(worksheet, shift);
  shiftPlaces(worksheet, shift);
  shiftControls(worksheet, shift);
  const filter = readFilter(worksheet);
  if (filter) writeSheetFilter(worksheet, shiftFilter(filter, shift), columnsAfter(shift));
  const stated = parseRect(worksheet.child("dimension")?.get("ref") ?? "");
  if (stated) worksheet.child("dimension")?.set({ ref: storedRange(shiftRect(stated, shift) ?? stated) });
  for (const { kind, path } of parts.related(sheetPath)) {
    if (kind === "drawing") shiftDrawing(parts.xml(path), shift);
    else if (kind === "vmlDrawing") parts.rewrite(path, (vml) => shiftVml(vml, shift));
    else if (kind === "table") shiftTablePart(parts, sheetPath, path, shift);
    else if (kind === "comments" || kind === "threadedComment") shiftPlaces(parts.xml(path), shift);
  }
  if (shift.count > 0) return;
  dropEmptyComments(parts, sheetPath);
  parts.dropUnusedLinks(sheetPath);
}

/** Sheets may have swapped names, so each passes through one that is too long for a real sheet to have. */
function renameSheetsIn(formula: string, names: ReadonlyMap<string, string>): string {
  const passing = (index: number) => `${"_".repeat(32)}${index}_`;
  const passed = [...names.keys()].reduce((text, old, index) => renameSheetIn(text, old, passing(index)), formula);
  return [...names.values()].reduce((text, name, index) => renameSheetIn(text, passing(index), name), passed);
}

/**
 * Inserts and deletes lines, and removes and renames sheets, in the file itself, so that what a Snapshot does not model
 * follows too. Returns whether there was anything to do: if so, the file no longer reads as `saved`.
 */
export function restructure(
  book: Book,
  saved: Snapshot,
  now: Snapshot,
  log: ShiftLog,
  records: readonly Removed[],
): boolean {
  const nameNow = new Map(now.sheets.map(({ id, name }) => [id, name]));
  const [order, kept] = [saved.sheets.map(({ name }) => name), saved.sheets.filter(({ id }) => nameNow.has(id))];
  const removed = saved.sheets.filter(({ id }) => !nameNow.has(id)).map(({ name }) => name);
  const shifts = kept.flatMap(({ id, name }) => (log.get(id) ?? []).map((shift) => ({ id, name, shift })));
  const names = new Map(
    kept.map(({ id, name }) => [name, nameNow.get(id) ?? name] as const).filter(([old, name]) => old !== name),
  );
  if (shifts.length + removed.length + names.size === 0) return false;
  for (const name of removed) removeTab(book, name);
  followFormulas(book, (formula, home) => {
    const shifted = shifts.reduce((text, { name, shift }) => shiftFormula(text, home, name, shift), formula);
    const remaining = removed.reduce((text, name) => removeSheetIn(text, name, order), shifted);
    return renameSheetsIn(remaining, names);
  });
  // The id of a sheet that was read from a file is the path of its part.
  for (const { id, shift } of shifts) {
    const restore = placeRestorer(book.parts, id, shift, records);
    shiftWorksheet(book.parts, id, shift);
    restore();
  }
  for (const { name, entry } of tabsOf(book))
    if (names.has(name)) entry.set({ name: encodeText(names.get(name) ?? name) });
  if (names.size > 0) renamePivotCharts(book, names);
  return true;
}
