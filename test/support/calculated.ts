import { recalculate } from "../../src/calc/recalculate.ts";
import { cellsIn, spanRect } from "../../src/workbook/cells.ts";
import { snapshotOf } from "./workbooks.ts";

/** As `snapshotOf`, with every formula calculated. */
export const calculated = (sheets, rest = {}) => recalculate(snapshotOf(sheets, rest));

export const ITERATING = { calculation: { mode: "automatic", iterate: true, maxIterations: 100, maxChange: 0.001 } };

/** What a formula gives beside some cells on sheet S: a value, an error's text, or the rows that it spills. */
export function resultOf(formula, cells = {}, rest = {}) {
  const [sheet] = calculated({ S: { ...cells, Z100: formula } }, rest).sheets;
  const [anchor] = cellsIn(sheet, { top: 99, left: 25, bottom: 99, right: 25 });
  const plain = ({ value, uncalculated }) => (uncalculated ? { uncalculated } : (value?.error ?? value));
  if (!anchor.cell.span) return plain(anchor.cell);
  const rows = [];
  for (const { row, cell } of cellsIn(sheet, spanRect(anchor)))
    rows[row - 99] = [...(rows[row - 99] ?? []), plain(cell)];
  return rows;
}
