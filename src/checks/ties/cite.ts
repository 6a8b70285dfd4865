import { countBy, maxBy } from "es-toolkit";
import type { Labels } from "../../analysis/ties/labels.ts";
import type { Place } from "../../analysis/ties/record.ts";
import type { Claimed } from "../../analysis/ties/recording.ts";
import { isSameFigure } from "../../analysis/ties/ties.ts";
import { numbersIn } from "../../analysis/ties/typed.ts";
import { groupBy } from "../../base/lists.ts";
import type { CellAddress } from "../../formula/address.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import { FIT } from "./likeness.ts";
import type { Page } from "./page.ts";

/** A number that a write types, with the words that it will stand under. */
export interface Typed {
  readonly cell: CellAddress;
  readonly value: number;
  readonly formula?: string;
  readonly labels: Labels;
  /** Its sign is said to be the reverse of the page's. */
  readonly flipped?: true;
}

type Sought = Typed & { readonly candidates: readonly Place[] };

const FEWEST_FOR_HABIT = 3;

const hasSign = ({ value, flipped }: Typed, place: Place, scale: number): boolean =>
  isSameFigure(flipped ? -value : value, place.value * scale);

/** The first that differs decides. */
function bestBy<Item>(items: readonly Item[], scoresOf: (item: Item) => readonly number[]): Item | undefined {
  const scored = items.map((item) => ({ item, scores: scoresOf(item) }));
  const order = (a: readonly number[], b: readonly number[]) =>
    a.map((own, at) => (b[at] ?? 0) - own).find(Boolean) ?? 0;
  return scored.sort((a, b) => order(a.scores, b.scores))[0]?.item;
}

/**
 * How much of a workbook's row each row of the page accounts for, by "row row". Small figures recur, so a row is known by
 * all of its figures together. One counts for less in an unusual column, or with the other sign.
 */
function rowVotes(sought: readonly Sought[], columns: Readonly<Record<string, number>>, scale: number) {
  const votes: Record<string, number> = {};
  for (const own of sought) {
    const weightOf = (place: Place) =>
      1 +
      Number(hasSign(own, place, scale)) / 4 +
      Math.min(columns[`${own.cell.column} ${place.column}`] ?? 0, FEWEST_FOR_HABIT) / 2;
    for (const [row, places] of groupBy(own.candidates, (place) => place.row)) {
      const key = `${own.cell.row} ${row}`;
      votes[key] = (votes[key] ?? 0) + Math.max(...places.map(weightOf));
    }
  }
  return votes;
}

/**
 * Finds each number on the page. One that is there several times goes to the place whose labels are most like the cell's,
 * and then to the row and column that its neighbours came from.
 * @param scale what the page's figures are said to have been multiplied by
 */
export function findOnPage(page: Page, typed: readonly Typed[], scale: number): Claimed[] {
  const { likeness } = page;
  const partsOf = ({ formula }: Typed) => (formula ? numbersIn(formula) : []);
  const find = page.search(
    typed.flatMap((own) => [own.value / scale, ...partsOf(own), ...partsOf(own).map((part) => part / scale)]),
  );
  const sought = typed.map((own) => ({ ...own, candidates: find(own.value / scale, own.labels) }));
  const sure = sought.flatMap(({ cell, candidates: [place, other] }) => (place && !other ? { cell, place } : []));
  const columnVotes = countBy(sure, ({ cell, place }) => `${cell.column} ${place.column}`);
  const votes = { rows: rowVotes(sought, columnVotes, scale), columns: columnVotes };
  const counts = countBy(sure, ({ cell }) => cell.column);
  // A fiscal calendar may give the column that most figures came from another year.
  const isFiscal = ({ cell, labels }: Typed, place: Place) => {
    const count = votes.columns[`${cell.column} ${place.column}`] ?? 0;
    const isUsual = count >= FEWEST_FOR_HABIT && count * 2 > (counts[cell.column] ?? 0);
    return isUsual && likeness.fiscalGap(labels.heading, place.heading) !== 0;
  };
  const scoresFor = (own: Typed, place: Place) => [
    likeness.bestFit(own.labels, place.line),
    Number(isFiscal(own, place)),
    likeness.agreement(own.labels, place),
    likeness.shared(own.labels, place.heading),
    votes.rows[`${own.cell.row} ${place.row}`] ?? 0,
    votes.columns[`${own.cell.column} ${place.column}`] ?? 0,
  ];
  const rows = groupBy(sought, ({ cell }) => cell.row);

  return sought.flatMap((own): Claimed | [] => {
    const { cell, value, labels, flipped, candidates } = own;
    const best = (places: readonly Place[]) =>
      bestBy(places, (place) => [...scoresFor(own, place), Number(hasSign(own, place, scale))]);
    const whole = best(candidates);
    const parts = whole ? [] : partsOf(own).map((part) => best(find(part / scale, labels)) ?? best(find(part, labels)));
    const from = whole ? [whole] : parts.every((part) => part !== undefined) ? parts : [];
    const beside = (rows.get(cell.row) ?? []).flatMap((other) =>
      other.value === 0 ? [] : other.candidates.map(({ row }) => row),
    );
    const row = maxBy(beside, (at) => votes.rows[`${cell.row} ${at}`] ?? 0);
    const isOfPeriod = (place: Place) => likeness.agreement(labels, place) >= 0 || isFiscal(own, place);
    const rival = best(page.figuresNamed(labels, row).filter(isOfPeriod));
    const isOther = rival && (!whole || bestBy([whole, rival], (place) => scoresFor(own, place)) === rival);
    // A statement leaves a line blank, or out, where a model enters a zero.
    if (value === 0 && !isOther && (!whole || (whole.row !== row && likeness.bestFit(labels, whole.line) === 0)))
      return [];
    return { cell, claim: { value, from, flipped, ...(isOther && from.length < 2 && { named: rival }) } };
  });
}

/**
 * Ties each formula that adds up to the total that the page prints, so that a line left out shows. It is looked for in the
 * column that the figures around it came from, by its label or failing that by its result.
 */
export function findTotals(page: Page, totals: readonly Typed[], found: readonly Claimed[], scale: number): Claimed[] {
  if (totals.length === 0) return [];
  const columns = groupBy(found, ({ cell }) => cell.column);
  const taken = new Set(found.flatMap(({ claim }) => claim.from.map(({ row, column }) => `${row} ${column}`)));
  const find = page.search(totals.map(({ value }) => value / scale));
  return totals.flatMap(({ cell, value, labels, flipped }): Claimed | [] => {
    const items = columns.get(cell.column)?.flatMap(({ claim }) => claim.from) ?? [];
    const [usual] = maxBy([...groupBy(items, ({ column }) => column).values()], ({ length }) => length) ?? [];
    const isFree = ({ row, column, heading }: Place) =>
      column === usual?.column && heading === usual.heading && !taken.has(`${row} ${column}`);
    const isNamed = ({ line }: Place) => page.likeness.fit(labels.line, line) === FIT.same;
    const named = page.figuresNamed(labels).filter((place) => isFree(place) && isNamed(place));
    const equal = value === 0 ? [] : find(value / scale, labels).filter(isFree);
    // "Net income" may be the page's, or the one below it after minorities.
    const place = equal.find(isNamed) ?? equal[0] ?? (named.length === 1 ? named[0] : undefined);
    if (!place) return [];
    const isReversed = flipped || (closeValue(value, -place.value * scale) && found.some(({ claim }) => claim.flipped));
    const claim = { value: place.value * scale * (isReversed ? -1 : 1), from: [place] };
    return { cell, claim: { ...claim, flipped: isReversed || undefined } };
  });
}
