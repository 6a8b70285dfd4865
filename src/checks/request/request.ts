import { countsSpelledBy, monthOf } from "../../analysis/lexicon/figure-words.ts";
import type { Area } from "../../formula/address.ts";
import { areasCitedIn, type Claim, claimsIn, wordsOf } from "../claims/claims.ts";
import { stemsIn } from "../claims/facts.ts";
import { type Figure, figuresIn, sizesOf } from "../claims/figures.ts";

/** What the user asked for, in their own words. */
export interface Asked {
  /** The messages and answers that the work is a reply to. */
  readonly words: string;
  /** What was said before them, by either side, from which a figure may also have come. */
  readonly earlier?: string;
  /** A typed figure may then have a source that code has not read. */
  readonly hasAttachments?: boolean;
}

/** A sheet may be kept in thousands or millions, whatever the request is in. */
const UNITS = [1, 1e-3, 1e-6, 1e-9, 1e3, 1e6];

export const isSame = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(a);

/** The numbers that a cell may hold for the figure, without their sign. */
export function valuesOf(figure: Figure): number[] {
  const digits = figure.readings.map((reading) => reading.digits);
  if (figure.kind === "percent") return [...sizesOf(figure), ...digits];
  return sizesOf(figure).flatMap((size) => UNITS.map((unit) => size * unit));
}

export const gives = (figure: Figure, number: number): boolean =>
  valuesOf(figure).some((value) => isSame(value, Math.abs(number)));

const nameOf = (word: string): string => (monthOf(word) ? `#${monthOf(word)}` : (stemsIn(word)[0] ?? ""));

/** The words that tell one label from another. "Mar" and "March" are one. "Of" is none, and the "B" of "Plan B" is. */
export function namesIn(label: string): string[] {
  const names = wordsOf(label.replace(/(?<![\p{L}\d])[a-z]{1,2}(?![\p{L}\d])/gu, ""));
  return (names.length > 0 ? names : wordsOf(label)).map(nameOf);
}

const withoutAside = (label: string): string => label.replace(/(?<=\S\s*)[(（].*/, "");

/** Some prose, for asking which labels it speaks of. Labels are compared, and need not be understood. */
export class Wording {
  protected readonly counts: readonly number[];
  private readonly said: ReadonlySet<string>;

  constructor(text: string) {
    this.counts = wordsOf(text).flatMap(countsSpelledBy);
    this.said = new Set(wordsOf(text).map(nameOf));
  }

  has = (name: string): boolean => this.said.has(name);

  /** In digits or in a word. */
  hasCount(count: number): boolean {
    return this.has(String(count)) || this.counts.includes(count);
  }

  /** It has every word of the label, an aside in brackets apart. */
  names(label: string): boolean {
    const names = namesIn(withoutAside(label));
    return names.length > 0 && names.every(this.has);
  }

  mentions(label: string): boolean {
    return namesIn(label).some(this.has);
  }
}

/** The words of a figure's own clause. */
export const wordingOf = ({ lead, trail }: Claim): Wording => new Wording(`${lead} ${trail}`);

/** A request, read for its figures and for the labels that it names. */
export class Request extends Wording {
  readonly claims: readonly Claim[];
  readonly cited: readonly Area[];
  private readonly numbers: readonly number[];

  constructor(
    readonly asked: Asked,
    sheets: readonly string[],
  ) {
    super(asked.words);
    this.claims = claimsIn(asked.words, sheets);
    this.cited = areasCitedIn(asked.words, sheets);
    // In "10,12,15" and "60/40" prose has no figures, and the user has given some.
    const runs = asked.words.match(/\d+(?:\.\d+)?/g)?.map(Number) ?? [];
    this.numbers = [
      ...[...this.claims.map(({ figure }) => figure), ...figuresIn(asked.earlier ?? "")].flatMap(valuesOf),
      ...this.counts,
      ...runs.flatMap((run) => [run, run / 100]),
    ];
  }

  /** The user has said this number, now or earlier. */
  gives(number: number): boolean {
    return this.numbers.some((each) => isSame(each, Math.abs(number)));
  }
}
