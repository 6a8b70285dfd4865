import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";
import { filled } from "../../support/inherited-model.ts";

const found = (cells) => findingsIn(calculated({ S: cells }));

const sides = { A1: [["Assets", 912, 1037], ["Claims", 912, 1037], ["Balance check"]], ...filled("B3:C3", "=B1-B2") };

test("finds the period that fails, and not the master check that repeats it", () => {
  expect(found({ ...sides, C2: 1030, A5: ["Master check", '=IF(SUM(B3:C3)=0,"OK","ERROR")'] })).toEqual([
    "error failing-check S!C3",
  ]);
});

test("only warns of a breached limit", () => {
  expect(
    found({
      A1: [
        ["Cover", 1.1],
        ["Covenant check", '=IF(B1>=1.2,"OK","Breach")'],
      ],
    }),
  ).toEqual(["warning failing-check S!B2"]);
});

test("passes rounding noise, and a difference that is not a check", () => {
  expect(found({ ...sides, C2: 1037.00001 })).toEqual([]);
  expect(found({ ...sides, C2: 1030, A3: "Variance" })).toEqual([]);
});
