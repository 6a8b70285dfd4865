import { isWhitespace, parseStructRef, stringifyStructRef, type Token, tokenTypes } from "@borgar/fx";
import { sameName } from "../../../formula/address.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { storedFunctionName } from "./future-functions.ts";
import { type Group, isGroup, isOperator, spellGroup, type Term, termsOf } from "./terms.ts";

/** Where a formula stands. */
interface FormulaHome {
  readonly snapshot: Snapshot;
  /** The table that its cell is in, which a reference such as `[@Price]` means. */
  readonly table?: string;
}

interface Scope extends FormulaHome {
  /** Declared by the enclosing LET and LAMBDA calls. */
  readonly variables: readonly string[];
}

const TAKES_FUNCTION = /^(BYROW|BYCOL|MAP|REDUCE|SCAN|MAKEARRAY|GROUPBY|PIVOTBY)$/i;

const isVariable = (name: string, scope: Scope): boolean => scope.variables.some((other) => sameName(other, name));

const isTable = (name: string, { snapshot }: Scope): boolean =>
  snapshot.sheets.some(({ tables }) => tables.some((table) => sameName(table.name, name)));

function onlyToken(terms: readonly Term[]): Token | undefined {
  const [term, ...others] = terms.filter((other) => isGroup(other) || !isWhitespace(other));
  return isGroup(term) || others.length > 0 ? undefined : term;
}

function storeToken({ type, value }: Token, scope: Scope): string {
  if (type === tokenTypes.REF_NAMED) {
    return isVariable(value, scope) ? `_xlpm.${value}` : isTable(value, scope) ? `${value}[]` : value;
  }
  const reference = type === tokenTypes.REF_STRUCT ? parseStructRef(value) : undefined;
  if (!reference || (reference.table && !value.includes("@"))) return value;
  return stringifyStructRef({ ...reference, table: reference.table || scope.table }, { thisRow: true });
}

/** A name that LET or LAMBDA declares in this argument. An optional one is written in square brackets. */
function declaredName({ name, items }: Group, index: number): string | undefined {
  const declares = /^LAMBDA$/i.test(name) || (/^LET$/i.test(name) && index % 2 === 0);
  return declares && index < items.length - 1 ? onlyToken(items[index] ?? [])?.value : undefined;
}

/** A function passed by its name alone, as in `BYROW(A1:C9,SUM)`. */
function passedFunction(group: Group, index: number, scope: Scope): string | undefined {
  const token = index > 0 && TAKES_FUNCTION.test(group.name) ? onlyToken(group.items[index] ?? []) : undefined;
  if (token?.type !== tokenTypes.REF_NAMED || token.value.includes("!")) return undefined;
  const isDefined = scope.snapshot.names.some(({ name }) => sameName(name, token.value));
  return isDefined || isVariable(token.value, scope) || isTable(token.value, scope) ? undefined : token.value;
}

function storeGroup(group: Group, outer: Scope): string {
  let scope = outer;
  const items = group.items.map((item, index) => {
    const declared = declaredName(group, index);
    const optional = /^\[(.*)\]$/.exec(declared ?? "")?.[1];
    if (declared) scope = { ...scope, variables: [...scope.variables, optional ?? declared] };
    if (optional) return `_xlop.${optional}`;
    const passed = passedFunction(group, index, scope);
    return passed ? `_xleta.${passed.toUpperCase()}` : store(item, scope);
  });
  const name = isVariable(group.name, outer) ? `_xlpm.${group.name}` : storedFunctionName(group.name);
  return spellGroup(group, name, items);
}

function store(terms: readonly Term[], scope: Scope): string {
  const texts: string[] = [];
  for (const term of terms) {
    if (isOperator(term, "#")) texts.push(`_xlfn.ANCHORARRAY(${texts.pop() ?? ""})`);
    else texts.push(isGroup(term) ? storeGroup(term, scope) : storeToken(term, scope));
  }
  for (let start = texts.lastIndexOf("@"); start >= 0; start = texts.lastIndexOf("@")) {
    let end = start + 2;
    while (texts[end] === ":" || texts[end - 1]?.trim() === "") end += texts[end] === ":" ? 2 : 1;
    const operand = texts.slice(start + 1, end).join("");
    texts.splice(start, end - start, `_xlfn.SINGLE(${operand})`);
  }
  return texts.join("");
}

/** How a file spells a formula from the formula bar: without `=`, with prefixes, and with `#` and `@` as calls. */
export const storedFormula = (formula: string, home: FormulaHome): string =>
  store(termsOf(formula), { ...home, variables: [] });
