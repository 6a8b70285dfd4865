import { formatPosition, parseRect } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, type Position, type Rect, sizeOf } from "../../formula/rect.ts";

/** A `ref` attribute names both corners, even of whole rows and columns. */
export function storedRange(rect: Rect): string {
  const first = formatPosition({ row: rect.top, column: rect.left });
  return sizeOf(rect) === 1 ? first : `${first}:${formatPosition({ row: rect.bottom, column: rect.right })}`;
}

export const anchoredRange = (range: string): string => range.replace(/\$?([A-Z]+|\d+)/g, "$$$1");

/** An `sqref` lists ranges with spaces between them. */
export const storedRanges = (rects: readonly Rect[]): string => rects.map(storedRange).join(" ");

export const parseRanges = (list = ""): Rect[] => list.split(/\s+/).flatMap((range) => parseRect(range) ?? []);

/**
 * Where a cell is, from its `r` attribute. Without one it follows the cell before it.
 * This runs for every cell of a file, where the general address parser would be several times slower.
 */
export function cellPosition(reference: string | undefined, previous: Position): Position {
  let [row, column] = reference ? [0, 0] : [previous.row + 1, previous.column + 2];
  for (let index = 0; reference && index < reference.length; index++) {
    const code = reference.charCodeAt(index);
    if (code >= 65) column = column * 26 + (code & 31);
    else if (code >= 48) row = row * 10 + code - 48;
  }
  if (!(row >= 1 && row <= LAST_ROW + 1 && column >= 1 && column <= LAST_COLUMN + 1)) {
    throw new Error(`the cell ${reference ?? "without an address"} is outside the grid`);
  }
  return { row: row - 1, column: column - 1 };
}

export const rowIndex = (reference: string | undefined, previous: number): number =>
  reference ? Number(reference) - 1 : previous + 1;
