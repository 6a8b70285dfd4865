import { range } from "es-toolkit";
import { match, says } from "../../analysis/lexicon/lexicon.ts";
import { evaluate, feedsBack } from "../../analysis/structure/evaluate.ts";
import { textOf } from "../../analysis/structure/headings.ts";
import { ACROSS, DIRECTIONS, type Direction, DOWN, isInLine, lengthOf } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import {
  addendsOf,
  areaAt,
  type Call,
  isCall,
  numberIn,
  type Reference,
  type Term,
} from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { heightOf } from "../../formula/rect.ts";
import type { ChangeSet } from "../change-set.ts";
import { spell } from "../evidence/difference.ts";
import { defineRule, figure, named, warnings } from "../rule.ts";
import { factorsOf } from "./lost-anchor.ts";
import { sampleOf } from "./matching/keys.ts";

const MONTHS = 12;
/** No loan runs this many years, and few charge this much a month. */
const BEYOND = { years: 36, lifetime: 59, monthlyRate: 0.025 };
const PERIOD_REACH = 8;

const scalesBy = (term: Term | undefined, operator: string): boolean =>
  isCall(term, operator) && term.operands.some((operand) => numberIn(operand) === MONTHS);

function mixedPeriods(scan: Scan, call: Call, cell: CellAddress): string | undefined {
  if (!isCall(call, "PMT", "PV", "FV", "IPMT", "PPMT", "CUMIPMT", "CUMPRINC")) return undefined;
  const [rate, count] = [call.operands[0], call.operands[isCall(call, "IPMT", "PPMT") ? 2 : 1]];
  const [perPeriod, periods] = [evaluate(scan, rate, cell), evaluate(scan, count, cell)];
  const counter = count?.kind === "reference" ? cornerOf(areaAt(count, cell)) : undefined;
  const name = counter ? `${scan.rowLabel(counter)} ${scan.columnLabel(counter)}` : "";
  // A working life or a concession does run for 36 or 48 years, so a count that has a cell of its own must say months.
  const isInMonths = counter
    ? says("months", name) || (periods > BEYOND.lifetime && !says("years", name))
    : periods >= BEYOND.years;
  const isMonthly = scalesBy(count, "*") || (isInMonths && periods % MONTHS === 0);
  if (isMonthly && perPeriod >= BEYOND.monthlyRate)
    return `${call.name} charges ${figure(100 * perPeriod)}% in each of ${periods} periods: a yearly rate over months.`;
  const isYears = periods < MONTHS / 2 || (periods <= BEYOND.years && periods % 5 === 0);
  return scalesBy(rate, "/") && counter && isYears && !says("months", name)
    ? `${call.name} has a monthly rate and only ${periods} periods, which look like years.`
    : undefined;
}

/** NPV discounts its first flow by a period, and this one stands under period 0. */
function discountsOutset(scan: Scan, call: Call, cell: CellAddress): string | undefined {
  const flows = isCall(call, "NPV") ? call.operands[1] : undefined;
  if (flows?.kind !== "reference" || scan.formula(cell)?.calls.some((each) => isCall(each, "*"))) return undefined;
  const area = areaAt(flows, cell);
  const [first, direction] = [cornerOf(area), heightOf(area) > 1 ? DOWN : ACROSS];
  const periodAt = (at: CellAddress) =>
    scan.number(at) ?? Number(/^\D*(\d+)\D*$/.exec(textOf(scan.cell(at)) ?? "")?.[1]);
  const isOutset = range(1, PERIOD_REACH + 1).some((by) =>
    [0, 1, 2].every((period) => periodAt(direction.step(direction.cross.step(first, -by), period)) === period),
  );
  // An outlay that is not worked out as the flows after it are is made at the start.
  const [next, later] = [1, 2].map((by) => direction.step(first, by));
  const isOutlay =
    next &&
    later &&
    (scan.number(first) ?? 0) < 0 &&
    (scan.number(next) ?? 0) > 0 &&
    scan.formula(next) !== undefined &&
    scan.formula(next) === scan.formula(later) &&
    scan.formula(first) !== scan.formula(next) &&
    scan.formula(cell)?.term === call;
  return isOutset || isOutlay
    ? `NPV discounts ${formatPosition(first)} by a period, though it is the ${isOutset ? "flow of period 0" : "outlay at the start"}.`
    : undefined;
}

