import { evaluate, feedsBack } from "../../../analysis/structure/evaluate.ts";
import { DIRECTIONS, type Direction, lengthOf, moveTo } from "../../../analysis/structure/lines.ts";
import { AreaSet, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { linkAt } from "../../../analysis/structure/sums.ts";
import { type Call, isCall, numberIn, partsOf, referencesIn } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, formatPosition } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, type Fault, figure } from "../../rule.ts";
import { upstreamOf } from "../neighbours.ts";

const SHORTEST = 3;
const REACH = { steps: 5, cells: 40 };
/** No rounding of the instalments leaves more than this part of the amount. */
const MOST_ROUNDING = 0.01;

/** An amount that a formula spreads over a number of periods. */
interface Spread {
  readonly amount: number;
  readonly periods: number;
  /** Absent for an annuity, whose first step is part interest. */
  readonly step?: number;
}

function spreadIn(scan: Scan, call: Call, cell: CellAddress): Spread | undefined {
  const operand = (index: number) => evaluate(scan, call.operands[index], cell);
  const isByYear = scan
    .formula(cell)
    ?.calls.some(
      (each) => isCall(each, "*") && numberIn(each.operands[1]) === 12 && each.operands.flatMap(partsOf).includes(call),
    );
  if (isCall(call, "PMT")) return { amount: Math.abs(operand(2)), periods: operand(1) / (isByYear ? 12 : 1) };
  if (isCall(call, "PPMT")) return { amount: Math.abs(operand(3)), periods: operand(2) };
  if (isCall(call, "SLN"))
    return { amount: operand(0), periods: operand(2), step: (operand(0) - operand(1)) / operand(2) };
  const [, divisor] = isCall(call, "/") ? call.operands : [];
  const isTerm = divisor && referencesIn(divisor).length > 0;
  return isTerm ? { amount: operand(0), periods: operand(1), step: operand(0) / operand(1) } : undefined;
}

function unfinished({ scan }: ChangeSet, { block, first }: Fill, direction: Direction): Fault | undefined {
  const isCarried = (cell: CellAddress) =>
    scan.number(cell) !== undefined && feedsBack(scan, scan.areasReadBy(cell), direction.step(cell, -1), REACH.cells);
  const last = moveTo(first, direction, direction.ends(block)[1]);
  // An opening balance only repeats a closing one, and a last period with its own formula is judged by that.
  if (lengthOf(block, direction) < SHORTEST - 1 || linkAt(scan, last) || !isCarried(last)) return undefined;
  if (isCarried(direction.step(last, 1))) return undefined;
  let head = first;
  while (isCarried(head)) head = direction.step(head, -1);
  const isOpening = scan.typedNumber(head) !== undefined || linkAt(scan, head) !== undefined;
  const count = direction.index(last) - direction.index(head) + (isOpening ? 0 : 1);
  const [start = 0, second = 0, end = 0] = [head, direction.step(head, 1), last].map((cell) => scan.number(cell));
  const sources = upstreamOf(scan, isOpening ? direction.step(head, 1) : head, REACH.steps);
  const calls = sources.flatMap((cell) => scan.formula(cell)?.calls.map((call) => ({ call, cell })) ?? []);
  const spread = calls
    .flatMap(({ call, cell }) => spreadIn(scan, call, cell) ?? [])
    .find(({ amount, periods, step }) => {
      const opening = isOpening ? start : start + (step ?? start - second);
      const isOfBalance =
        step === undefined ? Math.abs(opening / amount - 1) < 0.05 : amount <= 1.001 * opening && 2 * amount >= opening;
      const isFirstStep =
        step === undefined ||
        (isOpening
          ? Math.abs((start - second) / step - 1) < 0.01
          : sources.some((cell) => Math.abs((scan.number(cell) ?? 0) / opening - 1) < 1e-3));
      const isWholeTerm = count >= periods - Number(step === undefined && periods >= 12);
      return Number.isInteger(periods) && periods >= SHORTEST && isOfBalance && isFirstStep && isWholeTerm;
    });
  if (!spread) return undefined;
  const decimals = calls.flatMap(({ call, cell }) =>
    /^ROUND/.test(call.name) ? evaluate(scan, call.operands[1], cell) : [],
  );
  const slack = Math.min(2 * count * 10 ** -Math.min(2, ...decimals), MOST_ROUNDING * spread.amount);
  // A residual value or a balloon is among the inputs.
  const inputs = sources.filter(
    (cell) =>
      direction.cross.index(cell) !== direction.cross.index(last) || direction.index(cell) < direction.index(head),
  );
  const targets = [
    0,
    spread.step === undefined ? 0 : (isOpening ? start : start + spread.step) - spread.step * spread.periods,
    ...inputs.flatMap((cell) => ((scan.typedNumber(cell) ?? 0) > spread.periods ? (scan.number(cell) ?? 0) : [])),
  ];
  if (targets.some((target) => Math.abs(end - target) <= slack)) return undefined;
  const message = `${figure(spread.amount)} is spread over ${spread.periods} periods, and after ${count} the balance in ${formatPosition(last)} is ${figure(end)}.`;
  return { severity: "warning", areas: [areaOf(last)], message };
}

/**
 * A loan, an asset or a prepayment that is not run down by the end of its own term.
 *
 *     Term      5
 *     Charge    =B3/$B$1    on the balance, and not on the cost
 *     Closing   =B3-B4      found in year 5. With only three years shown it is left, as is a residual value.
 */
export const unfinishedSchedule = defineRule({
  name: "unfinished-schedule",
  needs: "change",
  find(scan, { change }) {
    const reached = new AreaSet([
      ...change.written.areas,
      ...scan.graph.downstream(change.fills.map(({ block }) => block)),
    ]);
    return scan.fills
      .filter(({ block }) => reached.overlaps(block))
      .flatMap((fill) => DIRECTIONS.flatMap((direction) => unfinished(change, fill, direction) ?? []));
  },
});
