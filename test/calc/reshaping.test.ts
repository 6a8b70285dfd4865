import fc from "fast-check";
import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { apply, applyAll } from "../../src/workbook/apply.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { invertAll } from "../../src/workbook/transaction.ts";
import { seed } from "../support/seed.ts";
import { area, cellOf, snapshotOf, valueIn } from "../support/workbooks.ts";

/** Each reads something that a move or a hidden row changes, though no cell is written. */
const READERS = [
  "=ROW()",
  "=COLUMN()",
  "=ROW(S!B5)",
  "=ROWS(S!A1:A6)",
  "=COUNTBLANK(S!A1:C6)",
  "=INDEX(S!A:A,4)",
  "=INDEX(S!2:2,2)",
  "=MATCH(50,S!A1:A6,0)",
  '=INDIRECT("S!A4")',
  "=OFFSET(S!A1,3,1)",
  "=SUBTOTAL(109,S!A1:A6)",
  "=AGGREGATE(9,5,S!A1:A6)",
  "=SUM(S:T!A4)",
  "=Here",
  "=Seen",
  "=SUM(Span)",
  "=ROWS(Span)",
  '=CELL("row",S!A4)',
  "=FORMULATEXT(S!C2)",
  "=S!E3",
  "=SUM(S!E1#)",
];

function model() {
  const rows = [1, 2, 3, 4, 5, 6].map((row) => [`A${row}`, [row * 10, row, `=A${row}+B${row}`]]);
  const readers = (first) =>
    READERS.map((formula, index) => [`G${first + index}`, [formula, `=G${first + index}&"!"`]]);
  const names = { Here: "=ROW()", Seen: "=SUBTOTAL(109,S!$A$1:$A$6)", Span: "=S!$A$2:$A$5" };
  const book = snapshotOf({
    S: Object.fromEntries([...rows, ["E1", "=SEQUENCE(4)"], ...readers(9)]),
    T: Object.fromEntries([["A4", 1], ...readers(1)]),
  });
  const intersecting = { kind: "set_cells", area: area("T!B3"), cells: [[{ formula: "=S!A1:A6", mode: "intersect" }]] };
  return recalculate({
    ...apply(book, intersecting),
    names: Object.entries(names).map(([name, formula]) => ({ name, formula })),
  });
}

const results = ({ sheets }) =>
  sheets.map((sheet) => [...cellsIn(sheet)].map(({ cell, ...at }) => ({ ...at, value: cell.value })));

test("inserting, deleting and hiding give what calculating afresh gives, and their inverses restore it", () => {
  const start = model();
  const edits = fc
    .record({
      kind: fc.constantFrom("insert_lines", "delete_lines", "set_lines"),
      sheet: fc.constantFrom("S", "S", "T"),
      axis: fc.constantFrom("rows", "rows", "columns"),
      first: fc.nat(7),
      more: fc.nat(1),
    })
    .map(({ more, ...edit }) => ({
      ...edit,
      last: edit.first + more,
      ...(edit.kind === "set_lines" && { change: { hidden: true } }),
    }));
  const property = fc.property(edits, (edit) => {
    const calculator = new Calculator(start);
    const after = calculator.apply([edit]);
    expect(results(after)).toEqual(results(recalculate(after)));
    expect(results(calculator.apply(invertAll(start, [edit])))).toEqual(results(start));
  });
  fc.assert(property, { seed: seed(13), numRuns: 60 });
});

test("unmerging lets a blocked formula spill", () => {
  const merge = { kind: "set_merge", area: area("S!A2:B2"), merged: true };
  const blocked = recalculate(apply(snapshotOf({ S: { A1: "=SEQUENCE(3)" } }), merge));
  expect(valueIn(blocked, "S!A1")).toEqual({ error: "#SPILL!" });
  expect(valueIn(new Calculator(blocked).apply([{ ...merge, merged: false }]), "S!A3")).toBe(3);
});

test("a name redefined over a cell that reads it marks the cycle and all that follows, until it is undone", () => {
  const name = (formula) => [{ kind: "set_name", name: "Rate", definition: { formula } }];
  const start = recalculate(
    applyAll(snapshotOf({ S: { A1: [0.5, 10, 20], B2: ["=B1*Rate", "=C1*Rate", "=B2+C2"] } }), name("=S!$A$1")),
  );
  const calculator = new Calculator(start);
  const after = calculator.apply(name("=S!$A$2:$B$3"));
  for (const cell of ["B2", "C2", "D2"]) expect(cellOf(after, `S!${cell}`).uncalculated).toMatch(/circular reference/);
  expect(calculator.apply(name("=S!$A$1")).sheets).toEqual(start.sheets);
});

test("a row inserted just above a table's totals joins what is read of its body", () => {
  const { sheet, ...rect } = area("S!A1:A4");
  const table = { name: "Items", rect, columns: ["Units"], hasHeader: true, hasTotals: true };
  const cells = snapshotOf({ S: { A1: ["Units", null, "=ROWS(Items[Units])"], A2: 1, A3: 2, A4: 3 } });
  const calculator = new Calculator(recalculate(apply(cells, { kind: "set_table", sheet, name: "Items", table })));
  expect(valueIn(calculator.apply([{ kind: "insert_lines", sheet, axis: "rows", first: 3, last: 3 }]), "S!C1")).toBe(3);
});
