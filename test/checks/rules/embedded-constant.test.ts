import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "embedded-constant");

const profit = { A3: ["Profit", 912, 1037], A4: "Tax" };

test("notes a rate once for its row, and warns of going round the input that holds it", () => {
  expect(found({ ...profit, ...filled("B4:C4", "=B3*0.27") })).toEqual(["note embedded-constant S!B4:C4"]);
  expect(found({ ...profit, A1: ["Tax rate", 0.27], ...filled("B4:C4", "=B3*27%") })).toEqual([
    "warning embedded-constant S!B4:C4 → =B3*$B$1",
  ]);
});

test.each(["=B3/12", "=B3*365/1000", "=1+B3*100", "=ROUND(B3,5)", "=17*3", "=B3<=C3+0.01"])("passes %s", (formula) => {
  expect(found({ ...profit, B4: formula })).toEqual([]);
});
