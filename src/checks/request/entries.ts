import { range, sum } from "es-toolkit";
import { isRoundingOf } from "../../analysis/structure/evaluate.ts";
import { isHeading } from "../../analysis/structure/lines.ts";
import { cached } from "../../analysis/structure/scan.ts";
import type { CellAddress } from "../../formula/address.ts";
import { cellsIn } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import type { Claim } from "../claims/claims.ts";
import { numbersWrittenIn } from "../claims/facts.ts";
import { sizeOfFigure, sizesOf } from "../claims/figures.ts";
import { gives, isSame } from "./request.ts";

/** More than a person types into a request. Beyond these the work is moving data, and not entering it. */
const MOST = { entries: 500, figures: 200, addends: 12 };
/** Halves, quarters, days, months, hours, fortnights, weeks and minutes. */
const PERIODS = [2, 3, 4, 7, 12, 24, 26, 52, 60, 365];

/** A number that the work typed. */
export interface Entry {
  readonly cell: CellAddress;
  readonly value: number;
  /** The number that was there. */
  readonly was: number | undefined;
  /** The request's figures that it is. */
  readonly holds: readonly Claim[];
  /** Those that it was worked out from, if it is none of them. */
  readonly follows: readonly Claim[];
  /** The user has said it, or it follows from what they said. */
  readonly isAsked: boolean;
  /** The workbook had this number typed somewhere before: in a cell, a text or a formula. */
  readonly isCopied: boolean;
}

const numberKey = (number: number): string => Math.abs(number).toPrecision(10);

const numbersOf = cached((snapshot: Snapshot) => {
  const numbers = new Set(numbersWrittenIn(snapshot).map(numberKey));
  for (const sheet of snapshot.sheets)
    for (const { cell } of cellsIn(sheet))
      if (typeof cell.value === "number" && !cell.formula) numbers.add(numberKey(cell.value));
  return numbers;
});

export const hasNumber = (snapshot: Snapshot, number: number): boolean => numbersOf(snapshot).has(numberKey(number));

/** The figures that give a value by one step: added up, for another period, with the old value, or with the next figure. */
function sourcesOf(value: number, was: number | undefined, claims: readonly Claim[]): Claim[] {
  const fits = (result: number) => isRoundingOf(Math.abs(value), Math.abs(result));
  const joined = (a: number, b: number) => [a + b, a - b, a * b, a / b, a * (1 + b), a * (1 - b), a / (1 + b)];
  const follows = (a: number, b: number) => [...joined(a, b), ...joined(b, a)].some(fits);
  const sizes = claims.map(({ figure }) => sizeOfFigure(figure));
  for (const from of sizes.keys()) {
    const to = range(from + 3, from + MOST.addends).find((end) => isSame(value, sum(sizes.slice(from, end))));
    if (to !== undefined) return claims.slice(from, to);
  }
  return claims.filter(({ figure }, at) =>
    sizesOf(figure).some(
      (size) =>
        PERIODS.some((count) => fits(size * count) || fits(size / count)) ||
        (figure.kind === "percent" && (fits(1 + size) || fits(1 - size))) ||
        (was !== undefined && [size, size / 1e3, size / 1e6].some((step) => follows(Math.abs(was), step))) ||
        [claims[at - 1], claims[at + 1]].some((other) => other && sizesOf(other.figure).some((b) => follows(size, b))),
    ),
  );
}

/** The figures of the request that could be amounts. */
export const figuresAsked = ({ request }: ChangeSet): Claim[] =>
  request?.claims.filter(({ figure }) => figure.readings[0].digits !== 0).slice(0, MOST.figures) ?? [];

const typedCells = ({ scan, request, writtenCells }: ChangeSet): CellAddress[] =>
  request ? writtenCells().filter((cell) => scan.typedNumber(cell) !== undefined) : [];

/** Why the request's figures cannot all be held to what was typed, if so. */
export function beyondComparing(change: ChangeSet): string | undefined {
  if (typedCells(change).length > MOST.entries) return `the work typed over ${MOST.entries} numbers`;
  return (change.request?.claims.length ?? 0) > MOST.figures ? `it has over ${MOST.figures}` : undefined;
}

/** What the work typed, each with its source. Empty if the request is not known. */
export const entriesOf = cached((change: ChangeSet): Entry[] => {
  const { scan, request, earlier, sensitivities } = change;
  const claims = figuresAsked(change);
  const cells = typedCells(change);
  if (!request || cells.length > MOST.entries) return [];
  return cells.flatMap((cell): Entry | [] => {
    const [value, old] = [scan.number(cell) ?? 0, change.earlierCell(cell)?.value];
    if (isHeading(scan, cell) || sensitivities.has(cell) || value === old) return [];
    const was = typeof old === "number" ? old : undefined;
    const holds = claims.filter(({ figure }) => gives(figure, value));
    const follows = holds.length > 0 ? [] : sourcesOf(value, was, claims);
    const isAsked = request.gives(value) || follows.length > 0;
    return { cell, value, was, holds, follows, isAsked, isCopied: hasNumber(earlier.snapshot, value) };
  });
});
