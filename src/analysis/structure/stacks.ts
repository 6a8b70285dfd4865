import { range } from "es-toolkit";
import { cellAt, isFilled } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { type HeadingRun, headingRuns, headingText, isDate, isYear } from "./headings.ts";
import { findSideBlocks, type SideBlock } from "./side-blocks.ts";

/** A header may take this many rows. A taller stack of words is a column of data under a one-row header. */
const TALLEST_HEADER = 3;
/** A narrow header reaches this far down, and then to the first two empty cells. A timeline, or a wide header, goes on. */
const HEADER_REACH = 3;
const WIDE_HEADER = 4;
/** A timeline may have rows for the period's number, start, end, year and more. */
const TALLEST_TIMELINE = 8;

/** Headings directly above one another in a column. */
interface Stack {
  readonly top: number;
  bottom: number;
  /** The first few. */
  readonly cells: Cell[];
  /** The headings beside its first one. */
  readonly run: HeadingRun;
  /** The last row of what stands directly under it. */
  reach: number;
  isWide: boolean;
  /** Whether its column is a period, or holds figures in rows that fill others under the same header. */
  headsFigures: boolean;
}

interface Layout {
  /** By column. */
  readonly stacks: Map<number, Stack[]>;
  /** By row. */
  readonly sideBlocks: Map<number, SideBlock[]>;
}

function findLayout(sheet: Sheet): Layout {
  const stacks = new Map<number, Stack[]>();
  const starts: [number, number][] = [];
  for (const [row, cells] of sheet.rows) {
    for (const run of headingRuns(cells, sheet.rows.get(row + 1))) {
      starts.push([row, run.cells[0]?.[0] ?? 0]);
      const wide = run.timeline || run.cells.length >= WIDE_HEADER;
      for (const [column, cell] of run.cells) {
        if (invisibleFormat(cell)) continue;
        // A word in the midst of figures is one of the values.
        if (!wide && typeof sheet.rows.get(row - 1)?.get(column)?.value === "number") continue;
        const inColumn = stacks.get(column) ?? [];
        stacks.set(column, inColumn);
        const above = inColumn.at(-1);
        const stack =
          above?.bottom === row - 1
            ? above
            : { top: row, bottom: row, cells: [], run, reach: row, isWide: false, headsFigures: false };
        if (stack !== above) inColumn.push(stack);
        if (stack.cells.length < TALLEST_TIMELINE) stack.cells.push(cell);
        stack.bottom = row;
        stack.reach = Math.max(stack.reach, row + HEADER_REACH);
        stack.isWide ||= wide;
        stack.headsFigures ||= run.timeline;
      }
    }
    let previous: Stack | undefined;
    for (const [column, cell] of cells) {
      const stack = cell.value === null ? undefined : stacks.get(column)?.at(-1);
      if (!stack) continue;
      if (stack.reach >= row) stack.reach = Math.max(stack.reach, row + 2);
      const isFigure = typeof cell.value === "number";
      if (isFigure && previous?.run === stack.run) previous.headsFigures = stack.headsFigures = true;
      if (isFigure || stack.reach >= row) previous = stack;
    }
  }
  return { stacks, sideBlocks: findSideBlocks(sheet, starts) };
}

const layouts = new WeakMap<Sheet["rows"], Layout>();

function layoutOf(sheet: Sheet): Layout {
  const layout = layouts.get(sheet.rows) ?? findLayout(sheet);
  layouts.set(sheet.rows, layout);
  return layout;
}

export const sideBlockAt = (sheet: Sheet, row: number, column: number): SideBlock | undefined =>
  layoutOf(sheet)
    .sideBlocks.get(row)
    ?.find(({ left, right }) => column >= left && column <= right);

