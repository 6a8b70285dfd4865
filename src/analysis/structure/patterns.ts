import { FillTemplate } from "../../formula/pattern.ts";
import type { Row, Sheet } from "../../workbook/snapshot.ts";

const NONE: ReadonlyMap<number, string> = new Map();
const byRow = new WeakMap<Row, { row: number; patterns: ReadonlyMap<number, string> }>();

// Guesses, checked before use: a formula is nearly always filled from the one before it in its row or column.
const latestInColumn = new Map<number, FillTemplate>();
let latest: FillTemplate | undefined;
let latestRow = NONE;

function samePatterns(a: ReadonlyMap<number, string>, b: typeof a): boolean {
  if (a.size !== b.size) return false;
  for (const [column, pattern] of a) if (b.get(column) !== pattern) return false;
  return true;
}

/** As `toPattern`, but quick when formulas come in reading order. */
export function patternOf(formula: string, row: number, column: number): string {
  const above = latestInColumn.get(column);
  if (above?.matches(formula, row, column)) latest = above;
  else {
    if (!latest?.matches(formula, row, column)) latest = new FillTemplate(formula, { row, column });
    latestInColumn.set(column, latest);
  }
  return latest.pattern;
}

/** The R1C1 pattern of each formula in a row, by column. Worked out once for the graph, the audit and the readers. */
export function patternsInRow(sheet: Sheet, row: number): ReadonlyMap<number, string> {
  const cells = sheet.rows.get(row);
  if (!cells) return NONE;
  const known = byRow.get(cells);
  if (known?.row === row) return known.patterns;
  let found: Map<number, string> | undefined;
  for (const [column, { formula }] of cells) {
    if (formula === undefined) continue;
    found ??= new Map();
    found.set(column, patternOf(formula, row, column));
  }
  // The rows of a table share one map, which would otherwise take as much memory as their cells.
  if (found && !samePatterns(found, latestRow)) latestRow = found;
  const patterns = found ? latestRow : NONE;
  byRow.set(cells, { row, patterns });
  return patterns;
}

export const patternAt = (sheet: Sheet, row: number, column: number): string | undefined =>
  patternsInRow(sheet, row).get(column);
