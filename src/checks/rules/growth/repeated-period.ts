import { uniqBy } from "es-toolkit";
import { periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { isDate, isYear, textOf } from "../../../analysis/structure/headings.ts";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { ACROSS, DOWN } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, quote } from "../../rule.ts";

/** Periods on either side of a repeat, which show that the timeline does not otherwise repeat. */
const AROUND = [-4, -3, -2, -1, 1, 2, 3];
const FEWEST_PERIODS = 4;

function periodAt(scan: Scan, cell: CellAddress): string | number | undefined {
  const [text, number] = [textOf(scan.cell(cell)), scan.number(cell)];
  if (text !== undefined)
    return says("periodHeading", periodShape(text)) || /^\D{0,8}\d{1,4}\D{0,2}$/.test(text) ? text : undefined;
  return isYear(number) || isDate(scan.cell(cell)) ? number : undefined;
}

function repeats(change: ChangeSet, cell: CellAddress): boolean {
  const { scan } = change;
  const [period, before] = [periodAt(scan, cell), ACROSS.step(cell, -1)];
  if (period === undefined || period !== periodAt(scan, before)) return false;
  const others = AROUND.flatMap((by) => periodAt(scan, ACROSS.step(cell, by)) ?? []);
  const wasSo = [cell, before].every((each) => change.earlierCell(each)?.value === scan.cell(each)?.value);
  // A budget and an actual for one year are told apart by the row above or below.
  const isToldApart = [-1, 1].some(
    (by) => textOf(scan.cell(DOWN.step(cell, by))) !== textOf(scan.cell(DOWN.step(before, by))),
  );
  return others.length >= FEWEST_PERIODS - 1 && new Set(others).size === others.length && !wasSo && !isToldApart;
}

/**
 * A period that the change has put in a timeline twice.
 *
 *     2029   2030   2031   2031    found
 *     2026   2026   2027   2027    left, as halves of years
 */
export const repeatedPeriod = defineRule({
  name: "repeated-period",
  needs: "change",
  *find(scan, { change }) {
    const wide = change.affected.areas.flatMap((area) => scan.addressesIn({ ...area, right: area.right + 1 }));
    for (const cell of uniqBy(
      wide.filter((each) => repeats(change, each)),
      keyOf,
    )) {
      const shown = shownIn(scan.snapshot, cell, scan.cell(cell)?.value ?? null).replace(/^(\d),(\d{3})$/, "$1$2");
      yield {
        severity: "warning",
        sharesCells: true,
        areas: [areaOf(cell)],
        message: `The period ${quote(shown)} appears twice in this timeline.`,
      };
    }
  },
});
