import { describe, expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { apply, applyAll } from "../../src/workbook/apply.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { validate } from "../../src/workbook/validate.ts";
import { furnishedWorkbook, rect } from "../support/arbitrary-edits.ts";
import { calculated, ITERATING } from "../support/calculated.ts";
import { deleting, inserting } from "../support/line-edits.ts";
import { pinnedIn, withPins } from "../support/pins.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const formula = (snapshot, address) => cellOf(snapshot, address)?.formula;
const chart = {
  rect: rect("H2:K9"),
  type: "line",
  series: [{ categories: "=Model!$B$1:$C$1", values: "=Model!$B$2:$C$2" }],
};

function start() {
  const snapshot = apply(furnishedWorkbook(), { kind: "set_chart", sheet: "Model", name: "Trend", chart });
  return withPins(snapshot, "Model!D4", "Last!A1");
}

describe("inserted lines", () => {
  test("are followed by everything that has an address", () => {
    const after = applyAll(start(), [inserting("Model!C:C"), inserting("Model!1:1")]);
    expect([formula(after, "Model!E5"), formula(after, "Last!A1")]).toEqual(["=SUM($B$5:$D$5)", "=Model!E5"]);
    expect(after.names[1].formula).toBe("=Model!$B$3:$D$3");
    expect(pinnedIn(after)).toEqual(["Model!E5", "Last!A1"]);
    expect(after.sheets[0]).toMatchObject({
      frozen: { rows: 2, columns: 1 },
      merges: [rect("F2:G2")],
      conditionalFormats: [{ rects: [rect("B3:D5")], formulas: ["=B3<B2"] }],
      validations: [{ rect: rect("B3:D3") }],
      comments: [{ row: 3, column: 1 }],
      objects: [{ rect: rect("I3:L10"), series: [{ categories: "=Model!$B$2:$D$2", values: "=Model!$B$3:$D$3" }] }],
    });
  });

  test("take the formats, height and rules of the line before, but are not hidden", () => {
    const sized = { ...inserting("Model!2:2"), kind: "set_lines", change: { height: 30, hidden: true } };
    const after = applyAll(start(), [sized, inserting("Model!3:4")]);
    expect(cellOf(after, "Model!C4")).toEqual({ value: null, style: { bold: true } });
    expect(after.sheets[0].rowLines.get(3)).toEqual({ size: 30 });
    expect(after.sheets[0].validations[0].rect).toEqual(rect("B2:C4"));
  });

  test("give a table a new column, which its header then renames", () => {
    const after = applyAll(start(), [inserting("'My data'!B:B"), setCells("'My data'!B1", [["Size", "Units"]])]);
    expect(after.sheets[1].tables[0]).toMatchObject({
      rect: rect("A1:D3"),
      columns: ["Item", "Size", "Units", "Double"],
    });
    expect([formula(after, "Model!B6"), formula(after, "'My data'!D2")]).toEqual(["=SUM(Items[Units])", "=[@Units]*2"]);
  });
});

describe("deleted lines", () => {
  test("break only the part of a rule that referred to them", () => {
    expect(apply(start(), deleting("Model!2:2")).sheets[0].conditionalFormats).toMatchObject([
      { rects: [rect("B2:C2")], formulas: ["=B2<#REF!"] },
      { rects: [rect("B3:C3")], formulas: ["=B3<B2"] },
    ]);
  });

  test("break references to a table's column, and the inverse mends them", () => {
    const edit = deleting("'My data'!B:B");
    const after = apply(start(), edit);
    expect(formula(after, "Model!B6")).toBe("=SUM(#REF!)");
    expect(formula(applyAll(after, invertAll(start(), [edit])), "Model!B6")).toBe("=SUM(Items[Count])");
  });
});

test("a table that becomes a range leaves addresses behind", () => {
  const after = apply(start(), { kind: "set_table", sheet: "My data", name: "items", table: null });
  expect([formula(after, "Model!B6"), formula(after, "'My data'!C3")]).toEqual(["=SUM('My data'!$B$2:$B$3)", "=$B3*2"]);
});

test("validation replaces what it overlaps, and the rest keeps its meaning", () => {
  const rule = (text) => ({ type: "custom", formulas: [text] });
  const set = (address, text) => ({ kind: "set_validation", area: area(address), rule: rule(text) });
  expect(
    applyAll(snapshotOf({ S: {} }), [set("S!A1:A3", "=B1>0"), set("S!A1", "=TRUE")]).sheets[0].validations,
  ).toEqual([
    { rect: rect("A2:A3"), rule: rule("=B2>0") },
    { rect: rect("A1"), rule: rule("=TRUE") },
  ]);
});

const withArray = () =>
  snapshotOf({ S: { A1: { formula: "=B1:B2", mode: "array", span: { rows: 2, columns: 1 } }, C1048576: 1 } });
const name = (text) => ({ kind: "set_name", name: text, definition: { formula: "=1" } });

test.each([
  [withArray, deleting("S!2:2"), /S!A1:A2 is an array formula/],
  [withArray, inserting("S!9:9"), /push filled cells off the sheet/],
  [withArray, { kind: "remove_sheet", sheet: "S" }, /only visible sheet/],
  [start, deleting("'My data'!1:1"), /header of the table Items/],
  [start, deleting("'My data'!2:3"), /without a row/],
  [start, { kind: "rename_sheet", sheet: "Model", name: "last" }, /already exists/],
  [start, { kind: "set_merge", area: area("Model!A1:B1"), merged: true }, /lose what Model!B1 holds/],
  [start, { ...inserting("Model!2:3"), kind: "group_lines", by: -1 }, /in no group/],
  [start, inserting("Model!3:900000"), /At most 500,000 lines/],
  [start, { ...inserting("Model!7:1048576"), kind: "set_lines", change: { hidden: true } }, /At most 500,000 rows/],
  [start, setCells("'My data'!C4", [["=[@Count]*2"]]), /only inside a table/],
  [() => snapshotOf({ Q1: {} }), setCells("Q1!A1", [["=Q1!B2"]]), /Write 'Q1'!/],
  [() => snapshotOf({ 2027: {} }), setCells("2027!A1", [["=1+2027!B2"]]), /'2027'|quotes/],
  [start, name("FY27"), /look like a cell/],
  [start, name("Items"), /taken/],
  [
    start,
    { kind: "set_validation", area: area("Model!A1"), rule: { type: "list", formulas: ["=Gone!A1"] } },
    /does not exist/,
  ],
])("what Excel would refuse is refused first: %#", (workbook, edit, reason) => {
  expect(() => validate(new Transaction(workbook(), [edit]))).toThrow(reason);
});

describe("the calculator", () => {
  test("keeps a saved result that it cannot reproduce through an insert, and brings it back after a delete", () => {
    const saved = snapshotOf({
      S: { A1: [[1], [2], [{ formula: "=VENDOR(A1:A2)", value: 42 }], [{ formula: "=ROW()", value: 4 }]] },
    });
    const calculator = new Calculator(saved);
    calculator.apply([inserting("S!1:1")]);
    expect(cellOf(calculator.snapshot, "S!A4")).toEqual({ formula: "=VENDOR(A2:A3)", value: 42 });
    expect(valueIn(calculator.snapshot, "S!A5")).toBe(5);
    const inverse = invertAll(calculator.snapshot, [deleting("S!4:4")]);
    calculator.apply([deleting("S!4:4")]);
    expect(cellOf(calculator.apply(inverse), "S!A4")).toEqual({ formula: "=VENDOR(A2:A3)", value: 42 });
    expect(cellOf(calculator.apply([deleting("S!2:2")]), "S!A3").uncalculated).toMatch(/VENDOR/);
  });

  test("solves a loop again when a range in it shrinks", () => {
    const calculator = new Calculator(calculated({ S: { A1: [[10], [20], ["=A4/2"], ["=SUM(A1:A3)"]] } }, ITERATING));
    expect(valueIn(calculator.apply([deleting("S!2:2")]), "S!A3")).toBeCloseTo(20, 1);
  });
});
