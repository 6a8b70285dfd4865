import { partition } from "es-toolkit";
import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { evaluate } from "../../analysis/structure/evaluate.ts";
import { AreaSet, type Scan } from "../../analysis/structure/scan.ts";
import { areaAt, isCall } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, areaOf, type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { displayText } from "../../workbook/display.ts";
import { isError } from "../../workbook/snapshot.ts";
import { defineRule, place } from "../rule.ts";

const CAUSES: Readonly<Record<string, string>> = {
  "#DIV/0!": "It divides by zero or by a blank",
  "#N/A": "What it looks for is not there",
  "#NAME?": "It uses a function or name that Excel does not know",
  "#NUM!": "Its numbers have no valid result",
  "#REF!": "It refers to a cell that does not exist",
  "#VALUE!": "It is given text where it needs a number, or ranges that do not fit",
  "#SPILL!": "Other cells are in the way of its results",
};

type ErrorCell = CellAddress & { readonly error: string };

function errorCells(scan: Scan): ErrorCell[] {
  return scan
    .cellsWhere(({ value }) => isError(value))
    .map((cell) => ({ ...cell, error: displayText(scan.cell(cell)?.value ?? null) }));
}

/** NA() and a typed #N/A are how charts are told to leave a gap. */
function isDeliberate(scan: Scan, cell: ErrorCell): boolean {
  const formula = scan.formula(cell);
  return (
    cell.error === "#N/A" &&
    (!formula || formula.parts.some((part) => isCall(part, "NA") || (part.kind === "opaque" && part.text === "#N/A")))
  );
}

function zeroDivisor(scan: Scan, cell: ErrorCell): Area | undefined {
  const divisor = scan
    .formula(cell)
    ?.calls.map((call) => (call.name === "/" ? call.operands[1] : undefined))
    .find((term) => term?.kind === "reference" && evaluate(scan, term, cell) === 0);
  return cell.error === "#DIV/0!" && divisor?.kind === "reference" ? areaAt(divisor, cell) : undefined;
}

function causeOf(scan: Scan, cell: ErrorCell): string {
  if (!scan.formula(cell)) return "It was typed or pasted as a value";
  const divisor = zeroDivisor(scan, cell);
  if (divisor) return `It divides by ${place(divisor, cell)}, which is zero or blank`;
  return CAUSES[cell.error] ?? "None of the cells that it reads has this error";
}

/**
 * Error values, where they start.
 *
 *     Units   0
 *     Price   =90/B1    found
 *     Twice   =B2*2     only repeats it. =NA() is left too, as a gap in a chart.
 */
export const errorValue = defineRule({
  name: "error-value",
  needs: "values",
  isIndirect: true,
  *find(scan) {
    const fills = new RectIndex(scan.fills, ({ block }) => block);
    for (const [error, cells] of groupBy(errorCells(scan), (cell) => cell.error)) {
      const alike = new AreaSet(coalesceCells(cells));
      const isEcho = (cell: CellAddress) => scan.graph.precedents(cell).some(({ area }) => alike.overlaps(area));
      const [origins, others] = partition(
        cells,
        (cell) => scan.cell(cell)?.uncalculated === undefined && !isDeliberate(scan, cell) && !isEcho(cell),
      );
      for (const [isGap, group] of groupBy(others, (cell) => isDeliberate(scan, cell) && !!scan.formula(cell))) {
        const message = `${error} is new here.`;
        yield { severity: isGap ? "note" : "error", onlyIfNew: true, areas: coalesceCells(group), message };
      }
      const fillAt = (cell: CellAddress) => fills.search(areaOf(cell)).find(({ block }) => block.sheet === cell.sheet);
      const runs = groupBy(origins, (cell) => fillAt(cell) ?? `${cell.sheet}!${cell.column}`).values();
      // Formulas that differ may still divide by the same cell.
      const culpritOf = (run: [ErrorCell, ...ErrorCell[]]) => {
        const divisor = zeroDivisor(scan, run[0]);
        return divisor ? formatArea(divisor) : run;
      };
      for (const same of groupBy(runs, culpritOf).values()) {
        const message = `${error} starts here. ${causeOf(scan, same[0][0])}.`;
        yield { severity: "error", areas: coalesceCells(same.flat()), message };
      }
    }
  },
});
