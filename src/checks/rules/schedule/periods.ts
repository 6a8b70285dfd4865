import { monthOf } from "../../../analysis/lexicon/figure-words.ts";
import { match, periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { isYear } from "../../../analysis/structure/headings.ts";
import type { Direction } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import type { CellAddress } from "../../../formula/address.ts";
import { wordsOf } from "../../claims/claims.ts";

/** A heading's year, month and number, in that order, with what is left of it. Undefined if it names no period. */
function periodIn(heading: string): { rank: number; shape: string } | undefined {
  const words = wordsOf(heading);
  const month = words.map(monthOf).find(Boolean);
  const numbers = heading.match(/\d+/g)?.map(Number) ?? [];
  const year = numbers.find(isYear);
  const rest = numbers.filter((number) => number !== year);
  const isPeriod = month ?? year ?? (says("periodHeading", periodShape(heading)) || /^\d+[月年]$/.test(heading));
  // In "3/4/2026" and "Q4 25" the order of the parts is not known.
  if (!isPeriod || rest.length > 1 || (month && rest.length > 0 && !year)) return undefined;
  const shape = words.flatMap((word) => (monthOf(word) ? [] : word.replace(/\d+[aefp]?/, ""))).join("");
  return { rank: (year ?? 0) * 1e5 + (month ?? 0) * 1e3 + (rest[0] ?? 0), shape };
}

/** Above zero if `one` stands under a later period than `other`, and below if under an earlier. Otherwise zero. */
export function periodOrder(scan: Scan, one: CellAddress, other: CellAddress, direction: Direction): number {
  const [a, b] = [one, other].map((cell) => periodIn(direction.cross.label(scan, cell)));
  if (!a || !b || a.shape !== b.shape) return 0;
  // With no year, January may well follow December.
  const wraps = a.rank < 1e5 && Math.abs(a.rank - b.rank) > 6e3;
  return Math.sign(a.rank - b.rank) * (wraps ? -1 : 1);
}

export const isTimeline = (scan: Scan, cell: CellAddress, direction: Direction): boolean =>
  periodOrder(scan, direction.step(cell, 1), cell, direction) > 0;

/** `FY2025E`, `2025` and `FY25` head the same period. */
export function periodOf(scan: Scan, cell: CellAddress): string {
  const heading = scan.columnLabel(cell).toLowerCase();
  const year = match("fiscalYear", heading)?.[1];
  return year ?? heading;
}
