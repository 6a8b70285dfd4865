import { patternsInRow } from "../../analysis/structure/patterns.ts";
import { BROKEN } from "../../formula/follow.ts";
import type { Position } from "../../formula/rect.ts";
import { shapeOf } from "../../formula/shape.ts";
import type { Sheet, Value } from "../../workbook/snapshot.ts";

// A token is a hash of what was typed in a cell, with its kind in the two lowest bits. It holds no address and no
// sheet's name, so it survives every move. A collision can only make an alignment worse, and never hides a change.
const [TEXT, NUMBER, FORMULA] = [1, 2, 3];

export const kindOf = (token: number): number => token & 3;
export const isText = (token: number): boolean => kindOf(token) === TEXT;
export const isFormula = (token: number): boolean => kindOf(token) === FORMULA;

export function hashText(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return state;
}

export function mix(a: number, b: number): number {
  const state = Math.imul(Math.imul(a, 0x9e3779b1) ^ (a >>> 15) ^ Math.imul(b + 1, 0x85ebca6b), 0xc2b2ae35);
  return state ^ (state >>> 16);
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
/** Programs save different last digits. */
const NOISY_BITS = 10;
const tagged = (hash: number, kind: number): number => ((hash << 4) >> 2) | kind;

function valueToken(value: Value): number {
  if (typeof value === "string") return tagged(hashText(value.trim()), TEXT);
  if (typeof value !== "number") return tagged(hashText(JSON.stringify(value)), NUMBER);
  double[0] = value;
  return tagged(mix((halves[0] ?? 0) >>> NOISY_BITS, halves[1] ?? 0), NUMBER);
}

const SHEET_PREFIX = /(?:'(?:[^']|'')+'|[\p{L}\p{N}_.]+)!/gu;

/** A sheet's typed cells in reading order, a list for each fact about them. */
export interface Tokens {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly tokens: readonly number[];
  /** Of what each cell shows. */
  readonly results: readonly number[];
}

const known = new WeakMap<Sheet["rows"], Tokens>();

export function tokensOf(sheet: Sheet): Tokens {
  const tokens = known.get(sheet.rows) ?? readTokens(sheet);
  known.set(sheet.rows, tokens);
  return tokens;
}

function readTokens(sheet: Sheet): Tokens {
  const [rows, columns, tokens, results]: [number[], number[], number[], number[]] = [[], [], [], []];
  const byPattern = new Map<string | undefined, number>();
  const formulaToken = (formula: string, pattern: string | undefined) => {
    const token =
      byPattern.get(pattern) ??
      tagged(hashText(shapeOf(formula).replaceAll(BROKEN, "\0").replace(SHEET_PREFIX, "")), FORMULA);
    byPattern.set(pattern, token);
    return token;
  };
  for (const [row, cells] of sheet.rows) {
    const patterns = patternsInRow(sheet, row);
    for (const [column, { value, formula, spilled }] of cells) {
      if (formula === undefined && (value === null || spilled)) continue;
      const result = valueToken(value);
      rows.push(row);
      columns.push(column);
      tokens.push(formula === undefined ? result : formulaToken(formula, patterns.get(column)));
      results.push(result);
    }
  }
  return { rows, columns, tokens, results };
}

export function tokenFinder({ rows, columns, tokens }: Tokens): (place: Position | undefined) => number | undefined {
  return (place) => {
    let [low, high] = [0, rows.length];
    while (place && low < high) {
      const middle = (low + high) >> 1;
      const lead = (rows[middle] ?? 0) - place.row || (columns[middle] ?? 0) - place.column;
      if (lead === 0) return tokens[middle];
      if (lead < 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  };
}

/** The tokens with more said of each formula. */
export const sharpened = (cells: Tokens, markOf: (cell: number) => number): Tokens => ({
  ...cells,
  tokens: cells.tokens.map((token, cell) => (isFormula(token) ? tagged(mix(token, markOf(cell)), FORMULA) : token)),
});
