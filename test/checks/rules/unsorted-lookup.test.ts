import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const regions = {
  A1: [
    ["West", 7],
    ["South", 6],
    ["North", 5],
  ],
  D1: "South",
};

test.each([
  ["=VLOOKUP(D1,A1:B3,2)", "=VLOOKUP(D1,A1:B3,2,FALSE)"],
  ["=VLOOKUP(D1,A1:B3,2,TRUE)*2", "=VLOOKUP(D1,A1:B3,2,FALSE)*2"],
  ["=INDEX(B1:B3,MATCH(D1,A1:A3))", "=INDEX(B1:B3,MATCH(D1,A1:A3,0))"],
])("finds %s", (formula, fix) => {
  expect(found({ ...regions, E1: formula })).toEqual([expect.stringContaining(`unsorted-lookup S!E1 → ${fix}`)]);
});

test("passes an exact match, sorted bands, and the idiom for the last entry", () => {
  expect(found({ ...regions, E1: "=VLOOKUP(D1,A1:B3,2,FALSE)" })).toEqual([]);
  expect(
    found({
      A1: [
        ["From", "Rate"],
        [0, 0.1],
        [500, 0.2],
        [900, 0.4],
      ],
      D1: [620, "=VLOOKUP(D1,A1:B4,2)"],
    }),
  ).toEqual([]);
  expect(found({ ...regions, E1: "=LOOKUP(9.99E+307,B1:B3)" })).toEqual([]);
});
