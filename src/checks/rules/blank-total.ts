import { isAside, periodShape, says } from "../../analysis/lexicon/lexicon.ts";
import { textOf } from "../../analysis/structure/headings.ts";
import { ACROSS, cellsAlong, DOWN, isAmount, isPercentage } from "../../analysis/structure/lines.ts";
import { saysTotal } from "../../analysis/structure/sums.ts";
import { type Area, type CellAddress, coalesceCells } from "../../formula/address.ts";
import { isFilled } from "../../workbook/cells.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault } from "../rule.ts";

/** A column of amounts ends just above the cell. */
function endsList({ scan }: ChangeSet, cell: CellAddress): boolean {
  const items = [DOWN.step(cell, -1), DOWN.step(cell, -2)];
  return items.every((item) => isAmount(scan, item) && !isPercentage(scan, item));
}

/** The cells to the right of a label, up to the next table's own labels. */
function cellsAfter({ scan }: ChangeSet, section: Area, label: CellAddress): CellAddress[] {
  const line = cellsAlong(label, ACROSS, label.column + 1, section.right);
  const start = line.findIndex((cell) => scan.number(DOWN.step(cell, -1)) !== undefined);
  const end = line.findIndex(
    (cell, index) => index > start && typeof scan.cell(DOWN.step(cell, -1))?.value === "string",
  );
  return end < 0 ? line : line.slice(0, end);
}

function blanksAfter(change: ChangeSet, section: Area, label: CellAddress): Fault[] {
  const { scan, written } = change;
  const line = cellsAfter(change, section, label);
  const empty = line.filter((cell) => !isFilled(scan.cell(cell)) && endsList(change, cell));
  const additive = empty.filter((cell) => !says("notAdditive", scan.columnLabel(cell)));
  const blanks = additive.length > 0 ? additive : empty;
  const isDue = additive.length > 0 && !isAside(textOf(scan.cell(label)) ?? "");
  const [first] = blanks;
  if (!first) return [];
  const totals = line.filter((cell) => isFilled(scan.cell(cell)));
  const period = (cell: CellAddress) => periodShape(scan.columnLabel(cell));
  const isGap = blanks.some(
    (blank) => period(blank).includes("#") && totals.some((total) => period(total) === period(blank)),
  );
  const isEmptyRow = totals.length === 0 && !isAmount(scan, DOWN.step(first, 1));
  const isNewColumn = (cell: CellAddress) => !isFilled(change.earlierCell(DOWN.step(cell, -1)));
  const isOwn = written.has(label) || blanks.some((cell) => written.has(cell) || isNewColumn(cell));
  const message = `${change.name(first)} is blank, under figures that it should add up.`;
  const severity = isDue && (isEmptyRow || isGap) ? "warning" : "note";
  return [{ severity, areas: coalesceCells(blanks), message, inherited: !isOwn }];
}

/**
 * A row that is called a total, and is blank under figures.
 *
 *             FY26     FY27
 *     Staff   20       23
 *     Total   =B1+B2            FY27 is found. Under a heading such as "Price" it is a note.
 */
export const blankTotal = defineRule({
  name: "blank-total",
  needs: "change",
  *find(scan, { change, log }) {
    log.checked.push("Blank totals.");
    for (const section of change.sections.areas) {
      const labels = scan.addressesIn(
        section,
        (_, cell) => typeof cell.value === "string" && saysTotal(textOf(cell) ?? ""),
      );
      for (const label of labels) yield* blanksAfter(change, section, label);
    }
  },
});
