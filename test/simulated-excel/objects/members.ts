import { columnName, quoteSheet } from "../../../src/formula/address.ts";
import { invalid } from "../refusal.ts";

/** Gives an object properties from `{ name: [get, set] }`. */
export function withMembers(object, members) {
  for (const [name, [get, set]] of Object.entries(members)) Object.defineProperty(object, name, { get, set });
  return object;
}

/** Translates by a table of Excel's words to a Snapshot's. */
export const wordFor = (words, ours) => Object.keys(words).find((word) => words[word] === ours);
export const meaningOf = (words, word) => (word in words ? (words[word] ?? null) : invalid(word));

/** Without the keys that are undefined. */
export const defined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

export function absolute({ sheet, top, left, bottom, right }) {
  const [first, last] = [`$${columnName(left)}$${top + 1}`, `$${columnName(right)}$${bottom + 1}`];
  return `=${quoteSheet(sheet)}!${first === last ? first : `${first}:${last}`}`;
}
