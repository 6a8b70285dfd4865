import { sumBy } from "es-toolkit";
import { patternOf } from "../../analysis/structure/patterns.ts";
import type { Position } from "../../formula/rect.ts";
import { cellAt } from "../../workbook/cells.ts";
import { placeKey } from "./blocks.ts";
import type { FormulaFollower } from "./formulas.ts";
import type { SheetPair } from "./sheet-pair.ts";
import { tokenFinder, tokensOf } from "./tokens.ts";

/** A formula that has one shape in both versions, and names a sheet. */
export interface Link {
  readonly pair: SheetPair;
  readonly from: Position;
  readonly before: string;
  readonly after: string;
  readonly row: number;
  readonly column: number;
}

/** What it takes to tell a sheet's changes under one alignment. */
export interface Account {
  /** About the number of entries. */
  readonly length: number;
  /** Where those begin that are formulas in which only references changed. */
  readonly repointed: readonly Position[];
  readonly links: readonly Link[];
}

/** What each cell, and each moved line, adds to the length. */
const SLIGHT = 0.001;

export function accountOf(pair: SheetPair, formulas: FormulaFollower): Account {
  const [now, oldTokenAt] = [tokensOf(pair.now), tokenFinder(tokensOf(pair.old))];
  const [changed, links]: [Map<number, string | number>, Link[]] = [new Map(), []];
  const moved = sumBy([...pair.rows.moves, ...pair.columns.moves], ({ count }) => count);
  const repointed: Position[] = [];
  let length = pair.blocks.length + pair.rows.changes + pair.columns.changes + moved * SLIGHT;
  now.tokens.forEach((token, cell) => {
    const [row = 0, column = 0] = [now.rows[cell], now.columns[cell]];
    const [from, after] = [pair.origin(row, column), cellAt(pair.now, row, column)?.formula];
    const isAlike = from !== undefined && oldTokenAt(from) === token;
    if (isAlike) {
      const before = cellAt(pair.old, from.row, from.column)?.formula;
      if (before === undefined || after === undefined) return;

      if (after.includes("!")) links.push({ pair, from, before, after, row, column });
      if (formulas.isCellUnchanged(pair, from, { row, column }, before, after)) return;
    }
    length += SLIGHT;
    if (!from) return;
    const fill = after === undefined ? token : patternOf(after, row, column);
    changed.set(placeKey(row, column), fill);
    if (changed.get(placeKey(row - 1, column)) === fill || changed.get(placeKey(row, column - 1)) === fill) return;
    length++;
    if (isAlike) repointed.push({ row, column });
  });
  return { length, repointed, links };
}

/** About how many entries some formulas on other sheets make. */
export function repointedAmong(links: readonly Link[], formulas: FormulaFollower): number {
  const changed = links.filter(
    (link) => !formulas.isCellUnchanged(link.pair, link.from, link, link.before, link.after),
  );
  return new Set(changed.map(({ after, row, column }) => patternOf(after, row, column))).size;
}
