import { fixTokenRanges, isWhitespace, type Token, tokenize } from "@borgar/fx";
import { escapeColumns } from "./paths.ts";

function spell({ type, value }: Token): string {
  if (type === "string") return value;
  return type === "number" ? String(Number(value)) : value.replaceAll("'", "").toUpperCase();
}

const normalForm = (formula: string): string[] =>
  fixTokenRanges(tokenize(escapeColumns(formula), { negativeNumbers: false }))
    .filter((token) => !isWhitespace(token))
    .map(spell);

/** Inside a table, Excel drops the table's own name from a reference to its columns. */
const lacksOnlyTable = (short: string, long: string): boolean =>
  short.startsWith("[") && long.slice(long.indexOf("[")) === short;

/** Equal but for what Excel rewrites on entry: case, spaces, quotes around sheet names and the spelling of numbers. */
export function sameFormula(a: string, b: string): boolean {
  if (a === b) return true;
  const [first, second] = [normalForm(a), normalForm(b)];
  const matches = (token: string, other = "") =>
    token === other || lacksOnlyTable(token, other) || lacksOnlyTable(other, token);
  return first.length === second.length && first.every((token, index) => matches(token, second[index]));
}
