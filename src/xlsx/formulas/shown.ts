import { parseStructRef, stringifyStructRef, type Token, tokenize, tokenTypes } from "@borgar/fx";

const HAS_STORED_SPELLING = /_xl|\[#This Row\]|\[\]/i;
const PREFIXES = /_xl(?:fn|ws|pm|eta|udf)\./gi;

/** Operators that a file stores as calls. */
const OPERATORS: Record<string, (operand: string, isSingleTerm: boolean) => string> = {
  "_XLFN.ANCHORARRAY": (operand) => `${operand}#`,
  "_XLFN.SINGLE": (operand, isSingleTerm) => (isSingleTerm ? `@${operand}` : `@(${operand})`),
};

function shownToken({ type, value }: Token): string {
  if (type === tokenTypes.FUNCTION) return value.replace(PREFIXES, "");
  if (type === tokenTypes.REF_NAMED) return value.replace(PREFIXES, "").replace(/^_xlop\.(.*)/i, "[$1]");
  if (type !== tokenTypes.REF_STRUCT) return value;
  if (value.endsWith("[]") && !value.endsWith("'[]")) return value.slice(0, -2);
  const reference = /\[#This Row\]/i.test(value) ? parseStructRef(value) : undefined;
  return reference ? stringifyStructRef(reference) : value;
}

/** The formula bar's text for a formula as a file stores it. */
export function shownFormula(stored: string): string {
  const formula = stored.startsWith("=") ? stored : `=${stored}`;
  if (!HAS_STORED_SPELLING.test(formula)) return formula;
  const outer: (typeof group)[] = [];
  let group = { text: "", call: "", isSingleTerm: true };
  let call = "";
  for (const token of tokenize(formula)) {
    const enclosing = token.value === ")" ? outer.pop() : undefined;
    if (enclosing) {
      enclosing.text += OPERATORS[group.call]?.(group.text, group.isSingleTerm) ?? `(${group.text})`;
      group = enclosing;
    } else if (token.value === "(") {
      outer.push(group);
      group = { text: "", call, isSingleTerm: true };
    } else if (!(token.value.toUpperCase() in OPERATORS)) {
      group.text += shownToken(token);
      if (token.type === tokenTypes.OPERATOR && token.value !== ":") group.isSingleTerm = false;
    }
    call = token.value.toUpperCase();
  }
  return [...outer, group].map(({ text }) => text).join("(");
}
