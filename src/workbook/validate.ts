import { formatArea, formatCell, formatRect, quoteSheet } from "../formula/address.ts";
import { contains, covers, intersection, overlaps, positionsIn, rectAt, sizeOf } from "../formula/rect.ts";
import { apply } from "./apply.ts";
import { cellsIn, spanRect, styleAt } from "./cells.ts";
import { type Content, type Edit, type SetCells, targetOf, writtenCells } from "./edit.ts";
import { WorkbookError } from "./errors.ts";
import { formulaProblem } from "./formula-problem.ts";
import { requireSheet } from "./resolve.ts";
import { findSheet, type Sheet, type Snapshot } from "./snapshot.ts";

export const MOST_CELLS_PER_WRITE = 200_000;
const LONGEST_TEXT = 32_767;
const LONGEST_SHEET_NAME = 31;

function refuse(message: string): never {
  throw new WorkbookError(message);
}

export function requireWritableSize(cells: number, place: string): void {
  if (cells <= MOST_CELLS_PER_WRITE) return;
  const count = (number: number) => number.toLocaleString("en-US");
  refuse(
    `${place} has ${count(cells)} cells, and one write takes at most ${count(MOST_CELLS_PER_WRITE)}. Name only the cells that are needed, or split the write.`,
  );
}

/** Throws what Excel would refuse, or would take and get wrong, before anyone is asked to approve it. */
export function validate(before: Snapshot, edits: readonly Edit[]): void {
  let snapshot = before;
  for (const edit of edits) {
    validateEdit(snapshot, edit);
    snapshot = apply(snapshot, edit);
  }
}

function validateEdit(snapshot: Snapshot, edit: Edit): void {
  if (edit.kind === "add_sheet") validateSheetName(snapshot, edit.sheet);
  const target = targetOf(edit);
  if (!target) return;
  const sheet = requireSheet(snapshot, target.sheet);
  if (edit.kind !== "set_column_width") requireWritableSize(sizeOf(target), formatArea(target));
  if (sheet.protected) validateProtection(sheet, edit);
  if (edit.kind !== "set_cells") return;
  validateMerges(sheet, edit);
  validateArrays(sheet, edit);
  for (const cell of writtenCells(edit)) {
    const problem = contentProblem(snapshot, cell.content);
    if (problem) refuse(`${formatCell(cell)}: ${problem}`);
  }
}

function validateSheetName(snapshot: Snapshot, name: string): void {
  if (findSheet(snapshot, name))
    refuse(`A sheet named ${quoteSheet(name)} already exists. Write to it, or choose another name.`);
  const valid =
    name.trim() !== "" && name.length <= LONGEST_SHEET_NAME && !/[\\/?*[\]:\p{Cc}]|^'|'$|^history$/iu.test(name);
  if (valid) return;
  refuse(
    `"${name}" cannot name a sheet. Use 1 to ${LONGEST_SHEET_NAME} characters, none of \\ / ? * [ ] :, no apostrophe at either end, and not "History".`,
  );
}

function validateProtection(sheet: Sheet, edit: Edit): void {
  const onlyUnlocked =
    edit.kind === "set_cells" &&
    [...writtenCells(edit)].every(({ row, column }) => styleAt(sheet, row, column)?.unlocked);
  if (!onlyUnlocked)
    refuse(
      `The sheet ${quoteSheet(sheet.name)} is protected. Unprotect it in Excel (Review > Unprotect Sheet), or work on another sheet.`,
    );
}

const contentAt = ({ area, cells }: SetCells, row: number, column: number) =>
  contains(area, row, column) ? cells[row - area.top]?.[column - area.left] : undefined;

function validateMerges(sheet: Sheet, edit: SetCells): void {
  for (const merge of sheet.merges) {
    const shared = intersection(merge, edit.area);
    for (const { row, column } of shared ? positionsIn(shared) : []) {
      const content = contentAt(edit, row, column);
      const isCorner = row === merge.top && column === merge.left;
      if (isCorner || !content || ("value" in content && content.value === null)) continue;
      refuse(
        `${formatCell({ sheet: sheet.name, row, column })} is inside the merged range ${formatRect(merge)}, where it would not be seen. Write to the range's first cell, and give null for the others.`,
      );
    }
  }
}

function validateArrays(sheet: Sheet, edit: SetCells): void {
  for (const placed of cellsIn(sheet, { top: 0, left: 0, bottom: edit.area.bottom, right: edit.area.right })) {
    if (placed.cell.mode !== "array" && placed.cell.mode !== "data-table") continue;
    const span = spanRect(placed);
    if (!overlaps(span, edit.area) || covers(rectAt(placed), span)) continue;
    const written = [...positionsIn(span)].filter(({ row, column }) => contentAt(edit, row, column)).length;
    if (written === 0 || written === sizeOf(span)) continue;
    const kind = placed.cell.mode === "array" ? "an array formula" : "a data table";
    refuse(
      `${formatArea({ sheet: sheet.name, ...span })} is ${kind}, and Excel cannot change part of one. Write all of it, or leave it alone.`,
    );
  }
}

function contentProblem(snapshot: Snapshot, content: Content): string | undefined {
  if ("formula" in content) return formulaProblem(snapshot, content.formula);
  const tooLong = typeof content.value === "string" && content.value.length > LONGEST_TEXT;
  return tooLong ? `a cell holds at most ${LONGEST_TEXT} characters. Split the text across cells.` : undefined;
}
