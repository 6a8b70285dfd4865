import type { Chart, Pivot } from "../../../workbook/objects.ts";
import { sameData } from "../../../workbook/same-data.ts";
import type { Table } from "../../../workbook/snapshot.ts";
import { copyPart } from "../package/copy.ts";
import { namespacesOf, ORDER, pointer } from "../package/vocabulary.ts";
import { anchoredRect } from "../read/anchors.ts";
import { chartFrames } from "../read/charts.ts";
import { readTable } from "../read/tables.ts";
import { addItem, moveFrame } from "../write/charts/drawing.ts";
import type { Saving, SheetChange } from "../write/saving.ts";
import { element, parseXml, type XmlElement } from "../xml/element.ts";
import { sourceOf } from "../xml/source.ts";
import { holderOf, type Removed } from "./record.ts";

/** Gives the formats that an element and those in it name by number their numbers in this file. */
function renumbered(target: XmlElement, record: Removed, saving: Saving): XmlElement {
  for (const name of target.attributeNames.filter((one) => /dxfId$/i.test(one))) {
    const format = record.differentials[target.number(name) ?? -1];
    target.set({ [name]: format && saving.styles.differential(format.clone()) });
  }
  for (const child of target.children()) renumbered(child, record, saving);
  return target;
}

/** A copy of the part that a table had when it, or a column of it, was removed, and what that reads as. */
export function recalledTable({ source }: Table, saving: Saving): { root: XmlElement; table: Table } | undefined {
  const record = holderOf(saving.records, source);
  const table = record && source !== undefined && readTable(record.parts, source);
  return table ? { root: renumbered(record.parts.xml(source).clone(), record, saving), table } : undefined;
}

/** Puts a chart back with all of its styling. Returns the path of its part, or nothing if no record has it. */
export function recallChart(sheetPath: string, chart: Chart, { sheet, saving }: SheetChange): string | undefined {
  const record = holderOf(saving.records, chart.source);
  const found = record?.sheets
    .flatMap(({ path }) => record.parts.related(path, "drawing"))
    .flatMap(({ path }) => chartFrames(record.parts, path).map((frame) => ({ ...frame, drawing: path })))
    .find(({ link }) => link.path === chart.source);
  if (!record || !found || !chart.rect) return undefined;
  const { parts } = saving.book;
  const type = record.parts.linkTypeOf(found.drawing, found.link.id);
  const path = copyPart(record.parts, parts, found.link.path);
  const item = found.anchor.clone();
  // One that was grouped with other shapes comes back alone.
  const group = item.child("grpSp");
  if (group) item.setContent(item.children().map((child) => (child === group ? found.frame.clone() : child)));
  const alone = parseXml(sourceOf([group ? item : found.item], [record.parts.xml(found.drawing)]));
  const drawing = addItem(saving.book, sheetPath, alone, chart.name, type, path);
  if (group || !sameData(anchoredRect(found.anchor, sheet), chart.rect))
    moveFrame(drawing, { item: alone }, chart.rect);
  return path;
}

/** Puts a chart's part back as it was before a change that took some of its styling, if a record has that. */
export function recallLooks(path: string, { records, book }: Saving): void {
  const recorded = holderOf(records, path)?.parts.xml(path);
  if (!recorded) return;
  // Each child carries the namespaces that it had, which the part may no longer declare.
  book.parts.xml(path).setContent(recorded.children().map((child) => parseXml(sourceOf([child], [recorded]))));
}

/** Puts a pivot table back, on a cache of its own. Returns the path of its part, or nothing if no record has it. */
export function recallPivot(sheetPath: string, { source }: Pivot, saving: Saving): string | undefined {
  const record = holderOf(saving.records, source);
  if (!record || source === undefined) return undefined;
  const { book } = saving;
  const [{ relationships }, workbook] = [namespacesOf(book), book.parts.xml(book.path)];
  const path = copyPart(record.parts, book.parts, source);
  book.parts.relate(sheetPath, `${relationships}/pivotTable`, path);
  const caches = workbook.ensure("pivotCaches", ORDER.workbook);
  const cacheId = Math.max(0, ...caches.children().map((entry) => entry.number("cacheId") ?? 0)) + 1;
  for (const cache of book.parts.related(path, "pivotCacheDefinition")) {
    const link = book.parts.relate(book.path, `${relationships}/pivotCacheDefinition`, cache.path);
    caches.add(element("pivotCache", { cacheId, ...pointer(book, workbook, link) }));
  }
  renumbered(book.parts.xml(path).set({ cacheId }), record, saving);
  return path;
}
