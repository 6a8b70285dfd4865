import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const sales = {
  A1: ["Commission", 0.035],
  A3: ["Sales", 912, 1037, 1151, 1240],
  A4: "Paid out",
  ...filled("B4:E4", "=B3*$B$1"),
};

test("finds a whole row that slides off its input", () => {
  expect(found({ ...sales, ...filled("B4:E4", "=B3*B1") })).toEqual(["warning lost-anchor S!B4:E4 → =B3*$B$1"]);
});

test.each([
  ["=D3*D1", "warning"],
  ["=D3*B1", "note"],
])("finds the one cell %s, as a %s", (formula, severity) => {
  expect(findingsIn(calculated({ S: { ...sales, D4: formula } }), "lost-anchor")).toEqual([
    `${severity} lost-anchor S!D4 → =D3*$B$1`,
  ]);
});

test("reports the anchor, as an error, and not the #DIV/0! that it causes", () => {
  const shares = { A1: [[12], [31], [27], [44], ["=SUM(A1:A4)"]], ...filled("B1:B4", "=A1/A5") };
  expect(found(shares)).toEqual(["error lost-anchor S!B1:B4 → =A1/$A$5"]);
});

test("passes a rate for each period, and a one-off amount in the first", () => {
  expect(found({ ...sales, B1: [0.035, 0.04, 0.04, 0.05], ...filled("B4:E4", "=B3*B1") })).toEqual([]);
  expect(found({ ...sales, B1: 500, ...filled("B4:E4", "=B3-B1") })).toEqual([]);
});
