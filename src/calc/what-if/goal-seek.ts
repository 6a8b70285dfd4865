import { cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { valueAt } from "../../workbook/cells.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Copy } from "./copy.ts";
import type { Goal, Solution } from "./questions.ts";

interface Point {
  readonly input: number;
  /** The output less the target. NaN where the output is no number. */
  readonly miss: number;
}

type Probe = (input: number) => Point;

/** Steps double from a fiftieth of the input, to some ten million times it. */
const WIDENINGS = 30;
const NARROWINGS = 80;
const HALVINGS_TO_EDGE = 12;
const TOLERANCE = 1e-9;

const straddle = (a: Point, b: Point): boolean => a.miss * b.miss <= 0;

/** The answer may lie just short of where the output stops being a number, as an IRR does. */
function beforeEdge(probe: Probe, inside: Point, outside: Point): [Point, Point] | undefined {
  let [good, bad] = [inside, outside];
  for (let count = 0; count < HALVINGS_TO_EDGE; count++) {
    const middle = probe((good.input + bad.input) / 2);
    if (straddle(good, middle)) return [good, middle];
    if (Number.isNaN(middle.miss)) bad = middle;
    else good = middle;
  }
  return undefined;
}

/** Pairs of inputs with the target between their outputs, nearest the start first. */
function* brackets(probe: Probe, start: Point): Generator<[Point, Point]> {
  const last = [start, start];
  for (let count = 0; count < WIDENINGS; count++) {
    for (const [side, previous] of last.entries()) {
      const step = (Math.abs(start.input) || 1) * 0.02 * 2 ** count;
      const next = probe(start.input + (side === 0 ? step : -step));
      const leavesDomain = Number.isNaN(next.miss) && !Number.isNaN(previous.miss);
      const pair = leavesDomain ? beforeEdge(probe, previous, next) : undefined;
      if (straddle(previous, next)) yield [previous, next];
      else if (pair) yield pair;
      last[side] = next;
    }
  }
}

/** False position, with every other step a bisection so that a kink or a step cannot stall it. */
function narrow(probe: Probe, pair: [Point, Point], isDone: () => boolean): void {
  let [a, b] = pair;
  for (let count = 0; count < NARROWINGS && !isDone(); count++) {
    const share = count % 2 === 0 ? a.miss / (a.miss - b.miss) : 0.5;
    const next = probe(a.input + share * (b.input - a.input));
    if (Number.isNaN(next.miss)) return;
    if (straddle(a, next)) b = next;
    else a = next;
  }
}

export function seekGoal(copy: Copy, { input: area, output, target }: Goal): Solution {
  const present = valueAt(copy.snapshot, cornerOf(area));
  const points: Point[] = [];
  let reason: string | undefined;
  const probe: Probe = (input) => {
    const scenario = copy.assigned([{ area, value: input }]);
    const value = scenario.value(output);
    reason ??= scenario.reason(output);
    const point = { input, miss: typeof value === "number" ? value - target : Number.NaN };
    if (!Number.isNaN(point.miss)) points.push(point);
    return point;
  };
  const start = probe(typeof present === "number" ? present : 0);
  const best = () => points.reduce((a, b) => (Math.abs(b.miss) < Math.abs(a.miss) ? b : a));
  const scale = Math.abs(target) || Math.abs(start.miss) || 1;
  const isWithin = (tolerance: number) => points.length > 0 && Math.abs(best().miss) <= tolerance * scale;
  for (const pair of isWithin(TOLERANCE) ? [] : brackets(probe, start)) {
    narrow(probe, pair, () => isWithin(TOLERANCE));
    if (isWithin(1e3 * TOLERANCE)) break;
  }
  const [from, to] = [formatArea(area), formatCell(output)];
  if (reason !== undefined && points.length <= 1) refuse(`Cannot predict ${to}: ${reason}.`);
  if (points.length === 0) refuse(`${to} is not a number for any value of ${from} that was tried.`);
  const reached = isWithin(1e3 * TOLERANCE);
  if (!reached && points.every(({ miss }) => miss === best().miss))
    refuse(`${to} does not respond to ${from}. Trace its precedents to find an input that drives it.`);
  return { input: best().input, output: best().miss + target, reached };
}
