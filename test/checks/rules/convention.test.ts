import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "convention");

const AMOUNTS = [31, 47, 12, 88, 53, 29, 64, 71, 15, 42];
const blue = (value) => ({ value, style: { fontColor: "#0000FF" } });

test("notes an input without the colour that the others have", () => {
  expect(found({ A1: AMOUNTS.map(blue), C1: 12, A3: "=SUM(A1:J1)" })).toEqual(["note convention S!C1"]);
});

test("imposes no convention on a workbook that has none", () => {
  expect(found({ A1: AMOUNTS, C1: blue(12), A3: "=SUM(A1:J1)" })).toEqual([]);
});

test("notes a percentage in a filled row of amounts", () => {
  const stray = { formula: "=C1*2", style: { numberFormat: "0%" } };
  expect(found({ A1: AMOUNTS, ...filled("A2:E2", "=A1*2"), C2: stray })).toEqual(["note convention S!C2"]);
});
