import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { examine } from "../../src/checks/examine.ts";
import { built, editsOf, examinedEdits } from "../support/examinations.ts";
import { inheritedModel } from "../support/inherited-model.ts";
import { chainedModel } from "../support/large-models.ts";
import { area, setCells } from "../support/workbooks.ts";

const ratios = () =>
  built({
    S: {
      A1: [
        ["Sales", 10],
        ["Units", 2],
        ["Price", "=B1/B2"],
        ["Twice", "=B3*2"],
        ["Thrice", "=B3*3"],
        ["Old", "=B1/C1"],
      ],
    },
  });
const books = (claims = 10) =>
  built({
    S: {
      A1: [
        ["Assets", 10],
        ["Claims", claims],
        ["Balance check", "=B1-B2"],
        ["Cover check", '=IF(B1>5,"OK","FAIL")'],
      ],
    },
  });
const format = (address, change) => ({ kind: "format", area: area(address), change });

test("a new error is reported where it starts, and an old one is inherited", () => {
  const { findings } = examinedEdits(ratios(), [setCells("S!B2", [[0]])]);
  expect(findings).toMatchObject([
    {
      rule: "error-value",
      severity: "error",
      cells: ["S!B3"],
      inherited: false,
      message: expect.stringContaining("2 more cells"),
    },
    { cells: ["S!B6"], inherited: true },
  ]);
});

test("the workbook before is rebuilt from the inverse", () => {
  const after = new Calculator(ratios()).apply([setCells("S!B2", [[0]])]);
  const { findings } = examine({
    after,
    inverse: [setCells("S!B2", [[2]])],
    written: [area("S!B2")],
    sections: [area("S!A1:B6")],
  });
  expect(findings.map(({ cells, inherited }) => [cells[0], inherited])).toEqual([
    ["S!B3", false],
    ["S!B6", true],
  ]);
});

test("an old error that an inserted row moves is still inherited, and one that a deletion makes is new", () => {
  const rows = (kind, row) => ({ kind, sheet: "S", axis: "rows", first: row, last: row });
  expect(examinedEdits(ratios(), [rows("insert_lines", 0)], [rows("delete_lines", 0)]).fresh).toEqual([]);
  const { objections } = examinedEdits(ratios(), [rows("delete_lines", 1)], [rows("insert_lines", 1)]);
  expect(objections).toMatchObject([{ severity: "error", cells: ["S!B2"] }]);
});

test("a deliberate #N/A is only a note", () => {
  expect(examinedEdits(ratios(), [setCells("S!D1", [["=NA()"]])]).fresh).toMatchObject([{ severity: "note" }]);
});

