import { hasWildcards, wildcardTest } from "../../formula/wildcards.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import { compare, type Plain } from "../values/comparison.ts";
import type { Matrix } from "../values/matrix.ts";

// Each search takes one row or column, and gives a position in it or -1.

const WORTH_INDEXING = 32;
const indexes = new WeakMap<readonly Value[], { readonly firsts: Map<Value, number>; read: number }>();

const folded = (value: Value): Value => (typeof value === "string" ? value.toLowerCase() : value);

export function scan({ values, count }: Matrix, test: (value: Value) => boolean, backwards: boolean): number {
  for (let step = 0; step < count; step++) {
    const position = backwards ? count - 1 - step : step;
    if (test(values[position] ?? null)) return position;
  }
  return -1;
}

/** A long line is indexed as far as searches have gone, so all its lookups together read it once. */
export function findEqual(line: Matrix, wanted: Plain, backwards = false): number {
  const { values, count } = line;
  const key = folded(wanted);
  if (backwards || count < WORTH_INDEXING) return scan(line, (value) => folded(value) === key, backwards);
  const index = indexes.get(values) ?? { firsts: new Map<Value, number>(), read: 0 };
  indexes.set(values, index);
  for (; index.read < count && !index.firsts.has(key); index.read++) {
    const other = folded(values[index.read] ?? null);
    if (!index.firsts.has(other)) index.firsts.set(other, index.read);
  }
  const position = index.firsts.get(key) ?? -1;
  return position < count ? position : -1;
}

export function findLike(line: Matrix, wanted: Plain, backwards = false): number {
  const isPattern = typeof wanted === "string" && hasWildcards(wanted);
  return isPattern ? scan(line, wildcardTest(wanted), backwards) : findEqual(line, wanted, backwards);
}

/**
 * The last value not past the wanted one, by halving, as Excel does even when the line is not sorted.
 * @param direction 1 for an ascending line, -1 for a descending one
 */
export function findSorted({ values, count }: Matrix, wanted: Plain, direction: number): number {
  const orderAt = (position: number) => {
    const value = values[position] ?? null;
    return isError(value) || value === null || typeof value !== typeof wanted
      ? undefined
      : direction * compare(value, wanted);
  };
  let [low, high, found] = [0, count - 1, -1];
  while (low <= high) {
    const middle = (low + high) >>> 1;
    let probe = middle;
    while (probe <= high && orderAt(probe) === undefined) probe++;
    const order = probe > high ? 1 : (orderAt(probe) ?? 1);
    if (order === 0) {
      while (direction > 0 && probe < high && orderAt(probe + 1) === 0) probe++;
      while (direction < 0 && probe > low && orderAt(probe - 1) === 0) probe--;
      return probe;
    }
    if (order > 0) high = middle - 1;
    else [found, low] = [probe, probe + 1];
  }
  return found;
}

const orders = new WeakMap<Matrix, number[]>();

/**
 * The wanted value or the nearest to it, in a line of any order.
 * @param side -1 for the next smaller, 1 for the next larger
 */
export function findNearest(line: Matrix, wanted: Plain, side: number, backwards: boolean): number {
  const plainAt = (position: number): Plain => {
    const value = line.values[position] ?? null;
    return isError(value) ? null : value;
  };
  const order =
    orders.get(line) ??
    Array.from({ length: line.count }, (_, position) => position)
      .filter((position) => plainAt(position) !== null)
      .sort((a, b) => compare(plainAt(a), plainAt(b)));
  orders.set(line, order);
  const countBelow = (limit: Plain, orEqual: boolean) =>
    firstWhere(order, (position) => {
      const found = compare(plainAt(position), limit);
      return orEqual ? found > 0 : found >= 0;
    });
  const nearest = order[side < 0 ? countBelow(wanted, true) - 1 : countBelow(wanted, false)];
  if (nearest === undefined) return -1;
  return order[backwards ? countBelow(plainAt(nearest), true) - 1 : countBelow(plainAt(nearest), false)] ?? -1;
}

/** Where a test that fails and then holds along the positions first holds. */
export function firstWhere(positions: ArrayLike<number>, holds: (position: number) => boolean): number {
  let [low, high] = [0, positions.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(positions[middle] ?? 0)) high = middle;
    else low = middle + 1;
  }
  return low;
}
