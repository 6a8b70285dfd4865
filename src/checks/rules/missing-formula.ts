import { range } from "es-toolkit";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import { ACROSS, between, DOWN } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import { isFilled } from "../../workbook/cells.ts";
import { isCalculated } from "../evidence/series.ts";
import { defineRule, type Fault, filledWith } from "../rule.ts";

const WIDEST_GAP = 2;
const SHORTEST_ROW = 3;
const REACH = 4;

/** The nearest row of formulas on one side has the same one here as in the period before. */
function goesOn(scan: Scan, last: CellAddress, cell: CellAddress, side: number): boolean {
  const by = range(1, REACH + 1).find((each) => scan.number(DOWN.step(last, side * each)) !== undefined);
  const [before, here] = [last, cell].map((each) => DOWN.step(each, side * (by ?? 0)));
  return Boolean(by && before && here && isCalculated(scan, here) && scan.formula(before) === scan.formula(here));
}

function gapAfter(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  const last = { ...first, column: block.right };
  const next = range(1, WIDEST_GAP + 2).find((by) => isFilled(scan.cell(ACROSS.step(last, by))));
  const resumes = next !== undefined && scan.formula(ACROSS.step(last, next)) === formula;
  if (next === 1 || (next !== undefined && !resumes)) return undefined;
  const cells = range(1, next ?? 2).map((by) => ACROSS.step(last, by));
  const [start = last, end = last] = [cells[0], cells.at(-1)];
  const isEnclosed = (cell: CellAddress) => [-1, 1].every((side) => goesOn(scan, last, cell, side));
  // A row that ends well before the others has run its term.
  if (!cells.every(isEnclosed) || (!resumes && isEnclosed(ACROSS.step(end, 1)))) return undefined;
  const hasInputs = (cell: CellAddress) =>
    areasAt(formula.references, cell).every((area) => scan.number(cornerOf(area)) !== undefined);
  const readsOwnPeriod = formula.references.some(({ columns }) => columns[0].relative);
  if (!readsOwnPeriod || !hasInputs(start)) return undefined;
  return {
    severity: "warning",
    ifNew: "note",
    areas: [between(start, end)],
    message: `The row's formula (see ${formatPosition(last)}) is missing here, though its inputs are there and the rows around it go on.`,
    fix: filledWith(formula.pattern),
  };
}

/**
 * A period or two left empty in a filled row.
 *
 *     Cash     =B9   =C9   =D9   =E9   =F9
 *     Loans    =B7   =C7   =D7         =F7    found, as is a last period alone. A spacer column is left.
 *     Equity   =B8   =C8   =D8   =E8   =F8
 */
export const missingFormula = defineRule({
  name: "missing-formula",
  needs: "values",
  find: (scan) =>
    scan.fills
      .filter(({ block }) => heightOf(block) === 1 && widthOf(block) >= SHORTEST_ROW)
      .flatMap((fill) => gapAfter(scan, fill) ?? []),
});
