import type { CellAddress } from "../formula/address.ts";
import { type Position, type Rect, WHOLE_SHEET } from "../formula/rect.ts";
import type { Lines } from "./lines.ts";
import { patched } from "./same-data.ts";
import { type Cell, findSheet, type Line, type Row, type Sheet, type Snapshot, type Value } from "./snapshot.ts";
import { type Style, sameStyle } from "./style.ts";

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
export function* entriesBetween<Item>(
  items: ReadonlyMap<number, Item>,
  first: number,
  last: number,
): Generator<[number, Item]> {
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
  for (const [row, cells] of entriesBetween(sheet.rows, rect.top, rect.bottom)) {
    // `entriesBetween` spelled out, since a generator for each row would be most of the cost.
    if (rect.right - rect.left <= cells.size) {
      for (let column = rect.left; column <= rect.right; column++) {
        const cell = cells.get(column);
        if (cell) yield { row, column, cell };
      }
      continue;
    }
    for (const [column, cell] of cells) {
      if (column > rect.right) break;
      if (column >= rect.left) yield { row, column, cell };
    }
  }
}

/** The formula cells that pass a test, sheet by sheet in reading order. */
export function formulasWhere({ sheets }: Snapshot, test: (cell: Cell) => boolean): CellAddress[] {
  const found: CellAddress[] = [];
  for (const { name: sheet, rows } of sheets) {
    for (const [row, cells] of rows) {
      for (const [column, cell] of cells)
        if (cell.formula !== undefined && test(cell)) found.push({ sheet, row, column });
    }
  }
  return found;
}

/** Memoises a scan of a sheet's cells. The result lasts until one of them changes. */
export function cachedByRows<Result>(scan: (rows: Sheet["rows"]) => Result): (sheet: Sheet) => Result {
  const results = new WeakMap<Sheet["rows"], { readonly result: Result }>();
  return ({ rows }) => {
    const known = results.get(rows);
    if (known) return known.result;
    const result = scan(rows);
    results.set(rows, { result });
    return result;
  };
}

/** The smallest rectangle around every value and formula. */
export const usedRect = cachedByRows((rows): Rect | undefined => {
  let [top, left, bottom, right] = [Infinity, Infinity, -1, -1];
  for (const [row, cells] of rows) {
    for (const [column, cell] of cells) {
      if (!isFilled(cell)) continue;
      top = Math.min(top, row);
      left = Math.min(left, column);
      bottom = row;
      right = Math.max(right, column);
    }
  }
  return bottom < 0 ? undefined : { top, left, bottom, right };
});

function ascending<Item>(items: Map<number, Item>): Map<number, Item> {
  let previous = -1;
  for (const index of items.keys()) {
    if (index < previous) return new Map([...items].sort(([a], [b]) => a - b));
    previous = index;
  }
  return items;
}

/** A sheet that is being changed in place. Each of its maps is copied once, and untouched rows stay shared. */
export class SheetDraft {
  /** To look cells and lines up in. They are out of order until it is finished. */
  readonly sheet: { -readonly [Key in keyof Sheet]: Sheet[Key] };
  readonly #original: Sheet;
  readonly #edited = new Map<number, Map<number, Cell>>();
  readonly #own: { rows?: Map<number, Row>; rowLines?: Map<number, Line>; columnLines?: Map<number, Line> } = {};

  constructor(original: Sheet) {
    this.#original = original;
    this.sheet = { ...original };
  }

  /** A blank that only repeats its row's or column's format is dropped, so equal sheets have equal cells. */
  setCell(row: number, column: number, cell: Cell): void {
    let cells = this.#edited.get(row);
    if (!cells) {
      cells = new Map(this.sheet.rows.get(row));
      this.#edited.set(row, cells);
      this.#own.rows ??= new Map(this.sheet.rows);
      this.sheet.rows = this.#own.rows.set(row, cells);
    }
    const saysNothing =
      !isFilled(cell) && !cell.spilled && sameStyle(cell.style, inheritedStyle(this.sheet, row, column));
    if (saysNothing) cells.delete(column);
    else cells.set(column, cell);
  }

  /** Sets the keys that `patchOf` gives for each line, and takes away those that it gives as undefined. */
  patchLines({ axis, first, last }: Omit<Lines, "sheet">, patchOf: (index: number) => Line): void {
    const key = axis === "rows" ? "rowLines" : "columnLines";
    const lines = this.#own[key] ?? new Map(this.sheet[key]);
    this.sheet[key] = this.#own[key] = lines;
    for (let index = first; index <= last; index++) {
      const line = patched(lines.get(index) ?? {}, patchOf(index));
      if (Object.keys(line).length > 0) lines.set(index, line);
      else lines.delete(index);
    }
  }

  finish(): Sheet {
    const { rows, rowLines, columnLines } = this.#own;
    for (const [row, cells] of this.#edited) {
      if (cells.size > 0) rows?.set(row, ascending(cells));
      else rows?.delete(row);
    }
    return patched(this.#original, {
      ...(rows && { rows: ascending(rows) }),
      ...(rowLines && { rowLines: ascending(rowLines) }),
      ...(columnLines && { columnLines: ascending(columnLines) }),
    });
  }
}

export function drafted(sheet: Sheet, change: (draft: SheetDraft) => void): Sheet {
  const draft = new SheetDraft(sheet);
  change(draft);
  return draft.finish();
}

/** The sheet with these cells in place, in any order. */
export const withCells = (sheet: Sheet, cells: Iterable<PlacedCell>): Sheet =>
  drafted(sheet, (draft) => {
    for (const { row, column, cell } of cells) draft.setCell(row, column, cell);
  });

export const withoutCells = (sheet: Sheet, rect: Rect): Sheet =>
  drafted(sheet, (draft) => {
    for (const { row, column } of cellsIn(sheet, rect)) draft.setCell(row, column, { value: null });
  });

/** The cells that a spill, array or data table fills, given its top-left cell. */
export function spanRect({ row, column, cell }: PlacedCell): Rect {
  const { rows, columns } = cell.span ?? { rows: 1, columns: 1 };
  return { top: row, left: column, bottom: row + rows - 1, right: column + columns - 1 };
}

interface FixedSpan {
  readonly rect: Rect;
  readonly what: "an array formula" | "a data table";
}

/** The blocks that Excel changes only as a whole. */
export const fixedSpans = cachedByRows((rows): readonly FixedSpan[] => {
  const spans: FixedSpan[] = [];
  for (const [row, cells] of rows) {
    for (const [column, cell] of cells) {
      if (cell.mode !== "array" && cell.mode !== "data-table") continue;
      const what = cell.mode === "array" ? "an array formula" : "a data table";
      spans.push({ rect: spanRect({ row, column, cell }), what });
    }
  }
  return spans;
});
