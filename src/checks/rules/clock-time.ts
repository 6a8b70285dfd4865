import { getFormatDateInfo } from "numfmt";
import { evaluate } from "../../analysis/structure/evaluate.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isCall, numberIn, type Term } from "../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { defineRule, figure, warnings } from "../rule.ts";
import { sampleOf } from "./matching/keys.ts";
import { readersOf } from "./neighbours.ts";

const HOURS = 24;
const MINUTES = 1440;
/** A typed time may have been cut to four decimals. */
const SLACK = 0.08;

const formatOf = (scan: Scan, cell: CellAddress): string => scan.cell(cell)?.style?.numberFormat ?? "General";

function showsClock(format: string): boolean {
  const { hours, day, month, year } = getFormatDateInfo(format);
  return hours && !day && !month && !year;
}

const scalesDays = (scan: Scan, cell: CellAddress): boolean =>
  scan.formula(cell)?.parts.some((part) => [HOURS, MINUTES].includes(numberIn(part) ?? 0)) === true;

/** The time of day that a term reads, as a part of a day. */
function timeIn(scan: Scan, term: Term, home: CellAddress): number | undefined {
  const inner = isCall(term, "TIMEVALUE", "VALUE", "HOUR") ? term.operands[0] : term;
  if (inner?.kind !== "reference") return undefined;
  const cell = cornerOf(areaAt(inner, home));
  const value = scan.cell(cell)?.value;
  const [, hours, minutes] = /^(\d\d?):(\d\d)$/.exec(typeof value === "string" ? value : "") ?? [];
  if (hours) return (Number(hours) * 60 + Number(minutes)) / MINUTES;
  if (typeof value !== "number" || value < 0 || value >= 1) return undefined;
  const isUsedAsTime = showsClock(formatOf(scan, home)) || scalesDays(scan, home);
  const isOnMinute = Math.abs(value * MINUTES - Math.round(value * MINUTES)) < SLACK;
  return showsClock(formatOf(scan, cell)) || (isUsedAsTime && isOnMinute) ? value : undefined;
}

/** The first two times of day of which one is taken from the other. */
function spanAt(scan: Scan, cell: CellAddress): { start: number; end: number } | undefined {
  for (const part of scan.formula(cell)?.parts.filter(({ kind }) => kind === "sum") ?? []) {
    const [end, start] = [1, -1].map((sign) => {
      const addend = addendsOf(part).find((each) => each.sign === sign && !each.summed);
      return addend && timeIn(scan, addend.term, cell);
    });
    if (start !== undefined && end !== undefined) return { start, end };
  }
  return undefined;
}

function pastMidnight(scan: Scan, fill: Fill): string | undefined {
  if (fill.formula.calls.some((call) => isCall(call, "MOD", "<", "<=", ">", ">="))) return undefined;
  // A few minutes early is no night's work.
  const cell = sampleOf(fill).find((each) => {
    const span = spanAt(scan, each);
    const isCorrected = readersOf(scan, areaOf(each)).some((reader) =>
      scan.formula(reader)?.calls.some((call) => isCall(call, "MOD", "<")),
    );
    const isLost = (scan.number(each) ?? 0) <= 0 || fill.formula.calls.some((call) => isCall(call, "ABS"));
    return span && span.start - span.end > 0.25 && isLost && !isCorrected;
  });
  return cell && `In ${formatPosition(cell)} the end is past midnight, and the difference does not allow for it.`;
}

/** The same with the hours typed as whole numbers, as in 22 and 6. */
function pastMidnightInHours(scan: Scan, fill: Fill): string | undefined {
  const spans = sampleOf(fill).map((cell) => {
    const members = [...(membersAt(scan, cell)?.values() ?? [])];
    const [end = -1, start = -1] = [1, -1].map(
      (weight) => members.filter((each) => each.weight === weight).map((each) => scan.typedNumber(each.cell))[0],
    );
    return { cell, start, end };
  });
  const isOfHours = spans.every(({ start, end }) => Math.min(start, end) >= 0 && Math.max(start, end) <= HOURS);
  const nights = spans.filter(({ start, end }) => start >= 17 && end <= 9);
  const [night] = nights;
  if (
    !night ||
    !isOfHours ||
    spans.filter(({ start, end }) => end - start >= 3).length + nights.length < Math.max(3, spans.length)
  )
    return undefined;
  return nights.length < spans.length
    ? `In ${formatPosition(night.cell)} the end is past midnight, and the difference does not allow for it.`
    : undefined;
}

