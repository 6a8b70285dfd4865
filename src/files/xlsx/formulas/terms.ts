import { type Token, tokenize, tokenTypes } from "@borgar/fx";
import { escapeColumns } from "../../../formula/paths.ts";

/** A call, or with an empty name a bracket or an array constant. */
export interface Group {
  readonly name: string;
  readonly opening: string;
  /** Empty in a formula that is cut short. */
  closing: string;
  readonly items: Term[][];
}

export type Term = Token | Group;

export const isGroup = (term: Term | undefined): term is Group => term !== undefined && "items" in term;

export const isOperator = (term: Term | undefined, ...operators: string[]): boolean =>
  term !== undefined && !isGroup(term) && term.type === tokenTypes.OPERATOR && operators.includes(term.value);

/** The tokeniser splits `Data!#REF!` in three, and it has to stay one operand of `#` or `@`. */
function tokensOf(formula: string): Token[] {
  const tokens: Token[] = [];
  for (const token of tokenize(escapeColumns(formula))) {
    const prefix = token.type === tokenTypes.ERROR && tokens.at(-1)?.value === "!" ? tokens.splice(-2) : [];
    tokens.push(prefix.length > 0 ? { ...token, value: [...prefix, token].map(({ value }) => value).join("") } : token);
  }
  return tokens;
}

/** The formula's tokens nested by bracket and comma. Unlike a syntax tree, this drops no character and never fails. */
export function termsOf(formula: string): Term[] {
  const top: Term[] = [];
  const open: Group[] = [];
  let name = "";
  for (const token of tokensOf(formula)) {
    const group = open.at(-1);
    const terms = group?.items.at(-1) ?? top;
    if (isOperator(token, "(", "{")) {
      const inner = { name, opening: token.value, closing: "", items: [[]] };
      terms.push(inner);
      open.push(inner);
    } else if (group && isOperator(token, ")", "}")) {
      group.closing = token.value;
      open.pop();
    } else if (group && isOperator(token, ",")) group.items.push([]);
    else if (token.type !== tokenTypes.FUNCTION && token.type !== tokenTypes.FX_PREFIX) terms.push(token);
    name = token.type === tokenTypes.FUNCTION ? token.value : "";
  }
  return top;
}

export const spellGroup = (group: Group, name: string, items: readonly string[]): string =>
  name + group.opening + items.join(",") + group.closing;
