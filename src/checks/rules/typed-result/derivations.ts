import { range, sumBy } from "es-toolkit";
import { digitsOf, isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { type Direction, isAmount } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { type CellAddress, formatCell, formatPosition } from "../../../formula/address.ts";
import { closeValue } from "../../../workbook/snapshot.ts";

/** Where an operand stands, for a cell of the typed line. */
export interface Operand {
  at(cell: CellAddress): CellAddress;
  /** One cell for the whole line, as an assumption is. */
  readonly isFixed: boolean;
}

interface Derivation {
  readonly operands: readonly [Operand, Operand];
  /** For the line's last cell. */
  readonly formula: string;
  readonly isAdditive: boolean;
  /** With no rounding. */
  readonly isExact: boolean;
}

const OPERATIONS: readonly (readonly [spelling: string, (a: number, b: number) => number])[] = [
  ["a*b", (a, b) => a * b],
  ["-a*b", (a, b) => -a * b],
  ["a*(1+b)", (a, b) => (Math.abs(b) < 1 ? a * (1 + b) : Number.NaN)],
  ["a*(1-b)", (a, b) => (Math.abs(b) < 1 ? a * (1 - b) : Number.NaN)],
  ["a*b/12", (a, b) => (Math.abs(b) < 1 ? (a * b) / 12 : Number.NaN)],
  ["a/(1+b)", (a, b) => (Math.abs(b) < 1 ? a / (1 + b) : Number.NaN)],
  ["a/b", (a, b) => a / b],
  ["a-b", (a, b) => a - b],
  ["a+b", (a, b) => a + b],
];
const LINES_TRIED = 12;

/** The lines before this one, and the cell before in the line itself. */
export function neighboursOf(scan: Scan, last: CellAddress, direction: Direction): Operand[] {
  const parallel = range(LINES_TRIED).map((by) => (cell: CellAddress) => direction.cross.step(cell, -by - 1));
  return [...parallel, (cell: CellAddress) => direction.step(cell, -1)]
    .filter((at) => isAmount(scan, at(last)))
    .map((at) => ({ at, isFixed: false }));
}

/** How unlikely it is that a match is chance: the digits that the distinct values have between them. */
export const evidenceIn = (values: readonly number[]): number => sumBy([...new Set(values)].filter(Boolean), digitsOf);

/** A figure worked out from a rounded one may be out by one in its last place. */
const isNearlyRoundingOf = (typed: number, due: number): boolean =>
  Math.abs(typed - due) <= 0.002 * Math.abs(typed) && isRoundingOf(typed, typed + (due - typed) / 3);

/** Multiplying by one or adding nothing explains any copy. */
const isNeutral = (value: number): boolean => value === 0 || Math.abs(value) === 1;

/** The ways in which two operands give every typed cell of a line. A line that grows on itself starts with an input. */
export function* derivationsOf(
  scan: Scan,
  line: readonly CellAddress[],
  operands: readonly Operand[],
): Generator<Derivation> {
  const last = line.at(-1);
  if (!last) return;
  const valuesAt = (cell: CellAddress) => operands.map(({ at }) => scan.number(at(cell)) ?? Number.NaN);
  const [typed, samples] = [scan.number(last) ?? 0, valuesAt(last)];
  for (const [one, a] of operands.entries()) {
    for (const [other, b] of operands.entries()) {
      const left = samples[one] ?? 0;
      const right = samples[other] ?? 0;
      if (one === other || isNeutral(left) || isNeutral(right)) continue;
      for (const [spelling, operate] of OPERATIONS) {
        const result = operate(left, right);
        if (!(Math.abs(result - typed) <= 1.5) || isRoundingOf(typed, left) || isRoundingOf(typed, right)) continue;
        const fits = (cell: CellAddress, index: number) => {
          const due = operate(scan.number(a.at(cell)) ?? Number.NaN, scan.number(b.at(cell)) ?? Number.NaN);
          const value = scan.number(cell) ?? 0;
          const isClose = line.length > 2 && (isNearlyRoundingOf(value, due) || (index === 0 && Number.isNaN(due)));
          return isClose || isRoundingOf(value, due);
        };
        if (!line.every(fits)) continue;
        const spell = ({ at }: Operand) => (at(last).sheet === last.sheet ? formatPosition : formatCell)(at(last));
        const formula = `=${spelling.replace(/[ab]/g, (name) => spell(name === "a" ? a : b))}`;
        yield { operands: [a, b], formula, isAdditive: /^a[-+]b$/.test(spelling), isExact: closeValue(result, typed) };
      }
    }
  }
}
