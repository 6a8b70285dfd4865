import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { needsArrayEvaluation } from "../../src/formula/array-evaluation.ts";
import { calculated } from "../support/calculated.ts";
import { setCells, valueIn } from "../support/workbooks.ts";

const SHEETS = { North: { A1: [[1], [10]] }, South: { A1: [[2], [20]] }, West: { A1: [[3], [30]] } };
const ACROSS = { A1: ["North", "South", "West"], A2: [0, 1, 2], A3: [5, 6, 7] };

const filled = (formula) =>
  calculated({ S: { ...ACROSS, A6: Array(3).fill({ formula, mode: "intersect" }) }, ...SHEETS });
const row = (snapshot) => ["A6", "B6", "C6"].map((address) => valueIn(snapshot, `S!${address}`));

test.each([
  ['=INDEX(INDIRECT($A$1:$C$1&"!A1:A2"),2)', [10, 20, 30]],
  ['=LOOKUP(99,INDIRECT($A$1:$C$1&"!A1:A2"))', [10, 20, 30]],
  ['=SUM(INDIRECT($A$1:$C$1&"!A1:A2"))', [11, 22, 33]],
  ["=INDEX(OFFSET($A$2,0,$A$2:$C$2,2),2)", [5, 6, 7]],
  ["=SUMPRODUCT(IFERROR($A$3:$C$3*2,0))", [10, 12, 14]],
  // These calculate arrays without Ctrl+Shift+Enter.
  ['=SUMPRODUCT(SUMIF(INDIRECT($A$1:$C$1&"!A1:A2"),">5"))', [60, 60, 60]],
  ["=MAX(INDEX($A$2:$C$2*$A$3:$C$3,0))", [14, 14, 14]],
])("saved without an array flag, %s gives %j", (formula, values) => {
  expect(row(filled(formula))).toEqual(values);
});

test("an edit reaches the cell in line with it", () => {
  const calculator = new Calculator(filled('=INDEX(INDIRECT($A$1:$C$1&"!A1:A2"),2)'));
  expect(row(calculator.apply([setCells("S!B1", [["West"]]), setCells("North!A2", [[11]])]))).toEqual([11, 30, 30]);
});

test("a new formula that would be intersected is saved as an array", () => {
  expect(needsArrayEvaluation("=SUMPRODUCT(IFERROR(A1:A3/B1:B3,0))", [])).toBe(true);
});
