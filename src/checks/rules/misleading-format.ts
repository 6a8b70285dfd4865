import { isDate } from "../../analysis/structure/headings.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { isPercentage } from "../../analysis/structure/lines.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { groupBy } from "../../base/lists.ts";
import { type CellAddress, coalesceCells, formatPosition } from "../../formula/address.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import { defineRule, figure, quote } from "../rule.ts";

const MOST_CELLS = 5000;
/** A line of percentages that are all beyond this has been multiplied by 100 twice, or is of amounts. */
const HIGHEST_RATIO = 5;

function isMisshown(scan: Scan, cell: CellAddress): boolean {
  const size = Math.abs(scan.number(cell) ?? 0);
  if (isPercentage(scan, cell)) return size > HIGHEST_RATIO;
  const shown = shownIn(scan.snapshot, cell, size);
  if (isDate(scan.cell(cell))) return /19(?:0\d|1\d)/.test(shown);
  const isRatio = scan.typedNumber(cell) !== undefined || scan.formula(cell)?.calls.some(({ name }) => name === "/");
  return isRatio === true && size >= 0.01 && size < 1 && /^\D*[01]\D*$/.test(shown);
}

/**
 * A format that the work gave, and that makes all the figures of a line read as something else.
 *
 *     Margin   0.31   0.28    found under #,##0, which shows 0 and 0
 *     Share    31     28      found under 0%. One month's growth of 900% among others is left.
 */
export const misleadingFormat = defineRule({
  name: "misleading-format",
  needs: "change",
  *find(scan, { change }) {
    const formatOf = (cell: CellAddress) => scan.cell(cell)?.style?.numberFormat;
    const isGiven = (cell: CellAddress) =>
      change.written.has(cell) || formatOf(cell) !== change.earlierCell(cell)?.style?.numberFormat;
    const isFormatted = ({ value, style }: Cell) => typeof value === "number" && value !== 0 && style?.numberFormat;
    const cells = change.sections.areas
      .flatMap((area) =>
        scan.addressesIn(area, (at, cell) => isFormatted(cell) && isGiven(at) && !change.copy.checkAt(at)),
      )
      .slice(0, MOST_CELLS);
    // A typed figure is judged with its row, and a formula with its fill.
    const lines = groupBy(cells, (cell) => scan.formula(cell) ?? `${cell.row} ${formatOf(cell)} ${cell.sheet}`);
    for (const line of lines.values()) {
      const [first] = line;
      if (!line.every((cell) => isMisshown(scan, cell))) continue;
      const value = scan.number(first) ?? 0;
      const message = `${formatPosition(first)} holds ${figure(value)}, and its format shows that as ${quote(shownIn(scan.snapshot, first, value))}.`;
      yield { severity: "warning", areas: coalesceCells(line), message };
    }
  },
});
