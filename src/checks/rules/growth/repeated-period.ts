import { uniqBy } from "es-toolkit";
import { periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { isDate, isYear, textOf } from "../../../analysis/structure/headings.ts";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { ACROSS, DOWN } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import { defineRule, type Fault, quote } from "../../rule.ts";

/** Periods on either side of a repeat, which show that the timeline does not otherwise repeat. */
const AROUND = [-4, -3, -2, -1, 1, 2, 3];
const FEWEST_PERIODS = 4;

function periodAt(scan: Scan, cell: CellAddress): string | number | undefined {
  const [text, number] = [textOf(scan.cell(cell)), scan.number(cell)];
  if (text !== undefined)
    return says("periodHeading", periodShape(text)) || /^\D{0,8}\d{1,4}\D{0,2}$/.test(text) ? text : undefined;
  return isYear(number) || isDate(scan.cell(cell)) ? number : undefined;
}

function repeats(scan: Scan, cell: CellAddress): boolean {
  const before = ACROSS.step(cell, -1);
  const [own, other] = [scan.cell(cell), scan.cell(before)];
  if (own?.value !== other?.value && (typeof own?.value !== "string" || textOf(own) !== textOf(other))) return false;
  const period = periodAt(scan, cell);
  if (period === undefined || period !== periodAt(scan, before)) return false;
  const others = AROUND.flatMap((by) => periodAt(scan, ACROSS.step(cell, by)) ?? []);
  // A budget and an actual for one year are told apart by the row above or below.
  const isToldApart = [-1, 1].some(
    (by) => textOf(scan.cell(DOWN.step(cell, by))) !== textOf(scan.cell(DOWN.step(before, by))),
  );
  return others.length >= FEWEST_PERIODS - 1 && new Set(others).size === others.length && !isToldApart;
}

function repeated(scan: Scan, cell: CellAddress): Fault {
  const shown = shownIn(scan.snapshot, cell, scan.cell(cell)?.value ?? null).replace(/^(\d),(\d{3})$/, "$1$2");
  const message = `The period ${quote(shown)} appears twice in this timeline.`;
  return { severity: "warning", sharesCells: true, areas: [areaOf(cell)], message };
}

/** Only where a period is also skipped, as a stub period or a closing column may share its neighbour's heading. */
function* repeatedHeadings(scan: Scan): Generator<Fault> {
  for (const { name: sheet, rows } of scan.snapshot.sheets) {
    for (const [row, cells] of rows) {
      for (const [column, { value, formula }] of cells) {
        const isHeadingLike = formula === undefined && (typeof value === "string" || isYear(value));
        if (!isHeadingLike || cells.get(column - 1)?.value !== value) continue;
        const numberAt = (by: number) => Number(String(cells.get(column + by)?.value).replace(/\D/g, ""));
        const cell = { sheet, row, column };
        if (numberAt(1) - numberAt(-2) === 3 && repeats(scan, cell)) yield repeated(scan, cell);
      }
    }
  }
}

/**
 * A period that is in a timeline twice.
 *
 *     2029   2030   2031   2031    found
 *     2026   2026   2027   2027    left, as halves of years
 */
export const repeatedPeriod = defineRule({
  name: "repeated-period",
  needs: "change",
  *find(scan, { change }) {
    const isNew = (cell: CellAddress) =>
      [cell, ACROSS.step(cell, -1)].some((each) => change.earlierCell(each)?.value !== scan.cell(each)?.value);
    const cells = change.affected.areas.flatMap((area) =>
      scan.addressesIn({ ...area, right: area.right + 1 }, (cell) => repeats(scan, cell) && isNew(cell)),
    );
    for (const cell of uniqBy(cells, keyOf)) yield repeated(scan, cell);
  },
  audit: repeatedHeadings,
});
