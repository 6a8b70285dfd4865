import { tokenize } from "@borgar/fx";
import { quoteSheet, splitSheet } from "../../src/formula/address.ts";
import { findSheet } from "../../src/workbook/snapshot.ts";
import { invalid } from "./refusal.ts";

const ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const YEAR_OF_SHORT_DATES = 2026;

export function serialOf(year, month, day, date1904) {
  return (Date.UTC(year, month - 1, day) - Date.UTC(1899, 11, 30)) / 86_400_000 - (date1904 ? 1462 : 0);
}

function asDate(text, date1904) {
  const date = (year, month, day, numberFormat) => ({ value: serialOf(+year, +month, +day, date1904), numberFormat });
  const iso = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(text);
  if (iso) return date(iso[1], iso[2], iso[3], "m/d/yyyy");
  const short = /^(\d\d?)[/-](\d\d?)$/.exec(text);
  if (short) return date(YEAR_OF_SHORT_DATES, short[1], short[2], "d-mmm");
  const [, name, year] = /^([a-z]{3})[a-z]*[ -](\d{4})$/i.exec(text) ?? [];
  const month = MONTHS.indexOf(name?.toLowerCase()) + 1;
  return month > 0 ? date(year, month, 1, "mmm-yy") : undefined;
}

/** What a string that is no formula becomes, with the number format that it brings to a General cell. */
export function parseTyped(typed: string, date1904: boolean) {
  const text = typed.trim();
  const [, digits, percent] = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)$/i.exec(text) ?? [];
  if (digits && percent) return { value: Number(digits) / 100, numberFormat: "0%" };
  if (digits) return { value: Number(Number(digits).toPrecision(15)) };
  if (/^(true|false)$/i.test(text)) return { value: /^t/i.test(text) };
  if (ERRORS.includes(text.toUpperCase())) return { value: { error: text.toUpperCase() } };
  return asDate(text, date1904) ?? { value: typed };
}

export function checkFormula(formula: string) {
  const tokens = tokenize(formula).filter(({ type }) => type !== "whitespace");
  const count = (bracket) => tokens.filter(({ value }) => value === bracket).length;
  const isBroken = tokens.some(({ type, unterminated }) => type === "unknown" || unterminated);
  if (isBroken || count("(") !== count(")") || /^[=+\-*/^&,<>]$/.test(tokens.at(-1).value) || formula.length > 8192) {
    invalid("the formula cannot be parsed");
  }
  if (/^=TABLE\(/i.test(formula)) invalid("a data table cannot be typed");
}

/** The formula as Excel would show it after it was entered. */
export function respell(formula: string, snapshot): string {
  const spelt = tokenize(formula).map(({ type, value }) => {
    if (type === "func" || type === "bool") return value.toUpperCase();
    if (type === "number") return String(Number(value)).toUpperCase();
    if (type === "range_named") {
      return snapshot.names.find(({ name }) => name.toLowerCase() === value.toLowerCase())?.name ?? value;
    }
    if (!["range", "range_beam"].includes(type)) return value;
    const { sheet, rest } = splitSheet(value);
    if (sheet === undefined) return rest.toUpperCase();
    const known = findSheet(snapshot, sheet);
    return known ? `${quoteSheet(known.name)}!${rest.toUpperCase()}` : value;
  });
  return spelt.join("").trimEnd();
}
