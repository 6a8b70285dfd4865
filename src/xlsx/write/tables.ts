import { cellAt } from "../../workbook/cells.ts";
import { contentOf, sameContent } from "../../workbook/edit.ts";
import type { Table } from "../../workbook/snapshot.ts";
import { shownFormula } from "../formulas/shown.ts";
import { storedFormula } from "../formulas/stored.ts";
import { renameColumns } from "../formulas/table-columns.ts";
import type { Book } from "../package/book.ts";
import { folderOf } from "../package/package.ts";
import { addPart, ORDER, pointer } from "../package/vocabulary.ts";
import { tableName } from "../read/tables.ts";
import { storedRange } from "../stored-range.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { decodeText, encodeText } from "../xml/escape.ts";
import { sameData } from "./changes.ts";
import type { Saving } from "./saving.ts";
import type { SheetChange } from "./sheet-data.ts";

/** Excel wants line breaks and tabs in its own escapes here, and not as XML's. */
const storedLabel = (text: string): string => encodeText(text).replaceAll("\n", "_x000a_").replaceAll("\t", "_x0009_");

const tableParts = ({ parts, path }: Book): XmlElement[] =>
  parts
    .related(path, "worksheet")
    .flatMap((sheet) => parts.related(sheet.path, "table").map((link) => parts.xml(link.path)));

function addTable(book: Book, sheetPath: string, { name, rect, columns, hasHeader, hasTotals }: Table): XmlElement {
  const id = Math.max(0, ...tableParts(book).map((other) => other.number("id") ?? 0)) + 1;
  const rowCounts = { headerRowCount: hasHeader ? undefined : 0, totalsRowCount: hasTotals ? 1 : undefined };
  const entries = columns.map((column, index) => element("tableColumn", { id: index + 1, name: storedLabel(column) }));
  const root = element("table", { id, name, displayName: name, ref: storedRange(rect), ...rowCounts }, [
    ...(hasHeader
      ? [element("autoFilter", { ref: storedRange({ ...rect, bottom: rect.bottom - Number(hasTotals) }) })]
      : []),
    element("tableColumns", { count: columns.length }, entries),
    element("tableStyleInfo", { name: "TableStyleMedium2", showRowStripes: true }),
  ]);
  const link = addPart(book, sheetPath, "table", book.parts.unusedPath(`${folderOf(book.path)}tables/table`), root);
  const worksheet = book.parts.xml(sheetPath);
  const list = worksheet.ensure("tableParts", ORDER.worksheet);
  list.add(element("tablePart", pointer(book, worksheet, link)));
  list.set({ count: list.children().length });
  return root;
}

/** Any table's own copy of its column formulas may name the renamed columns. */
function writeColumnNames(root: XmlElement, old: Table, table: Table, { book, now }: Saving): void {
  for (const [index, entry] of root.descendants("tableColumn").entries()) {
    const name = table.columns[index];
    if (name !== undefined && name !== old.columns[index]) entry.set({ name: storedLabel(name) });
  }
  for (const part of tableParts(book)) {
    for (const entry of [...part.descendants("calculatedColumnFormula"), ...part.descendants("totalsRowFormula")]) {
      const formula = shownFormula(decodeText(entry.text));
      const renamed = renameColumns(formula, old, table.columns, part === root);
      if (renamed !== formula)
        entry.setContent(encodeText(storedFormula(renamed, { snapshot: now, table: tableName(part) })));
    }
  }
}

/** A table repeats what its totals row holds. */
function writeTotals(root: XmlElement, { name, rect }: Table, { before, sheet, saving }: SheetChange): void {
  for (const [across, entry] of root.descendants("tableColumn").entries()) {
    const contentIn = (from: typeof sheet) => contentOf(cellAt(from, rect.bottom, rect.left + across));
    const content = contentIn(sheet);
    if (sameContent(content, contentIn(before))) continue;
    const label = "value" in content && typeof content.value === "string" ? storedLabel(content.value) : undefined;
    entry.set({ totalsRowLabel: label, totalsRowFunction: "formula" in content ? "custom" : undefined });
    entry.remove(entry.child("totalsRowFormula"));
    if (!("formula" in content)) continue;
    const formula = encodeText(storedFormula(content.formula, { snapshot: saving.now, table: name }));
    entry.add(element("totalsRowFormula", {}, formula), ORDER.tableColumn);
  }
}

/** Adds new tables, and keeps the others in step with their header and totals cells. */
export function writeTables(sheetPath: string, change: SheetChange): void {
  const { book } = change.saving;
  for (const table of change.sheet.tables) {
    const old = change.before.tables.find(({ name }) => name === table.name);
    const root = tableParts(book).find((part) => tableName(part) === table.name) ?? addTable(book, sheetPath, table);
    if (old && !sameData(old.columns, table.columns)) writeColumnNames(root, old, table, change.saving);
    if (table.hasTotals) writeTotals(root, table, change);
  }
}
