import { expect, test } from "vitest";
import { audit } from "../../../src/checks/audit.ts";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "pasted-total");

const costs = {
  A1: [
    ["Rent", 412, 437, 451],
    ["Power", 133, 158, 149],
    ["Wages", 905, 961, 1013],
  ],
};

test("finds a whole row of totals pasted as values", () => {
  expect(found({ ...costs, A4: ["Total", 1450, 1556, 1613] })).toEqual(["warning pasted-total S!B4:D4 → =SUM(B1:B3)"]);
});

test("finds one without the word, over a line that is blank in some periods", () => {
  expect(found({ ...costs, D3: "-", A4: ["Overheads", 1450, 1556, 600] })).toEqual([
    "warning pasted-total S!B4:D4 → =SUM(B1:B3)",
  ]);
});

test("says which of them does not add up", () => {
  const [finding] = audit(calculated({ S: { ...costs, A4: ["Total", 1450, 1566, 1613] } })).findings;
  expect(finding.message).toContain("C4 shows 1,566 where its items come to 1,556");
});

test("finds a pasted difference of lines that are not neighbours", () => {
  const statement = {
    A1: [
      ["Revenue", 912, 1037, 1151],
      ["Staff", 14, 15, 17],
      ["Costs", 533, 608, 649],
      ["Profit", 379, 429, 502],
    ],
  };
  expect(found(statement)).toEqual(["warning pasted-total S!B4:D4 → =B1-B3"]);
});

test("takes a pasted profit for the result, and not the revenue above it", () => {
  const statement = {
    A1: [
      ["Revenue", 912, 1037, 1151],
      ["Costs", 533, 608, 649],
      ["Profit", 379, 429, 502],
    ],
  };
  expect(found(statement)).toEqual(["warning pasted-total S!B3:D3 → =B1-B2"]);
});

test("passes a line that equals the ones above by chance, and a total of figures that are not shown", () => {
  expect(
    found({
      A1: [
        ["Rent", 10, 10, 10],
        ["Power", 20, 20, 20],
        ["Travel", 30, 30, 30],
      ],
    }),
  ).toEqual([]);
  expect(found({ ...costs, A4: ["Total market", 9000, 9400, 9900] })).toEqual([]);
});

test("only notes the total column of typed records", () => {
  const records = {
    A1: [
      ["Town", "Men", "Women", "Total"],
      ["Ash", 213, 240, 453],
      ["Elm", 340, 311, 651],
    ],
  };
  expect(found(records)).toEqual(["note pasted-total S!D2:D3 → =SUM(B2:C2)"]);
});

test("passes a published total that a check line proves, unless it is out", () => {
  const checked = {
    ...costs,
    A4: ["Total", 1450, 1556, 1613],
    A6: ["Check", "=SUM(B1:B3)", "=SUM(C1:C3)", "=SUM(D1:D3)"],
  };
  expect(found(checked)).toEqual([]);
  expect(found({ ...checked, C4: 1566 })).toEqual(["warning pasted-total S!C4 → =SUM(C1:C3)"]);
  expect(found({ ...checked, A6: "Carried to the summary" })).toEqual(["warning pasted-total S!B4:D4 → =SUM(B1:B3)"]);
});

test("finds a pasted cash flow that adds some lines and subtracts others, and passes one that only fits once", () => {
  const flows = {
    A1: [
      ["Earnings", 1738, 2324, 3005],
      ["Depreciation", 110, 121, 133],
      ["Capex", 154, 169, 186],
      ["Stock", 21, 22, 24],
    ],
  };
  expect(found({ ...flows, A5: ["Free cash flow", 1673, 2254, 2928] })).toEqual([
    "warning pasted-total S!B5:D5 → =B1+B2-B3-B4",
  ]);
  expect(found({ ...flows, A5: ["Minimum cash", 1673, 1900, 2100] })).toEqual([]);
});

test("does not pick a line into a total that fits only where that line is zero", () => {
  const filed = {
    A1: [
      ["Overdraft", 0, 61, 0, 0],
      ["Creditors", 331, 221, 166, 169],
      ["Total claims", 1936, 2207, 2157, 2222],
      ["Stock", 356, 330, 279, 305],
      ["Total assets", 1936, 2207, 2157, 2222],
    ],
  };
  expect(found(filed)).toEqual([]);
});
