import { formatPosition, parseRect } from "../../../formula/address.ts";
import { enclose, type Rect } from "../../../formula/rect.ts";
import { usedRect } from "../../../workbook/cells.ts";
import { sameRecord } from "../../../workbook/same-data.ts";
import type { Line, Sheet, Span } from "../../../workbook/snapshot.ts";
import { storedRange } from "../addresses.ts";
import { ORDER } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { writeCharts } from "./charts/charts.ts";
import { columnRuns, writeColumns } from "./columns.ts";
import { writeComments } from "./comments.ts";
import { writeFormats } from "./conditional-formats.ts";
import { writeSheetFilter } from "./filters.ts";
import { writeLinks } from "./links.ts";
import { writePage } from "./page.ts";
import { writePivots } from "./pivots.ts";
import type { SheetChange } from "./saving.ts";
import { changedKeys, changedRows, sameLine, writeSheetData } from "./sheet-data.ts";
import { writeSparklines } from "./sparklines.ts";
import { writeTables } from "./tables.ts";
import { writeValidations } from "./validations.ts";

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

function deepestLevel(lines: ReadonlyMap<number, Line>): number | undefined {
  return [...lines.values()].reduce((deepest, { level = 0 }) => Math.max(deepest, level), 0) || undefined;
}

/** Excel makes room for the outline's buttons by these counts. */
function writeOutlineDepth(worksheet: XmlElement, sheet: Sheet): void {
  const depths = { outlineLevelRow: deepestLevel(sheet.rowLines), outlineLevelCol: deepestLevel(sheet.columnLines) };
  if (!worksheet.child("sheetFormatPr") && !depths.outlineLevelRow && !depths.outlineLevelCol) return;
  const sizes = worksheet.ensure("sheetFormatPr", ORDER.worksheet);
  sizes.set({ defaultRowHeight: sizes.get("defaultRowHeight") ?? sheet.defaultRowHeight, ...depths });
}

function writeSettings(worksheet: () => XmlElement, { before, sheet, saving }: SheetChange): void {
  const differs = (key: keyof Sheet) => !sameRecord(before[key], sheet[key]);
  const mergesOf = ({ merges }: Sheet) => merges.map(storedRange).sort().join();
  const depthDiffers = (key: "rowLines" | "columnLines") => deepestLevel(before[key]) !== deepestLevel(sheet[key]);
  if (depthDiffers("rowLines") || depthDiffers("columnLines")) writeOutlineDepth(worksheet(), sheet);
  if (differs("gridlines")) viewOf(worksheet()).set({ showGridLines: sheet.gridlines });
  if (differs("frozen")) writeFrozen(viewOf(worksheet()), sheet.frozen);
  if (mergesOf(before) !== mergesOf(sheet)) writeMerges(worksheet(), sheet.merges);
  if (differs("protected")) writeProtection(worksheet(), sheet.protected);
  if (differs("page")) writePage(worksheet(), before.page, sheet.page);
  if (differs("filter")) writeSheetFilter(worksheet(), sheet.filter);
  if (differs("conditionalFormats")) writeFormats(worksheet(), sheet.conditionalFormats, saving);
  if (differs("validations")) writeValidations(worksheet(), sheet.validations, saving);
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
  writeSettings(worksheet, change);
  for (const write of [writeTables, writeComments, writeLinks, writeSparklines, writeCharts, writePivots])
    write(path, change);
}
