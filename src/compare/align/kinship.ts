import { sameName } from "../../formula/address.ts";
import { cachedByRows } from "../../workbook/cells.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { tokensOf } from "./tokens.ts";

/** How much of the smaller set is in the other. */
function overlap<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  const [smaller, larger] = a.size <= b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const item of smaller) if (larger.has(item)) shared++;
  return shared / Math.max(smaller.size, 1);
}

const SAMPLED_CELLS = 20_000;
/** Numbers that any two workbooks share: small, round, or a year or a date. */
const isCommonplace = (number: number): boolean =>
  Number.isInteger(number)
    ? Math.abs(number) < 60_000 || number % 1000 === 0
    : Number(number.toPrecision(3)) === number;

/** What was typed at the top of a sheet: its words, and those of its numbers that could identify it. */
const traitsOf = cachedByRows((rows) => {
  const traits = { words: new Set<string>(), numbers: new Set<number>() };
  let seen = 0;
  for (const cells of rows.values()) {
    for (const { value, formula } of cells.values()) {
      if (formula !== undefined || value === null) continue;
      if (typeof value === "string") traits.words.add(value.trim().toLowerCase());
      else if (typeof value === "number" && !isCommonplace(value)) traits.numbers.add(value);
      seen++;
    }
    if (seen > SAMPLED_CELLS) break;
  }
  return traits;
});

const pooled = <Item>({ sheets }: Snapshot, itemsOf: (sheet: Sheet) => Iterable<Item>) =>
  new Set(sheets.flatMap((sheet) => [...itemsOf(sheet)]));

/** Fewer words or numbers than this say nothing of where a workbook came from. */
const FEWEST_TRAITS = 6;
/** Two models of one kind share their commonest labels, such as Revenue and Total. */
const LEAST_SHARED = 0.35;
const HEADER_ROWS = 5;

function headersOf({ rows }: Sheet): string[] {
  const found: string[] = [];
  for (const cells of rows.values()) {
    const values = [...cells.values()].flatMap(({ value }) => value ?? []);
    const isHeader = values.length > 1 && values.every((value) => typeof value === "string");
    if (found.push(isHeader ? values.join("\0") : "") === HEADER_ROWS) break;
  }
  return found.filter(Boolean);
}

/** Whether they share too little to be versions of one workbook. Next month's list under the same headers is a version. */
export function areUnrelated(old: Snapshot, now: Snapshot): boolean {
  const shares = (kind: "words" | "numbers") => {
    const [a, b] = [old, now].map((one) => pooled<unknown>(one, (sheet) => traitsOf(sheet)[kind]));
    return a && b && Math.min(a.size, b.size) >= FEWEST_TRAITS ? overlap(a, b) : undefined;
  };
  const [words, numbers] = [shares("words"), shares("numbers")];
  const namesakes = old.sheets.flatMap((sheet) => {
    const other = old.sheets.length + now.sheets.length === 2 ? now.sheets[0] : findSheet(now, sheet.name);
    return other ? [overlap(new Set(headersOf(sheet)), new Set(headersOf(other)))] : [];
  });
  if (namesakes.filter((share) => share > 0).length > old.sheets.length / 2) return false;
  if (words !== undefined) return Math.max(words, numbers ?? 0) < LEAST_SHARED;
  const contents = (one: Snapshot) => pooled(one, contentsOf);
  const [a, b] = [contents(old), contents(now)];
  const sharesName = old.sheets.some(({ name }) => findSheet(now, name));
  return !sharesName && a.size > 0 && b.size > 0 && overlap(a, b) < LEAST_SHARED;
}

const contentsOf = (sheet: Sheet): ReadonlySet<number> => new Set(tokensOf(sheet).tokens);

/** How alike two sheets must be to match, and to need no rival considered if they have one name. Nearness breaks ties. */
const SHEETS = { least: 0.3, settled: 0.4, inPlace: 0.01 };

/** Each sheet that both versions have, in the new order. A name that has passed to another sheet does not mislead. */
export function matchSheets(old: Snapshot, now: Snapshot): [old: Sheet, now: Sheet][] {
  const contents = new Map([...old.sheets, ...now.sheets].map((sheet) => [sheet, contentsOf(sheet)]));
  const likeness = (a: Sheet, b: Sheet) => {
    const [one = new Set<number>(), other = new Set<number>()] = [contents.get(a), contents.get(b)];
    const [fewer, more] = [Math.min(one.size, other.size), Math.max(one.size, other.size)];
    return more === 0 ? SHEETS.least : (2 * overlap(one, other) * fewer) / (fewer + more);
  };
  const isSettled = (sheet: Sheet, other: Sheet | undefined) => other && likeness(sheet, other) >= SHEETS.settled;
  const pairs = new Map(
    old.sheets.flatMap((sheet): [Sheet, Sheet][] => {
      const other = findSheet(now, sheet.name);
      return other && isSettled(sheet, other) ? [[other, sheet]] : [];
    }),
  );
  const taken = new Set(pairs.values());
  const candidates = old.sheets.flatMap((a, from) =>
    now.sheets.flatMap((b, to) => {
      if (taken.has(a) || pairs.has(b)) return [];
      const score = likeness(a, b) + (sameName(a.name, b.name) ? SHEETS.least : 0);
      return score >= SHEETS.least ? { a, b, score: score + SHEETS.inPlace / (1 + Math.abs(from - to)) } : [];
    }),
  );
  for (const { a, b } of candidates.sort((one, other) => other.score - one.score)) {
    if (taken.has(a) || pairs.has(b)) continue;
    pairs.set(b, a);
    taken.add(a);
  }
  // A CSV's one sheet is named for its file, and next month's shares only its headers.
  if (pairs.size === 0 && old.sheets.length === 1 && now.sheets.length === 1)
    for (const sheet of old.sheets) for (const other of now.sheets) pairs.set(other, sheet);
  return now.sheets.flatMap((sheet): [Sheet, Sheet][] => {
    const before = pairs.get(sheet);
    return before ? [[before, sheet]] : [];
  });
}
