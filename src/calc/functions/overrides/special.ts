// The special functions behind the distributions. Each gives both tails, since one minus the other loses the far end.

export interface Tails {
  readonly lower: number;
  readonly upper: number;
}

const fromLower = (lower: number): Tails => ({ lower, upper: 1 - lower });
export const mirrored = ({ lower, upper }: Tails): Tails => ({ lower: upper, upper: lower });

const CLOSE = 1e-16;
const TINY = 1e-300;
const MOST_TERMS = 200_000;

/** For a positive number, by Stirling's series once the number has been raised to where that is exact. */
export function lnGamma(x: number): number {
  let [z, product] = [x, 1];
  for (; z < 20; z++) product *= z;
  const w = 1 / (z * z);
  const series = (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w / 1188)))) / z;
  return (z - 0.5) * Math.log(z) - z + 0.5 * Math.log(2 * Math.PI) + series - Math.log(product);
}

export const lnBeta = (a: number, b: number): number => lnGamma(a) + lnGamma(b) - lnGamma(a + b);

/** a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method. The evaluator marks a formula for which it does not settle. */
function continuedFraction(a: (term: number) => number, b: (term: number) => number): number {
  let [value, c, d] = [a(1) / b(1), 1 / TINY, 1 / b(1)];
  for (let term = 2; term < MOST_TERMS; term++) {
    d = 1 / (b(term) + a(term) * d || TINY);
    c = b(term) + a(term) / c || TINY;
    value *= c * d;
    if (!(Math.abs(c * d - 1) > 4 * CLOSE)) return value;
  }
  throw new RangeError("Too many terms");
}

/** The regularised incomplete gamma function. */
export function gammaTails(a: number, x: number): Tails {
  if (x <= 0 || x === Infinity) return fromLower(Number(x > 0));
  const front = Math.exp(a * Math.log(x) - x - lnGamma(a));
  if (x > a + 1) {
    const numerator = (term: number) => (term === 1 ? 1 : (term - 1) * (a - term + 1));
    return mirrored(fromLower(front * continuedFraction(numerator, (term) => x - a + 2 * term - 1)));
  }
  let [sum, term] = [1 / a, 1 / a];
  for (let count = 1; term > sum * CLOSE; count++) {
    if (count > MOST_TERMS) throw new RangeError("Too many terms");
    term *= x / (a + count);
    sum += term;
  }
  return fromLower(front * sum);
}

/** The regularised incomplete beta function. Give `rest` where 1 - x can be had more exactly. */
export function betaTails(a: number, b: number, x: number, rest = 1 - x): Tails {
  if (x <= 0 || rest <= 0) return fromLower(Number(x > 0));
  return x > (a + 1) / (a + b + 2)
    ? mirrored(fromLower(lowerBeta(b, a, rest, x)))
    : fromLower(lowerBeta(a, b, x, rest));
}

function lowerBeta(a: number, b: number, x: number, rest: number): number {
  const numerator = (term: number) => {
    if (term === 1) return 1;
    const m = Math.floor((term - 1) / 2);
    return (x * (term % 2 === 0 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + term - 2) * (a + term - 1));
  };
  const lnRest = x < 0.5 ? Math.log1p(-x) : Math.log(rest);
  return (Math.exp(a * Math.log(x) + b * lnRest - lnBeta(a, b)) / a) * continuedFraction(numerator, () => 1);
}

/** The least positive number from which on the test holds, by halving its logarithm. NaN if there is none. */
export function rootOf(isPast: (x: number) => boolean): number {
  let [low, high] = [TINY, 1 / TINY];
  if (!isPast(high)) return NaN;
  for (let middle = 1; middle > low && middle < high; middle = Math.sqrt(low) * Math.sqrt(high)) {
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return low === TINY ? 0 : high;
}

/** Where a distribution over the positive numbers has these tails. */
export const quantile = (tailsAt: (x: number) => Tails, { lower, upper }: Tails): number =>
  rootOf(lower < upper ? (x) => tailsAt(x).lower >= lower : (x) => tailsAt(x).upper <= upper);
