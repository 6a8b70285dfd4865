import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const table = {
  A1: [
    [41, 43, 46],
    [13, 15, 19],
    [90, 96, 99],
  ],
  ...filled("D1:D3", "=SUM(A1:C1)"),
  ...filled("A4:D4", "=SUM(A1:A3)"),
};

test("finds a table whose row totals and column totals disagree", () => {
  expect(found({ ...table, D3: "=MAX(A3:C3)" })).toEqual(["warning crossfoot S!D4"]);
});

test("passes one that agrees", () => {
  expect(found(table)).toEqual([]);
});

test("leaves the matter to a rule that has found the cause", () => {
  expect(found({ ...table, D2: 50 })).toEqual(["warning typed-number S!D2 → =SUM(A2:C2)"]);
});
