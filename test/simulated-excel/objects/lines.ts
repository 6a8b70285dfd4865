import type { Area } from "../../../src/formula/address.ts";
import { covers, overlaps, positionsIn, rectOf } from "../../../src/formula/rect.ts";
import { linesRect, stretchOf } from "../../../src/formula/shift.ts";
import { styleAt, withCells } from "../../../src/workbook/cells.ts";
import type { Book } from "../book.ts";
import { invalid } from "../refusal.ts";

function linesIn(area: Area, axis) {
  const [first, last] = stretchOf(area, axis);
  return { sheet: area.sheet, axis, first, last };
}

export function shiftLines(book: Book, area: Area, kind, axis) {
  if (!covers(area, linesRect(axis, stretchOf(area, axis)))) invalid("only whole lines are simulated");
  book.restructure({ kind, ...linesIn(area, axis) });
}

export function setLines(book: Book, area: Area, axis, change) {
  book.restructure({ kind: "set_lines", ...linesIn(area, axis), change });
}

export function groupLines(book: Book, area: Area, option, by) {
  book.restructure({ kind: "group_lines", ...linesIn(area, option === "ByRows" ? "rows" : "columns"), by });
}

/** As in Excel, the first cell's format spreads and the other cells' contents go. */
export function merge(book: Book, area: Area) {
  const sheet = book.unprotected(area.sheet);
  if (sheet.tables.some(({ rect }) => overlaps(rect, area))) invalid("a table's cells cannot be merged");
  const style = styleAt(sheet, area.top, area.left);
  const covered = [...positionsIn(area)]
    .slice(1)
    .map((at) => ({ ...at, cell: { value: null, ...(style && { style }) } }));
  book.update(withCells(sheet, covered));
  book.restructure({ kind: "set_merge", area: { sheet: sheet.name, ...rectOf(area) }, merged: true });
}
