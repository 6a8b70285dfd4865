import { dateFromSerial, dateToSerial } from "numfmt";

// Dates here are serial numbers of the 1900 system. A basis is Excel's: 0 US 30/360, 1 actual/actual, 2 actual/360,
// 3 actual/365, 4 European 30/360.

interface Day {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

function dayOf(serial: number): Day {
  const [year = 0, month = 0, day = 0] = dateFromSerial(serial);
  return { year, month, day };
}

const isLeap = (year: number): boolean => (year % 4 === 0 && year % 100 !== 0) || year % 400 === 0;
const monthLength = (year: number, month: number): number => new Date(Date.UTC(year, month, 0)).getUTCDate();
const endsMonth = ({ year, month, day }: Day): boolean => day === monthLength(year, month);
const endsFebruary = (date: Day): boolean => date.month === 2 && endsMonth(date);
const placeInYear = ({ month, day }: Omit<Day, "year">): number => month * 32 + day;
const LEAP_DAY = placeInYear({ month: 2, day: 29 });

/** The days of the month that each way of counting 30/360 takes the start and the end for. */
const CONVENTIONS = {
  european: (start, end) => [Math.min(start.day, 30), Math.min(end.day, 30)],
  /** The function DAYS360's. */
  american: (start, end) => (endsMonth(start) || start.day === 30 ? [30, Math.min(end.day, 30)] : [start.day, end.day]),
  securities: (start, end) => [
    endsFebruary(start) ? 30 : Math.min(start.day, 30),
    (end.day === 31 && start.day >= 30) || (endsFebruary(start) && endsFebruary(end)) ? 30 : end.day,
  ],
  /** For the length of a coupon period. */
  period: (start, end) => [
    endsFebruary(start) ? 30 : Math.min(start.day, 30),
    endsFebruary(end) ? 30 : Math.min(end.day, 30),
  ],
} satisfies Record<string, (start: Day, end: Day) => [number, number]>;

export function days360(from: number, to: number, convention: keyof typeof CONVENTIONS): number {
  const [start, end] = [dayOf(from), dayOf(to)];
  const [first, last] = CONVENTIONS[convention](start, end);
  return (end.year - start.year) * 360 + (end.month - start.month) * 30 + last - first;
}

export const daysBetween = (from: number, to: number, basis: number): number =>
  basis === 0 ? days360(from, to, "securities") : basis === 4 ? days360(from, to, "european") : to - from;

/** On actual/actual, the length of the year that two dates in order share, or the average of those that they touch. */
function yearLength(from: number, to: number): number {
  const [start, end] = [dayOf(from), dayOf(to)];
  if (end.year === start.year + 1 && placeInYear(end) <= placeInYear(start)) {
    const crossesLeapDay =
      (isLeap(start.year) && placeInYear(start) <= LEAP_DAY) || (isLeap(end.year) && placeInYear(end) >= LEAP_DAY);
    return crossesLeapDay ? 366 : 365;
  }
  const years = Array.from({ length: end.year - start.year + 1 }, (_, index) => start.year + index);
  return 365 + years.filter(isLeap).length / years.length;
}

export const daysInYear = (from: number, to: number, basis: number): number =>
  basis === 1 ? yearLength(from, to) : basis === 3 ? 365 : 360;

export const yearFraction = (from: number, to: number, basis: number): number =>
  daysBetween(from, to, basis) / daysInYear(from, to, basis);

/** The coupon dates that fall at whole periods from one of them. If that ends its month, all do. */
export class Coupons {
  private readonly anchor: Day;

  constructor(
    anchor: number,
    readonly frequency: number,
    readonly basis: number,
  ) {
    this.anchor = dayOf(anchor);
  }

  /** The date so many periods after the anchor. */
  at(periods: number): number {
    const months = this.anchor.year * 12 + this.anchor.month - 1 + (periods * 12) / this.frequency;
    const [year, month] = [Math.floor(months / 12), (months % 12) + 1];
    const day = Math.min(endsMonth(this.anchor) ? 31 : this.anchor.day, monthLength(year, month));
    return Number(dateToSerial([year, month, day]));
  }

  /** The number of the last coupon on or before the date. */
  before(date: number): number {
    const { year, month } = dayOf(date);
    const guess = Math.floor((((year - this.anchor.year) * 12 + month - this.anchor.month) * this.frequency) / 12);
    return this.at(guess) > date ? guess - 1 : guess;
  }

  /** The days in the period that starts at a coupon. */
  length(period: number): number {
    return this.basis === 1 ? this.at(period + 1) - this.at(period) : (this.basis === 3 ? 365 : 360) / this.frequency;
  }

  /** None if the dates are not in order. */
  days(from: number, to: number): number {
    return Math.max(daysBetween(from, to, this.basis), 0);
  }
}
