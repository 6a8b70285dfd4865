import { range, sumBy } from "es-toolkit";
import { DAYS_FROM_1900_TO_1904 } from "../../../workbook/display.ts";
import type { Implementation } from "../../formulas/operand.ts";
import { LAST_DATE, NUMBER_ERROR } from "../../values/coercion.ts";
import { Coupons, days360, daysBetween } from "./day-count.ts";
import { numeric } from "./define.ts";
import { rootOf } from "./special.ts";

/** A function of numbers whose first few are dates, which it gets as whole days of the 1900 system. */
export function dated(count: number, calculate: Parameters<typeof numeric>[0]): Implementation {
  return (operands, frame) => {
    const start = frame.cells.snapshot.date1904 ? DAYS_FROM_1900_TO_1904 : 0;
    const dates = operands.slice(0, count).map((date) => Math.floor(Number(date)) + start);
    if (dates.some((date) => date < start || date > LAST_DATE)) return NUMBER_ERROR;
    return numeric(calculate)([...dates, ...operands.slice(count)], frame);
  };
}

function couponsFrom(anchor: number, frequency: number, basis: number): Coupons | undefined {
  const isSound = [1, 2, 4].includes(Math.trunc(frequency)) && basis >= 0 && basis < 5;
  return isSound ? new Coupons(anchor, Math.trunc(frequency), Math.trunc(basis)) : undefined;
}

/** Excel counts from the coupon date before the first payment, and adds the periods back to the issue. */
export const accruedInterest = dated(3, (issue, first, settlement, rate, par, perYear, dayCount = 0, fromIssue = 1) => {
  const coupons = couponsFrom(first, perYear, dayCount);
  if (!coupons || rate <= 0 || par <= 0 || issue >= settlement) return NUMBER_ERROR;
  const { frequency, basis } = coupons;
  const last = settlement > first && fromIssue ? coupons.before(settlement - 1) : -1;
  const earlier = sumBy(range(coupons.before(issue), last), (period) => {
    const [start, end] = [coupons.at(period), coupons.at(period + 1)];
    if (issue <= start) return fromIssue;
    const length = basis === 0 ? days360(start, end, "period") : daysBetween(start, end, basis === 2 ? 0 : basis);
    return daysBetween(issue, end, basis) / (basis === 3 ? coupons.length(period) : length);
  });
  const latest = daysBetween(Math.max(issue, coupons.at(last)), settlement, basis) / coupons.length(-1);
  return ((par * rate) / frequency) * (earlier + latest);
});

/** The arguments after an odd bond's dates, but for its price or yield. It has no coupons if Excel refuses them. */
function termsOf(anchor: number, [rate = 0, , redemption = 0, perYear = 0, dayCount = 0]: number[]) {
  return {
    rate,
    redemption,
    coupons: rate >= 0 && redemption > 0 ? couponsFrom(anchor, perYear, dayCount) : undefined,
  };
}

/** The price at each yield, of a bond whose first period is short or long. Undefined if Excel refuses the bond. */
function oddFirst(numbers: number[]) {
  const [settlement = 0, maturity = 0, issue = 0, first = 0] = numbers;
  const { rate, redemption, coupons } = termsOf(first, numbers.slice(4));
  const isInOrder = issue < settlement && settlement < first && first < maturity;
  if (!coupons || !isInOrder) return undefined;
  const { frequency, basis } = coupons;
  const regular = new Coupons(maturity, frequency, basis);
  const [opening, current, later] = [coupons.before(issue), coupons.before(settlement), -regular.before(first)];
  if (regular.at(-later) !== first && coupons.at(later) !== maturity) return undefined;
  const length = coupons.length(current);
  const isShort = coupons.days(issue, first) < length;
  const share = (period: number, until: number) =>
    coupons.days(Math.max(issue, coupons.at(period)), Math.min(until, coupons.at(period + 1))) / coupons.length(period);
  const periods = range(opening, 0);
  const odd = sumBy(periods, (period) => (period > opening ? 1 : share(period, first)));
  const accrued = sumBy(periods, (period) => share(period, settlement));
  const remaining =
    isShort || basis === 2 || basis === 3
      ? coupons.days(settlement, coupons.at(current + 1))
      : length - coupons.days(coupons.at(current), settlement);
  const [payment, wait] = [(100 * rate) / frequency, remaining / length - current - 1];
  return (annualYield: number) => {
    const discount = (period: number) => (1 + annualYield / frequency) ** -(wait + period);
    return (
      redemption * discount(later) + payment * (odd * discount(0) + sumBy(range(1, later + 1), discount) - accrued)
    );
  };
}

export const oddFirstPrice = dated(4, (...numbers) => {
  const annualYield = numbers[5] ?? 0;
  return (annualYield >= 0 ? oddFirst(numbers)?.(annualYield) : undefined) ?? NUMBER_ERROR;
});

export const oddFirstYield = dated(4, (...numbers) => {
  const [priceAt, price = 0] = [oddFirst(numbers), numbers[5]];
  return priceAt && price > 0 ? rootOf((growth) => priceAt(growth - 1) <= price) - 1 : NUMBER_ERROR;
});

/** What a bond whose last period is short or long pays at the end, has accrued, and the years that are left. */
function oddLast(numbers: number[]) {
  const [settlement = 0, maturity = 0, last = 0] = numbers;
  const { rate, redemption, coupons } = termsOf(last, numbers.slice(3));
  if (!coupons || last >= settlement || settlement >= maturity) return undefined;
  const { frequency, basis } = coupons;
  const whole = (from: number, to: number) => (basis === 0 ? days360(from, to, "period") : coupons.days(from, to));
  let [odd, accrued, remaining] = [0, 0, 0];
  for (let period = 0; coupons.at(period) < maturity; period++) {
    const [start, end] = [coupons.at(period), coupons.at(period + 1)];
    const length = whole(start, end);
    odd += whole(start, Math.min(end, maturity)) / length;
    accrued += end < settlement ? 1 : coupons.days(start, settlement) / length;
    remaining += coupons.days(Math.max(start, settlement), Math.min(end, maturity)) / length;
  }
  const payment = (100 * rate) / frequency;
  return { paid: redemption + odd * payment, accrued: accrued * payment, years: remaining / frequency };
}

export const oddLastPrice = dated(3, (...numbers) => {
  const [bond, annualYield = 0] = [oddLast(numbers), numbers[4]];
  return bond && annualYield >= 0 ? bond.paid / (1 + annualYield * bond.years) - bond.accrued : NUMBER_ERROR;
});

export const oddLastYield = dated(3, (...numbers) => {
  const [bond, price = 0] = [oddLast(numbers), numbers[4]];
  return bond && price > 0 ? (bond.paid / (price + bond.accrued) - 1) / bond.years : NUMBER_ERROR;
});
