import { sum, sumBy } from "es-toolkit";
import { isOutgoing, reads } from "../../analysis/lexicon/figure-words.ts";
import { groupBy, splitWhere } from "../../base/lists.ts";
import type { Claim } from "./claims.ts";
import type { Fact } from "./facts.ts";
import { type Figure, roundsTo, sizeOfFigure, slackOf } from "./figures.ts";

/** Quarters, months, weeks and days in a year, and days in a week. */
const PERIODS = [4, 12, 52, 365, 7];
/** Pairs and runs are tried in a line up to this long. Of a longer one they would explain any figure. */
const SHORT_LINE = 24;
const MOST_TERMS = 8;

export type Test = (value: number) => boolean;

/** Whether a difference, sum, ratio or percentage change of two values passes. */
export function followsFromPair({ kind }: Figure, passes: Test, a: number, b: number): boolean {
  if (kind !== "percent") return [a - b, a + b, a / b, b / a].some(passes);
  return (
    [a / b, b / a, a / b - 1, b / a - 1].some(passes) ||
    (Math.abs(a) < 1 && Math.abs(b) < 1 && [a - b, a + b].some(passes))
  );
}

/** Whether a value passes when it is taken over a longer or a shorter period. */
export const followsByPeriod = (passes: Test, value: number): boolean =>
  PERIODS.some((count) => passes(value * count) || passes(value / count));

/** Whether the figure follows from the true figures around it. */
export function followsFrom(figure: Figure, passes: Test, near: readonly number[]): boolean {
  const sums = near.slice(0, MOST_TERMS).reduce((all, value) => all.flatMap((total) => [total, total + value]), [0]);
  const alone = (a: number) =>
    (figure.kind === "percent" ? [a, 1 - a] : [a]).some(passes) || followsByPeriod(passes, a);
  const paired = (a: number, b: number) => followsFromPair(figure, passes, a, b) || passes(a * b);
  return sums.some(passes) || near.some((a, index) => alone(a) || near.slice(index + 1).some((b) => paired(a, b)));
}

/** The line, and its parts that share a sign or a word in their rows, as a SUMIF would take them. */
function groupsOf(line: readonly Fact[]): (readonly Fact[])[] {
  const columns = [...(line[0]?.cells.keys() ?? [])].slice(0, SHORT_LINE);
  const worded = columns.filter((column) => line.some(({ cells }) => typeof cells.get(column)?.value === "string"));
  const byWord = worded.flatMap((column) => [...groupBy(line, ({ cells }) => cells.get(column)?.value).values()]);
  return [line, ...groupBy(line, ({ value }) => value < 0).values(), ...byWord.filter(({ length }) => length > 1)];
}

/** What a row or column comes to: its totals, means and counts, and those of its runs and groups. */
export function totalsOf(line: readonly Fact[]): { amounts: number[]; shares: number[]; counts: number[] } {
  const isColumn = line[0]?.row !== line[1]?.row;
  const runs =
    line.length > SHORT_LINE
      ? [line.slice(0, -1)]
      : line.flatMap((_, from) => line.slice(from + 1).map((_, more) => line.slice(from, from + more + 2)));
  const groups = isColumn ? groupsOf(line) : [line];
  const totalOf = (part: readonly Fact[]) => sumBy(part, ({ value }) => value);
  const whole = totalOf(line);
  const wholes = [...groups, line.slice(0, -1)];
  return {
    amounts: [...[...groups, ...runs].map(totalOf), ...wholes.map((part) => totalOf(part) / part.length)],
    shares: groups.map((part) => totalOf(part) / whole),
    counts: wholes.map(({ length }) => length),
  };
}

/** Whether the figure compares a cell with another in a short line through it, in all or as growth per step. */
export function followsAlong(figure: Figure, passes: Test, fact: Fact, line: readonly Fact[]): boolean {
  const others = line.length > SHORT_LINE ? [...line.slice(0, 1), ...line.slice(-1)] : line;
  return others.some(
    ({ value, column, row }) =>
      (column !== fact.column || row !== fact.row) &&
      (followsFromPair(figure, passes, fact.value, value) ||
        (figure.kind === "percent" &&
          column > fact.column &&
          passes((value / fact.value) ** (1 / (column - fact.column)) - 1))),
  );
}

/** Steps that are said to lead from one figure to another. */
export interface Bridge {
  readonly from: Claim;
  readonly to: Claim;
  readonly steps: readonly Claim[];
  readonly addsUp: boolean;
}

