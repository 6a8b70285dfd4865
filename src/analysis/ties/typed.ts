import { isReference, isWhitespace, tokenize, tokenTypes } from "@borgar/fx";
import { cellAt } from "../../workbook/cells.ts";
import { closeValue, type Sheet } from "../../workbook/snapshot.ts";
import { digitsOf } from "../structure/evaluate.ts";
import { isDate } from "../structure/headings.ts";
import { isPeriodAt } from "./labels.ts";

/** With fewer, a formula may come to one of its own numbers by chance. */
const TELLING_DIGITS = 3;
const MOMENT = /\b(?:DATE|TIME|EDATE|EOMONTH|TODAY|NOW)\w*\(/i;

export const isPowerOfTen = (number: number): boolean =>
  number > 0 && closeValue(Math.log10(number), Math.round(Math.log10(number)));

/** The numbers written in a formula, in quotes too, without a power of ten that only scales. */
export function numbersIn(formula: string): number[] {
  const tokens = tokenize(formula, { negativeNumbers: false }).filter((token) => !isWhitespace(token));
  return tokens.flatMap(({ type, value }, at) => {
    const text = type === tokenTypes.STRING ? value.replace(/[",\s]/g, "") : type === tokenTypes.NUMBER ? value : "";
    const number = Math.abs(Number(text || Number.NaN)) / (tokens[at + 1]?.value === "%" ? 100 : 1);
    const isScale = isPowerOfTen(number) && ["*", "/"].includes(tokens[at - 1]?.value ?? "");
    return Number.isFinite(number) && !isScale ? number : [];
  });
}

/**
 * The number that was typed in a cell, however it is dressed. Dates and the years of a timeline are not figures.
 *
 *     1234    =1234    =1200+34    =VALUE("1234")    =1234+0*B4    are typed
 *     =B4+B5    =B4*1.05    =DATE(2024,3,31)                       are not
 */
export function typedFigureAt(sheet: Sheet, row: number, column: number): number | undefined {
  const cell = cellAt(sheet, row, column);
  if (typeof cell?.value !== "number" || cell.spilled || isDate(cell) || isPeriodAt(sheet, row, column))
    return undefined;
  const { value, formula } = cell;
  if (formula === undefined) return value;
  const numbers = MOMENT.test(formula) ? [] : numbersIn(formula);
  if (numbers.length === 0) return undefined;
  const passesThrough = digitsOf(value) >= TELLING_DIGITS && numbers.some((own) => closeValue(own, Math.abs(value)));
  return passesThrough || !tokenize(formula).some(isReference) ? value : undefined;
}
