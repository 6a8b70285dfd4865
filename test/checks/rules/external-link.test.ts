import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { snapshotOf } from "../../support/workbooks.ts";

test("notes a link to another workbook", () => {
  const snapshot = snapshotOf({ S: { A1: { formula: "=[1]Rates!B2", value: 4 } } });
  expect(findingsIn(snapshot, "external-link")).toEqual(["note external-link S!A1"]);
});

test("passes a link to another sheet", () => {
  expect(findingsIn(calculated({ Rates: { B2: 4 }, S: { A1: "=Rates!B2" } }), "external-link")).toEqual([]);
});
