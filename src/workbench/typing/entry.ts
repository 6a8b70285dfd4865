import { fixTokenRanges, isFunction, stringifyTokens, tokenize } from "@borgar/fx";
import { getFormatFromId, getFormatInfo, isValidFormat, parseValue } from "numfmt";
import { refusalOf } from "../../formula/refusals.ts";
import { parseFormula, syntaxProblem } from "../../formula/syntax.ts";
import { DAYS_FROM_1900_TO_1904, displayText } from "../../workbook/display.ts";
import type { Content } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { type Cell, isError } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";

export interface TypedInput {
  readonly content: Content;
  /** The format that the way of typing implies, as in `12%`, for a cell that has none. */
  readonly numberFormat?: string;
}

const LONGEST_TEXT = 32_767;
const ERROR_VALUE = /^#(N\/A|(DIV\/0|NULL|NUM|REF|VALUE)!|NAME\?)$/i;

const infoOf = (code = "General") => getFormatInfo(isValidFormat(code) ? code : "General");

/** Closes the last brackets, and writes functions and addresses in capitals, as Excel does. */
function tidied(formula: string): string {
  const tokens = fixTokenRanges(tokenize(formula)).map((token) =>
    isFunction(token) || token.type === "bool" ? { ...token, value: token.value.toUpperCase() } : token,
  );
  const count = (bracket: string) => tokens.filter(({ value }) => value === bracket).length;
  return stringifyTokens(tokens) + ")".repeat(Math.max(count("(") - count(")"), 0));
}

function formulaEntry(typed: string): TypedInput {
  const formula = tidied(typed);
  const tree = parseFormula(formula);
  const problem = syntaxProblem(formula) ?? (tree && refusalOf(tree));
  if (problem) refuse(`${problem} Correct the formula, or start it with ' to keep it as text.`);
  return { content: { formula } };
}

/** Whether the format shows a date as numbers, with the day first. */
function isDayFirst(style: Style | undefined): boolean {
  const code = style?.numberFormat?.replace(/"[^"]*"|\[[^\]]*\]/g, " ") ?? "";
  return /\bdd?\W+mm?\b/i.test(code);
}

/** A date is read in the given order, or in the other if only that makes one. */
function parseTyped(text: string, dayFirst: boolean) {
  const slashed = text.replace(/^(\d\d?)\.(\d\d?)\.(?=\d{4}\b)/, "$1/$2/");
  const locales = dayFirst || slashed !== text ? ["en-GB", "en-US"] : ["en-US", "en-GB"];
  return locales.map((locale) => parseValue(slashed, { locale })).find(Boolean);
}

function valueEntry(text: string, style: Style | undefined, date1904: boolean, above?: Style): TypedInput | undefined {
  const bareInPercent = infoOf(style?.numberFormat).isPercent && /^[-+]?[\d.]+$/.test(text.trim());
  const dayFirst = isDayFirst(style?.numberFormat ? style : above);
  const parsed = parseTyped(bareInPercent ? `${text.trim()}%` : text, dayFirst);
  if (!parsed || typeof parsed.value === "boolean") return parsed && { content: { value: parsed.value } };
  const implied = "formatId" in parsed && parsed.formatId ? getFormatFromId(parsed.formatId) : undefined;
  const isDate = infoOf(implied).isDate && parsed.value >= 1;
  const value = parsed.value - (isDate && date1904 ? DAYS_FROM_1900_TO_1904 : 0);
  const numberFormat = isDate && dayFirst ? above?.numberFormat : implied;
  return { content: { value }, ...(numberFormat && !style?.numberFormat && { numberFormat }) };
}

/**
 * What Excel, set to US English, makes of this typing in a cell with this format. Throws for a formula it would refuse.
 * A date has its day first where the format shows it so, or, in a cell with none, that of the cell `above`.
 */
export function parseEntry(text: string, style: Style | undefined, date1904: boolean, above?: Style): TypedInput {
  if (text.length > LONGEST_TEXT) refuse("A cell holds 32,767 characters at most. Shorten the text.");
  if (text === "" || text === "'") return { content: { value: null } };
  if (text.startsWith("'")) return { content: { value: text.slice(1) } };
  if (style?.numberFormat === "@" || text === "=") return { content: { value: text } };
  if (text.startsWith("=")) return formulaEntry(text);
  if (ERROR_VALUE.test(text)) return { content: { value: { error: text.toUpperCase() } } };
  const isSum = /^[-+]\S/.test(text) && !syntaxProblem(tidied(`=${text}`));
  return valueEntry(text, style, date1904, above) ?? (isSum ? formulaEntry(`=${text}`) : { content: { value: text } });
}

function numberText(value: number, code: string | undefined, date1904: boolean): string {
  const { isPercent, isDate } = infoOf(code);
  if (isPercent) return `${Number((value * 100).toPrecision(15))}%`;
  if (!isDate || value < 0) return String(Number(value.toPrecision(15))).toUpperCase();
  const parts = [value >= 1 ? "yyyy-mm-dd" : "", value < 1 || value % 1 !== 0 ? "h:mm:ss" : ""];
  return displayText(value, parts.join(" ").trim(), date1904);
}

function readsAsItself(text: string, style: Style | undefined): boolean {
  if (text.startsWith("=") && text !== "=") return style?.numberFormat === "@";
  const { content } = parseEntry(text.slice(0, LONGEST_TEXT), style, false);
  return "value" in content && content.value === text;
}

/** What the formula bar shows for a cell: the typing that would enter it again. */
export function entryText(cell: Cell | undefined, date1904: boolean): string {
  if (cell?.formula !== undefined) return cell.formula;
  if (!cell || cell.value === null) return "";
  const { value, style } = cell;
  if (typeof value === "number") return numberText(value, style?.numberFormat, date1904);
  if (typeof value === "string") return readsAsItself(value, style) ? value : `'${value}`;
  return isError(value) ? value.error : displayText(value);
}
