import { formatPosition } from "../../formula/address.ts";
import { contains, type Position, type Rect, sizeOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, spanRect } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { patternAt } from "../structure/patterns.ts";
import { oneLine, remark } from "./notation.ts";

/** A rectangle of cells that one formula fills, by copying or by spilling. */
export interface FilledRange {
  readonly rect: Rect;
  /** Equal for runs of one formula. */
  readonly key: string;
  /** The cell that holds the formula of a spill, array or data table. Absent where each cell holds its own. */
  readonly source?: PlacedCell;
  readonly remarks: string;
}

export const isCalculated = (cell: Cell): boolean => cell.formula !== undefined || cell.spilled === true;

const spills = (placed: PlacedCell) => placed.cell.span !== undefined && sizeOf(spanRect(placed)) > 1;

const sourcesBySheet = new WeakMap<Sheet["rows"], Map<number, PlacedCell[]>>();

function findSources(sheet: Sheet): Map<number, PlacedCell[]> {
  const byColumn = new Map<number, PlacedCell[]>();
  for (const placed of cellsIn(sheet)) {
    if (!spills(placed)) continue;
    for (let column = placed.column; column <= spanRect(placed).right; column++) {
      const sources = byColumn.get(column) ?? [];
      sources.push(placed);
      byColumn.set(column, sources);
    }
  }
  return byColumn;
}

/** The cell whose formula spills into this one. */
function sourceOf(sheet: Sheet, { row, column }: Position): PlacedCell | undefined {
  const byColumn = sourcesBySheet.get(sheet.rows) ?? findSources(sheet);
  sourcesBySheet.set(sheet.rows, byColumn);
  const source = byColumn.get(column)?.findLast((candidate) => candidate.row <= row);
  return source && contains(spanRect(source), row, column) ? source : undefined;
}

function remarksOn(cell: Cell, source: PlacedCell | undefined): string {
  const { uncalculated } = source?.cell ?? cell;
  const invisible = invisibleFormat(cell);
  return (
    remark(uncalculated && `not recalculated: ${oneLine(uncalculated)}`) +
    remark(invisible && `invisible: ${invisible}`)
  );
}

interface GrowingRun extends FilledRange {
  readonly rect: { -readonly [Side in keyof Rect]: number };
}

function* runsAlongRows(sheet: Sheet, cells: Iterable<PlacedCell>): Generator<GrowingRun> {
  let run: GrowingRun | undefined;
  for (const placed of cells) {
    const { row, column, cell } = placed;
    if (!isCalculated(cell)) continue;
    const source = cell.spilled || spills(placed) ? sourceOf(sheet, placed) : undefined;
    const key = source ? formatPosition(source) : (cell.mode === "array" ? "{" : "") + patternAt(sheet, row, column);
    const remarks = remarksOn(cell, source);
    if (run?.rect.top === row && run.rect.right === column - 1 && run.key === key && run.remarks === remarks) {
      run.rect.right = column;
    } else {
      if (run) yield run;
      run = { rect: { top: row, left: column, bottom: row, right: column }, key, source, remarks };
    }
  }
  if (run) yield run;
}

/** Folds the calculated ones among cells in reading order: along rows, and then equal stretches down. */
export function foldRuns(sheet: Sheet, cells: Iterable<PlacedCell>): FilledRange[] {
  const runs: FilledRange[] = [];
  const lowest = new Map<number, GrowingRun>();
  for (const run of runsAlongRows(sheet, cells)) {
    const above = lowest.get(run.rect.left);
    const fits = above?.rect.right === run.rect.right && above.rect.bottom === run.rect.top - 1;
    if (fits && above.key === run.key && above.remarks === run.remarks) above.rect.bottom = run.rect.bottom;
    else {
      lowest.set(run.rect.left, run);
      runs.push(run);
    }
  }
  return runs;
}

/** The formula of the run's first cell, or the one that spills into it. */
export const formulaOf = (sheet: Sheet, { rect, source }: FilledRange): string =>
  (source?.cell ?? cellAt(sheet, rect.top, rect.left))?.formula ?? "=?";

/** How the run's formula fills it, if not by copying. */
export function kindRemark(sheet: Sheet, { rect, source }: FilledRange): string {
  const mode = (source?.cell ?? cellAt(sheet, rect.top, rect.left))?.mode;
  const kind = mode === "array" ? "array" : mode === "data-table" ? "what-if table" : source && "spill";
  const isElsewhere = source && (source.row !== rect.top || source.column !== rect.left);
  return remark(isElsewhere ? `${kind} from ${formatPosition(source)}` : kind);
}

/** Whether the cell interrupts a formula that is filled on both sides of it, along its row or down its column. */
export function breaksRun(sheet: Sheet, { row, column }: Position): boolean {
  const own = patternAt(sheet, row, column);
  const interrupts = (down: number, across: number) => {
    const at = (steps: number) => patternAt(sheet, row + steps * down, column + steps * across);
    const around = at(-1);
    return around !== undefined && around !== own && around === at(1) && (around === at(-2) || around === at(2));
  };
  return interrupts(0, 1) || interrupts(1, 0);
}
