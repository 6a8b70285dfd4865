import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const sheet = (label, equity) =>
  calculated({
    S: {
      A1: [
        ["Cash", 110],
        ["Plant", 190],
        ["Total assets", "=SUM(B1:B2)"],
        [null],
        ["Debt", 170],
        ["Equity", equity],
        [label, "=SUM(B5:B6)"],
      ],
    },
  });

test.each(["Total liabilities and equity", "Total liabilities & net worth", "Total equity and liabilities"])(
  "a balance sheet that is out is found under %s",
  (label) => {
    expect(findingsIn(sheet(label, 80))).toEqual(["warning out-of-balance S!B7"]);
    expect(findingsIn(sheet(label, 130))).toEqual([]);
  },
);

test("one that balances only by a plug is reported as that", () => {
  expect(findingsIn(sheet("Total liabilities and equity", "=B3-B5"))).toEqual(["warning plug S!B6"]);
});
