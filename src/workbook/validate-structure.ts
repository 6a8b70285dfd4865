import { formatArea, quoteSheet } from "../formula/address.ts";
import { heightOf, type Rect, sizeOf } from "../formula/rect.ts";
import { lastLine, linesRect, type Shift, shiftIndex, shiftRect, stretchOf } from "../formula/shift.ts";
import { cellsIn, spanRect, usedRect } from "./cells.ts";
import { linesName } from "./differences.ts";
import { type Edit, sheetOf } from "./edit.ts";
import { refuse } from "./errors.ts";
import { requireSheet } from "./resolve.ts";
import { findSheet, type Sheet, type Snapshot } from "./snapshot.ts";
import { type DeleteLines, type InsertLines, type Lines, type SetSheet, shiftOf } from "./structure-edits.ts";

const LONGEST_SHEET_NAME = 31;
const MOST_INSERTED_CELLS = 2_000_000;
const TALLEST_ROW = 409;
/** What protecting a sheet does not stop. Cells and formats are judged one by one, elsewhere. */
const ALLOWED_WHEN_PROTECTED: readonly Edit["kind"][] = [
  "set_cells",
  "add_sheet",
  "rename_sheet",
  "set_sheet",
  "set_name",
];

export function refuseProtected({ name }: Sheet): never {
  refuse(
    `The sheet ${quoteSheet(name)} is protected. Unprotect it in Excel (Review > Unprotect Sheet), or work on another sheet.`,
  );
}

function validateSheetName(snapshot: Snapshot, name: string, renamed?: Sheet): void {
  if ((findSheet(snapshot, name) ?? renamed) !== renamed)
    refuse(`A sheet named ${quoteSheet(name)} already exists. Write to it, or choose another name.`);
  const valid =
    name.trim() !== "" && name.length <= LONGEST_SHEET_NAME && !/[\\/?*[\]:\p{Cc}]|^'|'$|^history$/iu.test(name);
  if (valid) return;
  refuse(
    `"${name}" cannot name a sheet. Use 1 to ${LONGEST_SHEET_NAME} characters, none of \\ / ? * [ ] :, no apostrophe at either end, and not "History".`,
  );
}

function validateLines({ sheet, axis, first, last }: Lines): void {
  if (first >= 0 && first <= last && last <= lastLine(axis)) return;
  refuse(`Those ${axis} are not on the sheet ${quoteSheet(sheet)}, which ends at XFD1048576. Name others.`);
}

/** The blocks that Excel moves or deletes only as a whole. */
function* solidBlocks(sheet: Sheet): Generator<[Rect, string]> {
  for (const placed of cellsIn(sheet)) {
    if (placed.cell.mode === "array") yield [spanRect(placed), "an array formula"];
    if (placed.cell.mode === "data-table") yield [spanRect(placed), "a data table"];
  }
  for (const { kind, name, rect } of sheet.objects)
    if (kind === "pivot" && rect) yield [rect, `the pivot table ${name}`];
}

function validateTablesLeft(sheet: Sheet, edit: DeleteLines, shift: Shift): void {
  for (const { name, rect, hasHeader, hasTotals } of sheet.tables) {
    const left = shiftRect(rect, shift);
    if (!left || edit.axis === "columns") continue;
    const keeps = (row: number) => shiftIndex(row, shift) !== undefined;
    if (hasHeader && !keeps(rect.top))
      refuse(
        `Deleting ${linesName(edit)} would take the header of the table ${name}. Keep it, or delete the whole table.`,
      );
    if (heightOf(left) <= Number(hasHeader) + Number(hasTotals && keeps(rect.bottom)))
      refuse(`Deleting ${linesName(edit)} would leave the table ${name} without a row. Keep one, and clear it.`);
  }
}

/** Each new line gets a copy of every cell format in the line before it. */
function validateInsertedSize(sheet: Sheet, edit: InsertLines): void {
  const copied = [...cellsIn(sheet, linesRect(edit.axis, [edit.first - 1, edit.first - 1]))].length;
  const most = Math.floor(MOST_INSERTED_CELLS / Math.max(copied, 1));
  if (edit.restores || edit.last - edit.first < most) return;
  refuse(`At most ${most.toLocaleString("en-US")} lines can be inserted at ${linesName(edit)} at once. Insert fewer.`);
}

function validateShift(sheet: Sheet, edit: InsertLines | DeleteLines): void {
  validateLines(edit);
  const shift = shiftOf(edit);
  const end = stretchOf(usedRect(sheet) ?? linesRect(edit.axis, [0, 0]), edit.axis)[1];
  if (shift.count > 0 && shiftIndex(end, shift) === undefined)
    refuse(`Inserting ${linesName(edit)} would push filled cells off the sheet. Clear its last ${edit.axis} first.`);
  for (const [rect, what] of solidBlocks(sheet)) {
    if (sizeOf(shiftRect(rect, shift) ?? rect) === sizeOf(rect)) continue;
    refuse(
      `${formatArea({ sheet: sheet.name, ...rect })} is ${what}, and ${linesName(edit)} cut through it. Choose ${edit.axis} before or after it.`,
    );
  }
  if (edit.kind === "delete_lines") validateTablesLeft(sheet, edit, shift);
  else validateInsertedSize(sheet, edit);
}

function requireAnotherVisible({ sheets }: Snapshot, sheet: Sheet): void {
  if (sheets.some((other) => other !== sheet && other.visibility === "visible")) return;
  refuse(`${quoteSheet(sheet.name)} is the only visible sheet, and a workbook needs one. Add or show another first.`);
}

function validateSettings(snapshot: Snapshot, sheet: Sheet, { change }: SetSheet): void {
  const { position = 0, visibility = "visible" } = change;
  if (visibility !== "visible") requireAnotherVisible(snapshot, sheet);
  if (position < 0 || position >= snapshot.sheets.length)
    refuse(`${quoteSheet(sheet.name)} cannot move there. Give a position from 1 to ${snapshot.sheets.length}.`);
}

/** Throws where Excel would refuse to change the structure. The inverse of an edit that passed passes too. */
export function validateStructure(snapshot: Snapshot, edit: Edit): void {
  const name = sheetOf(edit);
  if (edit.kind === "add_sheet") validateSheetName(snapshot, edit.sheet);
  if (name === undefined || edit.kind === "add_sheet") return;
  const sheet = requireSheet(snapshot, name);
  if (sheet.protected && !ALLOWED_WHEN_PROTECTED.includes(edit.kind)) refuseProtected(sheet);
  if (edit.kind === "insert_lines" || edit.kind === "delete_lines") validateShift(sheet, edit);
  if (edit.kind === "set_lines" || edit.kind === "group_lines") validateLines(edit);
  if (edit.kind === "set_lines" && (edit.change.height ?? 0) > TALLEST_ROW)
    refuse(`A row is at most ${TALLEST_ROW} points high. Give ${linesName(edit)} less.`);
  if (edit.kind === "remove_sheet") requireAnotherVisible(snapshot, sheet);
  if (edit.kind === "rename_sheet") validateSheetName(snapshot, edit.name, sheet);
  if (edit.kind === "set_sheet") validateSettings(snapshot, sheet, edit);
}
