import type { CellAddress } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { type Cell, findSheet, type Row, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { replaceWords } from "../lexicon/lexicon.ts";
import { headingRuns, headingText, isDate, isPlaceholder, isYear, textOf } from "./headings.ts";

/** A header may take this many rows. A taller stack of words is a column of data under a one-row header. */
const TALLEST_HEADER = 3;
/** A narrow header reaches this far down, and then to the first two empty cells. A timeline, or a wide header, goes on. */
const HEADER_REACH = 3;
const WIDE_HEADER = 4;
/** A timeline may have rows for the period's number, start, end, year and more. */
const TALLEST_TIMELINE = 8;
const ROWS_SAMPLED = 1000;

/** A unit, a placeholder or an item number: a label only where there is no better. */
const namesLittle = (text: string): boolean => isPlaceholder(replaceWords("unit", text, ""));

interface RowLabel {
  /** The label applies to the cells right of this column. */
  readonly column: number;
  readonly cell: Cell;
}

const rowLabels = new WeakMap<Row, RowLabel[]>();

function labelsInRow(row: Row): RowLabel[] {
  const labels: RowLabel[] = [];
  let named = false;
  for (const [column, cell] of row) {
    const text = textOf(cell);
    // What the user cannot see must not be passed on as a cell's name.
    if (text !== undefined && invisibleFormat(cell)) continue;
    if (text !== undefined && !namesLittle(text)) {
      // Of neighbouring texts the first is the label, and the others are its notes or values.
      const before = textOf(row.get(column - 1));
      if (!named || before === undefined || (namesLittle(before) && !row.has(column - 2)))
        labels.push({ column, cell });
      named = true;
    } else if (labels.length === 0 && (text === undefined ? isDate(cell) || isYear(cell.value) : /\p{L}/u.test(text))) {
      labels.push({ column, cell });
    }
  }
  return labels;
}

const unitColumnsBySheet = new WeakMap<Sheet["rows"], Set<number>>();

/** Columns in which most texts are units, so that the ones we do not know are likely to be units too. */
function unitColumns(sheet: Sheet): Set<number> {
  const known = unitColumnsBySheet.get(sheet.rows);
  if (known) return known;
  const leads = new Map<number, number>();
  for (const { column, cell } of cellsIn(sheet, { ...WHOLE_SHEET, bottom: ROWS_SAMPLED })) {
    const text = textOf(cell);
    if (text === undefined || isPlaceholder(text)) continue;
    leads.set(column, (leads.get(column) ?? 0) + (namesLittle(text) ? 1 : -1));
  }
  const columns = new Set([...leads].flatMap(([column, lead]) => (lead > 1 ? column : [])));
  unitColumnsBySheet.set(sheet.rows, columns);
  return columns;
}

/** The words to the left of a cell that name its row, or failing those the row's date or year. */
export function rowLabel(sheet: Sheet, row: number, column: number, date1904 = false): string | undefined {
  const cells = sheet.rows.get(row);
  if (!cells) return undefined;
  const labels = rowLabels.get(cells) ?? labelsInRow(cells);
  rowLabels.set(cells, labels);
  const label = labels.findLast(
    (candidate, index) => candidate.column < column && (index === 0 || !unitColumns(sheet).has(candidate.column)),
  );
  return label && headingText(label.cell, date1904);
}

/** Headings directly above one another in a column. */
interface Stack {
  readonly top: number;
  bottom: number;
  /** The first few. */
  readonly cells: Cell[];
  /** The last row that it heads. */
  reach: number;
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
        const stack = above?.bottom === row - 1 ? above : { top: row, bottom: row, cells: [], reach: row };
        if (stack !== above) inColumn.push(stack);
        if (stack.cells.length < TALLEST_TIMELINE) stack.cells.push(cell);
        stack.bottom = row;
        stack.reach = wide ? Infinity : Math.max(stack.reach, row + HEADER_REACH);
      }
    }
    for (const [column, cell] of cells) {
      const stack = cell.value === null ? undefined : stacks.get(column)?.at(-1);
      if (stack && stack.reach >= row) stack.reach = Math.max(stack.reach, row + 2);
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

/** The heading above a cell: words, a date, a year or a period number. */
export function columnLabel(sheet: Sheet, row: number, column: number, date1904 = false): string | undefined {
  const byColumn = stacksBySheet.get(sheet.rows) ?? findStacks(sheet);
  stacksBySheet.set(sheet.rows, byColumn);
  const stacks = byColumn.get(column) ?? [];
  const count = countAbove(stacks, row);
  const stack = stacks.slice(Math.max(0, count - 20), count).findLast(({ reach }) => reach >= row);
  if (!stack) return undefined;
  const isAbove = stack.bottom < row && stack.bottom - stack.top < TALLEST_TIMELINE;
  const period = isAbove && stack.cells.every(({ value }) => typeof value === "number") && periodIn(stack.cells);
  if (period) return headingText(period, date1904);
  const isData = stack.bottom >= row || stack.bottom - stack.top >= TALLEST_HEADER;
  const texts = stack.cells.slice(0, isData ? 1 : undefined).map((cell) => headingText(cell, date1904));
  return [...new Set(texts)].join(" ");
}

/** What a person would call the cell, as in `Revenue, 2025`. */
export function labelOf(snapshot: Snapshot, { sheet: name, row, column }: CellAddress): string | undefined {
  const sheet = findSheet(snapshot, name);
  if (!sheet) return undefined;
  const labels = [rowLabel, columnLabel].flatMap((label) => label(sheet, row, column, snapshot.date1904) ?? []);
  return labels.join(", ") || undefined;
}
