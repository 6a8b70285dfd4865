import type { LineAxis } from "../../formula/shift.ts";
import { isFormula, isText, kindOf, mix, type Tokens } from "./tokens.ts";

/** A row or column with content, as far as it crosses lines that both versions have. */
export interface Line {
  readonly index: number;
  /** The crossing lines, as the new version numbers them. */
  readonly at: number[];
  readonly tokens: number[];
  readonly results: number[];
  /** Equal for lines in which the same was typed. */
  signature: number;
  /** Equal for lines that also show the same. */
  fingerprint: number;
}

export type Pair = readonly [old: Line, now: Line];

/** In order. `across` numbers a crossing line, and gives undefined for one that the other version lacks. */
export function linesIn(cells: Tokens, axis: LineAxis, across: (line: number) => number | undefined): Line[] {
  const [own, crossing] = axis === "rows" ? [cells.rows, cells.columns] : [cells.columns, cells.rows];
  const lines = new Map<number, Line>();
  own.forEach((index, cell) => {
    let line = lines.get(index);
    if (!line) {
      line = { index, at: [], tokens: [], results: [], signature: 0, fingerprint: 0 };
      lines.set(index, line);
    }
    const at = across(crossing[cell] ?? 0);
    if (at === undefined) return;
    const [token, result] = [cells.tokens[cell] ?? 0, cells.results[cell] ?? 0];
    line.at.push(at);
    line.tokens.push(token);
    line.results.push(result);
    // Sums, since the two versions may meet the crossing lines in different orders.
    line.signature += mix(token, at);
    line.fingerprint += mix(token, at) + mix(result, at);
  });
  return [...lines.values()].sort((a, b) => a.index - b.index);
}

const weightOf = (token: number): number => (isText(token) ? 2 : 1);
/** What a cell counts for when it holds something else of its kind, or of another kind. */
const CREDIT = { sameKind: 0.3, filled: 0.15 };
/** Results only break ties. A later start date shifts them all, though no column has moved. */
const RESULT = 1e-4;

let slots = new Int32Array(1024);

/** Visits the cells that both lines have, by their places in each. */
function eachShared(a: Line, b: Line, visit: (inA: number, inB: number) => void): void {
  a.at.forEach((at, place) => {
    if (at >= slots.length) {
      const larger = new Int32Array(2 * at);
      larger.set(slots);
      slots = larger;
    }
    slots[at] = place + 1;
  });
  b.at.forEach((at, place) => {
    const slot = slots[at];
    if (slot) visit(slot - 1, place);
  });
  for (const at of a.at) slots[at] = 0;
}

/** From 0 to about 1. */
export function similarity(a: Line, b: Line): number {
  let [shared, whole, agreeing] = [0, 0, 0];
  for (const token of a.tokens) whole += weightOf(token);
  for (const token of b.tokens) whole += weightOf(token);
  eachShared(a, b, (inA, inB) => {
    const [one, other] = [a.tokens[inA] ?? 0, b.tokens[inB] ?? 0];
    const weight = Math.min(weightOf(one), weightOf(other));
    const isSameResult = a.results[inA] === b.results[inB];
    const isPasted = isSameResult && isFormula(one) !== isFormula(other);
    whole -= weight;
    shared +=
      weight * (one === other || isPasted ? 1 : kindOf(one) === kindOf(other) ? CREDIT.sameKind : CREDIT.filled);
    if (isSameResult) agreeing += RESULT;
  });
  return whole === 0 ? 0 : (shared + agreeing) / whole;
}

/** How many cells are alike in both. */
export function sameCells(a: Line, b: Line): number {
  if (a.signature === b.signature) return a.at.length;
  let count = 0;
  eachShared(a, b, (inA, inB) => {
    if (a.tokens[inA] === b.tokens[inB]) count++;
  });
  return count;
}

export const tokenAt = (line: Line, at: number): number | undefined => line.tokens[line.at.indexOf(at)];

const FEWEST_FIELDS = 3;

/**
 * Two records, where one has taken the other's place, and not one record that was edited. The first pair are strangers:
 *
 *     Ann  North  500      Rent   100      Q1  40  =B2*2
 *     Raj  South  720      Lease  120      Q2  40  =B2*2
 */
export function areStrangers(a: Line, b: Line, key?: number): boolean {
  const keys = key === undefined ? [] : [tokenAt(a, key), tokenAt(b, key)];
  if (keys[0] !== undefined && keys[1] !== undefined) return keys[0] !== keys[1];
  let [typed, same] = [0, 0];
  let isRenamed: boolean | undefined;
  const replaced = new Set<number>();
  eachShared(a, b, (inA, inB) => {
    const [one, other] = [a.tokens[inA] ?? 0, b.tokens[inB] ?? 0];
    if (isFormula(one) || isFormula(other)) return;
    typed++;
    if (isText(one) && isText(other)) isRenamed ??= one !== other;
    if (one === other) same++;
    else replaced.add(one);
  });
  return isRenamed === true && replaced.size >= FEWEST_FIELDS && 2 * same < typed;
}
