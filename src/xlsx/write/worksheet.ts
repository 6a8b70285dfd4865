import { formatPosition, parseRect } from "../../formula/address.ts";
import { enclose, type Rect } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import type { Sheet, Span } from "../../workbook/snapshot.ts";
import { ORDER } from "../package/vocabulary.ts";
import { storedRange } from "../stored-range.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { changedKeys, sameData, sameLine } from "./changes.ts";
import { columnRuns, writeColumns } from "./columns.ts";
import { changedRows, type SheetChange, writeSheetData } from "./sheet-data.ts";
import { writeTables } from "./tables.ts";

function viewOf(worksheet: XmlElement): XmlElement {
  const views = worksheet.ensure("sheetViews", ORDER.worksheet);
  return views.child("sheetView") ?? views.add(element("sheetView", { workbookViewId: 0 }), ORDER.sheetViews);
}

function writeFrozen(view: XmlElement, { rows, columns }: Span = { rows: 0, columns: 0 }): void {
  // Each selection belongs to one of the old panes.
  view.remove(view.child("pane"), ...view.children("selection"));
  if (rows + columns === 0) return;
  const pane = element("pane", {
    xSplit: columns || undefined,
    ySplit: rows || undefined,
    topLeftCell: formatPosition({ row: rows, column: columns }),
    activePane: `${rows ? "bottom" : "top"}${columns ? "Right" : "Left"}`,
    state: "frozen",
  });
  view.set({ topLeftCell: undefined }).add(pane, ORDER.sheetView);
}

function writeMerges(worksheet: XmlElement, merges: readonly Rect[]): void {
  worksheet.remove(worksheet.child("mergeCells"));
  const entries = merges.map((merge) => element("mergeCell", { ref: storedRange(merge) }));
  if (entries.length > 0) worksheet.add(element("mergeCells", { count: entries.length }, entries), ORDER.worksheet);
}

function writeProtection(worksheet: XmlElement, isProtected: boolean): void {
  worksheet.remove(worksheet.child("sheetProtection"));
  const everything = { sheet: true, objects: true, scenarios: true };
  if (isProtected) worksheet.add(element("sheetProtection", everything), ORDER.worksheet);
}

/** Some programs read no cell outside the stated dimension. */
function widenDimension(worksheet: XmlElement, sheet: Sheet): void {
  const dimension = worksheet.child("dimension");
  const [stated, used] = [parseRect(dimension?.get("ref") ?? ""), usedRect(sheet)];
  if (used) dimension?.set({ ref: storedRange(enclose(stated ?? used, used)) });
}

/** The part is not even unpacked unless something in it has changed. */
export function writeWorksheet(path: string, change: SheetChange): void {
  const { before, sheet, saving } = change;
  const worksheet = () => saving.book.parts.xml(path);
  const columns = changedKeys(before.columnLines, sheet.columnLines, sameLine);
  if (columns.length > 0) writeColumns(worksheet(), columns, change);
  const rows = changedRows(before, sheet);
  if (rows.size > 0) {
    const runs = columnRuns(worksheet());
    const columnStyle = (column: number) => runs[column]?.number("style");
    writeSheetData(worksheet().ensure("sheetData", ORDER.worksheet), rows, columnStyle, change);
    widenDimension(worksheet(), sheet);
  }
  if (sheet.gridlines !== before.gridlines) viewOf(worksheet()).set({ showGridLines: sheet.gridlines });
  if (!sameData(sheet.frozen, before.frozen)) writeFrozen(viewOf(worksheet()), sheet.frozen);
  if (!sameData(sheet.merges, before.merges)) writeMerges(worksheet(), sheet.merges);
  if (sheet.protected !== before.protected) writeProtection(worksheet(), sheet.protected);
  writeTables(path, change);
}
