/** As `Map.groupBy`, which Node 20 lacks. */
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
