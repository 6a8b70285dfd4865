import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const sheet = {
  A1: [
    ["Cash", 120],
    ["Stock", 310],
    [null],
    ["Total assets", "=SUM(B1:B2)"],
    [null],
    ["Debt", 250],
    ["Equity", 180],
    ["Total claims", "=B6+B7"],
    [null],
    ["Balance check", "=B4-B8"],
  ],
};

test.each([
  ["compares a cell with itself", { B10: '=IF(B4=B4,"OK","ERROR")' }],
  ["shows the same either way", { B10: '=IF(B4=B8,"OK","OK")' }],
  ["compares a total with a link to it", { B8: "=B4" }],
  ["is met by a plug", { B7: "=B4-B6" }],
  ["is typed", { B10: "OK" }],
])("finds a check that %s", (_, change) => {
  expect(found({ ...sheet, ...change })).toEqual(["warning vacuous-check S!B10"]);
});

test("passes a check of two sides worked out apart", () => {
  expect(found(sheet)).toEqual([]);
});

test("passes a check that adds a table both ways", () => {
  const table = {
    A1: [
      [41, 43, "=A1+B1"],
      [13, 15, "=A2+B2"],
      ["=A1+A2", "=B1+B2"],
    ],
    A5: ["Check", "=SUM(C1:C2)-SUM(A3:B3)"],
  };
  expect(found(table)).toEqual([]);
});
