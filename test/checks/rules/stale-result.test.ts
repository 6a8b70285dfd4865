import { expect, test } from "vitest";
import { anchoredAssertion, savedAssertions } from "../../../src/analysis/saved/assertions.ts";
import { audit } from "../../../src/checks/audit.ts";
import { applyAll } from "../../../src/workbook/apply.ts";
import { findingsIn } from "../../support/audits.ts";
import { snapshotOf } from "../../support/workbooks.ts";

const saved = (formula, value) => ({ formula, value });
const sales = (rest = {}) => snapshotOf({ S: { A1: [40, 5, saved("=A1*B1", 150), saved("=C1*2", 300)] } }, rest);

test("a saved result that is out of date is reported where the difference starts", () => {
  expect(audit(sales()).findings).toMatchObject([
    {
      rule: "stale-result",
      severity: "warning",
      cells: ["S!C1"],
      message: expect.stringMatching(/saved as 150.*calculates 200/),
    },
  ]);
});

test("Excel's values are the truth, unless its calculation is manual", () => {
  const rulesIn = (snapshot) => audit(snapshot, { host: "excel" }).findings.map(({ rule }) => rule);
  expect(rulesIn(sales())).toEqual([]);
  expect(rulesIn(sales({ calculation: { ...sales().calculation, mode: "manual" } }))).toContain("stale-result");
});

test("a check that was saved as 0 and is really 30 fails", () => {
  const S = {
    A1: [
      ["Assets", 300],
      ["Claims", 270],
      ["Balance check", saved("=B1-B2", 0)],
    ],
  };
  expect(audit(snapshotOf({ S })).findings).toMatchObject([
    {
      rule: "failing-check",
      severity: "error",
      cells: ["S!B3"],
      message: expect.stringContaining('recalculates to "30"'),
    },
  ]);
});

test("a saved check is run on the recalculated results", () => {
  const withCheck = (formula) =>
    applyAll(
      sales(),
      savedAssertions.write(sales(), (anchor) => [
        { name: "Cap", formula: anchoredAssertion(sales(), "Cap", formula, anchor) },
      ]),
    );
  expect(findingsIn(withCheck("=S!D1<350"))).toContain("error failing-check S!D1");
  expect(findingsIn(withCheck("=S!D1>350"))).toEqual(["warning stale-result S!C1"]);
});

test.each(["=RAND()", "=TODAY()", "=Later", "=MYMACRO()"])(
  "%s keeps its saved result, and its readers are still compared",
  (formula) => {
    const names = [
      { name: "Later", formula: "=Stamp+1" },
      { name: "Stamp", formula: "=NOW()" },
    ];
    const reading = (value) =>
      findingsIn(snapshotOf({ S: { A1: [saved(formula, 0.5), saved("=A1*2", value)] } }, { names }));
    expect(reading(1)).toEqual([]);
    expect(reading(3)).toEqual(["warning stale-result S!B1"]);
  },
);

test("a result that cannot be recalculated is listed as not scanned", () => {
  const { coverage } = audit(snapshotOf({ S: { A1: saved("=MYMACRO()", 4) } }));
  expect(coverage.notScanned).toEqual([expect.stringMatching(/saved results of S!A1 are current/)]);
});
