import type { CellAddress } from "../formula/address.ts";
import { type Position, type Rect, WHOLE_SHEET } from "../formula/rect.ts";
import { type Cell, findSheet, type Row, type Sheet, type Snapshot } from "./snapshot.ts";
import { type Style, sameStyle } from "./style.ts";
import type { Value } from "./value.ts";

export interface PlacedCell extends Position {
  readonly cell: Cell;
}

export const cellAt = (sheet: Sheet, row: number, column: number): Cell | undefined => sheet.rows.get(row)?.get(column);

export function findCell(snapshot: Snapshot, { sheet, row, column }: CellAddress): Cell | undefined {
  return findSheet(snapshot, sheet)?.rows.get(row)?.get(column);
}

export const valueAt = (snapshot: Snapshot, address: CellAddress): Value => findCell(snapshot, address)?.value ?? null;

/** Holds a value or a formula, and not only a format. */
export const isFilled = (cell: Cell | undefined): boolean =>
  cell !== undefined && (cell.value !== null || cell.formula !== undefined);

function inheritedStyle(sheet: Sheet, row: number, column: number): Style | undefined {
  return sheet.rowLines.get(row)?.style ?? sheet.columnLines.get(column)?.style;
}

export function styleAt(sheet: Sheet, row: number, column: number): Style | undefined {
  const cell = cellAt(sheet, row, column);
  return cell ? cell.style : inheritedStyle(sheet, row, column);
}

/** Probes a short stretch and scans a long one, so that a range never costs more than the cells there are. */
function* between<Item>(items: ReadonlyMap<number, Item>, first: number, last: number): Generator<[number, Item]> {
  if (last - first < items.size) {
    for (let index = first; index <= last; index++) {
      const item = items.get(index);
      if (item !== undefined) yield [index, item];
    }
    return;
  }
  for (const entry of items) {
    if (entry[0] > last) return;
    if (entry[0] >= first) yield entry;
  }
}

/** The cells that exist in a rectangle, in reading order. Some are only formatted: see `isFilled`. */
export function* cellsIn(sheet: Sheet, rect: Rect = WHOLE_SHEET): Generator<PlacedCell> {
  for (const [row, cells] of between(sheet.rows, rect.top, rect.bottom)) {
    for (const [column, cell] of between(cells, rect.left, rect.right)) yield { row, column, cell };
  }
}

const usedRects = new WeakMap<Sheet["rows"], Rect | undefined>();

/** The smallest rectangle around every value and formula. */
export function usedRect(sheet: Sheet): Rect | undefined {
  if (usedRects.has(sheet.rows)) return usedRects.get(sheet.rows);
  let [top, left, bottom, right] = [Infinity, Infinity, -1, -1];
  for (const [row, cells] of sheet.rows) {
    for (const [column, cell] of cells) {
      if (!isFilled(cell)) continue;
      top = Math.min(top, row);
      left = Math.min(left, column);
      bottom = row;
      right = Math.max(right, column);
    }
  }
  const rect = bottom < 0 ? undefined : { top, left, bottom, right };
  usedRects.set(sheet.rows, rect);
  return rect;
}

function ascending<Item>(items: Map<number, Item>): Map<number, Item> {
  let previous = -1;
  for (const index of items.keys()) {
    if (index < previous) return new Map([...items].sort(([a], [b]) => a - b));
    previous = index;
  }
  return items;
}

/**
 * The sheet with these cells in place, in any order. Untouched rows are shared with the original.
 * A blank that only repeats its row's or column's format is dropped, so equal sheets have equal cells.
 */
export function withCells(sheet: Sheet, cells: Iterable<PlacedCell>): Sheet {
  const edited = new Map<number, Map<number, Cell>>();
  for (const { row, column, cell } of cells) {
    let columns = edited.get(row);
    if (!columns) {
      columns = new Map(sheet.rows.get(row));
      edited.set(row, columns);
    }
    const saysNothing = !isFilled(cell) && !cell.spilled && sameStyle(cell.style, inheritedStyle(sheet, row, column));
    if (saysNothing) columns.delete(column);
    else columns.set(column, cell);
  }
  if (edited.size === 0) return sheet;
  const rows = new Map<number, Row>(sheet.rows);
  for (const [row, columns] of edited) {
    if (columns.size > 0) rows.set(row, ascending(columns));
    else rows.delete(row);
  }
  return { ...sheet, rows: ascending(rows) };
}

/** The cells that a spill, array or data table fills, given its top-left cell. */
export function spanRect({ row, column, cell }: PlacedCell): Rect {
  const { rows, columns } = cell.span ?? { rows: 1, columns: 1 };
  return { top: row, left: column, bottom: row + rows - 1, right: column + columns - 1 };
}
