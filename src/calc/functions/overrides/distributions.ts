import { range, sumBy } from "es-toolkit";
import type { Value } from "../../../workbook/snapshot.ts";
import { requireRoom } from "../../values/matrix.ts";
import { betaTails, gammaTails, lnBeta, lnGamma, quantile, rootOf, type Tails } from "./special.ts";

// The library multiplies out factorials, which overflow or never end, and loses the far tails. NaN is #NUM!.

const below = (lower: number): Tails => ({ lower, upper: 1 - lower });
const above = (upper: number): Tails => ({ lower: 1 - upper, upper });
const isInside = (probability: number): boolean => probability > 0 && probability < 1;
const isShare = (probability: number): boolean => probability >= 0 && probability <= 1;
/** Nothing to the power of nothing is one. */
const lnPower = (base: number, exponent: number): number => exponent && exponent * Math.log(base);
const lnChoices = (all: number, chosen: number): number => -Math.log(all + 1) - lnBeta(chosen + 1, all - chosen + 1);

// Of the distributions that are symmetric about 0, these are the tails of the absolute value.
const normalTails = (z: number): Tails => gammaTails(0.5, (z * z) / 2);
const studentTails = (t: number, freedom: number): Tails =>
  betaTails(
    0.5,
    Math.trunc(freedom) / 2,
    1 / (1 + Math.trunc(freedom) / (t * t)),
    1 / (1 + (t * t) / Math.trunc(freedom)),
  );

const symmetric = (x: number, { upper }: Tails): number => (x < 0 ? upper / 2 : 1 - upper / 2);

function symmetricInverse(absolute: (x: number) => Tails, probability: number): number {
  if (!isInside(probability)) return NaN;
  return Math.sign(probability - 0.5) * quantile(absolute, above(2 * Math.min(probability, 1 - probability)));
}

export function normal(x: number, mean: number, deviation: number, cumulative: number): number {
  const z = deviation > 0 ? (x - mean) / deviation : NaN;
  if (Number.isNaN(z)) return NaN;
  return cumulative ? symmetric(z, normalTails(z)) : Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / deviation;
}

export const logNormal = (x: number, mean: number, deviation: number, cumulative = 1): number =>
  x > 0 ? normal(Math.log(x), mean, deviation, cumulative) / (cumulative ? 1 : x) : NaN;

export const normalInverse = (probability: number, mean = 0, deviation = 1): number =>
  deviation > 0 ? mean + deviation * symmetricInverse(normalTails, probability) : NaN;

export const studentInverse = (probability: number, freedom: number): number =>
  freedom >= 1 ? symmetricInverse((t) => studentTails(t, freedom), probability) : NaN;

export const gammaInverse = (probability: number, shape: number, scale: number): number =>
  probability >= 0 && probability < 1 && shape > 0 && scale > 0
    ? scale * quantile((x) => gammaTails(shape, x), below(probability))
    : NaN;

export const betaInverse = (probability: number, a: number, b: number, low = 0, high = 1): number =>
  isInside(probability) && a > 0 && b > 0 && low < high
    ? low + (high - low) * quantile((x) => betaTails(a, b, x), below(probability))
    : NaN;

/** By reflection for a negative number, whose sine the library takes of a sum that has lost its digits. */
export function negativeGamma(x: number): Value | undefined {
  if (x >= 0) return undefined;
  return Number.isInteger(x) ? NaN : Math.PI / Math.sin(Math.PI * (x % 2)) / Math.exp(lnGamma(1 - x));
}

export function poisson(events: number, mean: number, cumulative: number): number {
  const count = Math.trunc(events);
  if (events < 0 || mean < 0) return NaN;
  return cumulative ? gammaTails(count + 1, mean).upper : Math.exp(lnPower(mean, count) - mean - lnGamma(count + 1));
}

const MOST_TRIALS = 2 ** 31;

const binomialTails = (successes: number, trials: number, chance: number): Tails =>
  successes >= trials ? below(0) : betaTails(successes + 1, trials - successes, chance);

export function binomial(successes: number, attempts: number, chance: number, cumulative: number): number {
  const [count, trials] = [Math.trunc(successes), Math.trunc(attempts)];
  if (successes < 0 || count > trials || trials >= MOST_TRIALS || !isShare(chance)) return NaN;
  if (cumulative) return binomialTails(count, trials, chance).upper;
  return Math.exp(lnChoices(trials, count) + lnPower(chance, count) + lnPower(1 - chance, trials - count));
}

export function binomialRange(attempts: number, chance: number, least: number, most = least): number {
  const [trials, from, to] = [Math.trunc(attempts), Math.trunc(least), Math.trunc(most)];
  if (least < 0 || to < from || to > trials || trials >= MOST_TRIALS || !isShare(chance)) return NaN;
  if (from === to) return binomial(from, trials, chance, 0);
  // The lower tail of the beta function is the chance of more successes.
  const [start, end] = [
    from === 0 ? below(1) : binomialTails(from - 1, trials, chance),
    binomialTails(to, trials, chance),
  ];
  return start.lower < 0.5 ? start.lower - end.lower : end.upper - start.upper;
}

export function binomialInverse(trials: number, chance: number, level: number): number {
  if (trials < 0 || trials >= MOST_TRIALS || !isInside(chance) || !isInside(level)) return NaN;
  const reaches = (x: number) => binomialTails(Math.floor(x), Math.trunc(trials), chance).upper >= level * (1 - 1e-13);
  return Math.round(rootOf(reaches));
}

export function negativeBinomial(failures: number, successes: number, chance: number, cumulative = 0): number {
  const [lost, won] = [Math.trunc(failures), Math.trunc(successes)];
  if (failures < 0 || won < 1 || !isInside(chance)) return NaN;
  return cumulative ? betaTails(won, lost + 1, chance).lower : chance * binomial(won - 1, lost + won - 1, chance, 0);
}

export function hypergeometric(
  successes: number,
  sample: number,
  marked: number,
  population: number,
  cumulative = 0,
): number {
  const [found = 0, drawn = 0, good = 0, all = 0] = [successes, sample, marked, population].map(Math.trunc);
  const [least, most] = [Math.max(0, drawn - (all - good)), Math.min(drawn, good)];
  if (successes < 0 || drawn <= 0 || good <= 0 || drawn > all || good > all) return NaN;
  if (found < least || found > most) return Number(cumulative === 1 && found > most);
  const chanceOf = (count: number) =>
    Math.exp(lnChoices(good, count) + lnChoices(all - good, drawn - count) - lnChoices(all, drawn));
  requireRoom({ height: cumulative ? found - least : 1, width: 1 });
  return cumulative ? Math.min(sumBy(range(least, found + 1), chanceOf), 1) : chanceOf(found);
}

export function fisherDensity(x: number, first: number, second: number, cumulative: number): number | undefined {
  const [a, b] = [Math.trunc(first) / 2, Math.trunc(second) / 2];
  if (cumulative || x <= 0 || first < 1 || second < 1 || Math.max(first, second) >= 1e10) return undefined;
  return Math.exp(a * Math.log((a * x) / b) - (a + b) * Math.log1p((a * x) / b) - lnBeta(a, b)) / x;
}
