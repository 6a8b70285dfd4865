import { sameName } from "../formula/address.ts";
import { contains } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, styleAt, withCells } from "../workbook/cells.ts";
import { displayText } from "../workbook/display.ts";
import { type Sheet, type Snapshot, type Table, withSheet } from "../workbook/snapshot.ts";
import { sameValue } from "../workbook/value.ts";
import { renameColumns } from "./formulas/table-columns.ts";

const LONGEST_HEADER = 255;

/** The names that Excel would give the columns now: the headers' text, never blank and never repeated. */
function columnNames(before: Sheet | undefined, sheet: Sheet, table: Table, date1904: boolean): (string | undefined)[] {
  const typed = table.columns.map((_, across) => {
    const [cell, old] = [sheet, before].map((from) => from && cellAt(from, table.rect.top, table.rect.left + across));
    const value = cell?.value ?? null;
    if (before && sameValue(value, old?.value ?? null) && cell?.formula === old?.formula) return undefined;
    return displayText(value, typeof value === "string" ? "@" : cell?.style?.numberFormat, date1904);
  });
  const taken = table.columns.filter((_, across) => typed[across] === undefined);
  return typed.map((text) => {
    if (text === undefined) return undefined;
    const stem = text.slice(0, LONGEST_HEADER);
    let name = stem || "Column1";
    for (let number = 2; taken.some((other) => sameName(other, name)); number++) name = `${stem || "Column"}${number}`;
    taken.push(name);
    return name;
  });
}

function* renamedCells(sheet: Sheet, table: Table, columns: readonly string[]): Generator<PlacedCell> {
  for (const { row, column, cell } of cellsIn(sheet)) {
    if (cell.formula === undefined) continue;
    const isInside = sheet.tables.includes(table) && contains(table.rect, row, column);
    const formula = renameColumns(cell.formula, table, columns, isInside);
    if (formula !== cell.formula) yield { row, column, cell: { ...cell, formula } };
  }
}

function withHeaders(snapshot: Snapshot, id: string, table: Table, typed: readonly (string | undefined)[]): Snapshot {
  const columns = table.columns.map((old, across) => typed[across] ?? old);
  const sheets = snapshot.sheets.map((sheet) => withCells(sheet, renamedCells(sheet, table, columns)));
  const names = snapshot.names.map((name) => ({
    ...name,
    formula: renameColumns(name.formula, table, columns, false),
  }));
  const home = sheets.find((sheet) => sheet.id === id);
  if (!home) return snapshot;
  const headers = typed.flatMap((value, across) => {
    const [row, column] = [table.rect.top, table.rect.left + across];
    const style = styleAt(home, row, column);
    return value === undefined ? [] : { row, column, cell: { value, ...(style && { style }) } };
  });
  const tables = home.tables.map((other) => (other === table ? { ...table, columns } : other));
  return withSheet({ ...snapshot, sheets, names }, { ...withCells(home, headers), tables });
}

/**
 * As in Excel, writing to a table's header renames its column, in the formulas that use it too.
 * Excel treats a file whose headers and column names disagree as corrupt.
 */
export function followTableHeaders(before: Snapshot, after: Snapshot): Snapshot {
  let snapshot = after;
  for (const sheet of after.sheets) {
    const old = before.sheets.find(({ id }) => id === sheet.id);
    for (const table of sheet.tables.filter(({ hasHeader }) => hasHeader)) {
      const typed = columnNames(old, sheet, table, after.date1904);
      const agrees = typed.every((name, across) => {
        const cell = cellAt(sheet, table.rect.top, table.rect.left + across);
        return name === undefined || (name === table.columns[across] && name === cell?.value && !cell.formula);
      });
      if (!agrees) snapshot = withHeaders(snapshot, sheet.id, table, typed);
    }
  }
  return snapshot;
}
