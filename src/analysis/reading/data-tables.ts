import { enclose, heightOf, overlaps, type Rect } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { textOf } from "../structure/headings.ts";
import { isCalculated } from "./runs.ts";
import { isTyped } from "./typed.ts";

const FEWEST_ROWS = 25;
/** Rows with a name each are likely to be a model's inputs, which are all shown, unless there are this many. */
const FEWEST_NAMED_ROWS = 60;
/** A column of words alone could be a long statement's labels. */
const FEWEST_ROWS_OF_WORDS = 300;
const LONGEST_GAP = 3;
const ROWS_SAMPLED = 500;

/** Typed cells of one type and format, down a column. */
interface Strip {
  readonly kind: string;
  readonly rect: { -readonly [Side in keyof Rect]: number };
  count: number;
}

function findStrips(cells: readonly PlacedCell[]): Rect[] {
  const strips: Strip[] = [];
  const open = new Map<number, Strip>();
  let lastRow = -1;
  for (const { row, column, cell } of cells) {
    if (!isFilled(cell)) continue;
    if (row > lastRow + 1) open.clear();
    lastRow = row;
    if (isCalculated(cell)) {
      open.delete(column);
      continue;
    }
    const kind = typeof cell.value === "number" ? (cell.style?.numberFormat ?? "General") : "";
    const strip = open.get(column);
    const inReach = strip !== undefined && row - strip.rect.bottom <= LONGEST_GAP + 1;
    if (inReach && strip.kind === kind) {
      strip.rect.bottom = row;
      if (++strip.count === (kind === "" ? FEWEST_ROWS_OF_WORDS : FEWEST_ROWS)) strips.push(strip);
    } else if (!inReach || kind !== "") {
      open.set(column, { kind, rect: { top: row, left: column, bottom: row, right: column }, count: 1 });
    }
  }
  // A strip of words starts with its own heading.
  return strips.map(({ kind, rect }) => (kind === "" ? { ...rect, top: rect.top + 1 } : rect));
}

const columnOf = (sheet: Sheet, rect: Rect, column: number) => [
  ...cellsIn(sheet, { ...rect, left: column, right: column }),
];

/** Takes in the columns on either side that are filled in most of its rows, or that hold notes under its header. */
function widen(sheet: Sheet, strip: Rect, within: Rect): Rect {
  const sample = { ...strip, bottom: Math.min(strip.bottom, strip.top + ROWS_SAMPLED) };
  const isFull = (column: number) =>
    columnOf(sheet, sample, column).filter(({ cell }) => isFilled(cell)).length * 2 > heightOf(sample);
  const holdsNotes = (column: number) =>
    textOf(cellAt(sheet, strip.top - 1, column)) !== undefined &&
    columnOf(sheet, sample, column).every(({ cell }) => !isFilled(cell) || (isTyped(cell) && textOf(cell)));
  let { left, right } = strip;
  while (left > within.left && isFull(left - 1)) left--;
  while (right < within.right && (isFull(right + 1) || holdsNotes(right + 1))) right++;
  return { ...strip, left, right };
}

/** Whether a column of the table, or one a little to its left, gives most rows a name of their own. */
function hasNamedRows(sheet: Sheet, table: Rect): boolean {
  for (let column = Math.max(0, table.left - LONGEST_GAP); column <= table.right; column++) {
    const names = new Set(columnOf(sheet, table, column).map(({ cell }) => (isTyped(cell) ? textOf(cell) : undefined)));
    if (names.size > heightOf(table) * 0.8) return true;
  }
  return false;
}

/** The bodies of the long tables of typed data in a rectangle, given its cells. They do not overlap. */
export function findDataTables(sheet: Sheet, within: Rect, cells: readonly PlacedCell[]): Rect[] {
  let tables: Rect[] = [];
  for (const strip of findStrips(cells).sort((a, b) => heightOf(b) - heightOf(a))) {
    if (tables.some((table) => overlaps(table, strip))) continue;
    let table = widen(sheet, strip, within);
    for (let count = -1; count !== tables.length; ) {
      count = tables.length;
      const met = tables.filter((other) => overlaps(other, table));
      tables = tables.filter((other) => !met.includes(other));
      table = met.reduce(enclose, table);
    }
    tables.push(table);
  }
  return tables.filter((table) => heightOf(table) >= FEWEST_NAMED_ROWS || !hasNamedRows(sheet, table));
}
