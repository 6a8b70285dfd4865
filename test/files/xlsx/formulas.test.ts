import { expect, test } from "vitest";
import { shownFormula } from "../../../src/files/xlsx/formulas/shown.ts";
import { storedFormula } from "../../../src/files/xlsx/formulas/stored.ts";
import { snapshotOf } from "../../support/workbooks.ts";

const blank = snapshotOf({ Data: {} }, { names: [{ name: "Double", formula: "=LAMBDA(x,2*x)" }] });
const snapshot = { ...blank, sheets: [{ ...blank.sheets[0], tables: [{ name: "Sales" }] }] };

test.each([
  ["=SUM(A1:A3, 'It''s (new)'!B2)&\"_xlfn.IFS(\"", "SUM(A1:A3, 'It''s (new)'!B2)&\"_xlfn.IFS(\""],
  ["=SORT(UNIQUE(FILTER(A:A,B:B>0)))", "_xlfn._xlws.SORT(_xlfn.UNIQUE(_xlfn._xlws.FILTER(A:A,B:B>0)))"],
  ["=STDEV.S({1,2;3,4})", "_xlfn.STDEV.S({1,2;3,4})"],
  ["=SUM('My data'!$A$1#)", "SUM(_xlfn.ANCHORARRAY('My data'!$A$1))"],
  ["=@A1:A3+@INDEX(B:B,2)", "_xlfn.SINGLE(A1:A3)+_xlfn.SINGLE(INDEX(B:B,2))"],
  ["=@A1:INDEX(A:A,3)*2", "_xlfn.SINGLE(A1:INDEX(A:A,3))*2"],
  ["=Gone!#REF!#", "_xlfn.ANCHORARRAY(Gone!#REF!)"],
  ["=@A1#", "_xlfn.SINGLE(_xlfn.ANCHORARRAY(A1))"],
  ["=LET(x, rate, y, x*2, x+y)+x", "_xlfn.LET(_xlpm.x, rate, _xlpm.y, _xlpm.x*2, _xlpm.x+_xlpm.y)+x"],
  ["=LET(f,LAMBDA(a,[b],a+b),f(1))", "_xlfn.LET(_xlpm.f,_xlfn.LAMBDA(_xlpm.a,_xlop.b,_xlpm.a+_xlpm.b),_xlpm.f(1))"],
  ["=BYROW(A1:B2,SUM)+MAP(A1:A2,Double)", "_xlfn.BYROW(A1:B2,_xleta.SUM)+_xlfn.MAP(A1:A2,Double)"],
  ["=Sales[@Price]*Sales[@[Unit cost]]", "Sales[[#This Row],[Price]]*Sales[[#This Row],[Unit cost]]"],
  ["=ROWS(Sales)+SUM(Sales[Price])", "ROWS(Sales[])+SUM(Sales[Price])"],
  ['=IFERROR(__xludf.DUMMYFUNCTION("QUERY(A:A)"),1)', 'IFERROR(__xludf.DUMMYFUNCTION("QUERY(A:A)"),1)'],
  ["=IFNA([1]Rates!A1,Gone!#REF!)", "_xlfn.IFNA([1]Rates!A1,Gone!#REF!)"],
])("%s is stored as %s", (shown, stored) => {
  expect(storedFormula(shown, { snapshot })).toBe(stored);
  expect(shownFormula(stored)).toBe(shown);
});

test("a reference inside a table is stored with the table's name", () => {
  expect(storedFormula("=[@Price]/SUM([Price])", { snapshot, table: "Sales" })).toBe(
    "Sales[[#This Row],[Price]]/SUM(Sales[Price])",
  );
});
