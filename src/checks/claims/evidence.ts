import { memoize, once } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { type Area, sameName } from "../../formula/address.ts";
import { closeValue, type Snapshot } from "../../workbook/snapshot.ts";
import { followsAlong, followsByPeriod, followsFromPair, totalsOf } from "./arithmetic.ts";
import { type Claim, wordsOf } from "./claims.ts";
import { type Fact, factsOf, inTermsOf, labelReader, numbersWrittenIn, sizeTest, stemsIn } from "./facts.ts";
import { type Figure, figuresIn, roundsTo, sizesOf } from "./figures.ts";

/** All that a figure may have come from. */
export interface Sources {
  readonly now: Snapshot;
  readonly before?: Snapshot;
  /** What the user wrote. */
  readonly messages?: string;
  readonly attachments?: readonly Snapshot[];
  /** Results from the calculation copy. */
  readonly whatIfs?: string;
  /** A figure that stands nowhere may have been read from a picture. */
  readonly hasPictures?: boolean;
}

/** Of more cells than this, only the first and the last are compared with their neighbours. */
const MOST_COMPARED = 200;
/** Words between a label and a figure of which it is the subject, as in "is now". */
const LONGEST_VERB = 2;

const numbersIn = (text = "") => figuresIn(text).flatMap(sizesOf);
const ends = (facts: readonly Fact[]) =>
  facts.length > MOST_COMPARED ? [...facts.slice(0, MOST_COMPARED / 2), ...facts.slice(-MOST_COMPARED / 2)] : facts;

/** The workbook's numbers, now and before the work, arranged for looking figures up. */
export class Evidence {
  readonly facts: readonly Fact[];
  readonly earlier: readonly Fact[];
  private readonly past = new Map<Fact, number | undefined>();
  private readonly stemsOf = labelReader();
  private readonly rows = once(() => groupBy(this.facts, ({ cells }) => cells));
  private readonly columns = once(() => groupBy(this.facts, ({ columnKey }) => columnKey));
  private readonly byLabel = once(() => [...groupBy(this.facts, ({ label }) => label)]);
  private readonly totals = memoize(totalsOf);
  private readonly tried = once(() => numbersIn(this.sources.whatIfs));
  private readonly told = once(() => numbersIn(this.sources.messages));
  private readonly written = once(() => {
    const { now, before, attachments = [] } = this.sources;
    const attached = attachments.flatMap(factsOf).map(({ value }) => value);
    return [now, before ?? [], attachments].flat().flatMap(numbersWrittenIn).concat(attached);
  });
  /** The cells that the work wrote or moved. */
  readonly touched = once(() => this.facts.filter((fact) => this.sources.before && this.was(fact) !== fact.value));

  constructor(readonly sources: Sources) {
    this.facts = factsOf(sources.now);
    this.earlier = sources.before ? factsOf(sources.before) : [];
    const byKey = new Map(this.earlier.map(({ key, value }) => [key, value]));
    for (const fact of this.facts) this.past.set(fact, byKey.get(fact.key));
  }

  was(fact: Fact): number | undefined {
    return this.past.get(fact);
  }

  /** Whether a cell from before the work has the same number now. */
  stillHolds({ key, value }: Fact): boolean {
    return this.facts.some((fact) => fact.key === key && fact.value === value);
  }

  within({ sheet, top, bottom, left, right }: Area): Fact[] {
    return this.facts.filter(
      (at) => at.row >= top && at.row <= bottom && at.column >= left && at.column <= right && sameName(at.sheet, sheet),
    );
  }

  rowThrough(fact: Fact): readonly Fact[] {
    return this.rows().get(fact.cells) ?? [];
  }

  isTried(figure: Figure): boolean {
    return this.tried().some(roundsTo(figure));
  }

  isTold(figure: Figure): boolean {
    return this.told().some(roundsTo(figure));
  }

