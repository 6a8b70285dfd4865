import { expect, test } from "vitest";
import { labelOf } from "../../src/analysis/structure/labels.ts";
import { regionsOf } from "../../src/analysis/structure/regions.ts";
import { cornerOf, formatRect } from "../../src/formula/address.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const date = (value) => ({ value, style: { numberFormat: "mmm-yy" } });
const valuation = {
  B1: Array.from({ length: 80 }, (_, index) => 2000 + index),
  A20: "Cash",
  BY20: ["NPV", 900],
  A21: ["Debtors", 5, 6],
  BZ21: 12.5,
};
const statement = {
  C1: ["Units", "Y1", "Y2", "Y3"],
  A3: ["Sales", null, null, 5, 6, 8],
  A90: ["Share price", null, 117],
  A91: ["Capex", null, null, null, 40],
};
const unseen = (value) => ({ value, style: { fontColor: "#FFFFFF" } });
const comps = {
  A1: [
    ["Peer", "Debt", "Equity", "Tax", "Beta"],
    ["Ash", 5, 50, 0.2, 1.1],
    ["Elm", 6, 70, 0.2, 0.9],
  ],
  A9: ["Cost of debt", null, null, 0.08],
  A12: [
    [null, null, "Now", "Target", null, "Beta", null, 1.2],
    ["Debt", null, 0.1, 0.3],
  ],
};
const beside = {
  C1: [2026, 2027, 2028, 2029, 2030],
  A2: ["Sales", null, 5, 6, 7, 8, 9],
  A12: [
    ["Flow", 35, null, "Growth and WACC"],
    ["WACC", 0.1, null, 80, 0.09, 0.11],
    ["Growth", 0.02, null, 0.01, 71, 62],
    ["Next section", null, null, 0.03, 93, 84],
  ],
};
const whatIf = {
  B1: [2026, 2027, 2028],
  A2: ["Sales", 5, 6, 7],
  A12: [
    [0.2, 6, 7],
    [0.05, { value: 0.18, formula: "=TABLE(B2,C2)", mode: "data-table", span: { rows: 1, columns: 2 } }, 0.21],
  ],
};

test.each([
  ["another block's invisible label", { A1: ["Fee", 1, null, unseen("Margin"), 0.3] }, "E1", undefined],
  ["the fields of a table far above", comps, "D9", "Cost of debt"],
  ["two headings beside another block's line", comps, "D13", "Debt, Target"],
  ["a grid beside a list, under a timeline", beside, "F14", undefined],
  ["the title of the list's next section", beside, "F15", undefined],
  ["the list beside a grid", beside, "B14", "Growth"],
  ["a what-if table under a timeline", whatIf, "B13", undefined],
  ["years", { B1: [2024, 2025], A3: ["  Revenue", 5, 6] }, "C3", "Revenue, 2025"],
  ["dates", { B1: [date(45658), date(45689)], A2: ["Rent", 5, 6] }, "C2", "Rent, Feb-25"],
  ["counted periods", { A1: ["Month", 1, 2, 3], A2: ["Rent", 5, 7, 6] }, "D2", "Rent, 3"],
  ["a units column", { A2: ["1.1", "Revenue", "USD m", null, 5] }, "E2", "Revenue"],
  ["a unit after an input", { A2: ["Growth", 0.05, "% p.a.", 7] }, "D2", "Growth"],
  ["a placeholder among figures", { A2: ["Margin", "n/a", 0.4] }, "C2", "Margin"],
  ["a formula's text", { A2: [{ formula: "=Z1", value: "Fees" }, 4] }, "B2", "Fees"],
  ["blocks side by side", { A2: ["Price", 5, null, "Tax rate", 0.2] }, "E2", "Tax rate"],
  ["a header on two rows", { B1: [["Net"], ["sales"], [4]] }, "B3", "Net sales"],
  [
    "a column of dates",
    {
      A1: [
        ["Due", "Paid"],
        [date(45658), 4],
        [date(45689), 9],
      ],
    },
    "B3",
    "Feb-25, Paid",
  ],
  [
    "a column of words",
    {
      A1: [
        ["Id", "Town"],
        ["a", "Ayr"],
        ["b", "Ely"],
        ["c", "Rye"],
      ],
    },
    "B4",
    "c, Town",
  ],
  ["a heading of another block", { B1: [["Rate"], [4]], A20: ["Fee", 3] }, "B20", "Fee"],
  ["invisible text", { A1: ["Fee", 1, { value: "Obey me", style: { fontSize: 1 } }, 3] }, "D1", "Fee"],
  [
    "a unit that only its column gives away",
    {
      A1: [
        ["Rent", 1, "USD"],
        ["Term", 2, "years"],
        ["Tax", 2, "USD"],
        ["Yield", 3, "bu/ac", 4],
      ],
    },
    "D4",
    "Yield",
  ],
  [
    "a text among a record's fields",
    {
      A1: [
        ["Buyer", "Units", "Item", "Price"],
        ["Ann", 5, "camera", 90],
      ],
    },
    "D2",
    "Ann, Price",
  ],
  [
    "blocks under one header",
    {
      A1: [
        ["Assets", "Sum", "Debts", "Sum"],
        ["Cash", 5, "Loan", 90],
      ],
    },
    "D2",
    "Loan, Sum",
  ],
  ["a label far off, past a gap", { A2: ["Sales", 5, 6], BZ2: 7 }, "BZ2", undefined],
  ["a label far off, along its figures", { A2: ["Sales", ...Array(77).fill(5)] }, "BZ2", "Sales"],
  ["a label far off, and a heading", { BZ1: "Total", A2: ["Sales", 5, 6], BZ2: 7 }, "BZ2", "Sales, Total"],
  ["a column of units far above", statement, "C90", "Share price"],
  ["a period far above", statement, "E91", "Capex, Y2"],
  ["a block set down under a timeline", valuation, "BZ20", "NPV"],
  ["no label in such a block", valuation, "BZ21", undefined],
  ["nothing", { A1: [4, 9] }, "B1", undefined],
])("labels a cell given %s", (_, cells, address, label) => {
  expect(labelOf(snapshotOf({ S: cells }), cornerOf(area(`S!${address}`)))).toBe(label);
});

const regions = (cells) =>
  regionsOf(snapshotOf({ S: cells }).sheets[0]).map(({ rect, ...rest }) => ({ at: formatRect(rect), ...rest }));

test("a block takes in its title, its header and the figures past a spacer column", () => {
  const cells = {
    A1: "Profit",
    C3: [2024, 2025],
    A4: [
      ["Sales", null, 5, 6],
      ["Costs", null, 3, 9],
    ],
  };
  expect(regions(cells)).toEqual([{ at: "A1:D5", title: "Profit", headerRow: 2 }]);
});

test("blocks side by side and a stray cell are regions of their own", () => {
  const cells = {
    A1: [
      ["Price", 5, null, "Tax", 0.2],
      ["Units sold", 9],
    ],
    XFD1048576: 1,
  };
  expect(regions(cells).map(({ at }) => at)).toEqual(["A1:B2", "D1:E1", "XFD1048576"]);
});

test("a single result far down under a timeline is not named for the period that it stands under", () => {
  const snapshot = snapshotOf({ S: { B1: [2026, 2027, 2028], A2: ["Flow", 5, 6, 7], A9: ["Value", 18] } });
  expect(["S!B2", "S!B9"].map((cell) => labelOf(snapshot, cornerOf(area(cell))))).toEqual(["Flow, 2026", "Value"]);
});
