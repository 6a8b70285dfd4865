import { splitWhere } from "../../base/lists.ts";
import { applied, turning } from "./geometry.ts";
import type { Glyph } from "./ink.ts";
import { around, type Box } from "./page.ts";

/** Placed as if the page were turned so that it reads from left to right. */
export interface Word extends Box {
  readonly text: string;
  readonly baseline: number;
  /** Of its font, in points. Distances are judged in this unit. */
  readonly size: number;
  readonly font: string;
  /** Quarter turns clockwise on the page, with a fraction if it is aslant. */
  readonly turns: number;
  readonly followsSpace: boolean;
  /** Small and raised, as a footnote's mark is. */
  readonly isRaised?: boolean;
}

// In the font's size.
const ASCENT = 0.8;
const DESCENT = 0.2;
const WORD_GAP = 0.17;
const KERNING = 0.4;
/** In quarter turns. A page that was scanned askew still reads as upright. */
const SKEW = 0.04;
const FEWEST_LEADER_DOTS = 4;

function letterOf({ text, matrix, width, font }: Glyph, followsSpace: boolean): Word {
  const [a, b, c, d, x, y] = matrix;
  const exact = (Math.atan2(b, a) / (Math.PI / 2) + 4) % 4;
  const turns = Math.abs(exact - Math.round(exact)) < SKEW ? Math.round(exact) % 4 : Number(exact.toFixed(2));
  const [left, baseline] = applied(turning(-turns), x, y);
  const across = Math.hypot(a, b);
  const size = Math.abs(a * d - b * c) / across;
  const [top, bottom] = [baseline - ASCENT * size, baseline + DESCENT * size];
  return { text, left, right: left + width * across, top, bottom, baseline, size, font, turns, followsSpace };
}

export const gapBetween = (before: Box, next: Word): number => (next.left - before.right) / next.size;

/** Whether only a change of font, or the order of drawing, has parted them. */
export function isSameWord(before: Word, next: Word): boolean {
  const gap = gapBetween(before, next);
  return gap > -KERNING && gap < (next.followsSpace ? WORD_GAP / 3 : WORD_GAP);
}

export const joined = (parts: readonly [Word, ...Word[]]): Word => ({
  ...parts[0],
  ...around(parts),
  text: parts.map(({ text }) => text).join(""),
});

function withoutLeaders(letters: readonly Word[]): Word[] {
  const isDot = ({ text }: Word) => /^[._·…]$/.test(text);
  const runs = splitWhere(letters, (a, b) => !isDot(a) || !isDot(b) || Math.abs(gapBetween(a, b)) > 1);
  return runs.filter((run) => run.length < FEWEST_LEADER_DOTS).flat();
}

/** Without the dots that lead the eye to a figure, and the rules that are typed as dashes. */
export function wordsOf(glyphs: readonly Glyph[]): Word[] {
  const isSpace = (glyph: Glyph | undefined) => glyph !== undefined && /^[\s\u200b]+$/.test(glyph.text);
  const letters = glyphs
    .flatMap((glyph, index) => (isSpace(glyph) ? [] : letterOf(glyph, isSpace(glyphs[index - 1]))))
    .filter(({ size }) => size > 0);
  const parts = (a: Word, b: Word) =>
    a.turns !== b.turns ||
    Math.abs(a.baseline - b.baseline) + Math.abs(a.size - b.size) > b.size / 10 ||
    !isSameWord(a, b);
  return splitWhere(withoutLeaders(letters), parts)
    .map((word) => joined(word as [Word]))
    .map((word) => ({
      ...word,
      text: word.text.replace(/[\ufb00-\ufb06]/g, (pair) => pair.normalize("NFKC")).replaceAll("\u00ad", "-"),
    }))
    .filter(({ text }) => !/^([-=]{5,})?$/.test(text));
}
