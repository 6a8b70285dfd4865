import type { Position } from "../../formula/rect.ts";
import { cellAt, cellsIn } from "../../workbook/cells.ts";
import type { Comparison, ConditionalFormat } from "../../workbook/rules.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { compare, isTrue, plainFormula } from "./plain-formula.ts";

/** From and to are fractions of the cell's width. */
export interface DataBar {
  readonly color: string;
  readonly from: number;
  readonly to: number;
}

export interface Effect {
  readonly style?: Style;
  readonly bar?: DataBar;
}

/** What a rule does to a cell: undefined where its condition does not hold. */
export type EffectAt = (cell: Position) => Effect | undefined;

const NEGATIVE_BAR = "#FF0000";

/** Given how the cell compares with each of the rule's values. An error gives NaN, which meets none of them. */
const MEETS: Record<Comparison, (first: number, second: number) => boolean> = {
  between: (first, second) => first * second <= 0,
  notBetween: (first, second) => first * second > 0,
  equal: (first) => first === 0,
  notEqual: (first) => first < 0 || first > 0,
  greaterThan: (first) => first > 0,
  greaterThanOrEqual: (first) => first >= 0,
  lessThan: (first) => first < 0,
  lessThanOrEqual: (first) => first <= 0,
};

function condition(snapshot: Snapshot, sheet: Sheet, rule: ConditionalFormat): EffectAt | undefined {
  const { rects, formulas, operator, style } = rule;
  const origin = { row: rects[0]?.top ?? 0, column: rects[0]?.left ?? 0 };
  const readings = formulas.flatMap((formula) => plainFormula(formula, { snapshot, sheet: sheet.name, origin }) ?? []);
  const [first, second = first] = readings;
  if (!first || !second || readings.length < formulas.length) return undefined;
  return (cell) => {
    const value = cellAt(sheet, cell.row, cell.column)?.value ?? null;
    const holds = operator
      ? MEETS[operator](compare(value, first(cell)), compare(value, second(cell)))
      : isTrue(first(cell));
    return holds ? { style } : undefined;
  };
}

interface Spread {
  readonly lowest: number;
  readonly median: number;
  readonly highest: number;
}

function spreadOf(sheet: Sheet, { rects }: ConditionalFormat): Spread {
  const numbers = rects
    .flatMap((rect) => [...cellsIn(sheet, rect)].map(({ cell }) => cell.value))
    .filter((value) => typeof value === "number")
    .sort((a, b) => a - b);
  const at = (index: number) => numbers[index] ?? 0;
  const last = numbers.length - 1;
  return { lowest: at(0), median: (at(Math.floor(last / 2)) + at(Math.ceil(last / 2))) / 2, highest: at(last) };
}

function blend(from: string, to: string, share: number): string {
  const channels = [1, 3, 5].map((start) => {
    const level = (color: string) => Number.parseInt(color.slice(start, start + 2), 16);
    return Math.round(level(from) + (level(to) - level(from)) * share);
  });
  return `#${channels.map((level) => level.toString(16).padStart(2, "0")).join("")}`.toUpperCase();
}

const shareOf = (value: number, from: number, to: number) => (to === from ? 1 : (value - from) / (to - from));

function scaleColor(value: number, { lowest, median, highest }: Spread, colors: readonly string[]): Effect {
  const [low = "#FFFFFF", middle = low, high] = colors;
  if (!high) return { style: { fill: blend(low, middle, shareOf(value, lowest, highest)) } };
  const fill =
    value < median
      ? blend(low, middle, shareOf(value, lowest, median))
      : blend(middle, high, shareOf(value, median, highest));
  return { style: { fill } };
}

/** Bars grow from zero, to the left for negative numbers. */
function dataBar(value: number, { lowest, highest }: Spread, [color = "#638EC6"]: readonly string[]): Effect {
  const place = (number: number) => shareOf(number, Math.min(lowest, 0), Math.max(highest, 0));
  return {
    bar: { color: value < 0 ? NEGATIVE_BAR : color, from: place(Math.min(value, 0)), to: place(Math.max(value, 0)) },
  };
}

/** Undefined for a rule that cannot be decided here. */
export function effectOf(snapshot: Snapshot, sheet: Sheet, rule: ConditionalFormat): EffectAt | undefined {
  const { type, colors } = rule;
  // Of the other kinds, those about text come with a formula that is true where they apply.
  if (type === "formula" || type === "cellValue" || (type === "other" && rule.style))
    return condition(snapshot, sheet, rule);
  if (type === "other" || !colors?.length) return undefined;
  let spread: Spread | undefined;
  return ({ row, column }) => {
    const value = cellAt(sheet, row, column)?.value;
    if (typeof value !== "number") return undefined;
    spread ??= spreadOf(sheet, rule);
    return (type === "colorScale" ? scaleColor : dataBar)(value, spread, colors);
  };
}
