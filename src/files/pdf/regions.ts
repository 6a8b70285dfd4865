import { countBy, minBy, sumBy, uniq } from "es-toolkit";
import { splitWhere } from "../../base/lists.ts";
import { linesOf } from "./lines.ts";
import { isWordy, paragraphsOf } from "./paragraphs.ts";
import { isAmount, type Line, lineOf, type Phrase, phrasesIn } from "./phrases.ts";
import type { Word } from "./words.ts";

const FEWEST_LINES = 3;
const MOST_DEPTH = 6;
/** The places where most lines start are tried, so that a map's thousands of names take no longer than text. */
const MOST_GUTTERS = 16;

const isRow = ({ phrases: [label, ...rest] }: Line): boolean =>
  label !== undefined && /\p{L}/u.test(label.text) && rest.some(isAmount);

function sideOf(lines: readonly Line[], isOnSide: (phrase: Phrase) => boolean) {
  const own = lines.flatMap(({ phrases }) => (phrases.some(isOnSide) ? lineOf(phrases.filter(isOnSide)) : []));
  const alone = own.flatMap(({ phrases }) => (phrases.length === 1 ? phrases : []));
  const paragraphs = paragraphsOf(alone).filter((text) => text.filter(isWordy).length >= FEWEST_LINES);
  return { own, rows: own.filter(isRow), paragraphs };
}
type Side = ReturnType<typeof sideOf>;

/** A paragraph that flows past the other side's rows or text. A comment in a table has one row beside it. */
const flowsPast = ({ paragraphs }: Side, other: Side): boolean =>
  paragraphs.some((text) => {
    const isBeside = ({ top, bottom }: Line | Phrase) =>
      bottom > (text[0]?.top ?? 0) && top < (text.at(-1)?.bottom ?? 0);
    return other.rows.filter(isBeside).length >= FEWEST_LINES || other.paragraphs.flat().some(isBeside);
  });

/** Two tables whose rows do not keep step. Those that do read as well as one. */
function areOutOfStep(left: Side, right: Side): boolean {
  const isInStep = (row: Line) => left.rows.some(({ baseline }) => Math.abs(baseline - row.baseline) < row.size / 10);
  const strays = right.rows.filter((row) => !isInStep(row));
  return left.rows.length >= FEWEST_LINES && strays.length >= Math.max(FEWEST_LINES, right.rows.length / 2);
}

/** The first stretch of lines with a gutter down it, and things on either side that are read one after the other. */
function findGutter(lines: readonly Line[]): { x: number; band: Line[] } | undefined {
  const starts = lines.flatMap(({ phrases }) => phrases.filter(({ text }) => /\p{L}{3}/u.test(text)));
  const places = starts.map(({ left }) => Math.floor(left) - 1);
  const counts = countBy(places, (x) => x);
  const startsAt = (x: number) => sumBy([x - 1, x, x + 1], (near) => counts[near] ?? 0);
  const gutters = uniq(places)
    .sort((a, b) => startsAt(b) - startsAt(a))
    .slice(0, MOST_GUTTERS)
    .filter((x) => startsAt(x) >= FEWEST_LINES)
    .flatMap((x) => {
      const crosses = ({ phrases }: Line) => phrases.some(({ left, right }) => left < x && x < right);
      return splitWhere(lines, (a, b) => crosses(a) || crosses(b))
        .filter((band) => {
          if (band.length < FEWEST_LINES) return false;
          const [left, right] = [sideOf(band, (phrase) => phrase.left < x), sideOf(band, (phrase) => phrase.left >= x)];
          return flowsPast(left, right) || flowsPast(right, left) || areOutOfStep(left, right);
        })
        .map((band) => ({ x, band }));
    });
  return minBy(gutters, ({ band }) => -band.length);
}

/** The page's parts in reading order, each as its lines: columns of text, or a table and the text beside it. */
export function regionsOf(words: readonly Word[], depth = 0): Line[][] {
  const byLine = linesOf(words);
  const lines = byLine.map((line) => lineOf(phrasesIn(line)));
  const gutter = depth < MOST_DEPTH && findGutter(lines);
  if (!gutter) return lines.length > 0 ? [lines] : [];
  const first = lines.indexOf(gutter.band[0] as Line);
  const end = first + gutter.band.length;
  const within = byLine.slice(first, end).flat();
  return [
    byLine.slice(0, first).flat(),
    within.filter(({ left }) => left < gutter.x),
    within.filter(({ left }) => left >= gutter.x),
    byLine.slice(end).flat(),
  ].flatMap((part) => regionsOf(part, depth + 1));
}
