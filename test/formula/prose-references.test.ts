import { expect, test } from "vitest";
import { referenceFinder } from "../../src/formula/prose-references.ts";

const SHEETS = ["Income", "Cash flow", "flow", "P&L (2027)", "Bob's"];
const addresses = (text, sheets = SHEETS) => referenceFinder(sheets)(text).flatMap(({ address }) => address ?? []);

test.each([
  ["Revenue is in Income!D11.", ["Income!D11"]],
  ["(Income!$D$11:$H$11), Income!8:9 and Income!B:C", ["Income!$D$11:$H$11", "Income!8:9", "Income!B:C"]],
  ["the model's total in 'Cash flow'!D4", ["'Cash flow'!D4"]],
  ["see Cash flow!D4 and P&L (2027)!A1", ["'Cash flow'!D4", "'P&L (2027)'!A1"]],
  ["'Bob''s'!A1 or Bob's!A2", ["'Bob''s'!A1", "'Bob''s'!A2"]],
  ["on a new sheet, Überblick!A1", ["Überblick!A1"]],
  ["Income!D11, E11 and F11:H11", ["Income!D11", "Income!E11", "Income!F11:H11"]],
  ["=Income!D11*D4", ["Income!D11"]],
  ["Income!D11 and Q1 sales", ["Income!D11"]],
  ["D11 names no sheet", []],
  ["[Other.xlsx]Income!D11 and '[Other.xlsx]Cash flow'!D4", []],
  ["#REF! and Income!ZZZ1 and Income!A0", []],
])("%s", (text, expected) => {
  expect(addresses(text)).toEqual(expected);
  expect(
    referenceFinder(SHEETS)(text)
      .map((piece) => piece.text)
      .join(""),
  ).toBe(text);
});

test("a workbook with one sheet needs no sheet names, but periods and functions are not cells", () => {
  expect(addresses("B4 is LOG10(C5:C9) in Q3 of FY25", ["Data"])).toEqual(["Data!B4", "Data!C5:C9"]);
});
