import { cellAt } from "../../../workbook/cells.ts";
import { contentOf, sameContent } from "../../../workbook/edit.ts";
import type { Table } from "../../../workbook/snapshot.ts";
import { storedFormula } from "../formulas/stored.ts";
import type { Book } from "../package/book.ts";
import { folderOf } from "../package/package.ts";
import { addPart, ORDER, pointer } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeLabel, encodeText } from "../xml/escape.ts";
import { writeColumnFormulas } from "./column-formulas.ts";
import type { SheetChange } from "./sheet-data.ts";
import { removeTable, reshapeTable } from "./table-shape.ts";

function addTable(book: Book, sheetPath: string): XmlElement {
  const { parts } = book;
  const links = parts.related(book.path, "worksheet").flatMap((sheet) => parts.related(sheet.path, "table"));
  const id = Math.max(0, ...links.map(({ path }) => parts.xml(path).number("id") ?? 0)) + 1;
  const root = element("table", { id }, [
    element("tableStyleInfo", { name: "TableStyleMedium2", showRowStripes: true }),
  ]);
  const link = addPart(book, sheetPath, "table", parts.unusedPath(`${folderOf(book.path)}tables/table`), root);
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
    const root = old?.source ? book.parts.xml(old.source) : addTable(book, sheetPath);
    reshapeTable(root, old, table, (column) => column);
    writeColumnFormulas(root, table, change.saving);
    if (table.hasTotals) writeTotals(root, old, table, change);
  }
  for (const { source = "" } of unmatched) removeTable(book.parts, sheetPath, source);
}
