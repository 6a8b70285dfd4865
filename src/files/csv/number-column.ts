import { says } from "../../analysis/lexicon/lexicon.ts";
import { someOf } from "../../base/wording.ts";
import { type Column, example, formatted, leftAsText, settle, type Typed } from "./column.ts";
import { conventionOf, type Either, type Way } from "./either.ts";
import { amountFormat, placesFormat } from "./formats.ts";
import { type Amount, isDash, isLongCode, PLAIN, readAmount } from "./numbers.ts";

const MARKS = ["a decimal point", "a decimal comma"] as const;
const DIGITS = /^\d+$/;
const COMPACT_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
const DOTTED = /^\d+(\.\d+)?$/;

const unitOf = ({ before, after }: Amount): string => before + after;

/** Whether every field that reads as a number is spelled like this. */
const allSpelled = (pattern: RegExp, { fields }: Column, amounts: readonly unknown[]): boolean =>
  fields.every((field, index) => !amounts[index] || pattern.test(field) || isDash(field));

/**
 * A field which shows that the column's digits are identifiers, so that lookups find 01234 and 90210 alike.
 * - Codes: 01234, 90210. 01, 02, 12. 7, 007.
 * - Numbers, one of them typed with a zero: 5, 08, 12, 100.
 */
function codeAmong(column: Column, amounts: readonly (Either<Amount> | undefined)[]): number {
  const { fields, heading } = column;
  if (!allSpelled(DOTTED, column, amounts)) return -1;
  const isFixedWidth = new Set(fields.filter((field) => DIGITS.test(field)).map(({ length }) => length)).size === 1;
  const isWhole = allSpelled(DIGITS, column, amounts);
  const isNamed = says("identifier", heading);
  return fields.findIndex((field, index) =>
    amounts[index]?.[0]?.isPadded
      ? isNamed || (isWhole && (isFixedWidth || field.length > 2))
      : isWhole && isLongCode(field),
  );
}

/**
 * A field which shows that the column holds versions or outline numbers.
 * - Versions: 1.9, 1.9.1. 1.1, 1.2, 1.10. Under "Version": 1.9, 2.0.
 * - Numbers: 1.9, 1.15. 2.50, 3.25.
 */
function versionAmong(column: Column, amounts: readonly (Either<Amount> | undefined)[]): number {
  const { fields, heading } = column;
  if (!allSpelled(DOTTED, column, amounts)) return -1;
  const isNamed = says("identifier", heading);
  const short = new Set(fields.filter((field) => /^\d\d?\.[1-9]$/.test(field)));
  const isShort = allSpelled(/^\d\d?\.(\d|[1-9]\d)$/, column, amounts);
  return fields.findIndex((field, index) =>
    amounts[index]
      ? field.includes(".") && (isNamed || (isShort && field.endsWith("0") && short.has(field.slice(0, -1))))
      : /^\d+(\.\d\d?){2,3}$/.test(field),
  );
}

/** No program writes 1.9 beside 1.10 for numbers, though a person may. */
function oddZero(column: Column, amounts: readonly (Amount | undefined)[]): number {
  const isUneven = allSpelled(/^\d+([.,]\d+)?$/, column, amounts) && amounts.some((one) => one?.decimals.length === 1);
  return isUneven ? amounts.findIndex((one) => one && /^[1-9]0$/.test(one.decimals)) : -1;
}

function typed(column: Column, read: readonly (Amount | undefined)[], way: Way): Typed {
  // A bare dash is zero among money, and elsewhere a gap.
  const money = read.find((one) => one && (one.isBracketed || !/^%?$/.test(unitOf(one))));
  const zeroOf = money && { ...PLAIN, before: money.before, after: money.after };
  const amounts = read.map((one, index) => (isDash(column.fields[index] ?? "") ? zeroOf : one));
  const units = [...new Set(amounts.map((one) => one && unitOf(one)))].filter((unit) => !!unit) as string[];
  const kind = units.length === 0 ? "" : units.join() === "%" ? "percentages" : `amounts in ${someOf(units)}`;
  const hasMark = amounts.some((one) => one && (one.decimals || one.isGrouped));
  const spelling = kind === "percentages" ? ["12.5%", "12,5%"][way] : ["1,234.5", "1.234,5"][way];
  const reading = `${kind || "numbers"}${hasMark ? `, as in ${spelling}` : ""}`;
  const zero = column.given ? -1 : oddZero(column, amounts);
  if (zero >= 0) {
    const placesOf = ({ decimals }: Amount) => `0${placesFormat(decimals.length)}`;
    const note = `is read as numbers, so ${example(column, zero)} equals ${amounts[zero]?.value}. If they are versions or codes, have it read as text.`;
    return { cells: formatted(amounts, placesOf, ([one]) => placesOf(one)), reading, note };
  }
  const cells = formatted(amounts, unitOf, amountFormat);
  const currencies = units.filter((unit) => unit !== "%");
  if (currencies.length > 1)
    return {
      cells,
      reading,
      note: `mixes currencies (${someOf(currencies)}), which a sum would add as if they were one.`,
    };
  const isDates = !column.given && allSpelled(COMPACT_DATE, column, amounts);
  if (isDates) {
    const note = `is read as numbers, though ${example(column, amounts.findIndex(Boolean))} could be a date. If they are dates, have it read as year first.`;
    return { cells, reading, note };
  }
  const padded = column.given ? -1 : amounts.findIndex((one) => one?.isPadded);
  if (padded < 0) return { cells, reading };
  const note = `is read as numbers, so ${example(column, padded)} loses its leading zero. If they are codes, have it read as text.`;
  return { cells, reading, note };
}

/** Undefined if it holds no number. `usual` is the decimal mark of the rest of the file. */
export function readNumbers(column: Column, usual: Way | undefined): Typed | undefined {
  const { fields, given } = column;
  const read = fields.map(readAmount);
  // Among names, "TOP 10" and "PEN 2" are names too.
  const isWordy = read.filter(Boolean).length * 2 < fields.length;
  const amounts = isWordy
    ? read.map((one, index) => (/^\p{L}+ \d+$/u.test(fields[index] ?? "") ? undefined : one))
    : read;
  const inWay = (way: Way) =>
    typed(
      column,
      amounts.map((one) => one?.[way]),
      way,
    );
  if (!amounts.some((one, index) => one && !isDash(fields[index] ?? ""))) return undefined;
  if (given === "number" || given === "decimal_comma") return inWay(given === "number" ? 0 : 1);
  const [code, version] = [codeAmong(column, amounts), versionAmong(column, amounts)];
  if (code >= 0 || version >= 0) {
    const cause =
      code >= 0 ? `${example(column, code)} is a code` : `${example(column, version)} is a version or a code`;
    return leftAsText(`is left as text, since it seems that ${cause}. Have it read as numbers if it is not.`);
  }
  const convention = conventionOf(amounts);
  // No one writes dollars or pounds with a decimal comma and three decimals.
  const isEnglish = convention.kind === "ambiguous" && /^\W*[$£][^.]*$/.test(fields[convention.field] ?? "");
  const way = settle(column, convention, isEnglish ? 0 : usual, MARKS);
  if (typeof way !== "number") return way;
  return { ...inWay(way), ...(convention.kind === "shown" && { shows: way }) };
}
