import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

test.each(["=IFERROR(#REF!*A1,0)", "=IF(ISERROR(Gone*A1),0,1)", "=IFERROR(VLOOKUP(A1,A1:A2,3,FALSE),0)"])(
  "finds %s",
  (formula) => {
    expect(found({ A1: 40, C1: formula })).toEqual(["error masked-error S!C1"]);
  },
);

test("passes a guard against dividing by zero", () => {
  expect(found({ A1: [40, 0, "=IFERROR(A1/B1,0)"] })).toEqual([]);
});
