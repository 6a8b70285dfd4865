import fc from "fast-check";
import { expect, test } from "vitest";
import { patternOf } from "../../src/analysis/structure/patterns.ts";
import { fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { mentionsIn } from "../../src/formula/references.ts";
import { parseFormula, syntaxProblem } from "../../src/formula/syntax.ts";
import { seed } from "../support/seed.ts";

test.each([
  "='My sheet'!#REF!+Data!#REF!",
  "=#REF!A1+#REF!#REF!",
  "=SUM(#REF!#,Data!#REF!#)",
  "=SUM(Spilled#,Data!B2#)",
  "=[1]!Rate*[1]Data!A1",
  "=[1]!Price(2)",
  "=LAMBDA(x,[y],IF(ISOMITTED(y),x,y))(1)",
  "=_xlfn.XLOOKUP(A1,B:B,C:C)",
  "=SUM(A1:C3 B2:D4,(A1,B2))",
  "=SUM({1,2;3,-4})",
  "=IF(A1 = 1,\n  Sales[@Price], )",
  "=A1:INDEX(A:A,3)",
  "=A1 -1",
  "=SUM(E17#:E24#)",
  "=+C5#-C6#*-Flows#",
])("%s is sound", (formula) => {
  expect(syntaxProblem(formula)).toBeUndefined();
  expect(parseFormula(formula)).toBeDefined();
});

test.each([
  ["=", "empty"],
  ["=SUM(A1:A3", 'leaves 1 "(" open'],
  ["=SUM(A1))", "never opened"],
  ['="abc', "never closed"],
  ["=IF(A1;1;2)", "semicolons"],
  ["=SUM(1 2)", "Nothing joins 1 and 2"],
  ["=A1+*B1", '"=A1+*'],
  ["=A1+", "cannot be read"],
  ["=1+!A1", "cannot be read"],
  [`=${"1+".repeat(5000)}1`, "Excel allows 8192"],
])("problem %# is explained", (formula, explanation) => {
  expect(syntaxProblem(formula)).toContain(explanation);
});

test("the quick pattern equals the tokenised one, whatever came before", () => {
  const patterns = [
    "=RC[-1]+R1C1",
    "=SUM(R1C:R[-1]C)",
    '=LOG10(R[1]C)&"A1"',
    "='Q1'!RC+SUM(C[1],R[2])",
    "=RC[-1]+R1C11",
  ];
  const cell = fc.record({
    row: fc.integer({ min: 1, max: 12 }),
    column: fc.integer({ min: 24, max: 28 }),
    pattern: fc.constantFrom(...patterns),
    slip: fc.integer({ min: 0, max: 1 }),
  });
  fc.assert(
    fc.property(fc.array(cell, { maxLength: 30 }), (cells) => {
      for (const { row, column, pattern, slip } of cells) {
        const formula = fromPattern(pattern, { row: row + slip, column });
        expect(patternOf(formula, row, column)).toBe(toPattern(formula, { row, column }));
      }
    }),
    { seed: seed(1) },
  );
});

test.each(["'C:\\Deals\\[a.xlsx]S'", "'https://host/B2/[a.xlsx]It''s'", "'/Users/x/[a.xlsx]S'"])(
  "the link %s stays whole",
  (path) => {
    const formula = `=SUM(${path}!$A1:B2)&"'a/b'!"`;
    const pattern = patternOf(formula, 4, 4);
    expect(syntaxProblem(formula)).toBeUndefined();
    expect(pattern).toBe(toPattern(formula, { row: 4, column: 4 }));
    expect(fromPattern(pattern, { row: 5, column: 4 })).toBe(`=SUM(${path}!$A2:B3)&"'a/b'!"`);
    expect(mentionsIn(parseFormula(formula), { row: 4, column: 4 }, false)[1].target).toEqual({
      kind: "external",
      text: `${path}!$A1:B2`,
    });
  },
);
