import { parseArea, parseRect } from "../../src/formula/address.ts";
import { findCell, withCells } from "../../src/workbook/cells.ts";
import { emptySheet, emptySnapshot } from "../../src/workbook/snapshot.ts";

const isFormula = (entry) => typeof entry === "string" && entry.startsWith("=");

function toCell(entry) {
  if (isFormula(entry)) return { value: null, formula: entry };
  const isWholeCell = entry !== null && typeof entry === "object" && !("error" in entry);
  return isWholeCell ? { value: null, ...entry } : { value: entry };
}

function* place(entries) {
  for (const [address, entry] of Object.entries(entries)) {
    const { top, left } = parseRect(address);
    const rows = Array.isArray(entry) ? (Array.isArray(entry[0]) ? entry : [entry]) : [[entry]];
    for (const [down, row] of rows.entries()) {
      for (const [across, item] of row.entries()) yield { row: top + down, column: left + across, cell: toCell(item) };
    }
  }
}

/**
 * A snapshot from `{ Sheet: { A1: entry } }`, not calculated. An entry is a value, a formula, a whole Cell,
 * a row of entries or rows of them.
 */
export function snapshotOf(sheets, rest = {}) {
  return {
    ...emptySnapshot("Test.xlsx"),
    sheets: Object.entries(sheets).map(([name, entries], index) =>
      withCells(emptySheet(name, `sheet${index + 1}`), place(entries)),
    ),
    ...rest,
  };
}

export const area = (address) => parseArea(address);

export function cellOf(snapshot, address) {
  const { sheet, top, left } = area(address);
  return findCell(snapshot, { sheet, row: top, column: left });
}

export const valueIn = (snapshot, address) => cellOf(snapshot, address)?.value ?? null;

/** A `set_cells` edit from rows of values and formulas, starting at the address. */
export function setCells(address, rows) {
  const { sheet, top, left } = area(address);
  return {
    kind: "set_cells",
    area: { sheet, top, left, bottom: top + rows.length - 1, right: left + rows[0].length - 1 },
    cells: rows.map((row) => row.map((entry) => (isFormula(entry) ? { formula: entry } : { value: entry }))),
  };
}
