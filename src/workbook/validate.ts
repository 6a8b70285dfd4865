import { formatArea, formatCell, formatRect } from "../formula/address.ts";
import { mapTableReferences } from "../formula/follow-tables.ts";
import {
  contains,
  covers,
  intersection,
  overlaps,
  type Position,
  positionsIn,
  rectAt,
  sizeOf,
} from "../formula/rect.ts";
import { apply } from "./apply.ts";
import { cellsIn, spanRect, styleAt } from "./cells.ts";
import { type Content, type Edit, type SetCells, sheetOf, writtenCells } from "./edit.ts";
import { refuse } from "./errors.ts";
import { formulaProblem } from "./formula-problem.ts";
import { requireSheet } from "./resolve.ts";
import type { Sheet, Snapshot } from "./snapshot.ts";
import { validateName, validateObject } from "./validate-objects.ts";
import { refuseProtected, validateStructure } from "./validate-structure.ts";

export const MOST_CELLS_PER_WRITE = 200_000;
const MOST_LINES = 200_000;
const LONGEST_TEXT = 32_767;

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
  validateStructure(snapshot, edit);
  if ((edit.kind === "set_lines" || edit.kind === "group_lines") && edit.last - edit.first >= MOST_LINES)
    refuse(
      `At most ${MOST_LINES.toLocaleString("en-US")} rows can be hidden, shown, sized or grouped at once. Name fewer.`,
    );
  if (edit.kind === "set_name") validateName(snapshot, edit);
  const name = sheetOf(edit);
  if (name === undefined || edit.kind === "add_sheet") return;
  const sheet = requireSheet(snapshot, name);
  if (edit.kind === "set_cells" || edit.kind === "format" || edit.kind === "set_merge")
    requireWritableSize(sizeOf(edit.area), formatArea(edit.area));
  if (edit.kind === "set_cells") validateCells(snapshot, sheet, edit);
  else validateObject(snapshot, sheet, edit);
}

function validateCells(snapshot: Snapshot, sheet: Sheet, edit: SetCells): void {
  validateMerges(sheet, edit);
  validateArrays(sheet, edit);
  for (const cell of writtenCells(edit)) {
    if (sheet.protected && !styleAt(sheet, cell.row, cell.column)?.unlocked) refuseProtected(sheet);
    const problem = contentProblem(snapshot, cell.content) ?? tableProblem(sheet, cell);
    if (problem) refuse(`${formatCell(cell)}: ${problem}`);
  }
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

/** Excel treats a file as damaged if a formula outside any table refers to "this table". */
function tableProblem(
  sheet: Sheet,
  { row, column, content }: Position & { readonly content: Content },
): string | undefined {
  if (!("formula" in content) || !content.formula.includes("[")) return undefined;
  if (sheet.tables.some(({ rect }) => contains(rect, row, column))) return undefined;
  // No table has an empty name, so this finds just the references that name none. LAMBDA's optional parameters look alike.
  const bare = mapTableReferences(content.formula, "", true, ({ sections }) => (sections.length > 0 ? "" : undefined));
  return bare === content.formula
    ? undefined
    : `${content.formula} works only inside a table. Extend the table over this cell with set_name, or use addresses.`;
}

function contentProblem(snapshot: Snapshot, content: Content): string | undefined {
  if ("formula" in content) return formulaProblem(snapshot, content.formula);
  const tooLong = typeof content.value === "string" && content.value.length > LONGEST_TEXT;
  return tooLong ? `a cell holds at most ${LONGEST_TEXT} characters. Split the text across cells.` : undefined;
}
