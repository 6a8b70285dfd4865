import { parseDate, parseNumber, parseTime } from "numfmt";
import { DAYS_FROM_1900_TO_1904 } from "../../workbook/display.ts";
import { type CellError, isError, type Value } from "../../workbook/snapshot.ts";

export const DIVISION_ERROR: CellError = { error: "#DIV/0!" };
export const VALUE_ERROR: CellError = { error: "#VALUE!" };
export const REFERENCE_ERROR: CellError = { error: "#REF!" };
export const NAME_ERROR: CellError = { error: "#NAME?" };
export const NUMBER_ERROR: CellError = { error: "#NUM!" };
export const NOT_AVAILABLE: CellError = { error: "#N/A" };
export const NULL_ERROR: CellError = { error: "#NULL!" };
export const SPILL_ERROR: CellError = { error: "#SPILL!" };
export const CALC_ERROR: CellError = { error: "#CALC!" };

/** 31 December 9999. */
export const LAST_DATE = 2_958_465;

const SIGNIFICANT_DIGITS = 15;
const LONGEST_PLAIN_NUMBER = 20;

/** Excel has no infinity and no negative zero. */
export const finite = (number: number): number | CellError => (Number.isFinite(number) ? number + 0 : NUMBER_ERROR);

/** The number that text stands for when typed in: `1,200`, `5%`, `1 Jan 2024`. */
export function numberIn(text: string, date1904 = false): number | undefined {
  if (!/\d/.test(text)) return undefined;
  const trimmed = text.trim();
  const plain = (parseNumber(trimmed) ?? parseTime(trimmed))?.value;
  if (typeof plain === "number") return plain;
  // A number may follow a space, but a date may not.
  const date = text.startsWith(" ") ? undefined : parseDate(trimmed)?.value;
  return typeof date === "number" ? date - (date1904 ? DAYS_FROM_1900_TO_1904 : 0) : undefined;
}

export function toNumber(value: Value, date1904 = false): number | CellError {
  if (typeof value === "number" || isError(value)) return value;
  return typeof value === "string" ? (numberIn(value, date1904) ?? VALUE_ERROR) : Number(value);
}

export function toLogical(value: Value): boolean | CellError {
  if (isError(value)) return value;
  if (typeof value !== "string") return Boolean(value);
  const word = value.toUpperCase();
  return word === "TRUE" || (word === "FALSE" ? false : VALUE_ERROR);
}

export function toText(value: Exclude<Value, CellError>): string {
  if (typeof value === "number") return numberText(value);
  return typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
}

/** Rounded as Excel rounds before it shows or compares a number. */
export const significant = (number: number): number => Number(number.toPrecision(SIGNIFICANT_DIGITS));

function numberText(number: number): string {
  if (number < 0) return `-${numberText(-number)}`;
  if (Number.isInteger(number) && number < 1e15) return String(number);
  const rounded = significant(number);
  const [mantissa = "", power = ""] = rounded.toExponential().split("e");
  const exponent = Number(power);
  const plain = exponent < 0 ? `0.${"0".repeat(-exponent - 1)}${mantissa.replace(".", "")}` : String(rounded);
  if (plain.length <= LONGEST_PLAIN_NUMBER && exponent < LONGEST_PLAIN_NUMBER) return plain;
  return `${mantissa}E${power.charAt(0)}${power.slice(1).padStart(2, "0")}`;
}

/** Excel's last addition gives 0 when the two sides cancel but for their last three bits. */
export function cancelled(sum: number, side: number): number {
  if (Math.abs(sum) > Math.abs(side) * 2e-15) return sum;
  return Math.abs(sum) < 2 ** (Math.floor(Math.log2(Math.abs(side))) - 49) ? 0 : sum;
}
