import { parseStructRef, stringifyStructRef, type Token, tokenTypes } from "@borgar/fx";
import { escapeColumns } from "../../../formula/paths.ts";
import { type Group, isGroup, isOperator, spellGroup, type Term, termsOf } from "./terms.ts";

const HAS_STORED_SPELLING = /_xl|\[#This Row\]|\[\]/i;
const PREFIXES = /\b_xl(?:fn|ws|pm|eta|udf)\./gi;

function showToken({ type, value }: Token): string {
  if (type === tokenTypes.REF_NAMED) return value.replace(PREFIXES, "").replace(/^_xlop\.(.*)/i, "[$1]");
  if (type !== tokenTypes.REF_STRUCT) return value;
  if (value.endsWith("[]")) return value.slice(0, -2);
  const reference = /\[#This Row\]/i.test(value) ? parseStructRef(value) : undefined;
  return reference ? stringifyStructRef(reference) : value;
}

/** A file stores the operators `#` and `@` as calls. */
function showGroup(group: Group): string {
  const items = group.items.map(show);
  const name = group.name.toUpperCase();
  if (name === "_XLFN.ANCHORARRAY") return `${items.join(",")}#`;
  if (name !== "_XLFN.SINGLE") return spellGroup(group, group.name.replace(PREFIXES, ""), items);
  const isOneOperand = group.items.flat().every((term, index) => index % 2 === 0 || isOperator(term, ":"));
  return isOneOperand ? `@${items.join(",")}` : spellGroup(group, "@", items);
}

const show = (terms: readonly Term[]): string =>
  terms.map((term) => (isGroup(term) ? showGroup(term) : showToken(term))).join("");

/** The formula bar's text for a formula as a file stores it. */
export function shownFormula(stored: string): string {
  const formula = stored.startsWith("=") ? stored : `=${stored}`;
  return HAS_STORED_SPELLING.test(formula) ? `=${show(termsOf(formula))}` : escapeColumns(formula);
}