/** A rate that is named as a yearly one, applied whole in each month of a timeline. */
function yearlyEachMonth(scan: Scan, fill: Fill): string | undefined {
  const { block, first, formula } = fill;
  if (formula.calls.length === 0 || !formula.calls.every((call) => isCall(call, "*"))) return undefined;
  const direction = DIRECTIONS.find((way) => lengthOf(block, way) >= MONTHS / 2);
  const [rate, other] = factorsOf(fill).filter((factor) => direction && !direction.axis(factor)[0].relative);
  if (!direction || !rate || other || formula.references.length !== 2) return undefined;
  const input = cornerOf(areaAt(rate, first));
  const label = scan.rowLabel(input);
  const isYearly =
    scan.typedNumber(input) &&
    says("yearly", label) &&
    says("compounding", label) &&
    !says("yearly", direction.label(scan, first));
  if (!isYearly || formula.parts.some((part) => (numberIn(part) ?? 1) ** 2 !== 1)) return undefined;
  const [one = "", next = ""] = [0, 1].map((by) => direction.cross.label(scan, direction.step(first, by)));
  const isMonthly =
    says("months", one) || (says("month", one) && match("month", one)?.[0] !== match("month", next)?.[0]);
  return isMonthly ? `${named(scan, input)} is a yearly rate, and this applies all of it in each month.` : undefined;
}

/** The `1+rate` and `1-rate` that a formula multiplies or divides by. */
function upliftsIn(scan: Scan, cell: CellAddress): { key: string; rate: CellAddress }[] {
  return (scan.formula(cell)?.calls ?? [])
    .filter((call) => isCall(call, "*", "/"))
    .flatMap(({ name, operands }) =>
      operands.flatMap((operand) => {
        const [one, rate, more] = addendsOf(operand);
        const isUplift = numberIn(one?.term) === 1 && rate?.term.kind === "reference" && !more;
        return isUplift
          ? { key: name + spell(operand, cell), rate: cornerOf(areaAt(rate.term as Reference, cell)) }
          : [];
      }),
    );
}

function misappliedUplift(scan: Scan, cell: CellAddress): string | undefined {
  for (const { key, rate } of upliftsIn(scan, cell)) {
    const typed = scan.typedNumber(rate) ?? 0;
    if (typed >= 2) return `${named(scan, rate)} is ${figure(typed)}, which this applies as ${figure(100 * typed)}%.`;
    // Growth is applied again in each period, and each period has a column of its own.
    const items = scan
      .areasReadBy(cell)
      .filter((area) => isInLine(area, cell, DOWN))
      .flatMap((area) => [...(membersAt(scan, cornerOf(area))?.values() ?? [])]);
    if (items.length > 1 && items.every((item) => upliftsIn(scan, item.cell).some((each) => each.key === key)))
      return `This applies ${named(scan, rate)} to a total whose items have had it applied already.`;
  }
  return undefined;
}

/** A balance that is run down to exactly nothing, and then on below it. */
function overruns({ scan, written }: ChangeSet, fill: Fill): string | undefined {
  const passesNothing = (cell: CellAddress, direction: Direction) => {
    const [twoBefore = 0, before = 1, own = 0] = [-2, -1, 0].map((by) => scan.number(direction.step(cell, by)));
    const isSpent = twoBefore > 0 && Math.abs(before) < 0.005 && own < -0.005;
    return isSpent && written.has(cell) && feedsBack(scan, scan.areasReadBy(cell), direction.step(cell, -1), 12);
  };
  const cell = sampleOf(fill).find((each) =>
    DIRECTIONS.some((way) => lengthOf(fill.block, way) > 1 && passesNothing(each, way)),
  );
  return cell && `The balance is used up just before ${formatPosition(cell)}, and the schedule goes on below zero.`;
}

function misapplied(scan: Scan, fill: Fill): string | undefined {
  const { first, formula } = fill;
  const ofCall = (call: Call) => mixedPeriods(scan, call, first) ?? discountsOutset(scan, call, first);
  return formula.calls.map(ofCall).find(Boolean) ?? misappliedUplift(scan, first) ?? yearlyEachMonth(scan, fill);
}

/**
 * A rate or a charge that is applied for the wrong period, twice, or for too long.
 *
 *     Rate      6%
 *     Months    48
 *     Payment   =PMT(B1,B2,-B3)    found. With B1/12 it is left.
 */
export const misappliedRate = defineRule({
  name: "misapplied-rate",
  needs: "change",
  find: (scan, { change }) => warnings(change.fills, (fill) => misapplied(scan, fill) ?? overruns(change, fill)),
  audit: (scan) => warnings(scan.fills, (fill) => misapplied(scan, fill)),
});
