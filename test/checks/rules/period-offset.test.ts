import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const statement = {
  A1: [["Revenue", 912, 1037, 1151, 1240, 1302], ["Costs", 533, 608, 649, 701, 755], ["Surplus"]],
  ...filled("B3:F3", "=B1-B2"),
};

const Costs = { B1: ["FY25", "FY26", "FY27", "FY28", "FY29"], A2: ["Rent", 41, 43, 46, 48, 52] };
const linking = (label, formula) =>
  findingsIn(calculated({ Costs, S: { D1: [2026, 2027, 2028], A2: label, ...filled("D2:F2", formula) } }));

test("finds one cell that reads the period before", () => {
  expect(found({ ...statement, D3: "=D1-C2" })).toEqual(["warning period-offset S!D3 → =D1-D2"]);
});

test("finds a whole row that reads another sheet's wrong year", () => {
  expect(linking("Rent", "=Costs!D2")).toEqual(["warning period-offset S!D2:F2 → =Costs!C2"]);
  expect(linking("Rent", "=Costs!B2")).toEqual(["warning period-offset S!D2:F2 → =Costs!C2"]);
});

test("finds a whole row that subtracts last year's costs, and passes a change on the year", () => {
  const years = { A1: [["", 2025, 2026, 2027], ["Revenue", 912, 1037, 1151], ["Costs", 533, 608, 649], ["Surplus"]] };
  expect(found({ ...years, ...filled("C4:D4", "=C2-B3") })).toEqual(["warning period-offset S!C4:D4 → =C2-C3"]);
  expect(found({ ...years, ...filled("C4:D4", "=C2-B2") })).toEqual([]);
});

test("passes sheets whose timelines start in different columns", () => {
  expect(linking("Rent", "=Costs!C2")).toEqual([]);
});

test("passes lines that are meant to look back", () => {
  expect(linking("Prior year rent", "=Costs!B2")).toEqual([]);
  expect(linking("Rent", "=Costs!C2-Costs!B2")).toEqual([]);
});

test("does not even note an opening figure that reads a balance which rolls forward", () => {
  const Debt = { B1: [2025, 2026, 2027, 2028], A2: ["Loan", 900], ...filled("C2:E2", "=B2-100") };
  const S = { C1: [2026, 2027, 2028], A2: "Opening loan", ...filled("C2:E2", "=Debt!B2") };
  expect(findingsIn(calculated({ Debt, S }), "period-offset")).toEqual([]);
});
