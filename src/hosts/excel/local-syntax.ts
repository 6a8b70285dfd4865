import { arityOf } from "../../formula/arity.ts";
import { entryProblem } from "../../formula/syntax.ts";

/** Text, a quoted sheet name, a table's column or an array constant: what is inside is left alone. */
const LITERAL = /("(?:[^"]|"")*"|'(?:[^']|'')*'|\[[^\]]*\]|\{[^}]*\})/;

const outsideLiterals = (formula: string): string =>
  formula
    .split(LITERAL)
    .filter((_, index) => index % 2 === 0)
    .join(" ");

const rewritten = (formula: string, rewrite: (code: string) => string): string =>
  formula
    .split(LITERAL)
    .map((piece, index) => (index % 2 === 0 ? rewrite(piece) : piece))
    .join("");

/**
 * A name's formula with English separators, from an Excel that has a decimal comma. Desktop Excel gives such a formula
 * in its own, and the web in English, so a comma inside a call is converted only where English makes no sense.
 */
export function withEnglishSeparators(formula: string): string {
  const code = outsideLiterals(formula);
  const isPlain = !/\p{L}\(/u.test(code) && !/[$\p{L}]\d+,/u.test(code);
  const isLocal = isPlain || code.includes(";") || entryProblem(formula) !== undefined;
  return isLocal ? rewritten(formula, (piece) => piece.replace(/(\d),(?=\d)/g, "$1.").replaceAll(";", ",")) : formula;
}

export const withLocalSeparators = (formula: string): string =>
  rewritten(formula, (piece) => piece.replaceAll(",", ";").replace(/(?<![\p{L}_]\d*)(\d)\.(?=\d)/gu, "$1,"));

/** Whether it calls a function that is neither English nor one of the workbook's own. */
export function callsForeignFunction(formula: string, isDefined: (name: string) => boolean): boolean {
  const calls = outsideLiterals(formula).match(/\p{L}[\p{L}\p{N}._]*(?=\()/gu) ?? [];
  return calls.some((name) => !arityOf(name.toUpperCase()) && !isDefined(name));
}
