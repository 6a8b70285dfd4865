import { expect, test } from "vitest";
import { checksOf, passes } from "../../src/analysis/structure/checks.ts";
import { calculated } from "../support/calculated.ts";
import { snapshotOf } from "../support/workbooks.ts";

const sheetWith = (label, formula, claims = 912) => ({
  S: {
    A1: [
      ["Assets", 912],
      ["Claims", claims],
      [label, formula],
    ],
  },
});

test.each([
  ["Balance check", "=B1-B2", 0],
  ["Balance check", "=ROUND(B1-B2,2)", 0],
  ["Balances?", "=B1=B2", true],
  ["Check", "=ABS(B1-B2)>0.01", false],
  ["Check", "=IF(ABS(B1-B2)<0.01,0,1)", 0],
  ["Check", "=IF(ABS(B1-B2)<0.01,1,0)", 1],
  ["Check", "=IF(B1<>B2,1,0)", 0],
  ["Status", '=IF(B1=B2,"OK","ERROR")', "OK"],
])("%s with %s passes at %s", (label, formula, passValue) => {
  const check = { cell: { sheet: "S", row: 2, column: 1 }, label, kind: "identity", passValue };
  expect(checksOf(calculated(sheetWith(label, formula)))).toMatchObject([{ ...check, passing: true }]);
  expect(checksOf(calculated(sheetWith(label, formula, 900)))).toMatchObject([{ ...check, passing: false }]);
});

test.each([
  ["Net assets", "=B1-B2"],
  ["Check amount", "=B1-B2"],
  ["Check", "=SUM(B1:B2)"],
  ["Grade", '=IF(B1>50,"Pass","Fail")'],
])("%s with %s is no check", (label, formula) => {
  expect(checksOf(calculated(sheetWith(label, formula)))).toEqual([]);
});

test("a limit that shows OK or ERROR needs no label, and a count of such checks is their master", () => {
  const { S } = sheetWith("Within cover", '=IF(AND(B1<=B2,B1>0),"OK","ERROR")');
  const checks = checksOf(calculated({ S: { ...S, A5: ["Status", '=IF(COUNTIF(B3:B4,"OK")=1,"OK","ERROR")'] } }));
  expect(checks.map(({ kind }) => kind)).toEqual(["limit", "master"]);
});

test("a master check comes after the checks that it gathers", () => {
  const { S } = sheetWith("Balance check", "=B1-B2", 900);
  const checks = checksOf(calculated({ Cover: { A1: ["All checks", "=SUM(S!B3)"] }, S }));
  expect(checks.map(({ kind, passing }) => [kind, passing])).toEqual([
    ["identity", false],
    ["master", false],
  ]);
});

test("a check without a result neither passes nor fails, and an error fails", () => {
  const [check] = checksOf(snapshotOf(sheetWith("Check", "=B1-B2")));
  expect(check.passing).toBeUndefined();
  expect([1e-7, 0.01, { error: "#REF!" }].map((value) => passes(check, value))).toEqual([true, false, false]);
});

test.each([
  '=IF(SUMPRODUCT(ABS(B3:B4))<B5,"OK","ERROR")',
  '=IF(MAX(MAX(B3:B4),-MIN(B3:B4))<B5,"OK","ERROR")',
  '=IF(MAX(ABS(B3:B4))>2,"ERROR","OK")',
])("the differences that %s holds to zero are checks, within its tolerance", (master) => {
  const statesAt = (claims) =>
    checksOf(
      calculated({
        S: {
          A1: [
            ["Assets", 912, 40],
            ["Claims", claims, 40],
            ["Assets less claims", "=B1-B2"],
            ["Cash less its ledger", "=C1-C2"],
            ["Tolerance", 2],
            ["Master check", master],
          ],
        },
      }),
    ).map(({ label, kind, passing }) => `${label}: ${kind} ${passing}`);
  expect(statesAt(911)).toEqual([
    "Assets less claims: identity true",
    "Cash less its ledger: identity true",
    "Master check: master true",
  ]);
  expect(statesAt(900)).toEqual([
    "Assets less claims: identity false",
    "Cash less its ledger: identity true",
    "Master check: master false",
  ]);
});

test.each(["ABS(SUM(B3:B4))", "ABS(B1+SUM(B3:B4)-B1)", "ABS(MAX(B3:B4)-12)"])(
  "differences that %s only adds or compares are no checks",
  (gap) => {
    const rows = [
      ["Receipts", 912, 28],
      ["Payments", 900, 40],
      ["First year's surplus", "=B1-B2"],
      ["Second year's", "=C1-C2"],
      ["Check", `=IF(${gap}<0.01,"OK","ERROR")`],
    ];
    expect(checksOf(calculated({ S: { A1: rows } }))).toMatchObject([{ label: "Check", passing: true }]);
  },
);
