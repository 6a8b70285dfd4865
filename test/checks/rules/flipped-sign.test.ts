import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const statement = {
  A1: [["Revenue", 912, 1037, 1151, 1240, 1302], ["Costs", 533, 608, 649, 701, 755], ["Surplus"]],
  ...filled("B3:F3", "=B1-B2"),
};

test.each(["B", "D", "F"])("finds a sign flipped in column %s", (column) => {
  expect(found({ ...statement, [`${column}3`]: `=${column}1+${column}2` })).toEqual([
    `warning flipped-sign S!${column}3 → =${column}1-${column}2`,
  ]);
});

test("finds a whole line that differs from the same line of its sibling sheets", () => {
  const sheets = { North: statement, South: statement, West: { ...statement, ...filled("B3:F3", "=B1+B2") } };
  expect(findingsIn(calculated(sheets))).toEqual(["warning flipped-sign West!B3:F3 → =B1-B2"]);
});

test("finds a profit that adds its costs, unless they are negative", () => {
  const adding = { ...statement, A3: "Gross profit", ...filled("B3:F3", "=B1+B2") };
  expect(found(adding)).toEqual(["warning flipped-sign S!B3:F3 → =B1-B2"]);
  expect(found({ ...adding, B2: [-533, -608, -649, -701, -755] })).toEqual([]);
});