function countAbove(stacks: readonly Stack[], row: number): number {
  let [low, high] = [0, stacks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((stacks[middle]?.top ?? row) < row) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Of the rows of a timeline, the one that best names the period: its end date, or else its year. */
const periodIn = (cells: readonly Cell[]) => cells.findLast(isDate) ?? cells.find(({ value }) => isYear(value));

/** The last few stacks of a column that begin above a row. */
function stacksAbove(sheet: Sheet, row: number, column: number): Stack[] {
  const stacks = layoutOf(sheet).stacks.get(column) ?? [];
  const count = countAbove(stacks, row);
  return stacks.slice(Math.max(0, count - 20), count);
}

const endOf = ({ run }: Stack): number => run.cells.at(-1)?.[0] ?? 0;

/**
 * The headings that reach a cell. Where tables are stacked, a row belongs to the timeline that its figures fit:
 *
 *              2026   2027   2028   2029   2030
 *              2031   2032
 *     Loan     5      6                            under the short one
 *     Sales    10     11     12     13     14      under the long one, which it fills
 */
export function nearestStack(sheet: Sheet, row: number, column: number): Stack | undefined {
  const isFigure = (at: number) => typeof cellAt(sheet, row, at)?.value === "number";
  const isOutrun = (stack: Stack) => stack.run.timeline && [0, 1, 2].every((by) => isFigure(endOf(stack) + by));
  const stacks = stacksAbove(sheet, row, column);
  const nearest = stacks.findLast(({ reach, isWide }) => isWide || reach >= row);
  if (!nearest || nearest.bottom >= row) return nearest;
  if (isOutrun(nearest))
    return stacks.findLast((stack) => stack.run.timeline && endOf(stack) > endOf(nearest) + 1) ?? nearest;
  if (!nearest.run.timeline) return nearest;
  // A total just past the end of a later, shorter table is in no period of the earlier one.
  const later = [1, 2].map((by) => stacksAbove(sheet, row, column - by).at(-1)).find((stack) => stack?.run.timeline);
  return later && later.top > nearest.bottom + 1 && endOf(later) < column && isFigure(endOf(later)) && !isOutrun(later)
    ? undefined
    : nearest;
}

/** Whether the cell begins a timeline of its own, and so stands under no earlier one. */
function opensTimeline(sheet: Sheet, row: number, column: number): boolean {
  const own = stacksAbove(sheet, row + 1, column).at(-1);
  return own?.top === row && own.run.timeline && own.run.cells.length >= WIDE_HEADER;
}

/** The last title of a section in a column of labels, down to this row: words that begin their row, after an empty one. */
function titleOver(sheet: Sheet, row: number, column: number): Stack | undefined {
  const firstIn = (at: number) => [...(sheet.rows.get(at) ?? [])].find(([, cell]) => isFilled(cell))?.[0];
  const last = stacksAbove(sheet, row + 1, column).at(-1);
  const isTitle = last && firstIn(last.top - 1) === undefined && firstIn(last.top) === column;
  return isTitle ? last : undefined;
}

/** A lone figure far down a column of units or notes only borrows the column, and is not what its heading says. */
export function stackOver(sheet: Sheet, row: number, column: number): Stack | undefined {
  const stack = nearestStack(sheet, row, column);
  if (stack?.run.timeline && opensTimeline(sheet, row, column)) return undefined;
  const block = stack && sideBlockAt(sheet, row, column);
  if (block && stack.bottom < block.top - TALLEST_HEADER) return undefined;
  const title = stack && typeof cellAt(sheet, row, column)?.value === "string" && titleOver(sheet, row, column);
  if (title && title !== stack) return undefined;
  if (!stack || stack.reach >= row || stack.headsFigures) return stack;
  const isFigure = (at: number) => typeof cellAt(sheet, row, at)?.value === "number";
  const isLone = isFigure(column) && !stack.run.cells.some(([at]) => at !== column && isFigure(at));
  const isUnlike = stack.run.cells.some(([at]) => nearestStack(sheet, row, at)?.headsFigures);
  return isLone && isUnlike ? undefined : stack;
}

const isData = (stack: Stack, row: number) => stack.bottom >= row || stack.bottom - stack.top >= TALLEST_HEADER;

/** The rows that hold a cell's heading. */
export function headingRows(sheet: Sheet, row: number, column: number): number[] {
  const stack = stackOver(sheet, row, column);
  if (!stack) return [];
  const isHeader = stack.run.timeline ? stack.bottom - stack.top < TALLEST_TIMELINE : !isData(stack, row);
  return range(stack.top, (isHeader ? stack.bottom : stack.top) + 1);
}

export function stackText(stack: Stack, row: number, date1904: boolean): string {
  const isAbove = stack.bottom < row && stack.bottom - stack.top < TALLEST_TIMELINE;
  const period = isAbove && stack.cells.every(({ value }) => typeof value === "number") && periodIn(stack.cells);
  if (period) return headingText(period, date1904);
  const texts = stack.cells.slice(0, isData(stack, row) ? 1 : undefined).map((cell) => headingText(cell, date1904));
  return [...new Set(texts)].join(" ");
}
