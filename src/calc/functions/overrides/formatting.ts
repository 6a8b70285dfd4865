import { memoize } from "es-toolkit";
import { format, isDateFormat, isValidFormat } from "numfmt";
import { DAYS_FROM_1900_TO_1904 } from "../../../workbook/display.ts";
import { isError, type Value } from "../../../workbook/snapshot.ts";
import { type Frame, firstOf, type Implementation } from "../../formulas/operand.ts";
import { LAST_DATE, numberIn, toText, VALUE_ERROR } from "../../values/coercion.ts";
import { libraryFunction } from "../library.ts";

// The functions whose text follows the regional settings of the computer that calculates them.

const REGIONAL = "follows regional settings that Crossfoot does not have";

/** What saved results say of one code is taken to hold for the others of its kind. */
export const kindOfCode = memoize((code: string): "date" | "currency" | "number" =>
  code === "DOLLAR" ? "currency" : code !== "FIXED" && /[a-z]/i.test(bare(code)) ? "date" : "number",
);

const bare = (code: string): string => code.replace(/"[^"]*"|\[[^\]hms]*\]|[\\_*].|general|e[+-]/gi, "");

function formatted(value: string | number, code: string, locale: string, date1904: boolean): Value {
  const isDate = typeof value === "number" && isDateFormat(code);
  const isCalendar = isDate && /[dy]|mmm/i.test(bare(code));
  if (isDate && (value >= LAST_DATE + 1 || (value < 0 && !date1904))) return VALUE_ERROR;
  if (isDate && !isCalendar && value < 0) return `-${format(code, -value, { locale, nbsp: false })}`;
  const shown = isCalendar && date1904 ? value + DAYS_FROM_1900_TO_1904 : value;
  const text = format(
    code.replace(/"[^"]*"|am?\/pm?/gi, (part) => (part.startsWith('"') ? part : part.toUpperCase())),
    shown,
    { locale: isDate ? locale : "en", nbsp: false },
  );
  // The half of the day is a letter in the case that the code has.
  return /a\/p/.test(bare(code)) ? text.replace(/(?<![a-z])[AP](?![a-z])/i, (half) => half.toLowerCase()) : text;
}

export const text: Implementation = ([first, second], frame) => {
  const [given, pattern] = [firstOf(first, frame), firstOf(second, frame)];
  if (isError(given) || isError(pattern)) return isError(given) ? given : pattern;
  if (typeof pattern === "boolean") return VALUE_ERROR;
  const [code, { date1904 }] = [toText(pattern), frame.cells.snapshot];
  const number =
    typeof given === "string" ? numberIn(given, date1904) : typeof given === "boolean" ? undefined : (given ?? 0);
  if (code === "") return number === undefined ? toText(given) : number < 0 ? "-" : "";
  if (!isValidFormat(code)) {
    const mixesDateAndDigits = /[dmyhs]/i.test(bare(code)) && /[#?]/.test(bare(code));
    return mixesDateAndDigits
      ? VALUE_ERROR
      : frame.refuse(`gives TEXT the format ${code}, which Crossfoot cannot read`);
  }
  const results = new Set(
    frame.cells.languagesOf(code).map((language) => formatted(number ?? toText(given), code, language, date1904)),
  );
  return results.size === 1 ? [...results][0] : frame.refuse(REGIONAL);
};

export function regional(name: "DOLLAR" | "FIXED"): Implementation {
  const original = libraryFunction(name);
  return (operands, frame: Frame) => {
    const result = frame.cells.languagesOf(name).length > 0 ? original(operands, frame) : frame.refuse(REGIONAL);
    // The library pads an amount to line up with one in brackets.
    return typeof result === "string" ? result.trimEnd() : result;
  };
}
