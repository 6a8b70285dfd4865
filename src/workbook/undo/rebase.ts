import { quoteSheet, sameName } from "../../formula/address.ts";
import { breaks, removeSheetIn, renameSheetIn, shiftFormula } from "../../formula/follow.ts";
import { sizeOf } from "../../formula/rect.ts";
import { type Edit, kindOf, sheetOf } from "../edit.ts";
import type { Carry } from "../edits/carry.ts";
import { type DeleteLines, type InsertLines, shiftOf } from "../edits/insert-delete.ts";
import { refuse } from "../errors.ts";
import { linesName } from "../lines.ts";
import { followArea, isMove, isShift, type Move, opposite, reverses } from "../moves.ts";
import { sameData } from "../same-data.ts";

type LineMove = InsertLines | DeleteLines;

/**
 * Operational transformation: two moves made from one state, each rewritten to apply after the other. Of "insert row 2"
 * and "delete row 5", the second becomes "delete row 6". It vanishes if the first removes its sheet.
 */
type Transformed = readonly [Move, Move | undefined];

function transformLines(own: LineMove, other: LineMove): Transformed | undefined {
  if (own.axis !== other.axis) return [own, other];
  const end = ({ kind, first, last }: LineMove) => (kind === "insert_lines" ? first : last + 1);
  const after = (move: LineMove, earlier: LineMove): LineMove => {
    const { count } = shiftOf(earlier);
    return { ...move, first: move.first + count, last: move.last + count };
  };
  if (end(own) <= other.first) return [own, after(other, own)];
  return end(other) <= own.first ? [after(own, other), other] : undefined;
}

/** Undefined when the two get in each other's way. */
function transform(own: Move, other: Move): Transformed | undefined {
  if (!sameName(own.sheet, other.sheet)) return [own, other];
  if (other.kind === "rename_sheet" && (isShift(own) || own.kind === "remove_sheet"))
    return [{ ...own, sheet: other.name }, isShift(own) ? other : undefined];
  if (!isShift(other)) return undefined;
  if (isShift(own)) return transformLines(own, other);
  if (own.kind === "rename_sheet") return [own, { ...other, sheet: own.name }];
  return own.kind === "remove_sheet" ? [own, undefined] : undefined;
}

function followFormula(formula: string, home: string | undefined, move: Move): string {
  if (isShift(move)) return shiftFormula(formula, home, move.sheet, shiftOf(move));
  if (move.kind === "rename_sheet") return renameSheetIn(formula, move.sheet, move.name);
  return move.kind === "remove_sheet" ? removeSheetIn(formula, move.sheet, []) : formula;
}

function followFormulas(edit: Edit, move: Move): Edit {
  return kindOf(edit).mapFormulas(edit, (formula, home) => {
    const followed = followFormula(formula, home, move);
    if (breaks(formula, followed)) refuse(`what ${formula} refers to has since been deleted`);
    return followed;
  });
}

function onSheet(edit: Edit, sheet: string): Edit {
  if ("area" in edit) return { ...edit, area: { ...edit.area, sheet } };
  if ("cell" in edit) return { ...edit, cell: { ...edit.cell, sheet } };
  return "sheet" in edit ? { ...edit, sheet } : edit;
}

/** Once lines have come or gone among its cells, the edits that it brackets have to do without it. */
function followCarry(edit: Carry, move: Move): Edit[] {
  const [from, to] = [followArea(edit.from, [move]), followArea(edit.to, [move])];
  const isWhole = from && to && [from, to].every((area) => sizeOf(area) === sizeOf(edit.from));
  return isWhole ? [{ ...edit, from, to }] : [];
}

function follow(edit: Edit, move: Move): Edit[] {
  if (edit.kind === "carry") return followCarry(edit, move);
  if (!sameName(sheetOf(edit) ?? "", move.sheet)) return [followFormulas(edit, move)];
  const kind = kindOf(edit);
  if (isShift(move)) return kind.shift(kind.shiftsOwnFormulas ? edit : followFormulas(edit, move), shiftOf(move));
  if (move.kind === "rename_sheet") return [onSheet(followFormulas(edit, move), move.name)];
  refuse(`the sheet ${quoteSheet(move.sheet)} has since been deleted`);
}

function rebaseOver(edits: readonly Edit[], start: Move): readonly Edit[] {
  let move: Move | undefined = start;
  return edits.flatMap((edit) => {
    if (!move) return edit;
    if (!isMove(edit)) return follow(edit, move);
    const place = isShift(edit) ? linesName(edit) : `the sheet ${quoteSheet(edit.sheet)}`;
    const [own, other] = transform(edit, move) ?? refuse(`${place} changed after it`);
    move = other;
    return own;
  });
}

/** The batch, aimed at the same cells after the moves. Throws, with a clause that says why, where that cannot be. */
export const rebase = (edits: readonly Edit[], moves: readonly Move[]): readonly Edit[] =>
  moves.reduce(rebaseOver, edits);

/** What was deleted comes back only by an undo. New lines in its place are other cells. */
function cancels(move: Move, earlier: Move): boolean {
  const adds = move.kind === "insert_lines" || move.kind === "add_sheet";
  return reverses(move, earlier) && (!adds || move.restores !== undefined);
}

function withMove(moves: readonly Move[], move: Move): readonly Move[] {
  let sooner = move;
  const passed: Move[] = [];
  for (const [index, earlier] of [...moves.entries()].reverse()) {
    if (cancels(sooner, earlier)) return [...moves.slice(0, index), ...passed];
    const swapped = transform(sooner, opposite(earlier))?.[0];
    const [again, later] = (swapped && transform(swapped, earlier)) ?? [];
    if (!swapped || !sameData(again, sooner)) break;
    sooner = swapped;
    if (later) passed.unshift(later);
  }
  return [...moves, move];
}

/** One list of moves after another, without the pairs that undo each other, even across the moves between them. */
export const joinMoves = (moves: readonly Move[], later: readonly Move[]): readonly Move[] =>
  later.reduce(withMove, moves);
