import {
  fromCol,
  stringifyTokens,
  toCol,
  tokenTypes,
  translateFormulaToA1,
  translateFormulaToR1C1,
  translateTokensToR1C1,
} from "@borgar/fx";
import { tokenize } from "@borgar/fx/xlsx";
import { formatPosition } from "./address.ts";
import { hidePaths } from "./paths.ts";
import { LAST_COLUMN, LAST_ROW, type Position, type Rect } from "./rect.ts";

/** The formula in R1C1 form. Cells that were filled from one another have equal patterns. */
export function toPattern(formula: string, at: Position): string {
  const { text, restore } = hidePaths(formula);
  return restore(translateFormulaToR1C1(text, formatPosition(at)));
}

/** The A1 formula that a pattern gives in a cell. A reference that falls off the grid becomes #REF!. */
export function fromPattern(pattern: string, at: Position): string {
  const { text, restore } = hidePaths(pattern);
  return restore(translateFormulaToA1(text, formatPosition(at), { wrapEdges: false }));
}

/** As `fromPattern` for each cell of a rectangle, but tokenising only at its corners if those agree with a plain fill. */
export function filler(pattern: string, { top, left, bottom, right }: Rect): (row: number, column: number) => string {
  const exact = (row: number, column: number) => fromPattern(pattern, { row, column });
  const template = new FillTemplate(exact(top, left), { row: top, column: left });
  // They do not if a reference falls off the grid on the way, or the ends of a range pass each other.
  const isPlain = [top, bottom].every((row) =>
    [left, right].every((column) => template.matches(exact(row, column), row, column)),
  );
  return isPlain && !template.pattern.includes("#REF!") ? (row, column) => template.at(row, column) : exact;
}

const RANGES: readonly string[] = [tokenTypes.REF_RANGE, tokenTypes.REF_BEAM, tokenTypes.REF_TERNARY];
const ROW_DIGITS = { zero: 48, lowest: 48, highest: 57, base: 10, limit: LAST_ROW + 1 };
const COLUMN_LETTERS = { zero: 64, lowest: 65, highest: 90, base: 26, limit: LAST_COLUMN + 1 };

/** A formula with gaps for its relative rows and columns. Matching one is ten times quicker than tokenising. */
export class FillTemplate {
  readonly pattern: string;
  private readonly gaps: { readonly before: string; readonly isRow: boolean; readonly offset: number }[] = [];
  private tail = "";

  constructor(formula: string, at: Position) {
    const { text, restore } = hidePaths(formula);
    const tokens = tokenize(text, { mergeRefs: false, allowTernary: true });
    this.pattern = restore(stringifyTokens(translateTokensToR1C1(tokens, formatPosition(at))));
    for (const { type, value } of tokens) {
      if (!RANGES.includes(type)) this.tail += restore(value);
      else for (const part of value.split(/(\$?[A-Za-z]+|\$?\d+)/)) this.append(part, at);
    }
  }

  private append(part: string, at: Position): void {
    if (!/^\w/.test(part)) {
      this.tail += part;
      return;
    }
    const isRow = /^\d/.test(part);
    this.gaps.push({ before: this.tail, isRow, offset: isRow ? Number(part) - at.row : fromCol(part) - at.column });
    this.tail = "";
  }

  /** The formula filled into a cell, in which none of its references may be off the grid. */
  at(row: number, column: number): string {
    const parts = this.gaps.map(
      ({ before, isRow, offset }) => before + (isRow ? row + offset : toCol(column + offset)),
    );
    return [...parts, this.tail].join("");
  }

  /** Whether filling this formula into the cell gives `formula`. */
  matches(formula: string, row: number, column: number): boolean {
    let index = 0;
    for (const { before, isRow, offset } of this.gaps) {
      if (!formula.startsWith(before, index)) return false;
      index += before.length;
      const { zero, lowest, highest, base, limit } = isRow ? ROW_DIGITS : COLUMN_LETTERS;
      let found = 0;
      for (
        let code = formula.charCodeAt(index);
        code >= lowest && code <= highest;
        code = formula.charCodeAt(++index)
      ) {
        found = found * base + code - zero;
      }
      const expected = isRow ? row + offset : column + offset + 1;
      if (found !== expected || found === 0 || found > limit) return false;
    }
    return formula.length === index + this.tail.length && formula.endsWith(this.tail);
  }
}
