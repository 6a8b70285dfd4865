import type { Position } from "../formula/rect.ts";

export function* chunks<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Splits a list wherever the next does not belong with the one before. */
export function splitWhere<Item>(items: readonly Item[], parts: (before: Item, next: Item) => boolean): Item[][] {
  const groups: Item[][] = [];
  let before: Item | undefined;
  for (const item of items) {
    if (before === undefined || parts(before, item)) groups.push([item]);
    else groups.at(-1)?.push(item);
    before = item;
  }
  return groups;
}

export const inReadingOrder = (a: Position, b: Position): number => a.row - b.row || a.column - b.column;
