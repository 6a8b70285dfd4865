import { memoize } from "es-toolkit";
import type { Labels } from "../../analysis/ties/labels.ts";
import { namesIn } from "../request/request.ts";

// A cell's labels are compared with the document's, and neither has to be understood. Either of a cell's two labels may
// answer to either of the document's, since a table may have been turned on its side.

/** Two digits are a year beside a mark that says so: FY24, Q1 24, '24, Dec-24, 31/12/24 or 24A. */
const YEAR =
  /(?<!\d[.,]?)((?:19|20|21)\d\d)(?![.,]?\d)|(?<=\b(?:[FC]Y|GJ|[QH][1-4]|[1-4][QH])[ -]?|['’]|\p{L}{3}-|\d[/.]\d\d?[/.])(\d\d)(?!\d)|\b(\d\d)(?=[AEFB]\b)/gu;
/** 2023/24 ends in its second year. */
const SPAN = /(?<=(?:19|20)\d\d[/–])(\d\d)(?![\d/])/g;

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

  bestFit({ line, heading }: Labels, theirs: string): number {
    return Math.max(this.fit(line, theirs), this.fit(heading, theirs));
  }

  /** 1 if they name the same year, -1 if the cell names one that the figure is not under, and 0 if either names none. */
  agreement(own: Labels, theirs: Labels): number {
    const stated = [...this.years(theirs.line), ...this.years(theirs.heading)];
    const named = [this.years(own.line), this.years(own.heading)].filter((years) => years.length > 0);
    if (stated.length === 0 || named.length === 0) return 0;
    const isStated = (years: readonly number[]) => years.some((year) => stated.includes(year));
    // "Notes due 2030" is of no period, if the column's heading gives one.
    return (this.years(own.heading).length > 0 ? isStated(this.years(own.heading)) : named.every(isStated)) ? 1 : -1;
  }

  /** How many words of a heading the cell has. It tells "Six months" from "Three months", and June from March. */
  shared({ line, heading }: Labels, theirs: string): number {
    const words = this.words(theirs);
    const count = (label: string) => [...this.words(label)].filter((word) => words.has(word)).length;
    return count(heading) || (this.fit(line, theirs) >= FIT.within ? count(line) : 0);
  }
}
