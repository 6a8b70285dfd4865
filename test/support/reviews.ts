import { recalculate } from "../../src/calc/recalculate.ts";
import { snapshotOf } from "./workbooks.ts";

const across = (formula) => [..."BCDE"].map((column) => formula.replaceAll("#", column));

/** Tax is added to profit in every year, which no rule sees, and one year's costs are typed over, which one does. */
export const misreadModel = (others = {}) =>
  recalculate(
    snapshotOf({
      Inputs: {
        A1: [
          ["Cost ratio", 0.6],
          ["Tax rate", 0.25],
          ["Discount rate", 0.1],
        ],
      },
      Model: {
        A1: [
          ["Year", 2025, 2026, 2027, 2028],
          ["Sales", 1000, 1100, 1200, 1300],
          ["Costs", ...across("=#2*Inputs!$B$1").with(2, 700)],
          ["Profit", ...across("=#2-#3")],
          ["Tax", ...across("=#4*Inputs!$B$2")],
          ["Net income", ...across("=#4+#5")],
          ["Check", ...across('=IF(ABS(#2-#3-#4)<0.01,"OK","ERROR")')],
          [],
          ["NPV", "=NPV(Inputs!B3,B6:E6)"],
        ],
      },
      ...others,
    }),
  );

export const claim = (cells, fix, rest = {}) => ({
  cells: [cells].flat(),
  severity: "error",
  issue: "It is wrong.",
  fix,
  ...rest,
});
export const TAX_ADDED = claim("Model!B6:E6", "=B4-B5", { issue: "Net income adds the tax that it should deduct." });
export const reported = (...findings) => JSON.stringify({ findings });

/** Sheets that each take a section of their own. */
export const longSheets = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, sheet) => [
      `Part${sheet + 1}`,
      { A1: Array.from({ length: 55 }, (_, row) => [`A long note on the business, number ${row}. `.repeat(5)]) },
    ]),
  );
