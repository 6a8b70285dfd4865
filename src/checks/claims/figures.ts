import { CURRENCY, LETTER, reads, SCALE, scalesOf } from "../../analysis/lexicon/figure-words.ts";
import { isYear } from "../../analysis/structure/headings.ts";

/** One way to read a number, without its sign or scale. */
export interface Reading {
  readonly digits: number;
  /** The value of its last place: 0.01 for 8.79. */
  readonly step: number;
}

/** A number as prose writes it. */
export interface Figure {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** "1.235" has two, and the likelier comes first. */
  readonly readings: readonly [Reading, ...Reading[]];
  /** What it may be multiplied by: 1e6 for "m", and 0.01 for "%". */
  readonly scales: readonly number[];
  /** Brackets may mean a negative, or only an aside. */
  readonly sign: "none" | "plus" | "minus" | "brackets";
  readonly kind: "percent" | "amount" | "whole" | "year";
  readonly isApproximate: boolean;
}

const SPACE = "[ \u00a0\u202f\u2009]";
const FIGURE = new RegExp(
  [
    String.raw`(?<!${LETTER}[-/.]?|[\d_§]|\d[.,])(?<open>\()?(?<sign>(?<![%\p{Sc}])[-−–+])?`,
    `(?:(?<currency>${CURRENCY})${SPACE}?)?(?<inner>[-−(])?`,
    String.raw`(?<number>\d{1,3}(?:(?:${SPACE}|['’])\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)`,
    `(?:${SPACE}?(?<unit>${SCALE}|[x×])(?!${LETTER}|[²³]))?`,
    String.raw`(?<money>${SPACE}?${CURRENCY}(?!${LETTER}|${SPACE}?\d))?(?<close>\))?`,
    String.raw`(?:(?<![\d.,])|(?!${LETTER}|\d|[.,]\d|-${LETTER}))`,
  ].join(""),
  "giu",
);
/** Dates, times, ratios such as 60/40, and the numbers of a list. */
const NO_FIGURE =
  /\d{1,4}([-/.])\d\d?\1\d{2,4}(?!\d)|(?<![\d.,])\d+[:/]\d+|\b(?:19|20)\d\d[-–]\d\d\b|^[\s#>]*\d+[.)](?= )/gm;
const LAST_DAY = 31;
/** How far the words that qualify a figure may stand from it. */
const REACH = 16;

export const blank = (text: string): string => " ".repeat(text.length);

function readingsOf(number: string): Reading[] {
  const bare = number.replace(/[^\d.,]/g, "");
  const readings = [/^([\d,]+)(?:\.(\d+))?$/, /^([\d.]+)(?:,(\d+))?$/].flatMap((style) => {
    const [, whole = "", decimals = ""] = style.exec(bare) ?? [];
    if (!/^(?:\d+|[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3})$/.test(whole)) return [];
    return { digits: Number(`${whole.replace(/\D/g, "")}.${decimals}0`), step: 10 ** -decimals.length };
  });
  return readings.sort((a, b) => b.step - a.step);
}

/** 8万5,000 is one figure. */
function joined(figures: readonly Figure[]): Figure[] {
  const all: Figure[] = [];
  for (const figure of figures) {
    const last = all.at(-1);
    const [larger = 1, scale = 1] = [last?.scales[0], figure.scales[0]];
    if (last?.end === figure.start && larger > scale && larger > 1) {
      const [{ digits, step }] = figure.readings;
      const reading = { digits: (last.readings[0].digits * larger) / scale + digits, step };
      all.pop();
      all.push({ ...last, end: figure.end, text: last.text + figure.text, readings: [reading], scales: [scale] });
    } else all.push(figure);
  }
  return all;
}

/** The figures in a text, without the numbers that name a day, a period or a place. */
export function figuresIn(source: string): Figure[] {
  const text = source.replace(NO_FIGURE, blank);
  const figures = [...text.matchAll(FIGURE)].flatMap(({ 0: found, index, groups = {} }): Figure | [] => {
    const { open, sign, currency, inner, number = "", unit, money, close } = groups;
    const [first, ...others] = readingsOf(number);
    if (!first) return [];
    const isBracketed = close !== undefined && (open !== undefined || inner === "(");
    const start = index + Number(open !== undefined && !isBracketed);
    const end = index + found.length - Number(close !== undefined && !isBracketed);
    const before = text.slice(Math.max(0, start - REACH), start);
    const isBare = /^\d+$/.test(number) && !(currency || unit || money || sign);
    const isName = () =>
      /^0\d/.test(number) ||
      (first.digits <= 2 * LAST_DAY && reads("namesNext", before)) ||
      (first.digits <= LAST_DAY && reads("namesPrevious", text.slice(end, end + REACH)));
    if (isBare && isName()) return [];
    const scales = unit ? scalesOf(unit) : [];
    const isMinus = (sign !== undefined && sign !== "+") || (inner !== undefined && inner !== "(");
    const isPercent = scales.some((scale) => scale < 1);
    // In "size 3 450 units" the space may part two numbers.
    const parts = /^\d+ \d{3}$/.test(number) ? readingsOf(number.slice(-3)) : [];
    return {
      start,
      end,
      text: text.slice(start, end),
      readings: [first, ...others, ...parts],
      // An "m" may be metres.
      scales: scales.length === 0 ? [1] : unit === "m" && !currency && !money ? [...scales, 1] : scales,
      sign: isMinus ? "minus" : sign ? "plus" : isBracketed ? "brackets" : "none",
      kind: isPercent ? "percent" : !isBare ? "amount" : isYear(first.digits) ? "year" : "whole",
      isApproximate: reads("approximate", before),
    };
  });
  return joined(figures);
}

export const sizeOfFigure = ({ readings, scales }: Figure): number => readings[0].digits * (scales[0] ?? 1);

/** Every size that it may have. */
export const sizesOf = ({ readings, scales }: Figure): number[] =>
  readings.flatMap(({ digits }) => scales.map((scale) => digits * scale));

/** How far a true value may lie from the digits. Trailing zeros may be rounding, as in 12,700,000. */
export function slackOf({ digits, step }: Reading, isApproximate: boolean): number {
  const zeros = step === 1 && digits > 0 ? 10 ** (/0*$/.exec(String(digits))?.[0].length ?? 0) : step;
  const rounded = Math.min(zeros / 2, digits * (isApproximate ? 0.1 : 0.01));
  return Math.max(step / 2, rounded, isApproximate ? digits * 0.01 : 0) * (1 + 1e-6);
}

/** A test of whether a value, whatever its sign, rounds to the figure. */
export function roundsTo({ readings, scales, isApproximate }: Figure): (value: number) => boolean {
  const spans = readings.flatMap((reading) =>
    scales.map((scale) => ({ size: reading.digits * scale, slack: slackOf(reading, isApproximate) * scale })),
  );
  return (value) => spans.some(({ size, slack }) => Math.abs(Math.abs(value) - size) <= slack);
}
