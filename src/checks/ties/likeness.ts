import { memoize } from "es-toolkit";
import { monthOf } from "../../analysis/lexicon/figure-words.ts";
import type { Labels } from "../../analysis/ties/labels.ts";
import { wordsOf } from "../claims/claims.ts";
import { namesIn } from "../request/request.ts";

// A cell's labels are compared with the document's, and neither has to be understood. Either of a cell's two labels may
// answer to either of the document's, since a table may have been turned on its side.

/** Two digits are a year beside a mark that says so: FY24, Q1 24, '24, Dec-24, 31/12/24 or 24A. */
const YEAR =
  /(?<!\d[.,]?)((?:19|20|21)\d\d)(?![.,]?\d)|(?<=\b(?:[FC]Y|GJ|[QH][1-4]|[1-4][QH])[ -]?|['’]|\p{L}{3}-|\d[/.]\d\d?[/.])(\d\d)(?!\d)|\b(\d\d)(?=[AEFB]\b)/gu;
/** 2023/24 ends in its second year. */
const SPAN = /(?<=(?:19|20)\d\d[/–])(\d\d)(?![\d/])/g;

const FISCAL = /\b(?:FY|GJ|[QH][1-4]|[1-4][QH])/;
const DECEMBER = 12;

/** What is left of "2024A" or "SG&A". */
const LONE_LETTER = /^\p{sc=Latin}?$/u;

/** Without their centuries. */
export const yearsIn = (label: string): number[] =>
  [...label.matchAll(YEAR), ...label.matchAll(SPAN)].map(([year]) => Number(year) % 100);

/** How well the document's words answer to a cell's. */
export const FIT = { none: 0, partly: 1, within: 2, same: 3 };

export class Likeness {
  readonly words = memoize(
    (label: string): ReadonlySet<string> =>
      new Set(namesIn(label.replace(YEAR, " ").replace(/\b[FC]Y\b/g, " ")).filter((word) => !LONE_LETTER.test(word))),
  );

  private readonly years = memoize(yearsIn);

  /** `within`: the document's label has every word of the cell's. `partly`: they share half of the shorter. */
  fit(own: string, theirs: string): number {
    const [a, b] = [this.words(own), this.words(theirs)];
    const shared = [...a].filter((word) => b.has(word)).length;
    if (shared === 0) return FIT.none;
    if (shared === a.size) return shared === b.size ? FIT.same : FIT.within;
    return shared * 2 >= Math.min(a.size, b.size) ? FIT.partly : FIT.none;
  }

  /** Those of a cell's labels that could name a line. A heading with a year names a period. */
  lineNames({ line, heading }: Labels): string[] {
    return this.years(heading).length > 0 ? [line] : [line, heading];
  }

  bestFit(own: Labels, theirs: string): number {
    return Math.max(...this.lineNames(own).map((name) => this.fit(name, theirs)));
  }

  /** 1 if they name the same year, -1 if the cell names one that the figure is not under, and 0 if either names none. */
  agreement(own: Labels, theirs: Labels): number {
    // In "repayable in 2029" the year is of no period.
    const isMaturity = (year: number) =>
      this.words(theirs.line).size > 0 && this.years(own.heading).some((period) => year > period + 1);
    const stated = [...this.years(theirs.line).filter((year) => !isMaturity(year)), ...this.years(theirs.heading)];
    const named = [this.years(own.line), this.years(own.heading)].filter((years) => years.length > 0);
    if (stated.length === 0 || named.length === 0) return 0;
    const isStated = (years: readonly number[]) => years.some((year) => stated.includes(year));
    // "Notes due 2030" is of no period, if the column's heading gives one.
    return (this.years(own.heading).length > 0 ? isStated(this.years(own.heading)) : named.every(isStated)) ? 1 : -1;
  }

  /**
   * By how much the year of the cell's heading is ahead of the document's, if a fiscal year's name can explain that. A
   * quarter that ends in July 2023 may be of FY24, and a year that ends in January 2024 may be FY23.
   */
  fiscalGap(own: string, theirs: string): number {
    const [[year], [stated]] = [this.years(own), this.years(theirs)];
    const months = wordsOf(theirs).flatMap((word) => monthOf(word) ?? []);
    const isFiscal = FISCAL.test(own) && months.some((month) => month !== DECEMBER);
    return isFiscal && year !== undefined && stated !== undefined && Math.abs(year - stated) === 1 ? year - stated : 0;
  }

  /** How many words of a heading the cell has. It tells "Six months" from "Three months", and June from March. */
  shared({ line, heading }: Labels, theirs: string): number {
    const words = this.words(theirs);
    const count = (label: string) => [...this.words(label)].filter((word) => words.has(word)).length;
    return count(heading) || (this.fit(line, theirs) >= FIT.within ? count(line) : 0);
  }
}
