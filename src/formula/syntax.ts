import {
  type AstExpression,
  type CallExpression,
  isLiteral,
  isReference,
  isWhitespace,
  parse,
  type Token,
  tokenize,
  tokenTypes,
} from "@borgar/fx";
import { arityProblem } from "./arity.ts";
import { escapeColumns, hidePaths } from "./paths.ts";

/** A node of fx's syntax tree. An argument that was left out, as in `IF(A1,,2)`, is null. */
export type Expression = AstExpression;

const LONGEST_FORMULA = 8192;
const FILE_PREFIX = /^(?:_xl(?:fn|ws|pm)\.)+/i;

/** The tree of an A1 formula, or undefined if it has a syntax error. */
export function parseFormula(formula: string): Expression | undefined {
  try {
    return parse(tokensOf(formula), { looseRefCalls: true });
  } catch {
    return undefined;
  }
}

/** The called function's name in capitals. Undefined when an expression is called, as in `LAMBDA(x,x)(1)`. */
export function functionName({ callee }: CallExpression): string | undefined {
  return callee.type === "Identifier" ? callee.name.toUpperCase() : undefined;
}

/** What is called when it is not a function's name. fx's types leave that case out. */
export function calledExpression(call: { readonly callee: CallExpression["callee"] | Expression }): Expression | null {
  return call.callee.type === "Identifier" ? null : call.callee;
}

/** Why Excel would refuse the formula, and what to do about it. */
export function syntaxProblem(formula: string): string | undefined {
  if (formula.length > LONGEST_FORMULA) {
    return `The formula has ${formula.length} characters and Excel allows ${LONGEST_FORMULA}. Split it over several cells.`;
  }
  const tokens = tokensOf(formula);
  const visible = tokens.filter((token) => !isWhitespace(token) && token.type !== tokenTypes.FX_PREFIX);
  if (visible.length === 0) return "The formula is empty. Write an expression after the =.";
  const problem = punctuationProblem(visible) ?? missingOperator(visible);
  if (problem) return problem;
  try {
    parse(tokens, { looseRefCalls: true });
    return undefined;
  } catch (error) {
    const offset = error instanceof Error && "sourceOffset" in error ? Number(error.sourceOffset) : formula.length;
    const read = tokens.map((token) => token.value).join("");
    return `The formula cannot be read at the end of "${read.slice(0, offset).slice(-30)}". Look there for a missing or extra operator or argument, or a sheet name that needs 'single quotes'.`;
  }
}

/** Why the formula could not be typed into Excel: its syntax, or a call with too many or too few arguments. */
export function entryProblem(formula: string): string | undefined {
  return syntaxProblem(formula) ?? callProblem(tokensOf(formula).filter((token) => !isWhitespace(token)));
}

function callProblem(tokens: readonly Token[]): string | undefined {
  const open: { name: string; commas: number }[] = [];
  for (const [index, { type, value }] of tokens.entries()) {
    if (type !== tokenTypes.OPERATOR) continue;
    const [previous, call] = [tokens[index - 1], open.at(-1)];
    if (value === "(" || value === "{")
      open.push({ name: previous?.type === tokenTypes.FUNCTION ? previous.value.toUpperCase() : "", commas: 0 });
    else if (call && value === ",") call.commas++;
    else if (call && (value === ")" || value === "}")) {
      open.pop();
      const problem = arityProblem(call.name, previous?.value === "(" ? 0 : call.commas + 1);
      if (problem) return `The formula ${problem}. Correct the call.`;
    }
  }
  return undefined;
}

function punctuationProblem(tokens: readonly Token[]): string | undefined {
  let [parentheses, braces] = [0, 0];
  for (const { type, value, unterminated } of tokens) {
    if (unterminated)
      return `The quotation that starts at ${value.slice(0, 30)} is never closed. Add the closing quote.`;
    if (type !== tokenTypes.OPERATOR) continue;
    parentheses += Number(value === "(") - Number(value === ")");
    braces += Number(value === "{") - Number(value === "}");
    if (parentheses < 0)
      return "The formula closes a parenthesis that it never opened. Remove it, or add the opening one.";
    if (value === ";" && braces === 0)
      return "Arguments are separated by commas, not semicolons. Write the formula in English notation.";
  }
  return parentheses > 0 ? `The formula leaves ${parentheses} "(" open. Add the closing ")".` : undefined;
}

/** fx reads `SUM(1 2)` as two arguments. Only references may stand side by side, to intersect. */
function missingOperator(tokens: readonly Token[]): string | undefined {
  const endsOperand = (token: Token) => isLiteral(token) || isReference(token) || token.value === ")";
  const startsOperand = (token: Token) => isLiteral(token) || isReference(token) || token.type === tokenTypes.FUNCTION;
  const isConstant = (token: Token) => isLiteral(token) && token.type !== tokenTypes.ERROR;
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (next && endsOperand(token) && startsOperand(next) && (isConstant(token) || isConstant(next))) {
      return `Nothing joins ${token.value} and ${next.value}. Put an operator or a comma between them.`;
    }
  }
  return undefined;
}

/** fx's tokens, respelled where its parser rejects what Excel writes. */
function tokensOf(formula: string): Token[] {
  const tokens: Token[] = [];
  const calls: string[] = [];
  const { text, restore } = hidePaths(escapeColumns(formula));
  const source = tokenize(text).map((token) => (text === formula ? token : { ...token, value: restore(token.value) }));
  for (const [index, token] of source.entries()) {
    const previous = tokens.at(-1);
    if (token.value === "(") calls.push(previous?.value.toUpperCase() ?? "");
    else if (token.value === ")") calls.pop();
    // A deleted sheet leaves #REF!A1, and a deleted spill #REF!#.
    if (previous?.value === "#REF!" && (isReference(token) || token.value === "#REF!" || token.value === "#")) continue;
    if (token.value === "#" && previous && isReference(previous)) {
      // As a file spells it, since fx rejects -A1# and A1#:B1#.
      tokens.splice(-1, 1, { type: tokenTypes.FUNCTION, value: "ANCHORARRAY" }, operator("("), previous, operator(")"));
    } else if (previous?.value === "!") tokens.push(qualified(token, takePrefix(tokens)));
    else if (calls.at(-1) === "LAMBDA" && isOptionalParameter(token, source[index + 1])) {
      tokens.push({ type: tokenTypes.REF_NAMED, value: token.value.slice(1, -1) });
    } else tokens.push(token.value.startsWith("_") ? { ...token, value: token.value.replace(FILE_PREFIX, "") } : token);
  }
  return tokens;
}

const operator = (value: string): Token => ({ type: tokenTypes.OPERATOR, value });

const isOptionalParameter = (token: Token, next: Token | undefined): boolean =>
  /^\[[^@#[\]]+\]$/.test(token.value) && next?.value === ",";

/** Removes `Sheet!` or `[1]!` from the end of the tokens. */
function takePrefix(tokens: Token[]): string {
  const start = tokens.at(-2)?.value === "]" ? tokens.findLastIndex((token) => token.value === "[") : tokens.length - 2;
  return tokens
    .splice(Math.max(start, 0))
    .map((token) => token.value)
    .join("");
}

function qualified(token: Token, prefix: string): Token {
  if (token.value === "#REF!") return token;
  const canFollow = (isReference(token) || token.type === tokenTypes.FUNCTION) && /^[^=(,+*/&<>^!-].*!$/s.test(prefix);
  return { type: canFollow ? token.type : tokenTypes.UNKNOWN, value: prefix + token.value };
}
