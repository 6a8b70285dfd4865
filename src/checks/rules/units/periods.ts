import { monthOf } from "../../../analysis/lexicon/figure-words.ts";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { MONTH, periodIn, type Unit, YEAR } from "../../../analysis/lexicon/unit-words.ts";
import { feedsBack } from "../../../analysis/structure/evaluate.ts";
import { isYear } from "../../../analysis/structure/headings.ts";
import { DIRECTIONS, lengthOf } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, areaAt, isCall, isOneCell, type Term } from "../../../analysis/structure/term.ts";
import { type CellAddress, cornerOf } from "../../../formula/address.ts";
import { wordsOf } from "../../claims/claims.ts";
import { named } from "../../rule.ts";
import { isTimeline } from "../schedule/periods.ts";

const CARRY_REACH = 30;

const labelled = (scan: Scan, cell: CellAddress): Unit | undefined =>
  periodIn(scan.rowLabel(cell)) ?? periodIn(scan.columnLabel(cell));

/** The step of the timeline that a fill runs along. */
function stepOf(scan: Scan, { block, first }: Fill): Unit | undefined {
  const direction = DIRECTIONS.find((way) => lengthOf(block, way) > 2 && isTimeline(scan, first, way));
  if (!direction) return undefined;
  const headings = [first, direction.step(first, 1)].map((cell) => direction.cross.label(scan, cell));
  const [month, next] = headings.map((heading) => wordsOf(heading).map(monthOf).find(Boolean));
  if (month && next) return next === (month % 12) + 1 ? MONTH : undefined;
  if (headings.every((heading) => says("months", heading))) return MONTH;
  const [year = 0, later] = headings.map((heading) => Number(heading.replace(/\D/g, "")));
  return isYear(year) && later === year + 1 ? YEAR : undefined;
}

/** An amount or a rate for one period, taken as it is into a line for another. */
export function otherPeriod(scan: Scan, fill: Fill): string | undefined {
  const { first, formula } = fill;
  if (!formula.calls.every((call) => isCall(call, "*", "ROUND"))) return undefined;
  const sourceOf = (term: Term) => {
    const cell = term.kind === "reference" && isOneCell(term) ? cornerOf(areaAt(term, first)) : undefined;
    const unit = cell && scan.number(cell) ? labelled(scan, cell) : undefined;
    return cell && unit ? [{ term, cell, unit }] : [];
  };
  const addends = addendsOf(formula.term).flatMap(({ term }) => sourceOf(term));
  const own = labelled(scan, first) ?? stepOf(scan, fill) ?? addends[0]?.unit;
  // The rate compounds: each period's figure depends on this line in the period before.
  const isCarried = DIRECTIONS.some(
    (way) => lengthOf(fill.block, way) > 1 && feedsBack(scan, scan.areasReadBy(way.step(first, 1)), first, CARRY_REACH),
  );
  const other = formula.references.flatMap(sourceOf).find(({ term, cell, unit }) => {
    if (!own || unit === own) return false;
    // What is left of a year's budget runs down month by month.
    if (addends.some((addend) => addend.term === term)) return formula.references.every(isOneCell);
    // A yearly fee times a month's new members is that month's takings, and a yearly bonus rate applies to any pay.
    const isRate = Math.abs(scan.number(cell) ?? 1) < 1;
    if (unit.size > own.size) return isRate && formula.references.length === 2 && isCarried;
    const isFixed = term.kind === "reference" && !term.rows[0].relative;
    const hasCount = scan.areasReadBy(first).some((area) => (scan.number(cornerOf(area)) ?? 0) <= 12);
    return !isRate && own === YEAR && unit === MONTH && isFixed && !hasCount;
  });
  return other && `${named(scan, other.cell)} is for a ${other.unit.name}, and this takes it for a ${own?.name}.`;
}
