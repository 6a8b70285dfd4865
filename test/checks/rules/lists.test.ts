import { expect, test } from "vitest";
import { findingsIn } from "../../support/audits.ts";
import { calculated } from "../../support/calculated.ts";

const found = (S) => findingsIn(calculated({ S }));

const orders = {
  A1: [
    ["Day", "Depot", "Crates"],
    [46100, "Hull", 14],
    [46101, "York", 9],
    [46102, "Hull", 22],
    [46103, "York", 31],
  ],
  F1: ["Hull", '=SUMIFS(C2:C5,B2:B5,F1,A2:A5,">="&46100)'],
};

test.each([
  [{}, []],
  [{ B4: "Hull " }, ["warning dirty-data S!B4"]],
  [{ B4: "\u00a0hull" }, ["warning dirty-data S!B4"]],
  [{ B3: "York " }, []],
  [{ A4: "21/03/2026" }, ["warning dirty-data S!A4"]],
  [{ A4: "unknown" }, []],
])("dirty-data, with %j", (entries, findings) => {
  expect(found({ ...orders, ...entries })).toEqual(findings);
});

test.each([
  ['=VLOOKUP("bolt",A1:B3,2,FALSE)', 4, ["warning duplicate-key S!D9"]],
  ['=INDEX(B1:B3,MATCH("Bolt",A1:A3,0))', 4, ["warning duplicate-key S!D9"]],
  ['=VLOOKUP("Bolt",A1:B3,2,FALSE)', 3, []],
  ['=VLOOKUP("Nut",A1:B3,2,FALSE)', 4, []],
])("duplicate-key, for %s where the second price is %s", (D9, price, findings) => {
  expect(
    found({
      A1: [
        ["Bolt", 3],
        ["Nut", 2],
        ["Bolt", price],
      ],
      D9,
    }),
  ).toEqual(findings);
});

test.each([
  ["[$€-407]#,##0", '"$"#,##0', "=SUM(A1:A2)", ["warning mixed-currency S!A3"]],
  ["#,##0 [$GBP]", "[$$-409]#,##0", "=A1-A2", ["warning mixed-currency S!A3"]],
  ["[$€-407]#,##0", '#,##0 "EUR"', "=SUM(A1:A2)", []],
  ["[$-409]#,##0", "€#,##0", "=SUM(A1:A2)", []],
  ["€#,##0", '"$"#,##0', "=A1*C1+A2", []],
])("mixed-currency, for %s and %s in %s", (one, other, A3, findings) => {
  const amount = (numberFormat) => ({ value: 120, style: { numberFormat } });
  expect(found({ A1: amount(one), A2: amount(other), A3, C1: 1.1 })).toEqual(findings);
});
