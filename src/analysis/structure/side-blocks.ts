import { range } from "es-toolkit";
import type { Rect } from "../../formula/rect.ts";
import { cellAt, spanRect } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { headingRuns } from "./headings.ts";

/** The top of a sheet has checks and dates beside the timeline, which is no side block for that. */
const BANNER_ROWS = 8;

/** A block whose rows and columns are its own, though it shares them with others on the sheet. */
export interface SideBlock extends Rect {
  /** The last column left of it that holds figures, or -1. A label before that names those figures. */
  readonly edge: number;
}

const holds = (sheet: Sheet, row: number, column: number) => (cellAt(sheet, row, column)?.value ?? null) !== null;
const isFigure = (sheet: Sheet, row: number, column: number) => typeof cellAt(sheet, row, column)?.value === "number";

function lastFigureBefore(sheet: Sheet, row: number, column: number): number {
  let last = -1;
  for (const [at, { value }] of sheet.rows.get(row) ?? []) {
    if (at >= column) break;
    if (typeof value === "number") last = at;
  }
  return last;
}

const withEdge = (sheet: Sheet, rect: Rect): SideBlock => ({
  ...rect,
  edge: range(rect.top, rect.bottom + 1).reduce(
    (edge, row) => Math.max(edge, lastFigureBefore(sheet, row, rect.left)),
    -1,
  ),
});

/**
 * A heading that is set down beside a line of figures, and not beside other headings, starts a block:
 *
 *     Tax      48   50        2026  2027
 *     NOPAT    14   15        20    23         not NOPAT
 */
function blockUnder(sheet: Sheet, row: number, left: number): Rect | undefined {
  const isPair = (down: number) => isFigure(sheet, down, left) && isFigure(sheet, down, left + 1);
  if (row < BANNER_ROWS || !isPair(row + 1) || holds(sheet, row, left - 1) || holds(sheet, row + 1, left - 1))
    return undefined;
  const [beside, below] = [lastFigureBefore(sheet, row, left), lastFigureBefore(sheet, row + 1, left)];
  if (beside < 0 || beside !== below) return undefined;
  const runs = headingRuns(sheet.rows.get(row) ?? new Map());
  if (runs.some(({ cells }) => cells.some(([at]) => at === beside))) return undefined;
  let [bottom, right] = [row + 1, left + 1];
  while (holds(sheet, row + 1, right + 1)) right++;
  while (isPair(bottom + 1) || isPair(bottom + 2)) bottom++;
  return { top: row, left, bottom, right };
}

/** A what-if table, with the trial values above it and to its left. */
function* whatIfTables(sheet: Sheet): Generator<Rect> {
  for (const [row, cells] of sheet.rows) {
    for (const [column, cell] of cells) {
      if (cell.mode === "data-table") yield { ...spanRect({ row, column, cell }), top: row - 1, left: column - 1 };
    }
  }
}

/** By row. @param headings where each run of headings starts */
export function findSideBlocks(
  sheet: Sheet,
  headings: readonly (readonly [number, number])[],
): Map<number, SideBlock[]> {
  const byRow = new Map<number, SideBlock[]>();
  const add = (rect: Rect) => {
    const block = withEdge(sheet, rect);
    for (const row of range(rect.top, rect.bottom + 1)) byRow.set(row, [...(byRow.get(row) ?? []), block]);
  };
  for (const rect of whatIfTables(sheet)) add(rect);
  for (const [row, left] of headings) {
    const rect = byRow.get(row)?.some((block) => block.left === left) ? undefined : blockUnder(sheet, row, left);
    if (rect) add(rect);
  }
  return byRow;
}
