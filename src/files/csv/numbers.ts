import type { Either } from "./either.ts";

/** A number, and how it was written. */
export interface Amount {
  readonly value: number;
  /** The currency or percent sign on each side. */
  readonly before: string;
  readonly after: string;
  /** The digits after the decimal mark. */
  readonly decimals: string;
  readonly isGrouped: boolean;
  readonly isBracketed: boolean;
  readonly hasExponent: boolean;
  /** It starts with a zero that a number would lose. */
  readonly isPadded: boolean;
}

const EXACT_DIGITS = 15;
const SIGN = "[-+−–(]";
const UNIT = String.raw`[A-Z]{0,3}\p{Sc}|\p{L}{1,3}\.?`;
const AMOUNT = new RegExp(
  String.raw`^(${SIGN}?) ?(${UNIT})? ?(${SIGN}?) ?([.,]?\d(?:[\d.,'’ ]*\d)?)([eE][-+]?\d{1,3})?(\)?) ?(${UNIT}|%)?([-)]?)$`,
  "u",
);
/** How accounting formats show zero. */
const DASH = new RegExp(`^(${UNIT})? ?[-–—] ?(${UNIT})?$`, "u");
/** With a decimal point, and with a decimal comma. Thousands may also be grouped the Indian way, as in 12,34,567. */
const DIGITS = [
  /^(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  /^(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?$/,
] as const;
const CURRENCIES = new Set([
  ...Intl.supportedValuesOf("currency"),
  ..."kr Fr zł Kč Ft lei Rs Rp RM TL руб грн 円 元 원".split(" "),
]);

export const PLAIN: Amount = {
  value: 0,
  before: "",
  after: "",
  decimals: "",
  isGrouped: false,
  isBracketed: false,
  hasExponent: false,
  isPadded: false,
};

const isUnit = (unit: string): boolean => /^%?$|\p{Sc}/u.test(unit) || CURRENCIES.has(unit.replace(".", ""));

/** Digits that no cell could keep as a number: the plus of a telephone number, or more of them than Excel holds. */
export const isLongCode = (field: string): boolean =>
  field.length > EXACT_DIGITS ? /^[-+]?\d+$/.test(field) : /^\+\d{8,}$/.test(field);

export const isDash = (field: string): boolean => /^[-–—]$/.test(field);

function readDash(field: string): Either<Amount> | undefined {
  const [matched, before = "", after = ""] = DASH.exec(field) ?? [];
  const zero = { ...PLAIN, before, after };
  return matched && isUnit(before) && isUnit(after) ? [zero, zero] : undefined;
}

/** The field as a number with a decimal point, and as one with a decimal comma. */
export function readAmount(field: string): Either<Amount> | undefined {
  // Turkish puts the percent sign first.
  const match = AMOUNT.exec(field.replace(/^(-?)% ?(-?\d.*)$/, "$1$2%"));
  if (!match) return readDash(field);
  const [, outer = "", before = "", inner = "", digits = "", exponent = "", closed, after = "", closing] = match;
  const signs = `${outer}${inner}${closed}${closing}`;
  if (!/^([-+−–]|\(\))?$/.test(signs) || (before && after) || !isUnit(before || after) || isLongCode(field))
    return undefined;
  // 12E5 is as likely a part number, and INR1200 an invoice's.
  if (/^\d+e\d+$/i.test(field) || /^\p{L}+-?\d+$/u.test(field)) return undefined;
  const read = (pattern: RegExp): Amount | undefined => {
    const [valid, grouped = "", decimals = ""] = pattern.exec(digits) ?? [];
    const whole = grouped.replace(/\D/g, "");
    const size = Number(`${whole || 0}.${decimals}e${Number(exponent.slice(1)) - (after === "%" ? 2 : 0)}`);
    if (!valid || !Number.isFinite(size)) return undefined;
    return {
      value: signs && signs !== "+" ? 0 - size : size,
      before,
      after,
      decimals,
      isGrouped: whole !== grouped,
      isBracketed: signs === "()",
      hasExponent: exponent !== "",
      isPadded: whole.length > 1 && whole.startsWith("0"),
    };
  };
  const point = read(DIGITS[0]);
  const comma = /[.,]/.test(digits) ? read(DIGITS[1]) : point;
  return (point ?? comma) && [point, comma];
}
