import { LAST_COLUMN, LAST_ROW } from "../../src/formula/rect.ts";
import { cellAt, styleAt, withCells } from "../../src/workbook/cells.ts";
import { changeStyle } from "../../src/workbook/style.ts";
import type { Book } from "./book.ts";

/** Each side of a cell, with the way to its neighbour and the neighbour's name for the same edge. */
export const SIDES = {
  top: { key: "borderTop", facing: "borderBottom", down: -1, across: 0 },
  bottom: { key: "borderBottom", facing: "borderTop", down: 1, across: 0 },
  left: { key: "borderLeft", facing: "borderRight", down: 0, across: -1 },
  right: { key: "borderRight", facing: "borderLeft", down: 0, across: 1 },
};

/** The line that is seen on one side of a cell, whichever of the two neighbours holds it. */
export function edgeAt(sheet, row, column, side) {
  const { key, facing, down, across } = SIDES[side];
  return styleAt(sheet, row, column)?.[key] ?? styleAt(sheet, row + down, column + across)?.[facing];
}

/** Applies `{ row, column, change }` items, at most one for each cell. */
export function restyle(book: Book, sheetName: string, changes) {
  const sheet = book.sheet(sheetName);
  const onGrid = changes.filter(
    ({ row, column }) => row >= 0 && column >= 0 && row <= LAST_ROW && column <= LAST_COLUMN,
  );
  const cells = onGrid.map(({ row, column, change }) => {
    const { style: _replaced, ...content } = cellAt(sheet, row, column) ?? { value: null };
    const style = changeStyle(styleAt(sheet, row, column), change);
    return { row, column, cell: { ...content, ...(style && { style }) } };
  });
  if (cells.length > 0) book.update(withCells(sheet, cells));
}
