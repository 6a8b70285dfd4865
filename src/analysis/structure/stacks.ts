import { range } from "es-toolkit";
import { cellAt } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { type HeadingRun, headingRuns, headingText, isDate, isYear } from "./headings.ts";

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

const stacksBySheet = new WeakMap<Sheet["rows"], Map<number, Stack[]>>();

function findStacks(sheet: Sheet): Map<number, Stack[]> {
  const stacks = new Map<number, Stack[]>();
  for (const [row, cells] of sheet.rows) {
    for (const run of headingRuns(cells)) {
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
  return stacks;
}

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

/** The headings that reach a cell. */
export function nearestStack(sheet: Sheet, row: number, column: number): Stack | undefined {
  const byColumn = stacksBySheet.get(sheet.rows) ?? findStacks(sheet);
  stacksBySheet.set(sheet.rows, byColumn);
  const stacks = byColumn.get(column) ?? [];
  const count = countAbove(stacks, row);
  return stacks.slice(Math.max(0, count - 20), count).findLast(({ reach, isWide }) => isWide || reach >= row);
}

/** A lone figure far down a column of units or notes only borrows the column, and is not what its heading says. */
export function stackOver(sheet: Sheet, row: number, column: number): Stack | undefined {
  const stack = nearestStack(sheet, row, column);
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
