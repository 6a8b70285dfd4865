import type { Moment } from "./dates.ts";
import type { Amount } from "./numbers.ts";

const MOST_DECIMALS = 10;
/** From here General shows an exponent. */
const LARGE = 1e11;

export const placesFormat = (places: number): string =>
  places > 0 ? `.${"0".repeat(Math.min(places, MOST_DECIMALS))}` : "";

/** One format that shows all of these much as they were written. They share a unit. Undefined for General. */
export function amountFormat(amounts: readonly [Amount, ...Amount[]]): string | undefined {
  const [{ before, after }] = amounts;
  const any = (test: (amount: Amount) => boolean) => amounts.some(test);
  const places = placesFormat(amounts.reduce((most, { decimals }) => Math.max(most, decimals.length), 0));
  if (after === "%") return `0${places}%`;
  if (any(({ hasExponent }) => hasExponent)) return undefined;
  const isBracketed = any((amount) => amount.isBracketed);
  if (!before && !after && !isBracketed && !any(({ isGrouped }) => isGrouped)) {
    const isFixed = amounts.every(({ decimals }) => decimals.length === amounts[0].decimals.length);
    const losesZero = any(({ decimals }) => decimals.endsWith("0") && (isFixed || decimals.length > 1));
    return losesZero || any(({ value }) => Math.abs(value) >= LARGE) ? `0${places}` : undefined;
  }
  const prefix = before && `"${before}${/\p{Sc}/u.test(before) ? "" : " "}"`;
  const format = `${prefix}#,##0${places}${after && ` "${after}"`}`;
  return isBracketed ? `${format}_);(${format})` : format;
}

/** One format for all of these, which are of one kind. */
export function momentFormat(moments: readonly [Moment, ...Moment[]]): string {
  const clock = moments.reduce((most, moment) => Math.max(most, moment.clock), 0);
  const minutes = clock === 3 ? "mm:ss" : "mm";
  const formats = {
    month: "mmm yyyy",
    date: clock > 0 ? `yyyy-mm-dd hh:${minutes}` : "yyyy-mm-dd",
    time: `${moments.some(({ value }) => value >= 1) ? "[h]" : "hh"}:${minutes}`,
  };
  return formats[moments[0].kind];
}
