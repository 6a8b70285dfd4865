import { says } from "../../analysis/lexicon/lexicon.ts";
import { withAnd } from "../../base/wording.ts";
import { type Column, example, formatted, leftAsText, settle, type Typed } from "./column.ts";
import { type Moment, readMoment } from "./dates.ts";
import { READINGS, type Reading } from "./dialect.ts";
import { conventionOf, type Either, type Way } from "./either.ts";
import { momentFormat } from "./formats.ts";

const ORDERS = ["the day first", "the month first"] as const;

/** 20250131 and 31012025 are dates only to someone who knows. */
const COMPACT: Partial<Record<Reading, RegExp>> = {
  year_first: /^(\d{4}|\d\d)(\d\d)(\d\d)$/,
  day_first: /^(\d\d?)(\d\d)(\d{4})$/,
  month_first: /^(\d\d?)(\d\d)(\d{4})$/,
};

function momentOf(field: string, given: Reading | undefined): Either<Moment> | undefined {
  if (given === "minutes_seconds") {
    const [moment] = readMoment(field) ?? [];
    return moment?.kind === "time" && moment.clock === 2
      ? [{ ...moment, value: moment.value / 60, clock: 3 }, undefined]
      : [moment, undefined];
  }
  const compact = given && COMPACT[given];
  return readMoment(compact ? field.replace(compact, "$1/$2/$3") : field, given === "year_first");
}

/**
 * A field that reads as a date, in a column that is more likely one of codes.
 * - Codes: 1-2-10, 3-4-11. 10.11.12, 10.12.13. 2011-12, 2012-13. SET-12, PRO-10.
 * - Dates: 01.02.25, 15.11.25. 2025-01, 2025-02. Jan-25. Under "Date": 1.2.25.
 */
function codeAmong({ fields, heading }: Column, moments: readonly (Either<Moment> | undefined)[]): number {
  const isLikeCode = (index: number) => !!(moments[index]?.[0] ?? moments[index]?.[1])?.isLikeCode;
  const first = fields.findIndex((_, index) => isLikeCode(index));
  if (first < 0 || says("identifier", heading)) return first;
  const hasStray = fields.some((field, index) =>
    field.includes(".")
      ? !moments[index]?.[0] && /^\d+(\.\d+)+$/.test(field)
      : !moments[index] && /^(\d+|\p{L}+)(-\d+)+$/u.test(field),
  );
  const isLikeDate = fields.some((field, index) => isLikeCode(index) && /^0|^\d+\D0|^\d{4}\D|\p{Ll}/u.test(field));
  return !hasStray && (isLikeDate || says("dateHeading", heading)) ? -1 : first;
}

function typed(moments: readonly (Moment | undefined)[], order: string): Typed {
  const isLong = moments.some((one) => one?.kind === "time" && one.value >= 1);
  const names = { month: "months", date: order, time: isLong ? "durations in hours" : "times" };
  const kinds = new Set(moments.map((one) => one && names[one.kind]).filter((name) => name !== undefined));
  return { cells: formatted(moments, ({ kind }) => kind, momentFormat), reading: withAnd([...kinds]) };
}

/** Undefined if it holds no date or time. `usual` is the order of the rest of the file's dates. */
export function readDates(column: Column, usual: Way | undefined): Typed | undefined {
  const { fields, given } = column;
  const moments = fields.map((field) => momentOf(field, given));
  const inWay = (way: Way) => moments.map((one) => one?.[way]);
  if (!moments.some(Boolean)) return undefined;
  if (given) return { ...typed(inWay(given === "month_first" ? 1 : 0), ""), reading: READINGS[given] };
  const code = codeAmong(column, moments);
  if (code >= 0)
    return leftAsText(
      `is left as text: ${example(column, code)} could be a date, or a code or version. For dates, say which part comes first.`,
    );
  const convention = conventionOf(moments);
  const isDotted = convention.kind === "ambiguous" && moments[convention.field]?.[0]?.isDotted;
  const way = settle(column, convention, usual ?? (isDotted ? 0 : undefined), ORDERS);
  if (typeof way !== "number") return way;
  const read = inWay(way);
  const zoned = read.findIndex((one) => one?.zone);
  const zone = read[zoned]?.zone;
  const other = read.findIndex((one) => one?.zone && one.zone !== zone);
  if (other >= 0)
    return leftAsText(
      `is left as text: ${example(column, zoned)} and ${example(column, other)} are in different time zones, which a cell cannot keep. Have it read as dates to take the clock times as written.`,
    );
  const order = convention.kind === "indifferent" ? "dates" : READINGS[way ? "month_first" : "day_first"];
  const { cells, reading } = typed(read, order);
  return {
    cells,
    reading: zone ? `${reading}, in UTC${zone === "+0000" ? "" : zone}` : reading,
    ...(convention.kind === "shown" && { shows: way }),
  };
}
