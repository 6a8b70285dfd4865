import type { Bridge, Step } from "./comparison.ts";

export interface Bar {
  readonly kind: "total" | "up" | "down" | "unexplained";
  readonly label: string;
  readonly shown: string;
  /** Its ends, from 0 to 1. */
  readonly start: number;
  readonly end: number;
  /** It is a total whose axis does not reach back to zero. */
  readonly cut?: "start" | "end";
  readonly step?: Step;
}

/** The room that a total's bar keeps beyond the steps, as a share of their span. */
const STUB = 0.25;

/** A bridge as floating bars. Steps are small beside the totals, so the axis covers only where they happen. */
export function barsOf({ from, to, steps, unexplained, shown }: Bridge): Bar[] {
  if (typeof from !== "number" || typeof to !== "number" || (steps.length === 0 && !unexplained)) return [];
  const levels = [from];
  for (const { delta } of steps) levels.push((levels.at(-1) ?? from) + delta);
  const [least, most] = [Math.min(...levels, to), Math.max(...levels, to)];
  const stub = STUB * (most - least);
  const [low, high] = [least > 0 ? Math.max(least - stub, 0) : least, most < 0 ? Math.min(most + stub, 0) : most];
  const between = (a: number, b: number) => {
    const [start = 0, end = 0] = [Math.min(a, b), Math.max(a, b)].map((level) => (level - low) / (high - low || 1));
    return { start: Math.max(start, 0), end: Math.min(end, 1) };
  };
  const cut = low > 0 ? "start" : high < 0 ? "end" : undefined;
  const total = (label: string, text: string, level: number): Bar => ({
    kind: "total",
    label,
    shown: text,
    cut,
    ...between(0, level),
  });
  const rest: Bar = {
    kind: "unexplained",
    label: "Unexplained",
    shown: shown.unexplained,
    ...between(levels.at(-1) ?? to, to),
  };
  return [
    total("Old version", shown.from, from),
    ...steps.map(
      (step, index): Bar => ({
        kind: step.delta > 0 ? "up" : "down",
        label: step.label,
        shown: step.shown,
        step,
        ...between(levels[index] ?? from, levels[index + 1] ?? to),
      }),
    ),
    ...(unexplained ? [rest] : []),
    total("New version", shown.to, to),
  ];
}
