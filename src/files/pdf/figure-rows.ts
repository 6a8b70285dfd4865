import { isYear } from "./figures.ts";
import { isAmount, type Line, type Phrase } from "./phrases.ts";

const NEARBY_LINES = 8;
const MOST_YEARS_APART = 10;

const linesNear = (lines: readonly Line[], index: number) =>
  lines.slice(Math.max(0, index - NEARBY_LINES), index + NEARBY_LINES);

/** The figure is one of a list of terms: it starts where the texts above and below it start, and those are more. */
function isAmongTexts(figure: Phrase, line: Line, nearby: readonly Line[]): boolean {
  const flush = nearby
    .flatMap(({ phrases }) => phrases.slice(1))
    .filter(({ left }) => Math.abs(left - figure.left) < 0.5);
  const texts = flush.filter((other) => !other.figure);
  if (texts.every(({ right }) => Math.abs(right - figure.right) <= 1)) return false;
  // Headings are never below a figure.
  const isTerm = (text: Phrase) =>
    text.words.length > 1 && flush.some((other) => isAmount(other) && other.top < text.top);
  return texts.length >= 2 && (texts.length * 2 >= flush.length || (line.phrases.length === 2 && texts.some(isTerm)));
}

/** Justified text may have gaps as wide as a table's, but they are even. */
export function isJustified({ phrases, size }: Line): boolean {
  const gaps = phrases.slice(1).map(({ left }, index) => left - (phrases[index]?.right ?? 0));
  const isWord = ({ words, text }: Phrase) => words.length === 1 && /^\p{Ll}/u.test(text);
  return gaps.length > 1 && phrases.filter(isWord).length > 1 && Math.max(...gaps) - Math.min(...gaps) < size / 4;
}

export const hasCells = (line: Line): boolean => line.phrases.length > 1 && !isJustified(line);

/** Figures such as 2001, 1950 and 2010 are too far out of order to be the years of columns. */
function hasCounts({ phrases }: Line): boolean {
  const years = phrases.slice(1).flatMap(({ text }) => (isYear(text) ? Number(text) : []));
  const steps = years.slice(1).map((year, index) => year - (years[index] ?? 0));
  return steps.some((step) => step > MOST_YEARS_APART) && steps.some((step) => step < -MOST_YEARS_APART);
}

/** A footnote's mark that has wrapped to a line of its own, among headings. */
const isMarkAmongHeadings = ({ phrases }: Line): boolean =>
  phrases.filter(isAmount).every(({ text }) => /^\(\d\)$/.test(text)) &&
  phrases.slice(1).filter(({ text }) => /\p{L}{4}/u.test(text)).length > 1;

/** The lines that are rows of a table of figures. */
export function rowsWithFigures(lines: readonly Line[]): Set<Line> {
  return new Set(
    lines.filter((line, index) => {
      const isValue = (phrase: Phrase) => isAmount(phrase) && !isAmongTexts(phrase, line, linesNear(lines, index));
      return hasCounts(line) || (hasCells(line) && line.phrases.slice(1).some(isValue) && !isMarkAmongHeadings(line));
    }),
  );
}

/** Bare digits in a column of descriptions, as a payment's reference is, are no amount. */
export const withReferencesAsText = (lines: readonly Line[]): Line[] =>
  lines.map((line, index) => {
    const isReference = (phrase: Phrase) => {
      if (!phrase.figure || !/^\d{4,}$/.test(phrase.text) || (hasCells(line) && phrase === line.phrases.at(-1)))
        return false;
      const flush = linesNear(lines, index)
        .flatMap(({ phrases }) => phrases)
        .filter((other) => other !== phrase && Math.abs(other.left - phrase.left) < 0.5);
      return flush.filter(({ figure }) => !figure).length > Math.max(1, flush.length / 2);
    };
    return {
      ...line,
      phrases: line.phrases.map((phrase) => (isReference(phrase) ? { ...phrase, figure: undefined } : phrase)),
    };
  });
