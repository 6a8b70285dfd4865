import { memoize } from "es-toolkit";
import { getFormatInfo, isValidFormat, round } from "numfmt";
import { styleAt } from "../../workbook/cells.ts";
import type { Sheet, Value } from "../../workbook/snapshot.ts";
import { significant } from "./coercion.ts";

type Rounding = (number: number) => number | undefined;

const SECTION = /(?:"[^"]*"|\[[^\]]*\]|[\\_*].|[^;])*;?/gs;

function sectionRounding(section: string): Rounding {
  if (!isValidFormat(section)) return (number) => number;
  const { type, maxDecimals, scale } = getFormatInfo(section);
  if (type === "fraction") return () => undefined;
  if (type === "scientific") return (number) => Number(number.toExponential(maxDecimals));
  if (!["number", "grouped", "currency", "percent"].includes(type)) return (number) => number;
  return (number) => significant(round(significant(number * scale), maxDecimals) / scale);
}

const roundingOf = memoize((code: string): Rounding => {
  if (/\[[<>=]/.test(code)) return () => undefined;
  const sections = (code.match(SECTION) ?? []).filter(Boolean).map((section) => section.replace(/;$/, ""));
  const [positive, negative = positive] = sections.slice(0, 2).map(sectionRounding);
  return (number) => ((number < 0 ? negative : positive) ?? Number)(number);
});

/**
 * What a cell keeps of a value under "Set precision as displayed". General, dates and times keep all of it.
 * Undefined for a fraction, or a format with conditions.
 */
export function asDisplayed(value: Value, sheet: Sheet, row: number, column: number): Value | undefined {
  const code = typeof value === "number" ? styleAt(sheet, row, column)?.numberFormat : undefined;
  return typeof value === "number" && code ? roundingOf(code)(value) : value;
}
