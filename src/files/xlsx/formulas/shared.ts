import { fromCol, isRange, toCol, tokenize } from "@borgar/fx";
import { LAST_COLUMN, LAST_ROW, type Position } from "../../../formula/rect.ts";

type Segment = string | ((at: Position) => string | number);

const wrap = (index: number, last: number): number => (index + last + 1) % (last + 1);

function movingPiece(text: string, master: Position): Segment {
  if (/^\d/.test(text)) {
    const down = Number(text) - 1 - master.row;
    return ({ row }) => wrap(row + down, LAST_ROW) + 1;
  }
  if (!/^[a-z]/i.test(text)) return text;
  const across = fromCol(text) - master.column;
  return ({ column }) => toCol(wrap(column + across, LAST_COLUMN));
}

/**
 * A file spells a filled formula once, in its master cell. This gives its text in any other cell.
 * The formula is tokenised once, since translating each cell through R1C1 would be most of the time to open a file.
 */
export function sharedFormula(formula: string, master: Position): (at: Position) => string {
  const pieces: Segment[] = [];
  for (const token of tokenize(formula, { mergeRefs: false })) {
    const parts = isRange(token) ? token.value.split(/(\$?[a-z]+|\$?\d+)/i) : [];
    for (const piece of isRange(token) ? parts.map((part) => movingPiece(part, master)) : [token.value]) {
      const last = pieces.at(-1);
      if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
      else pieces.push(piece);
    }
  }
  return (at) => pieces.map((piece) => (typeof piece === "string" ? piece : piece(at))).join("");
}
