import type { CellAddress } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { cellAt, cellsIn } from "../../workbook/cells.ts";
import { type Cell, findSheet, type Row, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { replaceWords } from "../lexicon/lexicon.ts";
import { headingText, isDate, isPlaceholder, isYear, textOf } from "./headings.ts";
import { nearestStack, stackOver, stackText } from "./stacks.ts";

/** A label this many columns off is out of sight, and needs more than its row to tie it to a cell. */
const FAR = 20;
const UNLABELLED_ROWS = 4;
const ROWS_SAMPLED = 1000;

/** A unit, a placeholder or an item number: a label only where there is no better. */
export const namesLittle = (text: string): boolean => isPlaceholder(replaceWords("unit", text, ""));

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

/** The texts left of a cell that could name it, from left to right. */
function labelsLeftOf(sheet: Sheet, row: number, column: number): RowLabel[] {
  const cells = sheet.rows.get(row);
  if (!cells) return [];
  const labels = rowLabels.get(cells) ?? labelsInRow(cells);
  rowLabels.set(cells, labels);
  return labels.filter(
    (label, index) => label.column < column && (index === 0 || !unitColumns(sheet).has(label.column)),
  );
}

/**
 * A text in the midst of a record, under a header that names each field. Blocks side by side repeat their headings:
 *
 *     Buyer  Units  Item    Price        Assets  Amount  Debts  Amount
 *     Ann    5      camera  90           Cash    5       Loan   90
 */
function isField(sheet: Sheet, row: number, column: number): boolean {
  if ((cellAt(sheet, row, column - 1)?.value ?? null) === null) return false;
  const [before, own, after] = [-1, 0, 1].map((across) => stackOver(sheet, row, column + across));
  if (!own?.isWide || before?.run !== own.run) return false;
  return after?.run !== own.run || after.cells[0]?.value !== before.cells[0]?.value;
}

const runStarts = new WeakMap<Row, number[]>();

/** Where the unbroken stretch of cells that leads up to a column begins. */
function startOfRun(cells: Row, column: number): number {
  const holds = (at: number) => (cells.get(at)?.value ?? null) !== null;
  if (!holds(column - 1)) return column;
  const starts = runStarts.get(cells) ?? [...cells.keys()].filter((at) => holds(at) && !holds(at - 1));
  runStarts.set(cells, starts);
  return starts.findLast((start) => start < column) ?? column;
}

/**
 * Whether a cell is in a block with labels of its own, set down in the free columns of a timeline:
 *
 *              2030  2031  2032
 *     Cash     40    NPV   900
 *     Debtors              12.5
 */
function isInSideBlock(sheet: Sheet, row: number, column: number): boolean {
  const stack = nearestStack(sheet, row, column);
  if (!stack?.run.timeline || stack.reach >= row) return false;
  const isPeriod = (at: number) => {
    const over = nearestStack(sheet, row, at);
    return over?.run === stack.run && typeof over.cells[0]?.value === "number";
  };
  const isFigure = (down: number, across: number) => typeof cellAt(sheet, down, across)?.value === "number";
  for (let at = row; at > row - UNLABELLED_ROWS && isFigure(at, column); at--) {
    if (isFigure(at, column - 1) || isFigure(at, column + 1)) return false;
    if (labelsLeftOf(sheet, at, column).at(-1)?.column === column - 1) return isPeriod(column - 1);
  }
  return false;
}

/** The cell that names a cell's row. A far one does so only along a row of figures, or under a header of periods. */
export function rowLabelCell(sheet: Sheet, row: number, column: number): RowLabel | undefined {
  const label = labelsLeftOf(sheet, row, column).findLast(
    (candidate, index) => index === 0 || !isField(sheet, row, candidate.column),
  );
  const cells = sheet.rows.get(row);
  if (!label || !cells || column - label.column <= FAR) return label;
  const isTied = stackOver(sheet, row, column)
    ? !isInSideBlock(sheet, row, column)
    : startOfRun(cells, column) - label.column <= FAR;
  return isTied ? label : undefined;
}

/** The words to the left of a cell that name its row, or failing those the row's date or year. */
export function rowLabel(sheet: Sheet, row: number, column: number, date1904 = false): string | undefined {
  const label = rowLabelCell(sheet, row, column);
  return label && headingText(label.cell, date1904);
}

/** The heading above a cell: words, a date, a year or a period number. */
export function columnLabel(sheet: Sheet, row: number, column: number, date1904 = false): string | undefined {
  const stack = stackOver(sheet, row, column);
  return stack && !isInSideBlock(sheet, row, column) ? stackText(stack, row, date1904) : undefined;
}

/** The nearest words left of a cell and above it, whether or not they name it. They tell whether it has moved. */
export function landmarksOf(sheet: Sheet, row: number, column: number): (string | undefined)[] {
  const [label, stack] = [labelsLeftOf(sheet, row, column).at(-1), nearestStack(sheet, row, column)];
  return [label && headingText(label.cell, false), stack && stackText(stack, row, false)];
}

/** A single result that is set down under a timeline, well below its headings, belongs to no period. */
function borrowsColumn(sheet: Sheet, row: number, column: number): boolean {
  const stack = stackOver(sheet, row, column);
  if (!stack?.run.timeline || stack.reach >= row) return false;
  const holds = (at: number) => typeof cellAt(sheet, row, at)?.value === "number";
  return holds(column) && !stack.run.cells.some(([at]) => at !== column && holds(at));
}

/** What a person would call the cell, as in `Revenue, 2025`. */
export function labelOf(snapshot: Snapshot, { sheet: name, row, column }: CellAddress): string | undefined {
  const sheet = findSheet(snapshot, name);
  if (!sheet) return undefined;
  const [line, heading] = [rowLabel, columnLabel].map((label) => label(sheet, row, column, snapshot.date1904));
  return (
    [line, line && borrowsColumn(sheet, row, column) ? undefined : heading].filter(Boolean).join(", ") || undefined
  );
}
