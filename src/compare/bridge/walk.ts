import { maxBy, minBy, range, sumBy } from "es-toolkit";
import type { JobOptions } from "../../base/job.ts";
import type { Prediction } from "../../calc/what-if/questions.ts";
import { closeValue } from "../../workbook/snapshot.ts";

/** The outputs once the first `at` of the groups have been applied. */
export interface Point {
  readonly at: number;
  readonly values: readonly Prediction[];
}

export interface Walk {
  /** For each group, what it is part of, widest first. Groups are told apart by the widest difference first. */
  readonly paths: readonly (readonly string[])[];
  /** How many points may be calculated. */
  readonly trials: number;
  valuesAt(at: number): readonly Prediction[];
}

export const numberIn = (prediction: Prediction | undefined): number | undefined =>
  prediction && "value" in prediction && typeof prediction.value === "number" ? prediction.value : undefined;

/** So few groups are all tried, where trials are cheap, since two may cancel. */
const FEW_GROUPS = 40;

/** How much happens to the outputs between two points, each against its own size. */
function movement({ values: before }: Point, { values: after }: Point): number {
  return sumBy(range(before.length), (index) => {
    const [a, b] = [before[index], after[index]];
    if (!a || !b || !("value" in a && "value" in b)) return Number(!!a && "value" in a) ^ Number(!!b && "value" in b);
    if (closeValue(a.value, b.value)) return 0;
    const [from, to] = [numberIn(a), numberIn(b)];
    return from === undefined || to === undefined ? 1 : Math.abs(to - from) / Math.max(Math.abs(from), Math.abs(to));
  });
}

function cutBetween(paths: Walk["paths"], first: number, last: number): number {
  const depthAt = (at: number) => {
    const depth = paths[at]?.findIndex((part, index) => part !== paths[at - 1]?.[index]) ?? -1;
    return depth < 0 ? (paths[at]?.length ?? 0) : depth;
  };
  const offCentre = (at: number) => Math.abs(2 * at - first - last) / (last - first);
  return minBy(range(first + 1, last), (at) => depthAt(at) + offCentre(at)) ?? first + 1;
}

/** Calculates both ends, and then keeps halving the stretch in which most happens, while the trials last. */
export function walk({ paths, trials, valuesAt }: Walk, onProgress?: JobOptions["onProgress"]): Point[] {
  const pointAt = (at: number): Point => ({ at, values: valuesAt(at) });
  const points = [...new Set([0, paths.length])].map(pointAt);
  const stretch = (from: Point, to: Point) => {
    const weight = movement(from, to);
    return to.at - from.at > 1 && (weight > 0 || paths.length <= Math.min(FEW_GROUPS, trials / 2))
      ? [{ from, to, weight }]
      : [];
  };
  const [start, end] = points;
  const open = new Set(start && end ? stretch(start, end) : []);
  for (let done = 1; done < trials; done++) {
    const next = maxBy([...open], ({ weight }) => weight);
    if (!next) break;

    onProgress?.(done / Math.min(trials, paths.length));
    const middle = pointAt(cutBetween(paths, next.from.at, next.to.at));
    points.push(middle);
    open.delete(next);
    for (const half of [...stretch(next.from, middle), ...stretch(middle, next.to)]) open.add(half);
  }
  return points.sort((a, b) => a.at - b.at);
}
