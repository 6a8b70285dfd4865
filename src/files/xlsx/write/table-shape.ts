import { sameData } from "../../../workbook/same-data.ts";
import type { Table } from "../../../workbook/snapshot.ts";
import { bodyOf } from "../../../workbook/tables.ts";
import { storedRange } from "../addresses.ts";
import type { Package } from "../package/package.ts";
import { ORDER } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeLabel } from "../xml/escape.ts";
import { writeFilter } from "./filters.ts";
import { fitSortState, type MovedColumn } from "./sort-state.ts";

/** A column keeps its id, its formats and its formula wherever it goes. */
function writeColumns(root: XmlElement, old: Table | undefined, table: Table, movedColumn: MovedColumn): void {
  const list = root.ensure("tableColumns", ORDER.table);
  const entries = list.children();
  const byColumn = new Map(entries.map((entry, offset) => [movedColumn((old?.rect.left ?? 0) + offset), entry]));
  let id = Math.max(0, ...entries.map((entry) => entry.number("id") ?? 0));
  const columns = table.columns.map((name, offset) => {
    const entry = byColumn.get(table.rect.left + offset) ?? element("tableColumn", { id: ++id });
    return name === old?.columns[entries.indexOf(entry)] ? entry : entry.set({ name: encodeLabel(name) });
  });
  list.set({ count: columns.length }).setContent(columns);
}

/** Takes a table's part from `old`, which is absent for a new one, to `table`. */
export function reshapeTable(root: XmlElement, old: Table | undefined, table: Table, movedColumn: MovedColumn): void {
  if (sameData(old, table)) return;
  const { name, rect, hasHeader, hasTotals, filters } = table;
  if (name !== old?.name) root.set({ name, displayName: name });
  root.set({
    ref: storedRange(rect),
    headerRowCount: hasHeader ? undefined : 0,
    totalsRowCount: hasTotals ? 1 : undefined,
  });
  if (hasTotals) root.set({ totalsRowShown: undefined });
  if (!sameData(old?.rect, rect)) fitSortState(root, bodyOf(table), movedColumn);
  const hasButtons = hasHeader && (!old?.hasHeader || filters || root.child("autoFilter"));
  const filter = { rect: { ...rect, bottom: rect.bottom - Number(hasTotals) }, columns: filters ?? [] };
  writeFilter(root, hasButtons ? filter : undefined, movedColumn);
  writeColumns(root, old, table, movedColumn);
}

/** Where the columns of a table are in a later state of it. */
export const columnsByName =
  (old: Table, table: Table): MovedColumn =>
  (column) => {
    const offset = table.columns.indexOf(old.columns[column - old.rect.left] ?? "");
    return offset < 0 ? undefined : table.rect.left + offset;
  };

/** A column that an undo has put back has only a name. It gets its settings, and the table its last sort, from `old`. */
export function restoreColumns(root: XmlElement, table: Table, old: { root: XmlElement; table: Table }): void {
  const [list, originals] = [root.child("tableColumns"), old.root.descendants("tableColumn")];
  const entries = list?.children().map((entry, offset) => {
    const isBare = entry.children().length === 0 && entry.attributeNames.length <= 2;
    const original = isBare ? originals[old.table.columns.indexOf(table.columns[offset] ?? "")] : undefined;
    return original?.set({ id: entry.get("id") }) ?? entry;
  });
  if (entries?.some((entry) => originals.includes(entry))) list?.setContent(entries);
  const sort = old.root.child("sortState");
  if (!sort || (root.child("sortState")?.children().length ?? 0) >= sort.children().length) return;
  root.remove(root.child("sortState"));
  root.add(sort, ORDER.table);
  fitSortState(root, bodyOf(table), columnsByName(old.table, table));
}

export function removeTable(parts: Package, sheetPath: string, path: string): void {
  const link = parts.related(sheetPath, "table").find((other) => other.path === path);
  if (!link) return;
  const worksheet = parts.xml(sheetPath);
  const list = worksheet.child("tableParts");
  list?.remove(list.children().find((entry) => entry.relationshipId === link.id));
  worksheet.removeIfEmpty(list?.set({ count: list.children().length }));
  parts.unrelate(sheetPath, link);
}
