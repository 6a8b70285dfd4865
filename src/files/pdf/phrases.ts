import { maxBy } from "es-toolkit";
import { splitWhere } from "../../base/lists.ts";
import { type Figure, isYear, readFigure } from "./figures.ts";
import { around, type Box } from "./page.ts";
import { gapBetween, type Word } from "./words.ts";

/** Words that stand together: a cell of a table, or a line of a paragraph. */
export interface Phrase extends Box {
  readonly text: string;
  readonly words: readonly Word[];
  readonly marks: readonly string[];
  readonly figure?: Figure;
  /** A figure without its signs, which may stand far from it. For text, all of it. */
  readonly core: Box;
}

export interface Line extends Box {
  readonly phrases: readonly Phrase[];
  readonly baseline: number;
  readonly size: number;
}

// Gaps, in units of the font's size.
const BETWEEN_CELLS = 0.85;
const WITHIN_FIGURE = 0.62;
const TO_CLOSING_SIGN = 2.5;
const WITHIN_RANGE = 2.5;

const CURRENCY = /^\(?[A-Z]{0,3}\p{Sc}\(?$/u;
const CLOSING = /^(\)|%|\)%|%\))$/;
const MARK = /^(\(?(\d{1,2}|[a-z])\)?,?|[*†‡§#]+)+$/i;
const MARK_AFTER_FIGURE = /^(.*[\d)%]) ?((?:\((?:\d{1,2}|[a-z])\))+|[*†‡]+|[⁰¹²³⁴-⁹⁽⁾]+)$/;
const BULLET = /^([•·▪■●○◦§o*†‡\p{Co}]|\(?(\d{1,2}|[a-z]|[ivx]{1,4})[.)]|[-–—])$/iu;

const textOf = (words: readonly Word[]): string =>
  words
    .map((word, index) => {
      const before = words[index - 1];
      return before && !(word.isRaised && gapBetween(before, word) < 0.2) ? ` ${word.text}` : word.text;
    })
    .join("");

export function phraseOf(all: readonly Word[]): Phrase {
  // A mark in front starts the footnote itself, and "1st" has none.
  const isMark = (word: Word, index: number) =>
    index > 0 && word.isRaised && MARK.test(word.text) && !/^[a-z]{2}/i.test(word.text);
  const words = all.filter((word, index) => !isMark(word, index));
  const marks = all.filter(isMark).map(({ text }) => text);
  const [text, box] = [textOf(words), around(words)];
  const [, bare = text, mark] = MARK_AFTER_FIGURE.exec(text) ?? [];
  const figure = readFigure(bare);
  if (!figure) return { ...box, text, words, marks, core: box };
  const digits = words.filter((word) => !CURRENCY.test(word.text) && !CLOSING.test(word.text) && word.text !== "(");
  return { ...box, text: bare, words, marks: mark ? [...marks, mark] : marks, figure, core: around(digits) };
}

/** Close columns, as in "1,234 (567) $ 89", are figures one after another. Undefined for anything else. */
function asFigures(words: readonly Word[]): Word[][] | undefined {
  const LONGEST = 7;
  const figures: Word[][] = [];
  for (let start = 0; start < words.length; ) {
    let end = Math.min(words.length, start + LONGEST);
    const isOne = (part: readonly Word[]) =>
      part.every((word, index) => {
        const before = part[index - 1];
        const mayBeNext = before && /\d/.test(word.text) && /\d/.test(before.text) && !word.isRaised;
        return !mayBeNext || gapBetween(before, word) < WITHIN_FIGURE;
      }) && phraseOf(part).figure;
    while (end > start && !isOne(words.slice(start, end))) end--;
    if (end === start) return undefined;
    figures.push(words.slice(start, end));
    start = end;
  }
  return figures;
}

/** A currency sign is set at the left of its column, and so may be nearer to the figure before it than to its own. */
function withSignsAhead(groups: Word[][]): Word[][] {
  const joined: Word[][] = [];
  let ahead: Word[] = [];
  const leads = groups.some(([first]) => first && CURRENCY.test(first.text));
  const trails = !leads && CURRENCY.test(groups.at(-1)?.at(-1)?.text ?? "");
  groups.forEach((group, index) => {
    const [last, next] = [group.at(-1), groups[index + 1]];
    const isSign = last && !trails && (CURRENCY.test(last.text) || last.text === "(");
    const amount = next?.filter((word, at) => at < next.length - 1 || !CURRENCY.test(word.text)) ?? [];
    const opens = isSign && amount.length > 0 && asFigures([last, ...amount]) !== undefined;
    const own = [...ahead, ...(opens ? group.slice(0, -1) : group)];
    const isAllSigns = opens && group.length === 1;
    if (!isAllSigns) joined.push(own);
    ahead = opens ? [...(isAllSigns ? own : []), last] : [];
  });
  return joined;
}

/** A closing bracket or percent sign often has a column of its own. */
function belongsBehind(before: Word, next: Word): boolean {
  const gap = gapBetween(before, next);
  if (CLOSING.test(next.text) && /[\d)\-–—]$/.test(before.text)) return gap < TO_CLOSING_SIGN;
  return gap < (next.isRaised ? 2 * BETWEEN_CELLS : BETWEEN_CELLS);
}

/** Signs that go before a figure part it from the figure before, however near that is. */
function partedAtSigns(group: Word[]): Word[][] {
  const parts = splitWhere(group, (_, next) => CURRENCY.test(next.text));
  return parts.every(asFigures) && !CURRENCY.test(group.at(-1)?.text ?? "") ? parts : [group];
}

/** As in "0.5 - 2.0", where the dash is neither a sign nor nil: it is nearer to each figure than columns are. */
function isRangeAt(words: readonly Word[], at: number): boolean {
  const [low, dash, high] = [words[at - 1], words[at], words[at + 1]];
  if (!low || !dash || !high || !/^[-–]$/.test(dash.text)) return false;
  return (
    /[\d%x]$/.test(low.text) &&
    /^\p{Sc}?\d/u.test(high.text) &&
    gapBetween(low, dash) < BETWEEN_CELLS &&
    gapBetween(dash, high) < WITHIN_RANGE
  );
}

export function lineOf(phrases: readonly Phrase[]): Line {
  const main = maxBy(
    phrases.flatMap(({ words }) => words),
    (word) => (word.isRaised ? 0 : word.right - word.left),
  );
  return { ...around(phrases), phrases, baseline: main?.baseline ?? 0, size: main?.size ?? 0 };
}

export function phrasesIn(words: readonly Word[]): Phrase[] {
  const dashes = new Set(words.filter((_, at) => isRangeAt(words, at)));
  const groups = withSignsAhead(
    splitWhere(words, (before, next) => !dashes.has(before) && !belongsBehind(before, next)),
  );
  const [first, second] = groups;
  // A bullet or an item's number is part of its text.
  if (first?.length === 1 && second && BULLET.test(textOf(first)) && !asFigures(second))
    groups.splice(0, 2, [...first, ...second]);
  return groups
    .flatMap(partedAtSigns)
    .flatMap((group) => (!group.some((word) => dashes.has(word)) && asFigures(group)) || [group])
    .map(phraseOf);
}

/** It starts an item of a list. */
export const isListed = ({ words: [first, second] }: Phrase): boolean =>
  first !== undefined && second !== undefined && (first.isRaised === true || BULLET.test(first.text));

/** A figure that is not a year, as might head a column. */
export const isAmount = ({ figure, text }: Phrase): boolean => figure !== undefined && !isYear(text);
