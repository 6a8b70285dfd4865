import { dateFromSerial } from "numfmt";
import { DAYS_FROM_1900_TO_1904 } from "../../workbook/display.ts";
import type { Implementation } from "../formulas/operand.ts";
import { NUMBER_ERROR } from "../values/coercion.ts";
import { integersOf } from "./arguments.ts";
import { libraryFunction } from "./library.ts";

interface Day {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

const isLeap = (year: number): boolean => (year % 4 === 0 && year % 100 !== 0) || year % 400 === 0;
const endsFebruary = ({ year, month, day }: Day): boolean => month === 2 && day === (isLeap(year) ? 29 : 28);
const placeInYear = ({ month, day }: Omit<Day, "year">): number => month * 32 + day;
const LEAP_DAY = placeInYear({ month: 2, day: 29 });

function days360(start: Day, end: Day): number {
  const last = (end.day === 31 && start.day >= 30) || (endsFebruary(start) && endsFebruary(end)) ? 30 : end.day;
  const first = endsFebruary(start) ? 30 : Math.min(start.day, 30);
  return (end.year - start.year) * 360 + (end.month - start.month) * 30 + last - first;
}

function yearLength(start: Day, end: Day): number {
  if (end.year === start.year + 1 && placeInYear(end) <= placeInYear(start)) {
    const crossesLeapDay =
      (isLeap(start.year) && placeInYear(start) <= LEAP_DAY) || (isLeap(end.year) && placeInYear(end) >= LEAP_DAY);
    return crossesLeapDay ? 366 : 365;
  }
  const years = Array.from({ length: end.year - start.year + 1 }, (_, index) => start.year + index);
  return 365 + years.filter(isLeap).length / years.length;
}

const otherBases = libraryFunction("YEARFRAC");

/** The library is a day out from the end of February on 30/360, and averages two years' lengths for a span of less than one. */
export const yearFraction: Implementation = (operands, frame) => {
  const integers = integersOf(operands, [0, 0, 0], frame);
  if ("error" in integers) return integers;
  const [a, b, basis] = integers;
  if (basis !== 0 && basis !== 1) return otherBases(integers, frame);
  if (a < 0 || b < 0) return NUMBER_ERROR;
  const dayOf = (serial: number): Day => {
    const [year = 0, month = 0, day = 0] = dateFromSerial(
      serial + (frame.cells.snapshot.date1904 ? DAYS_FROM_1900_TO_1904 : 0),
    );
    return { year, month, day };
  };
  const [start, end] = [dayOf(Math.min(a, b)), dayOf(Math.max(a, b))];
  return basis === 0 ? days360(start, end) / 360 : Math.abs(b - a) / yearLength(start, end);
};
