import type { Area } from "../../../src/formula/address.ts";
import { fromPattern, toPattern } from "../../../src/formula/pattern.ts";
import { contains, heightOf, positionsIn, rectAt, rectOf, widthOf } from "../../../src/formula/rect.ts";
import { moveEdits } from "../../../src/tools/lowering/move.ts";
import { cellAt, styleAt, withCells } from "../../../src/workbook/cells.ts";
import { boundOutside } from "../../../src/workbook/edits/cell-bound.ts";
import { changeStyle } from "../../../src/workbook/style.ts";
import type { Book } from "../book.ts";
import { restyle, SIDES } from "../styling.ts";

export function hyperlinkAt(sheet, row, column) {
  const link = sheet.links.find(({ rect }) => contains(rect, row, column));
  return link ? { address: link.address, documentReference: link.location, screenTip: link.tip } : null;
}

export function unlink(book: Book, area: Area) {
  const sheet = book.unprotected(area.sheet);
  book.update({ ...sheet, links: boundOutside(sheet.links, area) });
}

/** As in Excel, the cell then shows the link, in blue and underlined. */
export function link(book: Book, area: Area, { address, documentReference: location, screenTip: tip }) {
  unlink(book, area);
  const sheet = book.sheet(area.sheet);
  const added = JSON.parse(JSON.stringify({ rect: rectOf(area), address, location, tip }));
  book.update({ ...sheet, links: [...sheet.links, added] });
  book.apply([{ kind: "set_cells", area, cells: [[{ value: address ?? location }]] }]);
  restyle(book, area.sheet, [
    { row: area.top, column: area.left, change: { fontColor: "#0563C1", underline: "single" } },
  ]);
}

export function setRuns(book: Book, area: Area, runs) {
  const content = { value: runs.map(({ text }) => text).join(""), rich: JSON.stringify(runs) };
  book.apply([{ kind: "set_cells", area, cells: [[content]] }]);
}

/** By one column of numbers. Hidden rows and borders stay, and formulas go as if they were copied. */
export function sort(book: Book, area: Area, key: number) {
  const sheet = book.unprotected(area.sheet);
  const rows = Array.from({ length: heightOf(area) }, (_, down) => area.top + down).filter(
    (row) => !sheet.rowLines.get(row)?.hidden,
  );
  const keyOf = (row) => cellAt(sheet, row, area.left + key).value;
  const newRows = new Map(rows.toSorted((a, b) => keyOf(a) - keyOf(b)).map((row, index) => [row, rows[index]]));
  const rowOf = ({ row, column }) => (contains(area, row, column) ? (newRows.get(row) ?? row) : row);
  const cells = [...positionsIn(area)].map((from) => {
    const to = { ...from, row: rowOf(from) };
    const { style: _, formula, ...content } = cellAt(sheet, from.row, from.column) ?? { value: null };
    const borders = Object.values(SIDES).map(({ key: side }) => [
      side,
      styleAt(sheet, to.row, to.column)?.[side] ?? null,
    ]);
    const style = changeStyle(styleAt(sheet, from.row, from.column), Object.fromEntries(borders));
    const copied = formula && { formula: fromPattern(toPattern(formula, from), to) };
    return { ...to, cell: { ...content, ...copied, ...(style && { style }) } };
  });
  book.update({
    ...withCells(sheet, cells),
    comments: sheet.comments.map((comment) => ({ ...comment, row: rowOf(comment) })),
    links: sheet.links.map((one) => {
      const at = { row: one.rect.top, column: one.rect.left };
      return widthOf(one.rect) * heightOf(one.rect) > 1 ? one : { ...one, rect: rectAt({ ...at, row: rowOf(at) }) };
    }),
  });
  book.calculateUnlessManual();
}

export function move(book: Book, from: Area, to: Area) {
  for (const { sheet } of [from, to]) book.unprotected(sheet);
  const isLeft = ({ kind }) => book.quirks.leavesRules && ["set_validation", "set_conditional_format"].includes(kind);
  for (const edit of moveEdits(book.snapshot, from, to)) if (!isLeft(edit)) book.change(edit);
  book.calculateUnlessManual();
  for (const area of [from, to]) book.raiseChange(area, "ThisLocalAddin");
}
