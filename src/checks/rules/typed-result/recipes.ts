import { range, sum } from "es-toolkit";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { between, type Direction, isHeading, moveTo } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt } from "../../../analysis/structure/sums.ts";
import { type CellAddress, formatPosition, formatRect } from "../../../formula/address.ts";

/** A guess at how a typed total was worked out: the lines that it adds (1) and subtracts (-1), by their index. */
export interface Recipe {
  readonly direction: Direction;
  readonly terms: readonly (readonly [index: number, sign: number])[];
  /** Every figure of an unbroken stretch, added. */
  readonly isList: boolean;
}

interface Search {
  readonly direction: Direction;
  /** -1 for items before the total, 1 for items after it. */
  readonly side: number;
  readonly reach: number;
  /** Also try differences, and lines that are not neighbours. */
  readonly combine: boolean;
}

interface Item {
  readonly index: number;
  readonly value: number;
  /** Already part of a subtotal that stands nearer. */
  readonly covered: boolean;
}

const WIDEST_GAP = 8;
/** How many of the nearest lines are tried in twos, in threes, and all together with any signs. */
const COMBINED = { pairs: 25, triples: 8, signed: 6 };

function itemsFrom(scan: Scan, total: CellAddress, { direction, side, reach, combine }: Search): Item[] {
  const items: Item[] = [];
  const covered = new Set<string>();
  for (let [by, gap] = [1, 0]; by <= reach && gap < WIDEST_GAP; by++) {
    const cell = direction.step(total, side * by);
    const value = scan.number(cell);
    gap = value === undefined ? gap + 1 : 0;
    if (value === undefined) continue;
    if (isHeading(scan, cell)) break;
    items.push({ index: direction.index(cell), value, covered: covered.size > 0 && covered.has(keyOf(cell)) });
    if (combine) for (const key of membersAt(scan, cell)?.keys() ?? []) covered.add(key);
  }
  return items;
}

function* combinations(items: readonly Item[], fits: (result: number) => boolean): Generator<Recipe["terms"]> {
  for (const [at, one] of items.slice(0, COMBINED.pairs).entries()) {
    for (const [next, other] of items.slice(0, at).entries()) {
      for (const sign of [1, -1]) {
        const partial = one.value + sign * other.value;
        const pair = (): Recipe["terms"] => [
          [one.index, 1],
          [other.index, sign],
        ];
        if (fits(partial)) yield pair();
        for (const third of at < COMBINED.triples ? items.slice(0, next) : []) {
          for (const last of [1, -1]) if (fits(partial + last * third.value)) yield [...pair(), [third.index, last]];
        }
      }
    }
  }
}

/** Four or more lines in a row, some added and some subtracted, as in a cash flow. */
function* signedLists(items: readonly Item[], fits: (result: number) => boolean): Generator<Recipe["terms"]> {
  for (let count = 4; count <= Math.min(items.length, COMBINED.signed); count++) {
    const lines = items.slice(0, count);
    // Each bit subtracts a line. The farthest, which the list starts from, is always added.
    for (let subtracted = 1; subtracted < 2 ** (count - 1); subtracted++) {
      const signAt = (at: number) => ((subtracted >> at) & 1 ? -1 : 1);
      if (fits(lines.reduce((net, { value }, at) => net + signAt(at) * value, 0)))
        yield lines.map(({ index }, at) => [index, signAt(at)]);
    }
  }
}

/** The ways of reaching a typed number from the figures near it, simplest first. */
export function* recipesFor(scan: Scan, cell: CellAddress, search: Search): Generator<Recipe> {
  const { direction, side, combine } = search;
  const total = scan.number(cell) ?? 0;
  const fits = (result: number) => Math.abs(result - total) <= 0.5 && isRoundingOf(total, result);
  const items = itemsFrom(scan, cell, search);
  // With the lines that are blank here, since they may have figures in other periods.
  const listTo = (last: number): Recipe => {
    const terms = range(direction.index(cell) + side, last + side, side).map((index) => [index, 1] as const);
    return { direction, terms, isList: true };
  };
  for (const list of [items, items.filter(({ covered }) => !covered)]) {
    const nearer = (count: number, sign: number) => list.slice(0, count).map(({ index }) => [index, sign] as const);
    let running = 0;
    for (const [count, { index, value }] of list.entries()) {
      if (count > 0 && fits(running + value))
        yield list === items ? listTo(index) : { direction, terms: nearer(count + 1, 1), isList: false };
      if (count > 0 && combine && fits(value - running))
        yield { direction, terms: [...nearer(count, -1), [index, 1]], isList: false };
      running += value;
    }
  }
  for (const guess of combine ? [combinations, signedLists] : [])
    for (const terms of guess(items, fits)) yield { direction, terms, isList: false };
}

export const cellsUsed = ({ direction, terms }: Recipe, cell: CellAddress): CellAddress[] =>
  terms.map(([index]) => moveTo(cell, direction, index));

export const amountsUsed = (scan: Scan, { direction, terms }: Recipe, cell: CellAddress): number[] =>
  terms.map(([index, sign]) => sign * (scan.number(moveTo(cell, direction, index)) ?? 0));

export const resultOf = (scan: Scan, recipe: Recipe, cell: CellAddress): number => sum(amountsUsed(scan, recipe, cell));

export function formulaFor({ direction, terms, isList }: Recipe, cell: CellAddress): string {
  const sorted = terms
    .toSorted(([a], [b]) => a - b)
    .map(([index, sign]) => ({ at: moveTo(cell, direction, index), sign }));
  if (isList) return `=SUM(${formatRect(between(sorted[0]?.at ?? cell, sorted.at(-1)?.at ?? cell))})`;
  return `=${sorted.map(({ at, sign }) => (sign > 0 ? "+" : "-") + formatPosition(at)).join("")}`.replace("=+", "=");
}
