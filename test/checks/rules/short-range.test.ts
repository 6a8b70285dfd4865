import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const costs = {
  B1: [2025, 2026, 2027],
  A2: [["Rent", 412, 437, 451], ["Power", 133, 158, 149], ["Wages", 905, 961, 1013], ["Total"]],
};

test.each(["=SUM(B2:B3)", "=SUM(B3:B4)"])("finds a whole row of %s", (formula) => {
  expect(found({ ...costs, ...filled("B5:D5", formula) })).toEqual(["warning short-range S!B5:D5 → =SUM(B2:B4)"]);
});

test("finds one short total, and a short chain of additions", () => {
  expect(found({ ...costs, ...filled("B5:D5", "=SUM(B2:B4)"), C5: "=SUM(C2:C3)" })).toEqual([
    "warning short-range S!C5 → =SUM(C2:C4)",
  ]);
  expect(found({ ...costs, ...filled("B5:D5", "=B2+B3") })).toEqual(["warning short-range S!B5:D5 → =B2+B3+B4"]);
});

test("finds a total that heads its items, and passes one that ends at the next heading", () => {
  const headed = {
    A1: [["Premises"], ["Rent", 412, 437], ["Power", 133, 158], ["Staff"], ["Wages", 905, 961], ["Bonus", 71, 86]],
    ...filled("B1:C1", "=SUM(B2:B3)"),
  };
  expect(found({ ...headed, ...filled("B4:C4", "=SUM(B5:B6)") })).toEqual([]);
  expect(found({ ...headed, ...filled("B4:C4", "=SUM(B5:B5)") })).toEqual([
    "warning short-range S!B4:C4 → =SUM(B5:B6)",
  ]);
});

test("finds a total column that misses the last year", () => {
  expect(found({ ...costs, ...filled("E2:E4", "=SUM(B2:C2)") })).toEqual(["warning short-range S!E2:E4 → =SUM(B2:D2)"]);
});

test("finds a list that has outgrown its range", () => {
  const Data = { A1: "Amount", A2: [31, 47, 12, 88, 53, 29, 64, 71, 15, 42].map((amount) => [amount]) };
  expect(findingsIn(calculated({ Data, S: { A1: "=SUM(Data!A2:A10)" } }))).toEqual([
    "warning short-range S!A1 → =SUM(Data!A2:A11)",
  ]);
  expect(findingsIn(calculated({ Data, S: { A1: "=SUM(Data!A2:A11)" } }))).toEqual([]);
});

test("passes a total that leaves out its years, and one that takes in a spacer row", () => {
  expect(found({ ...costs, A5: null, ...filled("B6:D6", "=SUM(B2:B5)") })).toEqual([]);
});

test("passes a line above the list that meets the total further down", () => {
  expect(found({ ...costs, A2: "Revenue", ...filled("B5:D5", "=SUM(B3:B4)"), ...filled("B6:D6", "=B2-B5") })).toEqual(
    [],
  );
});

test("passes a line that the items are worked out from", () => {
  const sale = {
    A1: [
      ["Income", 1390],
      ["Sale price", "=B1*16"],
      ["Selling costs", "=-B2/50"],
      ["Proceeds", "=SUM(B2:B3)"],
    ],
  };
  expect(found(sale)).toEqual([]);
});

test("passes a block's heading that repeats the timeline", () => {
  const flows = {
    A1: ["Year", 0, 1, 2],
    A3: [["Cash flows", "=B$1", "=C$1", "=D$1"], ["Income", 0, 41, 47], ["Outlay", -300, -5, -8], ["Net"]],
  };
  expect(found({ ...flows, ...filled("B6:D6", "=SUM(B4:B5)") })).toEqual([]);
});

test("passes a total that says it covers only part of the list", () => {
  expect(
    found({
      A1: [
        ["Jan", 41],
        ["Feb", 47],
        ["Mar", 39],
        ["Apr", 52],
        ["First quarter", "=SUM(B1:B3)"],
      ],
    }),
  ).toEqual([]);
});

test("passes a memo line between the list and its total", () => {
  expect(found({ ...costs, A4: "of which overtime", ...filled("B5:D5", "=SUM(B2:B3)") })).toEqual([]);
});

