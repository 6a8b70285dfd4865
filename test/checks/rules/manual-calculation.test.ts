import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated, ITERATING } from "../../support/calculated.ts";

const found = (cells, rest = {}) => findingsIn(calculated({ S: cells }, rest), "manual-calculation");

const inMode = (mode) => found({ A1: [2, "=A1*2"] }, { calculation: { ...ITERATING.calculation, mode } });

test("notes manual calculation", () => {
  expect(inMode("manual")).toEqual(["note manual-calculation"]);
});

test("passes the mode that spares data tables where there are none", () => {
  expect(inMode("automaticExceptTables")).toEqual([]);
});
