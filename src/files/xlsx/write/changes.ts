import type { Line } from "../../../workbook/snapshot.ts";
import { sameStyle } from "../../../workbook/style.ts";

/** The keys whose items were added, removed or changed. */
export function changedKeys<Item>(
  before: ReadonlyMap<number, Item>,
  after: ReadonlyMap<number, Item>,
  same: (a: Item, b: Item) => boolean,
): number[] {
  const keys: number[] = [];
  if (before === after) return keys;
  for (const [key, item] of after) {
    const old = before.get(key);
    if (old === undefined || (old !== item && !same(old, item))) keys.push(key);
  }
  for (const key of before.keys()) if (!after.has(key)) keys.push(key);
  return keys;
}

export const sameLine = (a: Line, b: Line): boolean =>
  a.size === b.size && a.hidden === b.hidden && a.level === b.level && sameStyle(a.style, b.style);
