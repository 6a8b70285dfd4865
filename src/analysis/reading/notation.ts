import { escapeRegExp } from "es-toolkit";
import { quoteSheet } from "../../formula/address.ts";
import { displayText } from "../../workbook/display.ts";
import { type Cell, isError } from "../../workbook/snapshot.ts";
import { revealCharacters } from "../invisible.ts";
import { isDate } from "../structure/headings.ts";

/** All the significant digits that Excel keeps. */
export const EXACT = 15;

const FEWEST_DIGITS = 3;

export interface Precision {
  /** Significant digits. Those before the decimal point are always kept. */
  readonly digits: number;
  readonly date1904: boolean;
}

const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };
const escaped = (text: string, special: RegExp) =>
  revealCharacters(text.replace(special, (one) => ESCAPES[one] ?? one));

/** Text from the workbook, in a form that cannot end its quotes or its line. */
export const quote = (text: string): string => `"${escaped(text, /[\n\r\t"\\]/g)}"`;

/** For what has its own quoting, such as a sheet's name or a message that cites cells. */
export const oneLine = (text: string): string => escaped(text, /[\n\r\t]/g);

export const sheetText = (name: string): string => oneLine(quoteSheet(name));

/** A line break between a formula's terms becomes a space, so that the formula can still be copied. */
export function formulaText(formula: string): string {
  return oneLine(formula.replace(/("[^"]*"|'[^']*')|[\r\n]\s*/g, (_, quoted?: string) => quoted ?? " "));
}

/** The formula without the name of the sheet that it is on, which changes nothing that it reads. */
export function withoutSheet(formula: string, sheet: string): string {
  const own = `${quoteSheet(sheet)}!`;
  if (!formula.includes(own)) return formula;
  // Texts, other quoted names and table columns are passed over. After ] or : the name is another workbook's, or ends a span.
  const parts = new RegExp(
    String.raw`(?<![\p{L}\p{N}_.\]:])${escapeRegExp(own)}|("[^"]*"|'(?:[^']|'')*'|\[[^\]]*\])`,
    "gu",
  );
  return formula.replace(parts, (_, kept?: string) => kept ?? "");
}

export function numberText(number: number, digits: number): string {
  if (Number.isSafeInteger(number)) return String(number);
  const size = Math.abs(number);
  const isNoise = size < 1e-7 && digits < EXACT;
  const wholeDigits = size < 1 ? 0 : Math.floor(Math.log10(size)) + 1;
  return String(Number(number.toPrecision(isNoise ? 2 : Math.min(EXACT, Math.max(digits, wholeDigits)))));
}

const LAST_DATE = 2_957_003;

function dateText(serial: number, date1904: boolean): string {
  const time = Number.isInteger(serial) ? "" : '"T"hh:mm:ss';
  return displayText(serial, serial < 1 ? "hh:mm:ss" : `yyyy-mm-dd${time}`, date1904);
}

const isPercent = (format: string | undefined) =>
  format?.includes("%") && /%/.test(format.replace(/"[^"]*"|[\\_*]./g, ""));

/** A value whose type shows: text is quoted, and nothing else is. Dates and percentages follow the cell's format. */
export function valueText(cell: Cell, { digits, date1904 }: Precision): string {
  const { value } = cell;
  if (value === null) return cell.formula === undefined ? "blank" : "?";
  if (typeof value === "string") return quote(value);
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (isError(value)) return oneLine(value.error);
  if (value > 0 && value <= LAST_DATE && isDate(cell)) return dateText(value, date1904);
  return isPercent(cell.style?.numberFormat)
    ? `${numberText(value * 100, digits === EXACT ? digits : Math.max(digits - 1, FEWEST_DIGITS))}%`
    : numberText(value, digits);
}

const LONGEST_LABEL = 80;

export const shortQuote = (text: string, most: number): string =>
  quote(text.length > most ? `${text.slice(0, most)}…` : text);

/** A label from another cell, as it follows an address. */
export const labelNote = (label: string | undefined): string =>
  label === undefined ? "" : ` (${shortQuote(label, LONGEST_LABEL)})`;

/** A remark of ours after a cell. */
export const remark = (text: string | undefined): string => (text === undefined ? "" : ` [${text}]`);

const LONGEST_LINE = 1500;

/** Joins the parts into as few lines as will page well. */
export function wrap(parts: Iterable<string>, separator = " "): string[] {
  const lines: string[] = [];
  let line = "";
  for (const part of parts) {
    if (line !== "" && line.length + part.length > LONGEST_LINE) {
      lines.push(line);
      line = "";
    }
    line += line === "" ? part : separator + part;
  }
  return line === "" ? lines : [...lines, line];
}
