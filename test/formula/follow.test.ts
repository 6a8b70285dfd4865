import { expect, test } from "vitest";
import { removeSheetIn, renameSheetIn, shiftFormula } from "../../src/formula/follow.ts";

const rows = (at, count) => ({ axis: "rows", at: at - 1, count });

test.each([
  ["=B4+B5+$B$6", rows(5, 2), "=B4+B7+$B$8"],
  ["=SUM(B2:B5)", rows(5, 1), "=SUM(B2:B6)"],
  ["=SUM(B2:B4)", rows(5, 1), "=SUM(B2:B4)"],
  ["=SUM(B5:B9)", rows(5, 1), "=SUM(B6:B10)"],
  ["=SUM(5:6)+SUM(B:B)", rows(2, 1), "=SUM(6:7)+SUM(B:B)"],
  ["=SUM(B2:B1048576)", rows(2, 1), "=SUM(B3:B1048576)"],
  ["=B1048576", rows(2, 1), "=#REF!"],
  ["=SUM(B2:B6)", rows(5, -4), "=SUM(B2:B4)"],
  ["=SUM(B4:B9)", rows(2, -4), "=SUM(B2:B5)"],
  ["=SUM(B4:B5)", rows(5, -1), "=SUM(B4:B4)"],
  ["=B5+S!B5+SUM(B5:C6)", rows(5, -2), "=#REF!+S!#REF!+SUM(#REF!)"],
  ["=SUM(B5#)", rows(2, 1), "=SUM(B6#)"],
  ['=Other!B5&"B5"&LOG10( b5 )', rows(2, 1), '=Other!B5&"B5"&LOG10( B6 )'],
  ["=SUM(S:Other!B5)+[1]S!B5+T[B5]", rows(2, 1), "=SUM(S:Other!B5)+[1]S!B5+T[B5]"],
  ["='C:\\Deals\\[a.xlsx]S'!B5+B5", rows(2, 1), "='C:\\Deals\\[a.xlsx]S'!B5+B6"],
  ["=SUM($B:$D)+C$1+SUM(1:1)", { axis: "columns", at: 2, count: -1 }, "=SUM($B:$C)+#REF!+SUM(1:1)"],
])("%s follows %o", (formula, shift, expected) => {
  expect(shiftFormula(formula, "S", "S", shift)).toBe(expected);
});

test("from another sheet only references that name the sheet move, and in a name only anchored ones", () => {
  expect(shiftFormula("=B5+'bob''s'!B5", "Other", "Bob's", rows(2, 1))).toBe("=B5+'bob''s'!B6");
  expect(shiftFormula("=S!$B$5+S!B5", undefined, "S", rows(2, 1))).toBe("=S!$B$6+S!B5");
});

test.each([
  ["=Old!A1+old!Rate", "Bob's plan", "='Bob''s plan'!A1+'Bob''s plan'!Rate"],
  ["='Old'!A1", "Q1", "='Q1'!A1"],
  ["=SUM(Old:Last!A1)", "New one", "=SUM('New one:Last'!A1)"],
  ["=Old!#REF!+Old!Fn(1)", "New", "=New!#REF!+New!Fn(1)"],
  ['=Older!A1&"Old!A1"&[1]Old!A1', "New", '=Older!A1&"Old!A1"&[1]Old!A1'],
])("%s follows a rename to %s", (formula, name, expected) => {
  expect(renameSheetIn(formula, "Old", name)).toBe(expected);
});

test.each([
  ["=Jan!A1+Feb!A1+Jan!#REF!", "=#REF!+Feb!A1+#REF!"],
  ["=SUM(Jan:Mar!A1)", "=SUM(Feb:Mar!A1)"],
  ["=SUM(Jan:Feb!A1)", "=SUM(Feb!A1)"],
])("%s follows the removal of a sheet", (formula, expected) => {
  expect(removeSheetIn(formula, "Jan", ["Jan", "Feb", "Mar"])).toBe(expected);
});
