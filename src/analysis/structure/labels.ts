import type { CellAddress } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled } from "../../workbook/cells.ts";
import { type Cell, findSheet, type Row, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { periodShape, replaceWords } from "../lexicon/lexicon.ts";
import { headingText, isDate, isPlaceholder, isYear, textOf } from "./headings.ts";
import { nearestStack, sideBlockAt, stackOver, stackText } from "./stacks.ts";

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
  /** It starts a block, and so ends the label before it, but must not name anything. */
  readonly isInvisible?: true;
}

/** Later rows are records, which are read in turn, and whose labels would take as much memory as their cells. */
const ROWS_REMEMBERED = 5000;
const rowLabels = new WeakMap<Row, RowLabel[]>();
let latest: { readonly cells: Row; readonly labels: RowLabel[] } | undefined;

function labelsInRow(row: Row): RowLabel[] {
  const labels: RowLabel[] = [];
  let [named, hasFigures] = [false, false];
  for (const [column, cell] of row) {
    const text = textOf(cell);
    // What the user cannot see must not be passed on as a cell's name.
    if (text !== undefined && invisibleFormat(cell)) {
      const startsBlock = hasFigures && !isFilled(row.get(column - 1)) && !namesLittle(text);
      if (startsBlock) labels.push({ column, cell, isInvisible: true });
      continue;
    }
    hasFigures ||= named && typeof cell.value === "number";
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
  const labels = latest?.cells === cells ? latest.labels : (rowLabels.get(cells) ?? labelsInRow(cells));
  if (row < ROWS_REMEMBERED) rowLabels.set(cells, labels);
  else latest = { cells, labels };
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
  if (!label || !cells || label.isInvisible) return undefined;
  if (label.column < (sideBlockAt(sheet, row, column)?.edge ?? -1)) return undefined;
  if (column - label.column <= FAR) return label;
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
  const label = labelsLeftOf(sheet, row, column).findLast(({ isInvisible }) => !isInvisible);
  const stack = nearestStack(sheet, row, column);
  return [label && headingText(label.cell, false), stack && stackText(stack, row, false)];
}

/** A single result that is set down well below a timeline belongs to no period, and below a table to no field. */
export function borrowsColumn(sheet: Sheet, row: number, column: number): boolean {
  const stack = stackOver(sheet, row, column);
  const holds = (at: number) => typeof cellAt(sheet, row, at)?.value === "number";
  if (!stack || stack.reach >= row || !holds(column)) return false;
  const others = stack.run.cells.filter(([at]) => at !== column);
  if (stack.run.timeline) return !others.some(([at]) => holds(at));
  const isBeside = ([at]: readonly [number, Cell]) => Math.abs(at - column) <= 2 && holds(at);
  return stack.headsFigures && !others.some(isBeside) && !isUnderPeriod(sheet, row, column);
}

/** Whether the cell's heading is a period, if only in words such as "FY25" or "1st Qtr", as most beside it are. */
export function isUnderPeriod(sheet: Sheet, row: number, column: number): boolean {
  const stack = stackOver(sheet, row, column);
  const isDated = (text: string) => periodShape(text).includes("#");
  if (!stack || !isDated(stackText(stack, row, false))) return false;
  const others = stack.run.cells.filter(([at]) => at !== column);
  return others.filter(([, cell]) => isDated(headingText(cell, false))).length * 2 >= others.length;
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
