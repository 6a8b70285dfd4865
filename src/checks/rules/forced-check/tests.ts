import { isDifference, unwrapped } from "../../../analysis/structure/checks.ts";
import { evaluate } from "../../../analysis/structure/evaluate.ts";
import type { Formula, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, isCall, type Term } from "../../../analysis/structure/term.ts";
import type { CellAddress } from "../../../formula/address.ts";

export const COMPARISONS = ["=", "<>", "<", "<=", ">", ">="];
/** Rounded figures may be a cent apart, or this many units if that is also this small a part of them. */
const ROUNDING = { cent: 0.0101, units: 2, share: 0.005 };

export const isNothing = (number: number | undefined): boolean => number !== undefined && Math.abs(number) < 0.005;

/** A comparison, or an IF that only gives its outcome a name. */
export function isTest({ term }: Formula): boolean {
  const [condition, ...outcomes] = isCall(term, "IF") ? term.operands : [term];
  return isCall(condition, "AND", "OR", ...COMPARISONS) && outcomes.every(({ kind }) => kind === "literal");
}

/** How far apart the two sides of a difference are, unless rounding explains it. */
export function realGap(scan: Scan, term: Term | undefined, cell: CellAddress): number | undefined {
  if (!term || !isDifference(term)) return undefined;
  const sides = addendsOf(unwrapped(term)).map((side) => evaluate(scan, { kind: "sum", addends: [side] }, cell));
  const [gap, size] = [Math.abs(evaluate(scan, unwrapped(term), cell)), Math.max(...sides.map(Math.abs))];
  return gap > Math.max(ROUNDING.cent, Math.min(ROUNDING.units, ROUNDING.share * size)) ? gap : undefined;
}
