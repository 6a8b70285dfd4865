import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const statement = {
  A1: [["Revenue", 912, 1037, 1151, 1240, 1302], ["Costs", 533, 608, 649, 701, 755], ["Surplus"]],
  ...filled("B3:F3", "=B1-B2"),
};

test.each(["=D1*D2", "=MAX(D1,0)", "=D1-600"])("finds %s in the middle of a filled row", (formula) => {
  expect(found({ ...statement, D3: formula })).toEqual(["warning inconsistent-formula S!D3 → =D1-D2"]);
});

test("finds one in a filled column", () => {
  const orders = {
    A1: [
      [3, 9],
      [4, 8],
      [5, 7],
      [6, 6],
      [7, 5],
      [8, 4],
    ],
    ...filled("C1:C6", "=A1*B1"),
    C3: "=A3*B4",
  };
  expect(found(orders)).toEqual(["warning inconsistent-formula S!C3 → =A3*B3"]);
});

test("passes another spelling of the same sum", () => {
  expect(found({ ...statement, D3: "=+(-D2+D1)" })).toEqual([]);
});

test("passes a first-period formula, and a last period that adds a sale", () => {
  const balance = {
    A5: ["Opening", "=H1"],
    H1: 50,
    ...filled("C5:F5", "=B6"),
    A6: "Closing",
    ...filled("B6:F6", "=B5+B3"),
  };
  expect(found({ ...statement, ...balance, F3: "=F1-F2+H1" })).toEqual([]);
});

test("passes a year's total between its quarters and the next", () => {
  const quarters = {
    A1: ["Units", 5, 6, 7, 8, "=SUM(B1:E1)", 9, 8, 7, 9],
    A2: "Sales",
    ...filled("B2:J2", "=B1*$A$5"),
    F2: "=SUM(B2:E2)",
    A5: 3,
  };
  expect(found(quarters)).toEqual([]);
});

test("passes a total column that sums flows, averages a price and repeats a closing balance", () => {
  const rows = ["Units", "Returns", "Price", "Orders", "Calls", "Stock", "Visits", "Leads"].map((label, row) => [
    label,
    11 + row * row,
    23 + row,
    47 - row,
    31,
  ]);
  expect(found({ A1: rows, ...filled("F1:F8", "=SUM(B1:E1)"), F3: "=AVERAGE(B3:E3)", F6: "=E6" })).toEqual([]);
});

const bids = {
  A1: [
    ["Ash", 41, 17],
    ["Elm", 35, 28],
    ["Oak", 52, 11],
    ["Yew", 19, 44],
    ["Fir", 63, 21],
    ["Box", 27, 38],
  ],
  ...filled("D1:D6", "=B1+C1"),
  ...filled("E1:E6", "=B1/D1"),
  ...filled("F1:F6", "=C1/D1"),
  ...filled("G1:G6", "=B1/C1"),
  D4: "=SUM(D1:D3)",
};

test("finds a subtotal that was left in the row of an item", () => {
  expect(found(bids)).toEqual(["warning inconsistent-formula S!D4 → =B4+C4"]);
});

test("passes a subtotal with a row of its own, though the ratios beside it carry on", () => {
  expect(found({ ...bids, A4: ["North", "=SUM(B1:B3)", "=SUM(C1:C3)"] })).toEqual([]);
});
