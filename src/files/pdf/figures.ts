import type { Either } from "../csv/either.ts";
import { type Amount, PLAIN, readAmount } from "../csv/numbers.ts";

export interface Figure {
  readonly readings: Either<Amount>;
  /** It is printed as a dash. */
  readonly isNil: boolean;
  /** As a bank or a ledger marks it, in place of a sign. */
  readonly side?: "debit" | "credit";
}

const NIL = /^(?:[A-Z]{0,3}\p{Sc} ?)?(?:[-‐-―−]{1,3}|[Nn]il|NIL)(?: ?[%\p{Sc}])?$/u;
const MULTIPLE = /(?<=[\d)]) ?[x×]$/;
/** One letter may be a unit, as in "12 H", so it counts only after cents. After rupees, Cr is a crore. */
const SIDE = /(?<=\d) ?(?:(D[Rr]|OD)|CR|(?<!₹.*|Rs.*)Cr)\.?$|(?<=[.,]\d\d) ?(?:([DS])|[CH])$/;

/** The number that a cell's whole text states. Digits with a zero in front are a code or part of a date. */
export function readFigure(text: string): Figure | undefined {
  if (NIL.test(text)) return { readings: [PLAIN, PLAIN], isNil: true };
  const [mark, ...debit] = SIDE.exec(text) ?? [];
  const marked = mark && readFigure(text.slice(0, -mark.length));
  if (marked) return { ...marked, side: debit.some(Boolean) ? "debit" : "credit" };
  const plain = text
    .replace(/(?<=[.,]\d\d) ?\+$/, "")
    .replace(MULTIPLE, "")
    .replace(/(?<=[.,]\d\d) (?=-$)/, "")
    .replace(/[‐-―−]/g, "-")
    .replace(/(?<=\() | (?=\))|(?<=^[-+]) /g, "");
  const readings = readAmount(plain);
  // A dash that stands apart after a figure is the next column's nil, but on a bank's statement.
  if (!readings || plain.endsWith(" -") || readings.some((amount) => amount?.isPadded || amount?.hasExponent))
    return undefined;
  if (!MULTIPLE.test(text)) return { readings, isNil: false };
  const [point, comma] = readings.map((amount) => amount && { ...amount, after: "x" });
  return { readings: [point, comma], isNil: false };
}

export const isYear = (text: string): boolean => /^(19|20)\d\d$/.test(text);
