import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const costs = {
  A1: [
    ["Rent", 412],
    ["Power", "1,330"],
    ["Wages", 905],
  ],
};

test("is certain of one that a total leaves out", () => {
  expect(found({ ...costs, B4: "=SUM(B1:B3)" })).toEqual(["error number-as-text S!B2 → 1330"]);
});

test("warns of one that arithmetic converts", () => {
  expect(
    found({
      A1: [
        ["Rate", "7.5%"],
        ["Fee", "=B1*1000"],
      ],
    }),
  ).toEqual(["warning number-as-text S!B1 → 0.075"]);
});

test("warns of one that reaches a total through a link", () => {
  expect(found({ A1: ["Rent", 10, "11"], B3: ["=B1", "=C1", "=SUM(B3:C3)"] })).toEqual([
    "warning number-as-text S!C1 → 11",
  ]);
});

test("passes years that head a summed column, and codes", () => {
  expect(found({ B1: [["2025"], [412], [905]], D1: "=SUM(B:B)" })).toEqual([]);
  expect(
    found({
      A1: [
        ["0071", 412],
        ["4010", 905],
        ["4020", 133],
      ],
    }),
  ).toEqual([]);
});
