import { isoSerial } from "../xlsx/dates.ts";
import type { Reading } from "./numbers.ts";

export type DateOrder = "day first" | "month first";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const DATE = /^(\d{1,4}|[a-z]{3,9})([-/. ]) ?(\d{1,2}|[a-z]{3,9})(?:\2|, ?)(\d{1,4})(?:[T ]+(.+))?$/i;
const TIME = /^(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m|Z)?$/i;

/** Undefined for a time with an offset from UTC, which a cell could not keep. */
function readTime(text: string): Reading | undefined {
  const [matched, hours, minutes, seconds, suffix = ""] = TIME.exec(text) ?? [];
  const isHalfDay = /m/i.test(suffix);
  if (!matched || Number(hours) > (isHalfDay ? 12 : 23)) return undefined;
  const hour = isHalfDay ? (Number(hours) % 12) + (/p/i.test(suffix) ? 12 : 0) : Number(hours);
  const value = (hour * 3600 + Number(minutes) * 60 + Number(seconds ?? 0)) / 86_400;
  return { value, numberFormat: seconds ? "hh:mm:ss" : "hh:mm" };
}

const isWord = (text: string): boolean => /^\D/.test(text);

function daySerial(yearText: string, monthText: string, dayText: string): number | undefined {
  // Excel's rule for two-digit years.
  const year = Number(yearText) + (yearText.length !== 2 ? 0 : Number(yearText) < 30 ? 2000 : 1900);
  const month = isWord(monthText)
    ? MONTHS.findIndex((name) => name.startsWith(monthText.toLowerCase()))
    : Number(monthText) - 1;
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return year >= 1900 && date.getUTCMonth() === month ? isoSerial(date.toISOString(), false) : undefined;
}

/** `order` decides only where the spelling does not. Dates with dots put the day first everywhere. */
export function readDate(field: string, order: DateOrder): Reading | undefined {
  const [matched, first = "", mark, second = "", third = "", clock] = DATE.exec(field) ?? [];
  if (!matched) return readTime(field);
  const isVersionOrCode =
    (mark === "." && first.length < 4 && third.length < 4 && (first + second).length < 4) ||
    (mark === " " && !isWord(first) && !isWord(second));
  if (isVersionOrCode) return undefined;
  const isMonthFirst = isWord(first) || (!isWord(second) && mark !== "." && order === "month first");
  const day = /^\d{4}$/.test(first)
    ? daySerial(first, second, third)
    : daySerial(third, isMonthFirst ? first : second, isMonthFirst ? second : first);
  if (day === undefined) return undefined;
  if (!clock) return { value: day, numberFormat: "yyyy-mm-dd" };
  const time = readTime(clock);
  return time && { value: day + time.value, numberFormat: `yyyy-mm-dd ${time.numberFormat}` };
}
