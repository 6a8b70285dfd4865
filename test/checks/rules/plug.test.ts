import { expect, test } from "vitest";
import { withSheet } from "../../../src/workbook/snapshot.ts";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const statement = {
  A1: [["Revenue", 912, 1037, 1151, 1240, 1302], ["Costs", 533, 608, 649, 701, 755], ["Surplus"]],
  ...filled("B3:F3", "=B1-B2"),
};

function withAdjustments(visibility) {
  const snapshot = calculated({
    S: { ...statement, ...filled("B3:F3", "=B1-B2+Other!$B$1") },
    Other: { A1: ["Grant", 14] },
  });
  return findingsIn(withSheet(snapshot, { ...snapshot.sheets[1], visibility }));
}

test.each(["=D1-D2+25", "=(D1-D2)*1.02"])("finds %s among its neighbours", (formula) => {
  expect(found({ ...statement, D3: formula })).toEqual(["warning plug S!D3 → =D1-D2"]);
});

test("finds a number tacked on to a lone total", () => {
  expect(found({ A1: [[40], [13], ["=SUM(A1:A2)-350"]] })).toEqual(["warning plug S!A3 → =SUM(A1:A2)"]);
});

test("finds an amount from a very hidden sheet, and passes one from a sheet that can be seen or unhidden", () => {
  expect(withAdjustments("veryHidden")).toEqual(["warning plug S!B3:F3 Other!B1 → =B1-B2"]);
  expect(withAdjustments("hidden")).toEqual([]);
  expect(withAdjustments("visible")).toEqual([]);
});

test("finds a line that calls itself a balancing figure", () => {
  expect(found({ ...statement, A3: "Balancing figure" })).toEqual(["warning plug S!B3:F3"]);
});

test("passes a count of days", () => {
  expect(found({ A1: [45000, 45030, "=B1-A1+1"] })).toEqual([]);
});
