import { checksOf } from "../../analysis/structure/checks.ts";
import { groupBy } from "../../base/lists.ts";
import { coalesceCells, formatPosition } from "../../formula/address.ts";
import { displayText } from "../../workbook/display.ts";
import { isError } from "../../workbook/value.ts";
import { quote, type Rule } from "../fault.ts";

export const failingCheck: Rule = {
  name: "failing-check",
  *find(scan) {
    const failing = checksOf(scan.snapshot).filter(
      ({ cell, passing }) =>
        passing === false && !isError(scan.cell(cell)?.value) && scan.cell(cell)?.uncalculated === undefined,
    );
    // A master check only repeats the news.
    const causes = failing.filter(({ kind }) => kind !== "master");
    for (const run of groupBy(causes.length > 0 ? causes : failing, ({ cell }) => scan.formula(cell)).values()) {
      const [{ cell, kind, passValue }] = run;
      const shown = [scan.cell(cell)?.value ?? null, passValue].map((value) => quote(displayText(value)));
      yield {
        severity: kind === "identity" ? "error" : "warning",
        areas: coalesceCells(run.map((check) => check.cell)),
        message: `The workbook's own check fails: ${formatPosition(cell)} shows ${shown[0]} and passes at ${shown[1]}.`,
      };
    }
  },
};
