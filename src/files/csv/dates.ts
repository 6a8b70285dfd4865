import { dateSerial } from "../../workbook/display.ts";
import type { Either } from "./either.ts";
import { monthNumber } from "./months.ts";

/** A date, a time of day or a duration, and how it was written. */
export interface Moment {
  readonly value: number;
  readonly kind: "month" | "date" | "time";
  /** How many of hours, minutes and seconds it gives. */
  readonly clock: 0 | 2 | 3;
  /** Its offset from UTC, or a name such as PST, which a cell cannot keep. */
  readonly zone?: string;
  /** Spelled as part numbers and versions are too, such as 1-2-10, 10.11.12 or SET-12. */
  readonly isLikeCode?: boolean;
  /** Spelled with dots, which puts the day first wherever it is usual. */
  readonly isDotted?: boolean;
}

const PART = String.raw`\d{1,4}|\p{L}{3,12}`;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DATE = new RegExp(
  String.raw`^(${PART})(?:st|nd|rd|th)?([-/.年]? ?)(?:de |of )?(${PART})(?:st|nd|rd|th)?([-/.,月]{0,2} ?)(?:de )?(\d{1,4})[.日]?(?:(?:T|,? |:)(\d.*))?$`,
  "u",
);
const MONTH =
  /^(?:(\d{4})[-/年](\d\d|\d(?=月)|\p{L}{3,12})月?|(\d\d?|\p{L}{3,12}\.?)(?:[-/]| ?'| (?=\d{4}))(\d\d|\d{4}))$/u;
const TIME =
  /^(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(Z|UTC|[A-Z]{2,3}T|[-+]\d\d(?::?\d\d)?)?$/i;

const isWord = (text: string): boolean => /^\D/.test(text);

function readTime(text: string): Moment | undefined {
  const [matched, hours, minutes, seconds, half, zone] = TIME.exec(text) ?? [];
  // 9:00-11:00 is a span, not a time with an offset, and "9:00 out" names no zone.
  if (!matched || /[a-z]t$/.test(zone ?? "") || (half && Number(hours) > 12) || (zone?.startsWith("-") && !seconds))
    return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const value = (hour * 3600 + Number(minutes) * 60 + Number(seconds?.replace(",", ".") ?? 0)) / 86_400;
  const named = zone?.toUpperCase().replace(/^(Z|UTC|GMT)$/, "+00");
  const offset = named && !/^[A-Z]/.test(named) ? named.replace(":", "").padEnd(5, "0") : named;
  return { value, kind: "time", clock: seconds ? 3 : 2, zone: offset };
}

function daySerial(yearText: string, monthText: string, dayText: string): number | undefined {
  // Excel's rule for two-digit years.
  const year = Number(yearText) + (yearText.length !== 2 ? 0 : Number(yearText) < 30 ? 2000 : 1900);
  if (year < 1900 || dayText.length > 2 || (monthText.length > 2 && !isWord(monthText))) return undefined;
  const month = (monthNumber(monthText) ?? 0) - 1;
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return date.getUTCMonth() === month ? dateSerial(date.getTime(), false) : undefined;
}

const both = (moment: Moment | undefined): Either<Moment> | undefined => moment && [moment, moment];

function readMonth(field: string): Moment | undefined {
  const [matched, leadingYear, trailingMonth, month = trailingMonth ?? "", year = leadingYear ?? ""] =
    MONTH.exec(field) ?? [];
  // 1-12 is a range, and 1000-01 an account.
  if (!matched || (!isWord(month) && !/^(19|20)\d\d$/.test(year))) return undefined;
  const value = daySerial(year, month, "1");
  return value === undefined
    ? undefined
    : { value, kind: "month", clock: 0, isLikeCode: !isWord(month) || year.length === 2 };
}

/** The field as a date with the day first, and as one with the month first. Most spellings give the same for both. */
export function readMoment(field: string, isYearFirst = false): Either<Moment> | undefined {
  const simple = readTime(field) ?? readMonth(field);
  if (simple) return both(simple);
  const [matched, first = "", mark = "", second = "", next = "", third = "", clock] =
    DATE.exec(field.replace(WEEKDAY, "")) ?? [];
  const time = clock === undefined ? undefined : readTime(clock);
  const isSpelled = isWord(first) || isWord(second);
  if (!matched || (clock && !(time && time.value <= 1))) return undefined;
  // Only a name can stand beside a number with nothing between, as in 31JAN2025.
  if (isSpelled ? !next && !isWord(second) : !/^(--|\/\/|\.\.|年月)$/.test(mark.trim() + next.trim())) return undefined;
  const isLikeCode = !isSpelled && !time && mark !== "/" && first.length < 4 && third.length < 4;
  const on = (year: string, month: string, day: string): Moment | undefined => {
    const serial = daySerial(year, month, day);
    if (serial === undefined) return undefined;
    const [value, isDotted] = [serial + (time?.value ?? 0), mark.startsWith(".")];
    return { value, kind: "date", clock: time?.clock ?? 0, zone: time?.zone, isLikeCode, isDotted };
  };
  if (isWord(first)) return both(on(third, first, second));
  if (first.length === 4 || (isYearFirst && third.length < 4)) return both(on(first, second, third));
  if (isSpelled) return both(on(third, second, first));
  const ways = [on(third, second, first), on(third, first, second)] as const;
  return (ways[0] ?? ways[1]) && ways;
}
