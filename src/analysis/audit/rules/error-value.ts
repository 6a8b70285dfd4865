import { type CellAddress, coalesceCells } from "../../../formula/address.ts";
import { isError } from "../../../workbook/value.ts";
import { RectIndex } from "../../graph/rect-index.ts";
import { groupBy } from "../../grouping.ts";
import { evaluate } from "../evaluate.ts";
import { place, type Rule } from "../fault.ts";
import type { Scan } from "../scan.ts";
import { keyOf } from "../sums.ts";
import { areaAt, isCall } from "../term.ts";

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
  const found: ErrorCell[] = [];
  for (const { name: sheet, rows } of scan.snapshot.sheets) {
    for (const [row, cells] of rows) {
      for (const [column, { value }] of cells)
        if (isError(value)) found.push({ sheet, row, column, error: value.error });
    }
  }
  return found;
}

/** NA() and a typed #N/A are how charts are told to leave a gap. */
function isDeliberate(scan: Scan, cell: ErrorCell): boolean {
  const formula = scan.formula(cell);
  return (
    cell.error === "#N/A" &&
    (!formula || formula.parts.some((part) => isCall(part, "NA") || (part.kind === "opaque" && part.text === "#N/A")))
  );
}

function causeOf(scan: Scan, cell: CellAddress, error: string): string {
  const formula = scan.formula(cell);
  if (!formula) return "It was typed or pasted as a value";
  const divisor = formula.calls
    .map((call) => (call.name === "/" ? call.operands[1] : undefined))
    .find((term) => term?.kind === "reference" && evaluate(scan, term, cell) === 0);
  if (error === "#DIV/0!" && divisor?.kind === "reference")
    return `It divides by ${place(areaAt(divisor, cell), cell)}, which is zero or blank`;
  return CAUSES[error] ?? "None of the cells that it reads has this error";
}

export const errorValue: Rule = {
  name: "error-value",
  *find(scan) {
    for (const [error, cells] of groupBy(errorCells(scan), (cell) => cell.error)) {
      const index = new RectIndex(coalesceCells(cells), (area) => area);
      const isEcho = (cell: CellAddress) =>
        scan.graph.precedents(cell).some(({ area }) => index.search(area).some(({ sheet }) => sheet === area.sheet));
      const origins = cells.filter(
        (cell) => scan.cell(cell)?.uncalculated === undefined && !isDeliberate(scan, cell) && !isEcho(cell),
      );
      const runs = [...groupBy(origins, (cell) => scan.formula(cell)).values()];
      // Formulas that differ may still trip over the same cell.
      for (const alike of groupBy(
        runs,
        ([first]) => `${first.sheet}!${causeOf(scan, first, error)}${error === "#DIV/0!" ? "" : keyOf(first)}`,
      ).values()) {
        const message = `${error} starts here. ${causeOf(scan, alike[0][0], error)}.`;
        yield { severity: "error", areas: coalesceCells(alike.flat()), message };
      }
    }
  },
};
