import { expect, test } from "vitest";
import { filler, fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { gridOf, LAST_COLUMN, LAST_ROW } from "../../src/formula/rect.ts";

const AREAS = [
  { top: 4, left: 2, bottom: 12, right: 30 },
  { top: LAST_ROW - 6, left: LAST_COLUMN - 6, bottom: LAST_ROW, right: LAST_COLUMN },
];

test.each([
  "=h2-G2",
  '=SUM($A$1:A5)&"B2"&LOG10(A1)',
  "='Q1 2026'!B2*Sales[Q1]+SUM(A:A,3:$4)",
  "=SUM(A$9:A5)+SUM($K1:C1)",
  "=SUM(A5:A$5)",
  "=XFC1048575+A1",
  "=#REF!+'[Book 1.xlsx]S'!A1",
])("a fill of %s gives each cell what its pattern does", (formula) => {
  for (const area of AREAS) {
    const pattern = toPattern(formula, { row: area.top, column: area.left });
    expect(gridOf(area, filler(pattern, area))).toEqual(
      gridOf(area, (row, column) => fromPattern(pattern, { row, column })),
    );
  }
});
