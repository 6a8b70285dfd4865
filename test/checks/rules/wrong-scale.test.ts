import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "wrong-scale");

const costs = {
  A1: [["Rent", 4.1, 4.3], ["Power", 1.3, 1.5], ["Travel", 2.2, 2.6], ["Wages", 9.1, 9.6], ["Total"]],
  ...filled("B5:C5", "=SUM(B1:B4)"),
};

test("finds a row in thousands among millions", () => {
  expect(found({ ...costs, B3: [2200, 2600] })).toEqual(["warning wrong-scale S!B3:C3 → 2.2"]);
});

test("only notes a row a thousand times too small", () => {
  expect(found({ ...costs, B3: [0.0022, 0.0026] })).toEqual(["note wrong-scale S!B3:C3 → 2.2"]);
});

test("passes a main line among sundries when other lines are as large", () => {
  expect(found({ ...costs, B3: [2200, 2600], A7: ["Revenue", 3100, 3500] })).toEqual([]);
});
