import { emptySnapshot, type Snapshot } from "../../workbook/snapshot.ts";
import { assumptions } from "./assumptions.ts";
import { layOut } from "./lay-out.ts";
import { checks, debt, valuation } from "./schedules.ts";
import { balanceSheet, cashFlow, income } from "./statements.ts";

/** A five-year operating model on which to try Crossfoot. Its formulas have no values yet. */
export function sampleWorkbook(): Snapshot {
  const sheets = [assumptions, income, cashFlow, balanceSheet, debt, valuation, checks];
  return {
    ...emptySnapshot("Larkspur Coffee.xlsx"),
    ...layOut(sheets, "Larkspur Coffee Roasters, an invented business. Inputs are blue."),
  };
}
