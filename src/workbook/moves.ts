import { type Area, areaOf, type CellAddress, cornerOf, sameName } from "../formula/address.ts";
import { reversed, type Shift, shiftRect } from "../formula/shift.ts";
import { eachWritten } from "./content.ts";
import { type Edit, kindOf, targetOf } from "./edit.ts";
import { type DeleteLines, type InsertLines, shiftOf } from "./edits/insert-delete.ts";
import type { AddSheet, RemoveSheet, RenameSheet } from "./edits/sheets.ts";
import { sameData } from "./same-data.ts";

/** An edit after which an address may mean another cell, or none. */
export type Move = InsertLines | DeleteLines | AddSheet | RemoveSheet | RenameSheet;

export const isShift = (edit: Edit): edit is InsertLines | DeleteLines =>
  edit.kind === "insert_lines" || edit.kind === "delete_lines";

/** Whether cells that were there before have other addresses afterwards, or have gone. */
export const movesCells = (edit: Edit): boolean =>
  isShift(edit) || edit.kind === "remove_sheet" || edit.kind === "rename_sheet";

export const isMove = (edit: Edit): edit is Move => edit.kind === "add_sheet" || movesCells(edit);

export const movesIn = (edits: readonly Edit[]): Move[] => edits.filter(isMove);

export function shiftEdit(sheet: string, { axis, at, count }: Shift): InsertLines | DeleteLines {
  return { kind: count > 0 ? "insert_lines" : "delete_lines", sheet, axis, first: at, last: at + Math.abs(count) - 1 };
}

export function opposite(move: Move): Move {
  if (isShift(move)) return shiftEdit(move.sheet, reversed(shiftOf(move)));
  if (move.kind === "rename_sheet") return { ...move, sheet: move.name, name: move.sheet };
  return { kind: move.kind === "add_sheet" ? "remove_sheet" : "add_sheet", sheet: move.sheet };
}

/** Whether a move puts every address back as it was before an earlier one. */
export function reverses(move: Move, earlier: Move): boolean {
  const gist = (one: Move) => (isShift(one) ? shiftEdit(one.sheet, shiftOf(one)) : { ...one, restores: undefined });
  return sameData(gist(move), opposite(earlier));
}

/** The moves that lead back again. What was deleted comes back empty. */
export const backwards = (moves: readonly Move[]): Move[] => moves.toReversed().map(opposite);

function step(area: Area | undefined, move: Move): Area | undefined {
  if (!area || move.kind === "add_sheet" || !sameName(area.sheet, move.sheet)) return area;
  if (isShift(move)) return shiftRect(area, shiftOf(move));
  return move.kind === "rename_sheet" ? { ...area, sheet: move.name } : undefined;
}

/** Where the area is after the moves. Undefined once all of it has been deleted. */
export const followArea = (area: Area, moves: readonly Move[]): Area | undefined => moves.reduce(step, area);

/** Where the area was before the moves. Undefined if all of it is new. */
export const traceArea = (area: Area, moves: readonly Move[]): Area | undefined => followArea(area, backwards(moves));

export function followCell(cell: CellAddress, moves: readonly Move[]): CellAddress | undefined {
  const area = followArea(areaOf(cell), moves);
  return area && cornerOf(area);
}

/** Each edit, with the moves that come after it in its batch. */
export function withLaterMoves(edits: readonly Edit[]): [edit: Edit, later: readonly Move[]][] {
  let later = movesIn(edits);
  return edits.map((edit) => {
    if (isMove(edit)) later = later.slice(1);
    return [edit, later];
  });
}

/** Where the cells that a batch replaces or copies stand before it. Sheets and lines yet to be added are left out. */
export function reachesOf(edits: readonly Edit[]): Area[] {
  let back: Move[] = [];
  return edits.flatMap((edit) => {
    const reach = kindOf(edit).reach?.(edit) ?? targetOf(edit);
    const area = reach && followArea(reach, back);
    if (isMove(edit)) back = [opposite(edit), ...back];
    return area ?? [];
  });
}

/** Visits the cells that a batch writes, at the addresses that it leaves them. */
export function eachWrittenCell(edits: readonly Edit[], visit: (sheet: string, row: number, column: number) => void) {
  for (const [edit, later] of withLaterMoves(edits)) {
    if (edit.kind !== "set_cells") continue;
    const { sheet } = edit.area;
    eachWritten(edit, (_, row, column) => {
      if (later.length === 0) return visit(sheet, row, column);
      const cell = followCell({ sheet, row, column }, later);
      if (cell) visit(cell.sheet, cell.row, cell.column);
    });
  }
}

export function cellsWritten(edits: readonly Edit[]): CellAddress[] {
  const cells: CellAddress[] = [];
  eachWrittenCell(edits, (sheet, row, column) => cells.push({ sheet, row, column }));
  return cells;
}