test("a dozen old faults stay inherited when the inputs move every figure", () => {
  const before = recalculate(inheritedModel());
  const { fresh, findings } = examinedEdits(before, [setCells("Inputs!B3", [[0.11], [0.02]])]);
  expect(fresh.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(findings.filter(({ inherited }) => inherited).length).toBeGreaterThan(5);
});

test("a run that only formats has no faults but those of its formats", () => {
  const { fresh } = examinedEdits(recalculate(inheritedModel()), [format("Model!A1:I20", { bold: true })]);
  expect(fresh).toEqual([]);
});

test("a line added above a total that does not take it in is the work's fault", () => {
  const before = built({ S: { A1: [["Rent", 10], ["Staff", 20], ["Power", 5], [null], ["Total", "=SUM(B1:B3)"]] } });
  expect(examinedEdits(before, [setCells("S!A4", [["Travel", 7]])]).objections).toMatchObject([
    { rule: "short-range" },
  ]);
});

test.each([
  ["an identity that the work breaks", books(), "S!B2", [[9]], { severity: "error", inherited: false }],
  ["one that failed already", books(8), "S!B2", [[9]], { inherited: true }],
  ["a limit", books(), "S!B1", [[4], [4]], { rule: "flipped-check", severity: "warning", inherited: false }],
  [
    "a new check of old figures",
    built({
      S: {
        A1: [
          ["Assets", 10],
          ["Claims", 9],
        ],
      },
    }),
    "S!A4",
    [["Check", "=B1-B2"]],
    { severity: "warning" },
  ],
])("failing checks: %s", (_, before, address, rows, expected) => {
  expect(examinedEdits(before, [setCells(address, rows)]).findings).toMatchObject([
    { rule: "failing-check", ...expected },
  ]);
});

test("a new loop is a certain fault, and results that were not calculated cannot be verified", () => {
  const { objections, unverifiable } = examinedEdits(books(), [setCells("S!D1", [["=E1+1", "=D1*2"]])]);
  expect(objections).toMatchObject([{ rule: "circularity", severity: "error" }]);
  expect(unverifiable).toContain("S!D1:E1 (circular reference)");
});

test("a total that is blank for a period is found", () => {
  const entries = {
    A1: [["", "FY26", "FY27", "FY28"], ["Rent", 11, 12, 14], ["Staff", 20, 23, 27], ["Total"]],
    "B4:C4": "=B2+B3",
  };
  expect(examinedEdits(built({ S: {} }), editsOf({ S: entries })).objections).toMatchObject([
    { rule: "blank-total", cells: ["S!D4"] },
  ]);
});

test("a format that makes a number too wide is found", () => {
  const before = built({ S: { A1: ["Price", 20_000_000] } });
  const { objections } = examinedEdits(before, [format("S!B1", { numberFormat: "#,##0.00" })]);
  expect(objections).toMatchObject([{ rule: "too-wide", cells: ["S!B1"] }]);
});

test("inputs that the budget does not reach are named", () => {
  const snapshot = recalculate(chainedModel(3000));
  const inputs = Array.from({ length: 45 }, (_, row) => [`Rate ${row}`, row + 2]);
  const edits = inputs.map((row, index) => setCells(`Inputs!A${3 + 2 * index}`, [row]));
  const spaced = `=${inputs.map((_, index) => `B${3 + 2 * index}`).join("+")}`;
  const { checked, notChecked } = examinedEdits(snapshot, [...edits, setCells("Inputs!B1", [[`${spaced}-1079.99`]])]);
  expect(checked.at(-1)).toMatch(/^\d+ inputs moved on the calculation copy, using 24\d,\d+ of 250,000/);
  expect(notChecked.join()).toMatch(
    /\d+ inputs not moved, from "Rate \d+" .* the budget of 250,000 cell evaluations ran out/,
  );
});

const assumptions = {
  A1: [
    ["Base sales", 800],
    ["Growth", 0.06],
    ["Tax rate", 0.25],
  ],
};
const forecast = {
  A1: [
    ["", "FY26", "FY27", "FY28"],
    ["Sales", "=In!B1"],
  ],
  "C2:D2": "=B2*(1+In!$B$2)",
};

test("a section built on assumptions that were there already is right, or has gone round one", () => {
  const before = built({ In: assumptions, Plan: {} });
  expect(examinedEdits(before, editsOf({ Plan: forecast })).fresh).toEqual([]);
  const { objections } = examinedEdits(before, editsOf({ Plan: { ...forecast, "C2:D2": "=B2*1.06" } }));
  expect(objections).toContainEqual(expect.objectContaining({ rule: "dead-input", cells: ["In!B2"] }));
});

test.each([
  ["takes an input's last use away", { "C2:D2": "=B2*1.08" }, { rule: "dead-input", cells: ["In!B2"] }],
  ["types results over their formulas", { B2: [800, 848, 898.88] }, { rule: "pasted-value", cells: ["Plan!B2:D2"] }],
])("an edit that %s is questioned", (_, entries, expected) => {
  const { objections } = examinedEdits(built({ In: assumptions, Plan: forecast }), editsOf({ Plan: entries }));
  expect(objections).toContainEqual(expect.objectContaining(expected));
});

test("changing an input that nothing reads goes to the Reviewer", () => {
  const { fresh } = examinedEdits(built({ In: assumptions, Plan: forecast }), [setCells("In!B2", [[0.07], [0.3]])]);
  expect(fresh).toMatchObject([{ rule: "dead-input", severity: "note", cells: ["In!B3"] }]);
});

test("actuals typed over a forecast's first period are no fault", () => {
  const before = built({ In: assumptions, Plan: { ...forecast, A3: ["Costs"], "B3:D3": "=B2*0.6" } });
  expect(examinedEdits(before, editsOf({ Plan: { B1: [["FY26A"], [812], [490]] } })).objections).toEqual([]);
});

test("figures changed on a sheet of plain data raise nothing", () => {
  const before = built({
    Cars: {
      A1: [
        ["Make", "Sold"],
        ["Audi", 12],
        ["Fiat", 30],
      ],
    },
  });
  expect(examinedEdits(before, [setCells("Cars!B2", [[14], [31]])]).findings).toEqual([]);
});

test("a new formula that reads an old error is a new error, and the old one stays inherited", () => {
  expect(examinedEdits(ratios(), [setCells("S!A7", [["Half", "=B6/2"]])]).findings).toMatchObject([
    { rule: "error-value", severity: "error", cells: ["S!B7"], inherited: false },
    { rule: "error-value", cells: ["S!B6"], inherited: true },
  ]);
});

test("a check that failed in one period is the change's fault in the period where it starts to fail", () => {
  const before = built({ S: { A1: [["Assets", 10, 12], ["Claims", 9, 12], ["Balance check"]], "B3:C3": "=B1-B2" } });
  expect(examinedEdits(before, [setCells("S!C2", [[7]])]).findings).toMatchObject([
    { rule: "failing-check", severity: "error", cells: ["S!C3"], inherited: false },
    { rule: "failing-check", cells: ["S!B3"], inherited: true },
  ]);
});
