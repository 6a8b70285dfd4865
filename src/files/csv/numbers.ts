export type DecimalMark = "." | ",";

/** A field's value, and the format that shows it much as it was written. */
export interface Reading {
  readonly value: number;
  readonly numberFormat?: string;
}

const EXACT_DIGITS = 15;
const AMOUNT = /^([-+−(]?)([$€£¥]?)\s?(-?)([\d.,][\d.,'’\s]*?)(e[-+]\d+)?\s?([$€£¥%]?)([-)]?)$/i;
/** Thousands may also be grouped the Indian way, as in 12,34,567. */
const DIGITS: Record<DecimalMark, RegExp> = {
  ".": /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.(\d+))?$/,
  ",": /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)?(?:,(\d+))?$/,
};

/** Digits that a number would lose: leading zeros, the plus of a telephone number, or more than Excel keeps. */
export const isCode = (field: string): boolean =>
  /^(0\d+|\+\d{7,})$/.test(field) || (field.length > EXACT_DIGITS && /^-?\d+$/.test(field));

export function readNumber(field: string, mark: DecimalMark): Reading | undefined {
  const [matched, opening = "", before, minus, digits = "", exponent = "", after, closing] = AMOUNT.exec(field) ?? [];
  const [valid, grouped = "", decimals = ""] = DIGITS[mark].exec(digits) ?? [];
  if (!matched || !valid || isCode(field) || (opening === "(") !== (closing === ")")) return undefined;
  const whole = grouped.replace(/\D/g, "");
  const isPercent = after === "%";
  const size = Number(`${whole || 0}.${decimals}e${Number(exponent.slice(1)) - (isPercent ? 2 : 0)}`);
  if (!Number.isFinite(size)) return undefined;
  const value = /[-−(]/.test(opening + minus + closing) ? 0 - size : size;
  if (!before && !after && whole === grouped) return { value };
  const places = decimals && `.${"0".repeat(decimals.length)}`;
  if (isPercent) return { value, numberFormat: `0${places}%` };
  return { value, numberFormat: `${before && `"${before}"`}#,##0${places}${after && ` "${after}"`}` };
}
