import { sumBy } from "es-toolkit";
import { isDate } from "../../analysis/structure/headings.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { counted } from "../../base/wording.ts";
import type { CellAddress } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Step } from "../comparison.ts";
import { together } from "./groups.ts";
import type { Walked } from "./half.ts";
import { numberIn } from "./walk.ts";

export type BareStep = Omit<Step, "shown">;

/** What one walk says of one output. */
export interface Leg {
  readonly steps: readonly BareStep[];
  /** The output at each end, where it could be calculated. */
  readonly start: number | undefined;
  readonly end: number | undefined;
  /** Why it could not at one end. */
  readonly reason: string | undefined;
}

/** Groups between which the output is no number, as when one of them mends what another broke, are one step. */
export function legOf({ groups, points }: Walked, output: number): Leg {
  const known = points.flatMap(({ at, values }) => {
    const value = numberIn(values[output]);
    return value === undefined ? [] : { at, value };
  });
  const steps = known.flatMap(({ at, value }, index) => {
    const before = known[index - 1];
    return before && before.value !== value
      ? { ...together(groups.slice(before.at, at)), delta: value - before.value }
      : [];
  });
  const ends = [points[0], points.at(-1)].map((point) => point?.values[output]);
  const [start, end] = ends.map(numberIn);
  const unknown = ends.find((prediction) => numberIn(prediction) === undefined);
  const reason = unknown && ("reason" in unknown ? unknown.reason : "the output is not a number part of the way");
  return { steps, start, end, reason };
}

const MOST_STEPS = 8;
/** A step is small under this share of all the movement. */
const SMALL = 0.01;

/** The large steps in their order, and then the small ones as one. */
export function withSmallGrouped(steps: readonly BareStep[]): BareStep[] {
  const least = SMALL * sumBy(steps, ({ delta }) => Math.abs(delta));
  const bySize = steps.toSorted((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const large = new Set(bySize.slice(0, MOST_STEPS).filter(({ delta }) => Math.abs(delta) >= least));
  const small = steps.filter((step) => !large.has(step));
  if (small.length < 2) return [...steps];
  const rest = {
    label: counted(small.length, "smaller step"),
    cells: small.flatMap(({ cells }) => cells),
    changes: small.flatMap(({ changes }) => changes),
    isDeletion: small[0]?.isDeletion,
    delta: sumBy(small, ({ delta }) => delta),
  };
  return [...steps.filter((step) => large.has(step)), rest];
}

/** A difference with its sign, in the output's format, and with more digits where that would show none. Empty for 0. */
export function shownDelta(snapshot: Snapshot, cell: CellAddress, delta: number): string {
  if (delta === 0) return "";
  const content = findCell(snapshot, cell);
  const [sign, size] = [delta < 0 ? "−" : "+", Math.abs(delta)];
  const few = (number: number) => number.toLocaleString("en-US", { maximumSignificantDigits: 2 });
  if (isDate(content)) return `${sign}${counted(size, "day")}`;
  const text = shownIn(snapshot, cell, size);
  const isVisible = /[1-9]/.test(text);
  if (text.endsWith("%")) return `${sign}${isVisible ? text.slice(0, -1) : few(100 * size)} pts`;
  return sign + (isVisible ? text : few(size));
}
