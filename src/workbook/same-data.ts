const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** For plain data without maps. The order of keys does not count, nor what `PartlyModelled` adds. */
export function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isRecord(a) || !isRecord(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => key === "source" || key === "partial" || sameData(a[key], b[key]));
}

/** The very same list when no item changes, since caches and comparisons go by identity. */
export function mapShared<Item>(items: readonly Item[], change: (item: Item) => Item): readonly Item[] {
  const changed = items.map(change);
  return changed.every((item, index) => item === items[index]) ? items : changed;
}

/** The very same object when it has these values already. A key that is given as undefined is left out. */
export function patched<Item extends object>(item: Item, patch: Partial<Item>): Item {
  const keys = Object.keys(patch) as (keyof Item)[];
  if (keys.every((key) => item[key] === patch[key])) return item;
  const result = { ...item, ...patch };
  for (const key of keys) if (result[key] === undefined) delete result[key];
  return result;
}
