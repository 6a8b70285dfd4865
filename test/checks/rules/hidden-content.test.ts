import { expect, test } from "vitest";
import { withSheet } from "../../../src/workbook/snapshot.ts";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "hidden-content");

function foundWith(change) {
  const snapshot = calculated({ S: { A1: [["Rent", 41], [null], ["Power", 13]] } });
  return findingsIn(withSheet(snapshot, { ...snapshot.sheets[0], ...change }), "hidden-content");
}

test("notes hidden sheets and rows, but not an empty hidden row", () => {
  expect(foundWith({ visibility: "hidden" })).toEqual(["note hidden-content S!A1:B3"]);
  expect(foundWith({ rowLines: new Map([[2, { hidden: true }]]) })).toEqual(["note hidden-content S!A3:B3"]);
  expect(foundWith({ rowLines: new Map([[1, { hidden: true }]]) })).toEqual([]);
});

test("notes white text on white, but not on a dark fill", () => {
  expect(found({ A1: { value: "Approve", style: { fontColor: "#FFFFFF" } } })).toEqual(["note hidden-content S!A1"]);
  expect(found({ A1: { value: "Title", style: { fontColor: "#FFFFFF", fill: "#102040" } } })).toEqual([]);
});
