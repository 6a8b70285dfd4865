import type { DefinedName, Sheet } from "../../workbook/snapshot.ts";
import { pause } from "./waiting.ts";

/** Text in quotes, a quoted sheet name, a cell or number, or a word, which may run on to a second sheet. */
const TOKEN =
  /"[^"]*"|'((?:[^']|'')+)'!|[a-z]{0,3}\d+(?![\p{L}\p{N}_.\\?!])|([\p{L}\p{N}_.\\?]+(?::[\p{L}\p{N}_.]+!)?)/gu;
/** Their results can change whichever cell was written. */
const UNBOUNDED = ["indirect", "now", "today", "rand", "randbetween", "randarray", "cell", "info"];
const ANYTHING = "*";

function addWords(formula: string, words: Set<string>): void {
  for (const [, quoted, bare] of formula.toLowerCase().matchAll(TOKEN)) {
    const word = quoted?.replaceAll("''", "'") ?? bare;
    if (word) words.add(word.includes(":") || UNBOUNDED.includes(word) ? ANYTHING : word);
  }
}

const wordsByRows = new WeakMap<Sheet["rows"], ReadonlySet<string>>();

async function wordsOn({ rows }: Sheet): Promise<ReadonlySet<string>> {
  const known = wordsByRows.get(rows);
  if (known) return known;
  const words = new Set<string>();
  let scanned = 0;
  for (const row of rows.values()) {
    if (scanned++ % 16 === 0) await pause();
    for (const { formula } of row.values()) if (formula) addWords(formula, words);
  }
  wordsByRows.set(rows, words);
  return words;
}

/**
 * The ids of the changed sheets and of all whose values may follow from them. It goes by the words in formulas,
 * which is far cheaper than a dependency graph and errs only towards reading more.
 */
export async function withDependents(
  sheets: readonly Sheet[],
  definedNames: readonly DefinedName[],
  changed: ReadonlySet<string>,
): Promise<Set<string>> {
  const outdated = new Set(changed);
  if (outdated.size === 0) return outdated;
  const sources = new Set([ANYTHING]);
  const mentions = (words: ReadonlySet<string>) => [...words].some((word) => sources.has(word));
  const names = definedNames.map(({ name, formula }) => {
    const words = new Set<string>();
    addWords(formula, words);
    return { name: name.toLowerCase(), words };
  });
  for (let known = 0; known < sources.size; ) {
    known = sources.size;
    for (const { name, words } of names) if (mentions(words)) sources.add(name);
    for (const sheet of sheets) {
      if (!outdated.has(sheet.id) && !mentions(await wordsOn(sheet))) continue;
      outdated.add(sheet.id);
      for (const { name } of [sheet, ...sheet.tables]) sources.add(name.toLowerCase());
    }
  }
  return outdated;
}
