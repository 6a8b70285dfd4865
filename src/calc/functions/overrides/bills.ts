import type { Implementation } from "../../formulas/operand.ts";
import { NUMBER_ERROR } from "../../values/coercion.ts";
import { dated } from "./bonds.ts";
import { Coupons, daysBetween, daysInYear, yearFraction } from "./day-count.ts";

// Securities that pay once. On actual/actual, the library averages two years' lengths for a term of less than one.

const isBasis = (basis: number): boolean => basis >= 0 && basis < 5;

/** A function of a security's term in years, and two amounts or rates. */
export const overTerm = (calculate: (years: number, first: number, second: number) => number): Implementation =>
  dated(2, (start, end, first, second, basis = 0) =>
    start < end && first > 0 && second > 0 && isBasis(basis)
      ? calculate(yearFraction(start, end, Math.trunc(basis)), first, second)
      : NUMBER_ERROR,
  );

/** PRICEMAT and YIELDMAT, from what 1 of par pays at maturity, what it has accrued, and the years that are left. */
const atMaturity = (calculate: (given: number, paid: number, accrued: number, years: number) => number) =>
  dated(3, (settlement, maturity, issue, rate, given, dayCount = 0) => {
    if (issue >= settlement || settlement >= maturity || rate < 0 || given < 0 || !isBasis(dayCount))
      return NUMBER_ERROR;
    const basis = Math.trunc(dayCount);
    const yearsTo = (date: number) => daysBetween(issue, date, basis) / daysInYear(issue, settlement, basis);
    return calculate(
      given,
      1 + rate * yearsTo(maturity),
      rate * yearsTo(settlement),
      yearsTo(maturity) - yearsTo(settlement),
    );
  });

export const maturityPrice = atMaturity(
  (annualYield, paid, accrued, years) => 100 * (paid / (1 + annualYield * years) - accrued),
);

export const maturityYield = atMaturity((price, paid, accrued, years) =>
  price > 0 ? (paid / (price / 100 + accrued) - 1) / years : NaN,
);

/** A function of a Treasury bill's days and its discount or price. A bill runs for a year at most. */
const ofBill = (calculate: (days: number, given: number) => number): Implementation =>
  dated(2, (settlement, maturity, given) => {
    const isSound = settlement < maturity && maturity <= new Coupons(settlement, 1, 1).at(1) && given > 0;
    return isSound ? calculate(maturity - settlement, given) : NUMBER_ERROR;
  });

const discounted = (days: number, discount: number): number =>
  discount * days < 360 ? 1 - (discount * days) / 360 : NaN;

export const billPrice = ofBill((days, discount) => 100 * discounted(days, discount));

export const billYield = ofBill((days, price) => ((100 / price - 1) * 360) / days);

/** Past half a year, the equivalent bond would have paid a coupon. */
export const billEquivalentYield = ofBill((days, discount) => {
  const [gain, years] = [1 / discounted(days, discount) - 1, days / Math.max(days, 365)];
  return days <= 182 ? gain / years : (Math.sqrt(years * years + (2 * years - 1) * gain) - years) / (years - 0.5);
});
