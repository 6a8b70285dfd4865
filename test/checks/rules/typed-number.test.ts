import { expect, test } from "vitest";
import { audit } from "../../../src/checks/audit.ts";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const sales = {
  A1: ["", 2024, 2025, 2026, 2027, 2028],
  A2: ["Units", 110, 124, 131, 147, 152],
  A3: ["Price", 9, 9.5, 9.8, 10.2, 10.9],
  A4: "Revenue",
  ...filled("B4:F4", "=B2*B3"),
};

test.each([
  ["D4", 1300, "=D2*D3"],
  ["F4", 1700, "=F2*F3"],
  ["B4", 990, "=B2*B3"],
  ["D4", "=1200+83", "=D2*D3"],
])("finds %s overtyped with %s", (cell, entry, fix) => {
  expect(found({ ...sales, [cell]: entry })).toEqual([`warning typed-number S!${cell} → ${fix}`]);
});

test("reports a stretch of rounded results once, however far it runs from the formula", () => {
  const rates = {
    A1: [
      ["Town", "Births", "People", "Rate"],
      ["Ash", 213, 9100, 23.4],
      ["Elm", 340, 12750, 26.7],
      ["Oak", 95, 5020, 18.9],
      ["Yew", 410, 20100, "=B5/C5*1000"],
    ],
  };
  expect(found(rates)).toEqual(["warning typed-number S!D2:D4 → =B2/C2*1000"]);
});

test("finds a typed total that does not add up", () => {
  const costs = {
    A1: [
      ["Rent", 40, 44],
      ["Power", 13, 15],
      ["Total", "=SUM(B1:B2)", 61],
    ],
  };
  expect(found(costs)).toEqual(["warning typed-number S!C3 → =SUM(C1:C2)"]);
});

test("passes actuals before a forecast, even where the forecast's driver is worked out from them", () => {
  const history = {
    A1: ["Revenue", 1034, 1127, 1219],
    A2: ["Growth", null, "=C1/B1-1", "=D1/C1-1", 0.05, 0.05, 0.05],
    ...filled("E1:G1", "=D1*(1+E2)"),
  };
  expect(found(history)).toEqual([]);
});

test("passes reported figures under a heading that says so", () => {
  expect(found({ ...sales, B1: ["FY24A", "FY25A", "FY26F", "FY27F", "FY28F"], B4: [990, 1178] })).toEqual([]);
});

test("passes a balance that opens at nothing", () => {
  const balance = { A1: ["Opening", null, 0], A2: ["Added", null, 14, 19, 23], A3: ["Closing", 0] };
  expect(found({ ...balance, ...filled("D1:E1", "=C3"), ...filled("C3:E3", "=C1+C2") })).toEqual([]);
});

test("passes an input that its row repeats", () => {
  expect(found({ A1: ["Tax rate", 0.275], ...filled("C1:F1", "=B1") })).toEqual([]);
});

test("passes columns that take turns between an amount and its share", () => {
  const row = (label, row, a, b) => [label, a, `=B${row}/B$4`, b, `=D${row}/D$4`];
  expect(
    found({
      A1: [
        row("North", 1, 31, 36),
        row("South", 2, 52, 58),
        row("West", 3, 17, 11),
        row("Total", 4, "=SUM(B1:B3)", "=SUM(D1:D3)"),
      ],
    }),
  ).toEqual([]);
});

const equity = {
  A1: [["Opening", "=C3", 20115, 18003], ["Profit", 3320.5, 2871.25, "=2500*0.8449"], ["Closing"]],
  ...filled("B3:D3", "=B1+B2"),
};

test("finds a link that was typed in rounded, and passes a figure that is only near it", () => {
  expect(found(equity)).toEqual(["warning typed-number S!C1 → =D3"]);
  expect(found({ ...equity, C1: 20300 })).toEqual([]);
});

test("finds a typed copy of the cell beside it under a link, unless it is a round figure", () => {
  const jobs = (cost) => ({
    A1: [
      ["Job 1", 8315, "=B1"],
      ["Job 2", cost, cost],
    ],
  });
  expect(found(jobs(9375))).toEqual(["warning typed-number S!C2 → =B2"]);
  expect(found(jobs(9500))).toEqual([]);
});

const orders = {
  A1: [
    [4.1, 1.37],
    [6.2, 2.61],
    [1.5, 0.6927],
    [3.3, 1.84],
    [7.9, 2.05],
  ],
  ...filled("C1:C5", "=A1+B1"),
};

test("passes a typed column of inputs, one of which is by chance what the formula beside it would give", () => {
  expect(found({ ...orders, D1: [[2.9], [2.9], [2.9], [2.9], [2.9]] })).toEqual([]);
});

test("finds a typed column that the formula gives throughout", () => {
  // Filled, it would add B both directly and through C, so the fix is withheld.
  expect(found({ ...orders, D1: [[6.8], [11.4], [2.9], [7], [12]] })).toEqual(["warning typed-number S!D1:D5"]);
});

test("says that a formula gives the same only where it does", () => {
  const messageFor = (D4) => audit(calculated({ S: { ...sales, D4 } })).findings[0].message;
  expect(messageFor(1283.8)).toContain("gives the same for now");
  expect(messageFor(1284)).toContain("gives 1283.8.");
});
