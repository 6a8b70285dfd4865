import { expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { shownFormula } from "../../src/files/xlsx/formulas/shown.ts";
import { storedFormula } from "../../src/files/xlsx/formulas/stored.ts";
import { mapTableReferences } from "../../src/formula/follow-tables.ts";
import { fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { formulaProblem } from "../../src/workbook/formula-problem.ts";
import { area, snapshotOf, valueIn } from "../support/workbooks.ts";

const COLUMNS = ["Net, EUR", "Price @ Q1", "Order #"];

function withSales(cells = {}) {
  const snapshot = snapshotOf({ S: { A1: [COLUMNS, [1, 2, 3], [10, 20, 30]], ...cells } });
  snapshot.sheets[0].tables = [
    { name: "Sales", rect: area("S!A1:C3"), columns: COLUMNS, hasHeader: true, hasTotals: false },
  ];
  return snapshot;
}

const nested = (levels) => `=${"ABS(".repeat(levels)}1${")".repeat(levels)}`;

test.each([
  [`="${"x".repeat(256)}"`, "a text of 256 characters"],
  [`=LET(a,{"${"x".repeat(300)}"},a)`, "a text of 300 characters"],
  [nested(65), "64 levels"],
  [`=${"1+".repeat(5000)}1`, "Excel allows 8192"],
  [`=MACRO(${"1,".repeat(255)}1)`, "256 arguments"],
  ["=1E+308", "the number 1E+308"],
  ["={1,2;3}", "rows differ in length"],
  ["=“North”", "curly quotes"],
  ["=SUMIFS(A:A,B:B,1,C:C)", "leaves a pair incomplete"],
  ["=IFS(A1,1,2)", "leaves a pair incomplete"],
  ["=SUMIFS(A2:A3,YEAR(B2:B3),2024)", "argument 2, where Excel takes only a range"],
  ['=COUNTIF(A2:A3*2,">1")', "argument 1, where Excel takes only a range"],
  ["=SUBTOTAL(9,{1,2})", "only a range"],
  ["=SUM(Sales[Gross])", 'no column "Gross"'],
  ["=SUM(Costs[Net])", "the table Costs, which does not exist"],
])("refusal %# names its cause", (formula, cause) => {
  expect(formulaProblem(withSales(), formula)).toContain(cause);
});

test.each([
  `="${'""'.repeat(255)}"&"${"x".repeat(255)}"`,
  nested(64),
  `=${"(".repeat(80)}1${")".repeat(80)}`,
  "=MATCH(9.99999999999999E+307,A:A)",
  '=SUMIFS(INDEX(A:C,0,2),OFFSET(A:A,0,1),{1,2},Named,">"&A1*2,E1#,1)',
  "=ROW()+ROW(A1:INDEX(A:A,2))+ROWS({1;2})+COUNTIF(#REF!,1)",
  "=SUM(sales[[#Data],[net, eur]:[Order '#]])",
])("formula %# is taken", (formula) => {
  expect(formulaProblem(withSales(), formula)).toBeUndefined();
});

test.each([
  ["=SUM(Sales[Price @ Q1])", 22],
  ["=SUM(Sales[Price '@ Q1])", 22],
  ["=Sales[@[Price @ Q1]]+Sales[[#This Row],[Order #]]", 5],
  ['=SUM(Sales[[Net, EUR]:[Price @ Q1]])&"[a @ b]"', "33[a @ b]"],
])("a sign in a column's name is read in %s", (formula, value) => {
  const snapshot = withSales({ E2: formula });
  expect(formulaProblem(snapshot, formula)).toBeUndefined();
  expect(valueIn(recalculate(snapshot), "S!E2")).toBe(value);
});

test("such a name is filled, renamed, saved and opened whole", () => {
  const formula = "=A1*SUM(Sales[Price @ Q1])";
  const filled = fromPattern(toPattern(formula, { row: 0, column: 4 }), { row: 1, column: 4 });
  expect(filled).toBe("=A2*SUM(Sales[Price @ Q1])");
  expect(mapTableReferences(formula, "Sales", false, () => undefined)).toBe(formula);
  const renamed = mapTableReferences(formula, "Sales", false, (found) => ({ ...found, table: "Orders" }));
  expect(renamed).toBe("=A1*SUM(Orders[Price '@ Q1])");
  expect(storedFormula(formula, { snapshot: withSales() })).toBe("A1*SUM(Sales[Price '@ Q1])");
  expect(shownFormula("Sales[[#This Row],[Price @ Q1]]")).toBe("=Sales[@[Price '@ Q1]]");
});
