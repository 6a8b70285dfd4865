import { expect, test } from "vitest";
import { checksOf } from "../../src/analysis/structure/checks.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { audit } from "../../src/checks/audit.ts";
import { findingsIn } from "../support/audits.ts";
import { calculated, ITERATING } from "../support/calculated.ts";
import { filled } from "../support/inherited-model.ts";
import { sampleWorkbook } from "../support/sample.ts";

/** Lines of a label, an opening figure in B, and a formula for C to G in which `{Label}` stands for that line's row. */
function schedule(lines) {
  const rowOf = (label) => lines.findIndex(([other]) => other === label) + 1;
  const placed = (entry) =>
    typeof entry === "string" ? entry.replace(/\{(.*?)\}/g, (_, label) => rowOf(label)) : entry;
  return Object.fromEntries(
    lines.flatMap(([label, opening = null, later], index) => {
      const range = `C${index + 1}:G${index + 1}`;
      const periods = typeof later === "string" ? filled(range, placed(later)) : later ? { [range]: later } : {};
      return Object.entries({ [`A${index + 1}`]: [label, placed(opening)], ...periods });
    }),
  );
}

const both = (label, formula) => [label, formula.replaceAll("@", "B"), formula.replaceAll("@", "C")];

// No blank rows part the sections, which leaves the rules the least to go on.
const STATEMENTS = schedule([
  ["Year", 0, "=B1+1"],
  ["Growth", 0.08],
  ["Cost share", 0.82],
  ["Interest rate", 0.06],
  ["Circularity switch", 1],
  ["Capex", null, [150, 120, 60, 60, 60]],
  ["Revenue", 1000, "=B{Revenue}*(1+$B$2)"],
  ["Cash costs", null, "=-C{Revenue}*$B$3"],
  ["EBITDA", null, "=SUM(C{Revenue}:C{Cash costs})"],
  ["Depreciation", null, "=-B{PP&E}/10"],
  ["Interest", null, "=-IF($B$5=1,AVERAGE(B{Revolver}:C{Revolver}),B{Revolver})*$B$4"],
  ["Net income", null, "=SUM(C{EBITDA}:C{Interest})"],
  ["Cash", 50, "=C{Closing cash}"],
  ["Receivables", 120, "=C{Revenue}*$B{Receivables}/$B{Revenue}"],
  ["PP&E", 500, "=B{PP&E}+C{Capex}+C{Depreciation}"],
  both("Total assets", "=SUM(@{Cash}:@{PP&E})"),
  ["Revolver", 380, "=B{Revolver}+C{Drawing}"],
  ["Equity", 290, "=B{Equity}+C{Net income}"],
  both("Total liabilities and equity", "=SUM(@{Revolver}:@{Equity})"),
  both("Balance check", "=ROUND(@{Total assets}-@{Total liabilities and equity},2)"),
  ["Profit", null, "=C{Net income}"],
  ["Add back", null, "=-C{Depreciation}"],
  ["Change in receivables", null, "=B{Receivables}-C{Receivables}"],
  ["Operating cash flow", null, "=SUM(C{Profit}:C{Change in receivables})"],
  ["Investment", null, "=-C{Capex}"],
  ["Cash flow before financing", null, "=C{Operating cash flow}+C{Investment}"],
  ["Drawing", null, "=MAX(-B{Revolver},$B{Cash}-B{Cash}-C{Cash flow before financing})"],
  ["Net cash flow", null, "=C{Cash flow before financing}+C{Drawing}"],
  ["Opening cash", null, "=B{Cash}"],
  ["Closing cash", null, "=C{Opening cash}+C{Net cash flow}"],
  ["Master check", '=IF(SUMPRODUCT(ABS(B{Balance check}:G{Balance check}))=0,"OK","ERROR")'],
]);

const PROPERTY = {
  A1: [
    ["Price", 20e6],
    ["Costs", 0.02],
    ["Growth", 0.03],
    ["Exit cap rate", 0.0625],
    ["Loan", 12.6e6],
    ["Payment", 96e4],
  ],
  A8: ["Year", 0, 1, 2, 3, 4, 5, 6],
  A9: [
    ["Net operating income", null, 1.2e6],
    ["Purchase", "=-B1*(1+B2)"],
    ["Sale"],
    ["Unlevered cash flow"],
    ["Loan drawn", "=B5"],
    ["Debt service"],
    ["Levered cash flow"],
  ],
  ...filled("D9:H9", "=C9*(1+$B$3)"),
  G11: "=H9/B4",
  ...filled("B12:G12", "=SUM(B9:B11)"),
  ...filled("C14:G14", "=-$B$6"),
  ...filled("B15:G15", "=SUM(B12:B14)"),
  A17: [
    ["Unlevered IRR", "=IRR(B12:G12)"],
    ["Levered IRR", "=IRR(B15:G15)"],
    ["Multiple", "=SUM(C15:G15)/-B15"],
    ["Income while held", "=SUM(C9:G9)"],
  ],
};

test("three statements with a switched revolver come out clean, with their checks found and passing", () => {
  const snapshot = calculated({ Model: STATEMENTS }, ITERATING);
  expect(audit(snapshot).findings).toEqual([]);
  expect(checksOf(snapshot).map(({ kind, passing }) => `${kind} ${passing}`)).toEqual([
    ...Array(6).fill("identity true"),
    "master true",
  ]);
});

test("a property with a year zero and a year after the sale comes out clean", () => {
  expect(audit(calculated({ Deal: PROPERTY })).findings).toEqual([]);
});

test("the workbench's sample has no error or warning", () => {
  expect(findingsIn(recalculate(sampleWorkbook()))).toEqual([]);
});