const isStep = ({ figure }: Claim) => figure.sign !== "none";

function addsUp(from: Claim, to: Claim, steps: readonly Claim[]): boolean {
  // One number style holds for all the figures, and so does a scale that only some of them state.
  return [0, 1].some((style) =>
    [0, -1].some((scaleAt) => {
      const read = ({ figure }: Claim) => {
        const [reading, scale] = [figure.readings[style] ?? figure.readings[0], figure.scales.at(scaleAt) ?? 1];
        const sign = figure.sign === "minus" || figure.sign === "brackets" ? -1 : 1;
        return {
          value: sign * reading.digits * scale,
          slack: (figure.isApproximate ? slackOf(reading, true) : reading.step / 2) * scale,
        };
      };
      const slack = sumBy([from, to, ...steps], (claim) => read(claim).slack);
      const values = steps.map((step) => read(step).value);
      // "Costs +20" may be what costs did, or what they did to profit.
      const effects = steps.map((step) => read(step).value * (isOutgoing(`${step.lead} ${step.trail}`) ? -1 : 1));
      // The first or the last may be the total of the others.
      const totals = [values, effects].flatMap((each) => [each, each.slice(1), each.slice(0, -1)].map(sum));
      const gap = read(to).value - read(from).value;
      const isTotal = [values[0], values.at(-1)].some((value = 0) => Math.abs(value - gap) <= slack);
      return totals.some((total, index) => (index % 3 === 0 || isTotal) && Math.abs(total - gap) <= slack);
    }),
  );
}

/** Signed steps between two figures or straight after them, as in "100, +50, −20, 130" and "100 → 130: +50, −20". */
export function bridgesIn(series: readonly Claim[]): Bridge[] {
  const alike = groupBy(
    series.filter(({ figure }) => figure.kind !== "year"),
    ({ figure }) => figure.kind === "percent",
  );
  return [...alike.values()].flatMap((claims) => {
    const runs = splitWhere(claims, (a, b) => isStep(a) !== isStep(b));
    return runs.flatMap((steps, index) => {
      const [earlier, last, next] = [runs[index - 1]?.at(-2), runs[index - 1]?.at(-1), runs[index + 1]?.[0]];
      if (!last || steps.length < 2 || !steps.every(isStep)) return [];
      const isStated =
        earlier &&
        reads(
          "to",
          earlier.sentence
            .slice(earlier.figure.end - earlier.sentenceStart, last.figure.start - earlier.sentenceStart)
            .replace(/\(?§+\)?/g, ""),
        );
      const ends = [...(isStated ? [{ from: earlier, to: last }] : []), ...(next ? [{ from: last, to: next }] : [])];
      const bridges = ends.map(({ from, to }) => ({ from, to, steps, addsUp: addsUp(from, to, steps) }));
      // Without a plus sign they may be any negative figures, and between ends that are further in, any list.
      const isWhole =
        steps.some(({ figure }) => figure.sign === "plus") &&
        (isStated || (!earlier && runs.length === 3 && runs[2]?.length === 1));
      return (
        bridges.find((bridge) => bridge.addsUp) ??
        (isWhole && !reads("partly", last.sentence) ? bridges.slice(0, 1) : [])
      );
    });
  });
}

/** "By 20, from 100 to 130": a sentence whose only other figures are the two ends of the change that it states. */
export function statedChangeIn(sentence: readonly Claim[], valueFor: (claim: Claim) => number | undefined): Bridge[] {
  const claims = sentence.filter(({ figure }) => figure.kind !== "year");
  const step = claims.find(({ lead }) => reads("by", lead));
  const [from, to, ...more] = claims.filter((claim) => claim !== step);
  if (
    !step ||
    !from ||
    !to ||
    more.length > 0 ||
    !reads("to", to.lead) ||
    /\p{L}/u.test(step.trail.replace(/\p{L}+/u, ""))
  )
    return [];
  if (isStep(from) || (from.figure.kind === "percent") !== (to.figure.kind === "percent")) return [];
  const [a = sizeOfFigure(from.figure), b = sizeOfFigure(to.figure)] = [valueFor(from), valueFor(to)];
  const signed = (sign: Figure["sign"]) => [{ ...step, figure: { ...step.figure, sign } }];
  const isRight =
    followsFromPair(step.figure, roundsTo(step.figure), a, b) ||
    addsUp(from, to, signed("plus")) ||
    addsUp(from, to, signed("minus"));
  return [{ from, to, steps: [step], addsUp: isRight }];
}