const stock = {
  A1: [
    ["New", null, null],
    ["Young", 14, 31],
    ["Mature", 22, 17],
    ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)", "=SUM(D1:D3)"],
  ],
  D2: [[19], [26]],
};

test("finds totals that pass over a line which their neighbour fills with a sum from elsewhere", () => {
  expect(found({ ...stock, F1: [[5], [7]], D1: "=SUM(F1:F2)" })).toEqual(["warning short-range S!B4:C4 → =SUM(B1:B3)"]);
});

const hours = {
  A1: [
    ["Name", "Mon", "Tue", "Wed", "Hours"],
    ["Ash", 7, 8, 6, "=SUM(B2:D2)"],
    ["Elm", 5, 9, 4, "=SUM(B3:C3)"],
  ],
};

test("finds a total that leaves out a figure which its neighbour adds, unless that is an average of its items", () => {
  expect(found(hours)).toEqual(["warning short-range S!E3 → =SUM(B3:D3)"]);
  expect(found({ ...hours, D3: "=AVERAGE(B3:C3)" })).toEqual([]);
});

test("finds a first period that skips an input of its own, which is 0 for now", () => {
  const profit = {
    A1: [["Sales", 912, 1037, 1151, 1240], ["Costs", 533, 608, 649, 701], ["One-offs", 0, 12, 0, 31], ["Profit"]],
    ...filled("C4:E4", "=C1-C2-C3"),
  };
  expect(found({ ...profit, B4: "=B1-B2" })).toEqual(["warning short-range S!B4 → =B1-B2-B3"]);
});

test("finds a last record that skips a field with a dash in it", () => {
  const budget = {
    A1: [
      ["Staff", 410, 12],
      ["Travel", 95, 7],
      ["Rent", 230, 41],
      ["Grants", 77, "-", "=B4"],
    ],
    ...filled("D1:D3", "=B1+C1"),
  };
  // Adding the dash would give #VALUE!, so the fix is withheld.
  expect(found(budget)).toEqual(["warning short-range S!D4"]);
  expect(found({ ...budget, C4: 0 })).toEqual(["warning short-range S!D4 → =B4+C4"]);
});

test.each([0, null])("passes a first period that has no opening balance to add, shown as %s", (opening) => {
  const balance = {
    A1: [
      ["Opening", opening],
      ["Drawn", 140, 19, 23, 8],
      ["Repaid", 5, 11, 17, 30],
      ["Closing", "=B2-B3"],
    ],
    ...filled("C1:E1", "=B4"),
    ...filled("C4:E4", "=C1+C2-C3"),
  };
  expect(found(balance)).toEqual([]);
});

test("finds a return that stops before its last flow, unless that is read as a terminal year", () => {
  const flows = { A1: ["Cash flow", -90, 30, 40, 55], A3: ["IRR", "=IRR(B1:D1)"] };
  expect(found(flows)).toEqual(["warning short-range S!B3"]);
  expect(found({ ...flows, A4: ["Terminal value", "=E1*10"] })).toEqual([]);
});

test("passes a running total of the last line of a table", () => {
  const A1 = [["Plan", 40, 44, 47], ["Spent", 13, 15, 19], ["So far"]];
  expect(found({ A1, ...filled("B3:D3", "=SUM($B2:B2)") })).toEqual([]);
});

test("a figure past a gap is part of the list only if a label says so", () => {
  const list = (label) => ({
    A1: [[label, 7], [label, 20], [label, 15], [], [], [label, 13], [], [label, "=SUM(B1:B3)"]],
  });
  const foundIn = (S) => findingsIn(calculated({ S }), "short-range");
  expect(foundIn(list("Shop"))).toEqual(["warning short-range S!B8 → =SUM(B1:B6)"]);
  expect(foundIn(list(null)).join()).not.toMatch(/warning|→/);
});

test("a row of flags is no item of the list under it", () => {
  const rows = [["In operation", 0, 1, 1], ["Power", 133, 158, 149], ["Wages", 905, 961, 1013], ["Total"]];
  expect(found({ ...costs, A2: rows, ...filled("B5:D5", "=SUM(B3:B4)") })).toEqual([]);
});
