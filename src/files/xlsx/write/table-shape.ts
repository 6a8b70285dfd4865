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

export function removeTable(parts: Package, sheetPath: string, path: string): void {
  const link = parts.related(sheetPath, "table").find((other) => other.path === path);
  if (!link) return;
  const worksheet = parts.xml(sheetPath);
  const list = worksheet.child("tableParts");
  list?.remove(list.children().find((entry) => entry.relationshipId === link.id));
  worksheet.removeIfEmpty(list?.set({ count: list.children().length }));
  parts.unrelate(sheetPath, link);
}
