import { sameName } from "../../../formula/address.ts";
import { BROKEN } from "../../../formula/follow.ts";
import { mapTableReferences } from "../../../formula/follow-tables.ts";
import { cellAt } from "../../../workbook/cells.ts";
import { contentOf, sameContent } from "../../../workbook/edit.ts";
import type { Snapshot, Table } from "../../../workbook/snapshot.ts";
import { shownFormula } from "../formulas/shown.ts";
import { storedFormula } from "../formulas/stored.ts";
import type { Book } from "../package/book.ts";
import { folderOf } from "../package/paths.ts";
import { addPart, ORDER, pointer } from "../package/vocabulary.ts";
import { recalledTable } from "../recall/objects.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { decodeText, encodeLabel, encodeText } from "../xml/escape.ts";
import type { Saving, SheetChange } from "./saving.ts";
import { columnsByName, removeTable, reshapeTable, restoreColumns } from "./table-shape.ts";

/** Marks a table's new name until all are renamed, since another may have had it. */
const RENAMED = ".renamed_by_crossfoot";

const tablesOf = ({ sheets }: Snapshot): Table[] => sheets.flatMap(({ tables }) => tables);

/** The formula with a table of the opened file, and its columns, called as they are now. */
function followTable(formula: string, { name, source }: Table, isInside: boolean, { saved, now }: Saving): string {
  const [old, table] = [saved, now].map((snapshot) => tablesOf(snapshot).find((other) => other.source === source));
  return mapTableReferences(formula, name, isInside, (reference) => {
    if (!old || !table) return BROKEN;
    const columns = reference.columns.flatMap(
      (column) => table.columns[old.columns.findIndex((other) => sameName(other, column))] ?? [],
    );
    if (columns.length < reference.columns.length) return BROKEN;
    const isSame = table.name === name && columns.every((column, index) => column === reference.columns[index]);
    return isSame ? undefined : { ...reference, columns, table: table.name + RENAMED };
  });
}

/** A table keeps its own copy of a column's formula, for new rows. One that refers to what has gone is dropped. */
function writeColumnFormulas(root: XmlElement, table: Table, saving: Saving): void {
  for (const column of root.descendants("tableColumn")) {
    const entry = column.child("calculatedColumnFormula");
    if (!entry) continue;
    const formula = shownFormula(decodeText(entry.text));
    const followed = tablesOf(saving.opened)
      .reduce((text, other) => followTable(text, other, other.source === table.source, saving), formula)
      .replaceAll(RENAMED, "");
    if (followed === formula) continue;
    if (followed.includes(BROKEN)) column.remove(entry);
    else entry.setContent(encodeText(storedFormula(followed, { snapshot: saving.now, table: table.name })));
  }
}

function addTable(book: Book, sheetPath: string, { source }: Table, original?: XmlElement): XmlElement {
  const { parts } = book;
  const links = parts.related(book.path, "worksheet").flatMap((sheet) => parts.related(sheet.path, "table"));
  const id = Math.max(0, ...links.map(({ path }) => parts.xml(path).number("id") ?? 0)) + 1;
  const root =
    original?.set({ id }) ??
    element("table", { id }, [element("tableStyleInfo", { name: "TableStyleMedium2", showRowStripes: true })]);
  // At its old path, a later record finds it by its source.
  const path =
    original && source && !parts.has(source) ? source : parts.unusedPath(`${folderOf(book.path)}tables/table`);
  const link = addPart(book, sheetPath, "table", path, root);
  const worksheet = parts.xml(sheetPath);
  const list = worksheet.ensure("tableParts", ORDER.worksheet);
  list.add(element("tablePart", pointer(book, worksheet, link)));
  list.set({ count: list.children().length });
  return root;
}

/** A table repeats what its totals row holds. */
function writeTotals(
  root: XmlElement,
  old: Table | undefined,
  table: Table,
  { before, sheet, saving }: SheetChange,
): void {
  for (const [across, entry] of root.descendants("tableColumn").entries()) {
    const column = table.rect.left + across;
    const content = contentOf(cellAt(sheet, table.rect.bottom, column));
    const wasTotal = old?.hasTotals && column >= old.rect.left && column <= old.rect.right;
    if (wasTotal && sameContent(content, contentOf(cellAt(before, old.rect.bottom, column)))) continue;
    const label = "value" in content && typeof content.value === "string" ? encodeLabel(content.value) : undefined;
    entry.set({ totalsRowLabel: label, totalsRowFunction: "formula" in content ? "custom" : undefined });
    entry.remove(entry.child("totalsRowFormula"));
    if (!("formula" in content)) continue;
    const formula = encodeText(storedFormula(content.formula, { snapshot: saving.now, table: table.name }));
    entry.add(element("totalsRowFormula", {}, formula), ORDER.tableColumn);
  }
}

/** Adds, changes and removes tables, and keeps them in step with their cells. */
export function writeTables(sheetPath: string, change: SheetChange): void {
  const { book } = change.saving;
  const unmatched = new Set(change.before.tables);
  for (const table of change.sheet.tables) {
    const old = [...unmatched].find(({ source, name }) =>
      table.source ? source === table.source : name === table.name,
    );
    if (old) unmatched.delete(old);
    const recalled = recalledTable(table, change.saving);
    const root = old?.source ? book.parts.xml(old.source) : addTable(book, sheetPath, table, recalled?.root);
    if (old || !recalled) reshapeTable(root, old, table, (column) => column);
    else reshapeTable(root, recalled.table, table, columnsByName(recalled.table, table));
    if (old && recalled) restoreColumns(root, table, recalled);
    writeColumnFormulas(root, table, change.saving);
    if (table.hasTotals) writeTotals(root, old, table, change);
  }
  for (const { source = "" } of unmatched) removeTable(book.parts, sheetPath, source);
}
