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

/** The first that differs decides. */
function bestBy<Item>(items: readonly Item[], scoresOf: (item: Item) => readonly number[]): Item | undefined {
  const scored = items.map((item) => ({ item, scores: scoresOf(item) }));
  const order = (a: readonly number[], b: readonly number[]) =>
    a.map((own, at) => (b[at] ?? 0) - own).find(Boolean) ?? 0;
  return scored.sort((a, b) => order(a.scores, b.scores))[0]?.item;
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
  const votes = {
    rows: countBy(sure, ({ cell, place }) => `${cell.row} ${place.row}`),
    columns: countBy(sure, ({ cell, place }) => `${cell.column} ${place.column}`),
  };
  const scoresFor = ({ cell, labels }: Typed, place: Place) => [
    likeness.bestFit(labels, place.line),
    likeness.agreement(labels, place),
    likeness.shared(labels, place.heading),
    votes.rows[`${cell.row} ${place.row}`] ?? 0,
    votes.columns[`${cell.column} ${place.column}`] ?? 0,
  ];

  return sought.flatMap((own): Claimed | [] => {
    const { cell, value, labels, flipped, candidates } = own;
    const best = (places: readonly Place[]) =>
      bestBy(places, (place) => [
        ...scoresFor(own, place),
        Number(isSameFigure(flipped ? -value : value, place.value * scale)),
      ]);
    const whole = best(candidates);
    const parts = whole ? [] : partsOf(own).map((part) => best(find(part / scale, labels)) ?? best(find(part, labels)));
    const from = whole ? [whole] : parts.every((part) => part !== undefined) ? parts : [];
    const beside = sure.filter((other) => other.cell.row === cell.row).map(({ place }) => place.row);
    const row = whole?.row ?? maxBy(beside, (at) => votes.rows[`${cell.row} ${at}`] ?? 0);
    const rival = best(page.figuresNamed(labels, row).filter((place) => likeness.agreement(labels, place) >= 0));
    const isOther = rival && (!whole || bestBy([whole, rival], (place) => scoresFor(own, place)) === rival);
    // A statement leaves a line blank, or out, where a model enters a zero.
    if (value === 0 && !isOther && (!whole || likeness.bestFit(labels, whole.line) === 0)) return [];
    return { cell, claim: { value, from, flipped, ...(isOther && from.length < 2 && { named: rival }) } };
  });
}

/**
 * Ties each formula that adds up to the total that the page prints, so that a line left out shows. It is looked for in the
 * column that the figures around it came from, by its label or failing that by its result.
 */
export function findTotals(page: Page, totals: readonly Typed[], found: readonly Claimed[], scale: number): Claimed[] {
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
