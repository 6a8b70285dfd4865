import { whatIfResults } from "../../analysis/saved/cases.ts";
import { isHeading } from "../../analysis/structure/lines.ts";
import { AreaSet, cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { groupBy } from "../../base/lists.ts";
import { areaOf, type CellAddress, coalesceCells } from "../../formula/address.ts";
import { contains, widthOf } from "../../formula/rect.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { defineRule, type Fault, quote } from "../rule.ts";

/** A convention is what at least this many cells, and this share of their kind, agree on. */
const LEAST = { cells: 8, share: 0.8 };

const colourOf = (scan: Scan, cell: CellAddress): string => scan.cell(cell)?.style?.fontColor ?? "#000000";
const formatsKnown = (sheet: Sheet | undefined, { row, column }: CellAddress): boolean =>
  sheet?.formatsRead?.some((rect) => contains(rect, row, column)) ?? true;

/**
 * Departures from the workbook's own input colour. A workbook with no such habit is left.
 *
 *     Price     20       blue, as eight or more inputs are
 *     Units     540      black: found
 *     Revenue   =B1*B2   found if it is blue
 */
function* inputColour(scan: Scan): Generator<Fault> {
  const isInput = ({ value, formula, spilled }: Cell) => typeof value === "number" && formula === undefined && !spilled;
  if (scan.cellsWhere((cell) => cell.style?.fontColor !== undefined && isInput(cell)).length < LEAST.cells) return;
  const tables = new AreaSet(whatIfResults(scan.snapshot));
  const typed = scan
    .cellsWhere(isInput)
    .filter((cell) => formatsKnown(scan.sheet(cell.sheet), cell) && !isHeading(scan, cell) && !tables.has(cell));
  const [colour, inputs = []] =
    [...groupBy(typed, (cell) => colourOf(scan, cell))].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (colour === "#000000" || inputs.length < Math.max(LEAST.cells, LEAST.share * typed.length)) return;
  const formulas = scan.fills.filter(
    ({ first, formula }) => !formula.isConstant && formatsKnown(scan.sheet(first.sheet), first),
  );
  const dressed = formulas.filter(({ first }) => colourOf(scan, first) === colour);
  if (dressed.length > (1 - LEAST.share) * formulas.length) return;
  const plain = typed.filter((cell) => colourOf(scan, cell) !== colour && scan.graph.isReferenced(cell));
  const habit = `Inputs in this workbook have the font colour ${colour}`;
  if (plain.length > 0)
    yield { severity: "note", areas: coalesceCells(plain), message: `${habit}, and these typed numbers do not.` };
  if (dressed.length > 0)
    yield {
      severity: "note",
      areas: dressed.map(({ block }) => block),
      message: `${habit}, and so do these formulas.`,
    };
}

/** A percentage among amounts in one filled row, or the reverse. */
function* strayFormats(scan: Scan, { block }: Fill): Generator<Fault> {
  if (block.top !== block.bottom || widthOf(block) < 4) return;
  const cells = cellsOf([block]);
  const formatOf = (cell: CellAddress) => scan.cell(cell)?.style?.numberFormat ?? "General";
  const [odd, usual] = [...groupBy(cells, (cell) => formatOf(cell).includes("%")).values()].sort(
    (a, b) => a.length - b.length,
  );
  if (odd?.length !== 1 || !usual) return;
  const message = `This has the format ${quote(formatOf(odd[0]))} where the rest of its row has ${quote(formatOf(usual[0]))}.`;
  yield { severity: "note", areas: [areaOf(odd[0])], message };
}

export const convention = defineRule({
  name: "convention",
  needs: "values",
  *find(scan) {
    yield* inputColour(scan);
    for (const fill of scan.fills) yield* strayFormats(scan, fill);
  },
});
