const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function sameBut(ignored: readonly string[], a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isRecord(a) || !isRecord(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => ignored.includes(key) || sameBut(ignored, a[key], b[key]));
}

const UNMODELLED = ["source", "partial"];
const MARKS = ["partial"];

/** For plain data without maps. The order of keys does not count, nor what `PartlyModelled` adds. */
export const sameData = (a: unknown, b: unknown): boolean => sameBut(UNMODELLED, a, b);

/** Also tells apart twins that differ only in what we do not model, such as a rule's title or a note's author. */
export const sameRecord = (a: unknown, b: unknown): boolean => sameBut(MARKS, a, b);

/** Equal where `sameData` holds, for lists too long to compare in pairs. */
export function dataKey(data: unknown): string {
  if (!isRecord(data)) return JSON.stringify(data);
  const keys = Object.keys(data).filter((key) => data[key] !== undefined && !UNMODELLED.includes(key));
  return `{${keys.sort().map((key) => `${key}:${dataKey(data[key])}`)}}`;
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
