import fc from "fast-check";
import { expect, test } from "vitest";
import { formulaShifter, shiftFormula } from "../../src/formula/follow.ts";
import { shapeOf } from "../../src/formula/shape.ts";
import { seed } from "../support/seed.ts";

const PREFIXES = ["", "", "S!", "s!", "T!", "'Q1 S'!", "Q1!", "S:T!", "[1]S!", "#REF!", "@", "Table1[", '"', "x.", "é"];
const ADDRESSES = [
  "A1",
  "$B$3",
  "C$5",
  "A2:C6",
  "$A$4:A4",
  "C6:A2",
  "B:C",
  "$3:$5",
  "b4",
  "ZZZ4",
  "A1048576",
  "LOG10(A4)",
  "A3#",
  "A1:B2:C6",
  "A4:INDEX(C:C,2)",
  "XFD4",
];

test("shifting by shape gives what tokenising each formula gives", () => {
  const closed = (prefix, address) => prefix + address + (prefix === '"' ? '"' : prefix.endsWith("[") ? "]" : "");
  const addresses = fc.array(fc.constantFrom(...ADDRESSES), { minLength: 3, maxLength: 3 });
  const shifts = fc.record({
    axis: fc.constantFrom("rows", "columns"),
    at: fc.nat(6),
    count: fc.constantFrom(-3, -1, 1, 2),
  });
  const prefixes = fc.array(fc.constantFrom(...PREFIXES), { minLength: 1, maxLength: 3 });
  const property = fc.property(shifts, prefixes, fc.array(addresses, { minLength: 8 }), (shift, shape, fillings) => {
    const shifted = formulaShifter("S", shift);
    for (const filling of fillings) {
      const formula = `=SUM(${shape.map((prefix, index) => closed(prefix, filling[index]))})`;
      for (const home of ["S", "T", undefined])
        expect(shifted(formula, home), formula).toBe(shiftFormula(formula, home, "S", shift));
    }
  });
  fc.assert(property, { seed: seed(12), numRuns: 300 });
});

test("a shape keeps all but the addresses", () => {
  expect(shapeOf("=B2*Data!C2")).toBe(shapeOf("=B30*Data!$C$9"));
  for (const [one, other] of [
    ["='Q1 plan'!A1", "='Q2 plan'!A1"],
    ["=Q1!A1", "=Q2!A1"],
    ['="A1"', '="A2"'],
    ["=T[Q1]", "=T[Q2]"],
  ])
    expect(shapeOf(one)).not.toBe(shapeOf(other));
});
