import { parseRect } from "../../src/formula/address.ts";
import { fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { snapshotOf } from "./workbooks.ts";

/** An entry for `snapshotOf`: the first cell's formula, filled over the range. */
export function filled(range, formula) {
  const rect = parseRect(range);
  const pattern = toPattern(formula, { row: rect.top, column: rect.left });
  const rows = [];
  for (const position of positionsIn(rect)) {
    rows[position.row - rect.top] ??= [];
    rows[position.row - rect.top].push(fromPattern(pattern, position));
  }
  return { [range]: rows };
}

const YEARS = ["FY23A", "FY24A", "FY25F", "FY26F", "FY27F", "FY28F", "FY29F"];
const down = (...entries) => entries.map((entry) => [entry]);

const CLEAN = {
  Inputs: {
    A1: "Assumptions",
    A3: [
      ["Product growth", 0.06],
      ["Service growth", 0.09],
      ["Cost of sales, share of revenue", 0.55],
      ["Wage inflation", 0.035],
      ["Tax rate", 0.27],
      ["Region", "North"],
      ["Interest rate", "=VLOOKUP(B8,A15:B18,2,FALSE)"],
      ["Circularity switch", 1],
      ["Opening debt", 420],
      ["Upkeep, share of revenue", 0.01],
    ],
    A14: [
      ["Region", "Borrowing rate"],
      ["West", 0.071],
      ["South", 0.064],
      ["North", 0.058],
      ["East", 0.067],
    ],
  },
  Costs: {
    A1: "Cost schedules, USD millions",
    B2: YEARS,
    A4: ["Rent", 18, 19, 20.5, 22, 23, 25.5, 27],
    A6: "Capital spending",
    A7: [
      ["Machines", 12, 14, 15, 17, 16, 18, 19],
      ["Vehicles", 4, 5, 6, 5, 7, 6, 8],
      ["Subtotal, equipment"],
      ["Buildings", 9, 8, 11, 10, 12, 14, 13],
      ["Upkeep"],
      ["Total capital spending"],
    ],
    ...filled("B9:H9", "=SUM(B7:B8)"),
    ...filled("B11:H11", "=IFERROR(Model!B6*Inputs!$B$12,0)"),
    ...filled("B12:H12", "=SUM(B9:B11)"),
  },
  Model: {
    A1: "Income statement, USD millions",
    B2: [...YEARS, "Total"],
    A4: [["Product revenue", 510, 548], ["Service revenue", 122, 131], ["Total revenue"], ["Cost of sales", 352, 371]],
    A8: "Gross profit",
    A10: [
      ["Salaries", 88, 92],
      ["Rent"],
      ["Marketing", 21, 23.5, 24, 26, 27.5, 29, 31],
      ["Insurance", 6, 6.5, 7, 7.2, 7.5, 8, 8.4],
      ["Travel", 9, 8, 10, 11, 11.5, 12, 13],
    ],
    A15: down("Total operating costs", "EBITDA", "Interest", "Profit before tax", "Tax", "Net income"),
    B17: [27, 26],
    B19: [30, 34],
    ...filled("D4:H4", "=C4*(1+Inputs!$B$3)"),
    ...filled("D5:H5", "=C5*(1+Inputs!$B$4)"),
    ...filled("B6:H6", "=SUM(B4:B5)"),
    ...filled("D7:H7", "=D6*Inputs!$B$5"),
    ...filled("B8:H8", "=B6-B7"),
    ...filled("D10:H10", "=C10*(1+Inputs!$B$6)"),
    ...filled("B11:H11", "=Costs!B4"),
    ...filled("B15:H15", "=SUM(B10:B14)"),
    ...filled("B16:H16", "=B8-B15"),
    ...filled("D17:H17", "=Debt!D8"),
    ...filled("B18:H18", "=B16-B17"),
    ...filled("D19:H19", "=D18*Inputs!$B$7"),
    ...filled("B20:H20", "=B18-B19"),
    ...filled("I4:I8", "=SUM(B4:H4)"),
    ...filled("I10:I20", "=SUM(B10:H10)"),
  },
  Debt: {
    A1: "Net debt, USD millions",
    B2: YEARS,
    A4: down("Opening net debt", "Cash flow", "Closing net debt", null, "Interest"),
    D4: "=Inputs!B11",
    ...filled("E4:H4", "=D6"),
    ...filled("D5:H5", "=Model!D20-Costs!D12"),
    ...filled("D6:H6", "=D4-D5"),
    ...filled("D8:H8", "=IF(Inputs!$B$10=1,AVERAGE(D4,D6),D4)*Inputs!$B$9"),
  },
  Summary: {
    A1: [
      ["Net income, all years", "=Model!I20"],
      ["Final EBITDA", "=Model!H16"],
      ["Final net debt", "=Debt!H6"],
    ],
  },
};

/** What was planted: the rule that should report it, where, and the entries that replace the clean ones. */
export const FAULTS = [
  { rule: "typed-number", cells: "Model!F10", entries: { F10: 99 } },
  { rule: "short-range", cells: "Model!B15:H15", entries: filled("B15:H15", "=SUM(B10:B13)") },
  { rule: "lost-anchor", cells: "Model!D7:H7", entries: filled("D7:H7", "=D6*Inputs!B5") },
  { rule: "flipped-sign", cells: "Model!G8", entries: { G8: "=G6+G7" } },
  { rule: "period-offset", cells: "Model!D17:H17", entries: filled("D17:H17", "=Debt!E8") },
  { rule: "embedded-constant", cells: "Model!D19:H19", entries: filled("D19:H19", "=D18*0.27") },
  { rule: "number-as-text", cells: "Model!E13", entries: { E13: "7.2" } },
  { rule: "unsorted-lookup", cells: "Inputs!B9", entries: { B9: "=VLOOKUP(B8,A15:B18,2)" } },
  { rule: "double-count", cells: "Costs!B12:H12", entries: filled("B12:H12", "=SUM(B7:B11)") },
  { rule: "masked-error", cells: "Costs!F11", entries: { F11: "=IFERROR(#REF!*Inputs!$B$12,0)" } },
  { rule: "plug", cells: "Debt!G5", entries: { G5: "=Model!G20-Costs!G12+Adjust!B2" } },
  { rule: "wrong-scale", cells: "Model!B12:H12", entries: { B12: [21e3, 23.5e3, 24e3, 26e3, 27.5e3, 29e3, 31e3] } },
];

/** What looks irregular and is sound, in both models. */
export const DECOYS = {
  "the boundary between actuals and forecast": "Model!B4:D5",
  "a first-period formula": "Debt!D4",
  "a total column": "Model!I4:I20",
  "a switched circularity": "Debt!D8:H8",
};

export const OUTPUTS = ["Summary!B1", "Summary!B2", "Summary!B3"];

/** A small operating model with the given faults, not calculated. With none it is clean. */
export function inheritedModel(faults = FAULTS) {
  const sheets = structuredClone(CLEAN);
  for (const { cells, entries } of faults) Object.assign(sheets[cells.split("!")[0]], entries);
  if (faults.some(({ rule }) => rule === "plug")) sheets.Adjust = { A2: ["True-up", 14.5] };
  const snapshot = snapshotOf(sheets, { name: "Inherited.xlsx" });
  return {
    ...snapshot,
    sheets: snapshot.sheets.map((sheet) => (sheet.name === "Adjust" ? { ...sheet, visibility: "veryHidden" } : sheet)),
    calculation: { ...snapshot.calculation, iterate: true, maxChange: 1e-9 },
  };
}
