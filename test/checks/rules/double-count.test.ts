import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const costs = { A1: [["Rent", 412], ["Power", 133], ["Premises", "=SUM(B1:B2)"], ["Wages", 905], ["Total"]] };

test("finds a range that runs over a subtotal and its items", () => {
  expect(found({ ...costs, B5: "=SUM(B1:B4)" })).toEqual(["error double-count S!B5 → =SUM(B3:B4)"]);
});

test.each(["=B3+B4+B2", "=SUM(B3:B4)+B3"])("warns of %s", (formula) => {
  expect(found({ ...costs, B5: formula })).toEqual(["warning double-count S!B5 → =SUM(B3:B4)"]);
});

test.each(["=B3+B4", "=SUM(B1:B4)-B3", "=SUM(B1:B2,B4)"])("passes %s", (formula) => {
  expect(found({ ...costs, B5: formula })).toEqual([]);
});

test("passes SUBTOTAL over SUBTOTAL, and finds SUM over it", () => {
  const nested = { ...costs, B3: "=SUBTOTAL(9,B1:B2)" };
  expect(found({ ...nested, B5: "=SUBTOTAL(9,B1:B4)" })).toEqual([]);
  expect(found({ ...nested, B5: "=SUM(B1:B4)" })).toEqual(["error double-count S!B5 → =SUM(B3:B4)"]);
});

test("finds a double count in a form that is not filled in yet, and passes one that adds each line once", () => {
  const form = { A1: [["Rent"], ["Power"], ["Premises", "=SUM(B1:B2)"], ["Wages"], ["Total"]] };
  expect(found({ ...form, B5: "=SUM(B1:B4)" })).toEqual(["error double-count S!B5 → =SUM(B3:B4)"]);
  expect(found({ ...form, B5: "=SUM(B3:B4)" })).toEqual([]);
});
