import type { TextItem } from "pdfjs-dist/types/src/display/api.js";
import { textWidth } from "../../analysis/font-metrics.ts";
import type { Box } from "./page.ts";

/** As in PDF: x' = ax + cy + e, y' = bx + dy + f. */
export type Matrix = readonly [number, number, number, number, number, number];

/** Placed as if the page were turned so that it reads from left to right. */
export interface Word extends Box {
  readonly text: string;
  readonly baseline: number;
  /** Of its font, in points. Distances are judged in this unit. */
  readonly size: number;
  readonly font: string;
  /** Quarter turns clockwise on the page, with a fraction if it is aslant. */
  readonly turns: number;
  /** Small and raised, as a footnote's mark is. */
  readonly isRaised?: boolean;
}

const ASCENT = 0.8;
const DESCENT = 0.2;
/** A page that was scanned askew still reads as upright. */
const SKEW = 0.04;
const LEADER = /(?:[.·_] ?){4,}|(?:… ?){2,}|[-=]{5,}/g;
/** Large, since widths are rounded to pixels. */
const SANS = { name: "Arial", size: 750, bold: false, italic: false };

export const applied = ([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] => [
  a * x + c * y + e,
  b * x + d * y + f,
];

export function transformed({ left, top, right, bottom }: Box, matrix: Matrix): Box {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => applied(matrix, x, y)));
  const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

export function turning(turns: number): Matrix {
  const [cos, sin] = [Math.cos((turns * Math.PI) / 2), Math.sin((turns * Math.PI) / 2)];
  return [cos, sin, -sin, cos, 0, 0];
}

/** The words of a run of text. pdf.js gives the run's width alone, which they share as in a common font. */
export function wordsOf(
  { str, transform, width, fontName }: Pick<TextItem, "str" | "transform" | "width" | "fontName">,
  toPage: Matrix,
  isMonospaced = false,
): Word[] {
  const [a, b, c, d, e, f] = transform;
  const [x, y] = applied(toPage, e, f);
  const [aheadX, aheadY] = applied(toPage, e + a, f + b);
  const exact = (Math.atan2(aheadY - y, aheadX - x) / (Math.PI / 2) + 4) % 4;
  const turns = Math.abs(exact - Math.round(exact)) < SKEW ? Math.round(exact) % 4 : Number(exact.toFixed(1));
  const [start, baseline] = applied(turning(-turns), x, y);
  const size = Math.abs(a * d - b * c) / Math.hypot(a, b);
  if (!(size > 0)) return [];
  const measure = (text: string) => (isMonospaced ? text.length : textWidth(text, SANS));
  const unit = width / (measure(str) || 1);
  let [index, left] = [0, start];
  const plain = str.replace(LEADER, (dots) => " ".repeat(dots.length));
  return [...plain.matchAll(/[^\s\p{Cc}\u200b]+/gu)].map(({ 0: text, index: at }) => {
    left += unit * measure(str.slice(index, at));
    index = at;
    const [top, bottom] = [baseline - ASCENT * size, baseline + DESCENT * size];
    return { text, left, right: left + unit * measure(text), top, bottom, baseline, size, font: fontName, turns };
  });
}
