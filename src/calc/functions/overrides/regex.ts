import { attempt } from "es-toolkit";
import type { CellError } from "../../../workbook/snapshot.ts";
import type { Frame, Implementation, Operand } from "../../formulas/operand.ts";
import { NOT_AVAILABLE, VALUE_ERROR } from "../../values/coercion.ts";
import { Matrix } from "../../values/matrix.ts";
import { libraryFunction } from "../library.ts";

// The library's functions are those of Google Sheets, which have other options and results.

const probe = libraryFunction("REGEXTEST");

/** Refuses what only PCRE can read, and what the library thinks might backtrack for ever. */
export function expressionOf(pattern: string, caseMode: Operand, frame: Frame): RegExp | CellError {
  if (caseMode !== 0 && caseMode !== 1) return VALUE_ERROR;
  const [, options = "", body = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  // PCRE lets any sign be escaped.
  const source = body.replace(/\\([ -/:-@[-`{-~])/g, (_, sign) => `\\x${sign.charCodeAt(0).toString(16)}`);
  const [, expression] = attempt(() => new RegExp(source, [...new Set(`gu${options}${caseMode ? "i" : ""}`)].join("")));
  const isUsable = expression && typeof probe(["", source], frame) === "boolean";
  return isUsable ? expression : frame.refuse("uses a regular expression that Crossfoot cannot follow");
}

export const regexTest: Implementation = ([text, pattern, caseMode = 0], frame) => {
  const expression = expressionOf(String(pattern), caseMode, frame);
  return "error" in expression ? expression : expression.test(String(text));
};

export const regexExtract: Implementation = ([text, pattern, mode = 0, caseMode = 0], frame) => {
  const expression = expressionOf(String(pattern), caseMode, frame);
  if ("error" in expression) return expression;
  const matches = [...String(text).matchAll(expression)];
  const [whole, ...groups] = matches[0] ?? [];
  const texts = [[whole], matches.map(([match]) => match), groups][Math.trunc(Number(mode))];
  if (!texts) return VALUE_ERROR;
  if (whole === undefined) return NOT_AVAILABLE;
  const values = texts.map((found) => found ?? "");
  return values.length > 0 ? new Matrix(1, values.length, values) : VALUE_ERROR;
};

export const regexReplace: Implementation = ([given, pattern, replacement, occurrence = 0, caseMode = 0], frame) => {
  const expression = expressionOf(String(pattern), caseMode, frame);
  if ("error" in expression) return expression;
  const [text, count] = [String(given), Math.trunc(Number(occurrence))];
  const template = String(replacement)
    .replace(/\$\{(\d+)\}/g, (_, group) => `$${group.padStart(2, "0")}`)
    .replace(/\$0+(?!\d)/g, "$$&");
  if (count === 0) return text.replace(expression, template);
  const match = [...text.matchAll(expression)].at(count > 0 ? count - 1 : count);
  if (!match) return text;
  const once = new RegExp(expression, expression.flags.replace("g", "y"));
  once.lastIndex = match.index;
  return text.replace(once, template);
};
