import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated, ITERATING } from "../../support/calculated.ts";

const found = (cells, rest = {}) => findingsIn(calculated({ S: cells }, rest), "circularity");

const loop = {
  A1: [
    ["Opening", 400],
    ["Charge", "=AVERAGE(B1,B3)*0.05"],
    ["Closing", "=B1+B2"],
  ],
};
const switched = (on) => ({ ...loop, B2: "=IF(D1=1,AVERAGE(B1,B3),B1)*0.05", D1: on });

test("finds a loop where iteration is off, at the cell that closes it", () => {
  expect(found(loop)).toEqual(["error circularity S!B2"]);
});

test("finds a total that includes itself, even where iteration hides it", () => {
  expect(found({ A1: [[4], [5], ["=SUM(A1:A3)"]] }, ITERATING)).toEqual(["error circularity S!A3"]);
});

test("warns of an iterated loop without a switch, and only notes a customary one", () => {
  expect(found(loop, ITERATING)).toEqual(["warning circularity S!B2"]);
  expect(found({ ...loop, A2: "Interest" }, ITERATING)).toEqual(["note circularity S!B2"]);
});

test("passes a switched loop, unless it is on with nothing to solve it", () => {
  expect(found(switched(1), ITERATING)).toEqual([]);
  expect(found(switched(0))).toEqual([]);
  expect(found(switched(1))).toEqual(["warning circularity S!B2"]);
});
