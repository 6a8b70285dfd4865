import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { snapshotOf } from "../../support/workbooks.ts";

const saved = (formula) => findingsIn(snapshotOf({ S: { A1: { formula, value: 7 }, B1: 7 } }), "volatile-function");

test.each(["=TODAY()", '=INDIRECT("B1")', "=LEN(WEBSERVICE(B1))", "=IMPORTXML(B1,B1)"])("notes %s", (formula) => {
  expect(saved(formula)).toEqual(["note volatile-function S!A1"]);
});

test("passes a function's name in text", () => {
  expect(saved('=LEN("TODAY()")')).toEqual([]);
});