  isWritten(figure: Figure): boolean {
    return this.written().some(roundsTo(figure));
  }

  /** Whether a text or a formula has this very number. */
  hasWritten(number: number): boolean {
    return this.written().some((each) => closeValue(each, number));
  }

  /** The rows whose whole label is among some words. */
  namedIn(text: string): Fact[] {
    const said = new Set(stemsIn(text));
    return this.byLabel().flatMap(([label, facts]) => {
      const stems = this.stemsOf(label);
      return /\p{L}/u.test(label) && stems.length > 0 && stems.every((stem) => said.has(stem)) ? facts : [];
    });
  }

  /**
   * The rows whose label opens the figure's clause and all but fills it. An article or one of the row's headings may
   * come first: "The total is now 50", "Rent total: 50".
   */
  subjectOf({ lead }: Claim): Fact[] {
    const [words, stems, named] = [wordsOf(lead), stemsIn(lead), this.namedIn(lead)];
    const headings = new Set(named.flatMap(({ heading }) => this.stemsOf(heading)));
    return named.filter(({ label }) => {
      const own = this.stemsOf(label);
      const start = stems.findIndex((stem) => own.includes(stem));
      const opening = words.slice(0, start).filter((_, at) => !headings.has(stems[at] ?? ""));
      return opening.join("").length <= 3 && stems.length - start - own.length <= LONGEST_VERB;
    });
  }

  /** A test of whether some words have one of those that label a cell's row or column. */
  mentionsIn(text: string): (fact: Fact) => boolean {
    const said = new Set(stemsIn(text));
    const isMentioned = memoize((words: string) => this.stemsOf(words).some((stem) => said.has(stem)));
    return ({ label, heading }) => isMentioned(label) || isMentioned(heading);
  }

  /** Whether the figure is by how much the work moved one of the cells. */
  isChangeIn(figure: Figure, facts: readonly Fact[]): boolean {
    const [fits, rounds] = [sizeTest(figure), roundsTo(figure)];
    return facts.some((fact) => {
      const was = this.was(fact);
      if (was === undefined || was === fact.value) return false;
      return fits(fact, fact.value - was) || rounds(fact.value / was - 1) || rounds(fact.value / was);
    });
  }

  /** Whether the figure compares one of the cells with another in its row or column, or with a figure nearby. */
  isComparisonOf(figure: Figure, facts: readonly Fact[], near: readonly number[] = []): boolean {
    const rounds = roundsTo(figure);
    return ends(facts).some((fact) => {
      const passes =
        figure.kind === "percent" ? rounds : (value: number) => inTermsOf(figure, fact, value).some(rounds);
      return (
        [this.rowThrough(fact), this.columnThrough(fact)].some((line) => followsAlong(figure, passes, fact, line)) ||
        followsByPeriod(passes, fact.value) ||
        near.some((value) => followsFromPair(figure, rounds, fact.value, value))
      );
    });
  }

  /** Whether the figure is a total, a mean, a share or a count along a line through one of the cells. */
  isTotalOf(figure: Figure, facts: readonly Fact[], lines: "rows" | "all" = "all"): boolean {
    const [fits, rounds] = [sizeTest(figure), roundsTo(figure)];
    const columns = new Set(lines === "all" ? facts.map((fact) => this.columnThrough(fact)) : []);
    return [...columns, ...new Set(ends(facts).map((fact) => this.rowThrough(fact)))].some((line) => {
      const [first] = line;
      if (!first || line.length < 2) return false;
      const { amounts, shares, counts } = this.totals(line);
      const others =
        figure.kind === "percent"
          ? shares
          : figure.kind === "whole" || counts.some((count) => count > 999)
            ? counts
            : [];
      return amounts.some((amount) => fits(first, amount)) || others.some(rounds);
    });
  }

  private columnThrough(fact: Fact): readonly Fact[] {
    return this.columns().get(fact.columnKey) ?? [];
  }
}
