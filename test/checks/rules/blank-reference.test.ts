import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }), "blank-reference");

test("notes arithmetic on an empty cell", () => {
  expect(found({ A1: [40, null, "=A1*B1"], B2: "each" })).toEqual(["note blank-reference S!C1"]);
});

test("passes a sparse row, and a formula that tests for the blank", () => {
  expect(
    found({
      A1: [
        [40, 41, 45],
        [null, 7, null],
      ],
      ...filled("A3:C3", "=A1-A2"),
    }),
  ).toEqual([]);
  expect(found({ A1: [40, null, '=IF(B1="",0,A1*B1)'] })).toEqual([]);
});