/** A day's worth or more, in a format or a function that starts again at 24 hours. */
function wrapsAround(scan: Scan, fill: Fill): string | undefined {
  const isDuration = (cell: CellAddress) =>
    [...(membersAt(scan, cell)?.values() ?? [])].some((member) => spanAt(scan, member.cell)) ||
    scan.formula(cell)?.references.some((reference) => areaAt(reference, cell).top < areaAt(reference, cell).bottom);
  for (const cell of sampleOf(fill)) {
    const format = formatOf(scan, cell);
    const wrapped = fill.formula.calls.find(
      (call) =>
        isCall(call, "HOUR") ||
        (isCall(call, "TEXT") &&
          call.operands[1]?.kind === "literal" &&
          /^h+:mm/i.test(String(call.operands[1].value))),
    );
    const days = wrapped
      ? evaluate(scan, wrapped.operands[0], cell)
      : showsClock(format) && !format.includes("[") && isDuration(cell)
        ? (scan.number(cell) ?? 0)
        : 0;
    const keepsDays = fill.formula.calls.some((call) => isCall(call, "INT", "DAY"));
    if (days >= 1 && days < 1000 && !keepsDays)
      return `${formatPosition(cell)} comes to ${figure(days * HOURS)} hours, and shows only those beyond whole days. [h]:mm shows all.`;
  }
  return undefined;
}

/** A difference of times is a part of a day, and this prices it as hours. */
function pricedAsHours(scan: Scan, { first, formula }: Fill): string | undefined {
  const isDays = (cell: CellAddress): boolean => spanAt(scan, cell) !== undefined && !scalesDays(scan, cell);
  const [product] = formula.calls.filter((call) => isCall(call, "*"));
  const read = scan.areasReadBy(first).map(cornerOf);
  const isTotalOfDays = (cell: CellAddress) =>
    [...(membersAt(scan, cell)?.values() ?? [])].some((each) => isDays(each.cell));
  const span = [first, ...read].find((cell) => isDays(cell) || (cell !== first && isTotalOfDays(cell)));
  const isScaled = [first, ...read].some((cell) => scalesDays(scan, cell) || scan.number(cell) === HOURS);
  const isPlain = formula.calls.every((call) => isCall(call, "*", "MOD", "ROUND"));
  const hasRate = read.some((cell) => (scan.number(cell) ?? 0) > 7 && !isTotalOfDays(cell));
  return product && span && hasRate && isPlain && !isScaled && !showsClock(formatOf(scan, first))
    ? `${formatPosition(span)} is a part of a day, and this multiplies it as if it were hours.`
    : undefined;
}

/**
 * Times of day that are worked with as if the clock did not go round.
 *
 *     22:00   06:00   =(B1-A1)*24          found. With MOD(B1-A1,1) it is left.
 *     Week            =SUM(D1:D5)          found, if it is 40 hours and shows 16:00
 */
export const clockTime = defineRule({
  name: "clock-time",
  needs: "change",
  find: (scan, { change }) =>
    warnings(
      scan.fills.filter(
        ({ block }) =>
          change.written.overlaps(block) ||
          scan
            .areasReadBy({ sheet: block.sheet, row: block.bottom, column: block.right })
            .some((area) => change.written.overlaps(area)),
      ),
      (fill) =>
        pastMidnight(scan, fill) ??
        pastMidnightInHours(scan, fill) ??
        wrapsAround(scan, fill) ??
        pricedAsHours(scan, fill),
    ),
});
