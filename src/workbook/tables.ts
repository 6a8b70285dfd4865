import { sameName } from "../formula/address.ts";
import { mapTableReferences, type TableReference } from "../formula/follow-tables.ts";
import { contains, overlaps, type Position, type Rect } from "../formula/rect.ts";
import { cellAt, type PlacedCell, styleAt, withCells } from "./cells.ts";
import type { SetCells } from "./content.ts";
import { displayText } from "./display.ts";
import { mapFormulas } from "./formulas.ts";
import { requireSheet } from "./resolve.ts";
import { type Cell, findSheet, type Sheet, type Snapshot, type Table, withSheet } from "./snapshot.ts";

const LONGEST_HEADER = 255;

export const findTable = (sheet: Sheet, name: string): Table | undefined =>
  sheet.tables.find((table) => sameName(table.name, name));

export const headerOf = ({ rect }: Table): Rect => ({ ...rect, bottom: rect.top });

export function bodyOf({ rect, hasHeader, hasTotals }: Table): Rect {
  return { ...rect, top: rect.top + Number(hasHeader), bottom: rect.bottom - Number(hasTotals) };
}

/** Whether the edit may rename a column, and so rewrite formulas elsewhere. */
export function touchesHeader(snapshot: Snapshot, { area }: SetCells): boolean {
  const tables = findSheet(snapshot, area.sheet)?.tables ?? [];
  return tables.some((table) => table.hasHeader && overlaps(headerOf(table), area));
}

/** A number or date names its column as it is displayed. */
export const headerText = ({ value, style }: Cell = { value: null }, date1904: boolean): string =>
  displayText(value, typeof value === "string" ? "@" : style?.numberFormat, date1904);

/** The name that Excel gives a column: never blank, and never one that is taken. */
export function unusedColumnName(text: string, taken: readonly string[]): string {
  const stem = text.slice(0, LONGEST_HEADER);
  let name = stem || "Column1";
  for (let number = 2; taken.some((other) => sameName(other, name)); number++) name = `${stem || "Column"}${number}`;
  return name;
}

export function headerCells(sheet: Sheet, table: Table, isWanted: (offset: number) => boolean): PlacedCell[] {
  return table.columns.flatMap((value, offset) => {
    const [row, column] = [table.rect.top, table.rect.left + offset];
    const style = styleAt(sheet, row, column);
    const old = cellAt(sheet, row, column);
    const cell = old?.rich && old.value === value ? old : { value, ...(style && { style }) };
    return table.hasHeader && isWanted(offset) ? { row, column, cell } : [];
  });
}

type Change = (reference: TableReference, home?: string, at?: Position) => TableReference | string | undefined;

export function mapReferencesTo(snapshot: Snapshot, sheet: string, table: Table, change: Change): Snapshot {
  return mapFormulas(snapshot, (formula, home, at) => {
    const isInside = home === sheet && at !== undefined && contains(table.rect, at.row, at.column);
    return mapTableReferences(formula, table.name, isInside, (reference) => change(reference, home, at));
  });
}

/** The offsets of the first and last columns that a reference covers, or -1 for one that the table lacks. */
export function offsetsOf({ columns }: Table, reference: TableReference): [number, number] {
  const offsets = reference.columns.map((name) => columns.findIndex((column) => sameName(column, name)));
  return offsets.length === 0 ? [0, columns.length - 1] : [Math.min(...offsets), Math.max(...offsets)];
}

function renameColumns(snapshot: Snapshot, name: string, table: Table, isWritten: (offset: number) => boolean) {
  const sheet = requireSheet(snapshot, name);
  const taken = table.columns.filter((_, offset) => !isWritten(offset));
  const columns = table.columns.map((old, offset) => {
    if (!isWritten(offset)) return old;
    const header = cellAt(sheet, table.rect.top, table.rect.left + offset);
    const column = unusedColumnName(headerText(header, snapshot.date1904), taken);
    taken.push(column);
    return column;
  });
  const rename = (old: string) => columns[table.columns.findIndex((column) => sameName(column, old))] ?? old;
  const followed = mapReferencesTo(snapshot, sheet.name, table, (reference) =>
    reference.columns.every((column) => sameName(rename(column), column))
      ? undefined
      : { ...reference, columns: reference.columns.map(rename) },
  );
  const [home, renamed] = [requireSheet(followed, name), { ...table, columns }];
  const tables = home.tables.map((other) => (other === table ? renamed : other));
  return withSheet(followed, { ...withCells(home, headerCells(home, renamed, isWritten)), tables });
}

/** Given the snapshot with the cells written. Excel treats headers and column names that disagree as corruption. */
export function followHeaders(written: Snapshot, { area, cells }: SetCells): Snapshot {
  return requireSheet(written, area.sheet).tables.reduce((snapshot, table) => {
    const isWritten = (offset: number) =>
      Boolean(cells[table.rect.top - area.top]?.[table.rect.left + offset - area.left]);
    const renames = table.hasHeader && table.columns.some((_, offset) => isWritten(offset));
    return renames ? renameColumns(snapshot, area.sheet, table, isWritten) : snapshot;
  }, written);
}
