import { emptySheet, type Sheet } from "../../workbook/snapshot.ts";
import { baseWidthToPoints, pointsToWidth } from "../column-width.ts";
import { type Tab, tabsOf } from "../package/book.ts";
import { folderOf } from "../package/package.ts";
import { addPart, namespacesOf, ORDER, pointer } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import type { Saving } from "./saving.ts";
import { writeWorksheet } from "./worksheet.ts";

const tabList = ({ book }: Saving): XmlElement => book.parts.xml(book.path).ensure("sheets", ORDER.workbook);

function addTab(sheet: Sheet, saving: Saving): { entry: XmlElement; path: string } {
  const { book, now } = saving;
  const hasUsualWidth = sheet.defaultColumnWidth === baseWidthToPoints(8, now.defaultFont);
  const root = element("worksheet", { "xmlns:r": namespacesOf(book).relationships }, [
    element("dimension", { ref: "A1" }),
    element("sheetViews", {}, [element("sheetView", { workbookViewId: 0 })]),
    element("sheetFormatPr", {
      defaultColWidth: hasUsualWidth ? undefined : pointsToWidth(sheet.defaultColumnWidth, now.defaultFont),
      defaultRowHeight: sheet.defaultRowHeight,
    }),
    element("sheetData"),
  ]);
  const path = book.parts.unusedPath(`${folderOf(book.path)}worksheets/sheet`);
  const link = addPart(book, book.path, "worksheet", path, root);
  const workbook = book.parts.xml(book.path);
  // The sheet's view must have a workbook view to belong to.
  if (!workbook.child("bookViews")) workbook.add(element("bookViews", {}, [element("workbookView")]), ORDER.workbook);
  const list = tabList(saving);
  const sheetId = Math.max(0, ...list.children().map((entry) => entry.number("sheetId") ?? 0)) + 1;
  const entry = element("sheet", { name: encodeText(sheet.name), sheetId, ...pointer(book, workbook, link) });
  return { entry: list.add(entry), path };
}

/** Names and views point to tabs by position, and the active tab has to be a visible one. */
function renumberTabs(oldTabs: readonly Tab[], saving: Saving): void {
  const workbook = saving.book.parts.xml(saving.book.path);
  const entries = tabList(saving).children();
  const moved = (position: number) => entries.findIndex((entry) => entry === oldTabs[position]?.entry);
  const names = workbook.child("definedNames");
  for (const name of names?.children() ?? []) {
    const position = name.number("localSheetId");
    if (position === undefined || !oldTabs[position]) continue;
    if (moved(position) < 0) names?.remove(name);
    else name.set({ localSheetId: moved(position) });
  }
  const isVisible = (entry: XmlElement | undefined) =>
    entry !== undefined && (entry.get("state") ?? "visible") === "visible";
  for (const view of workbook.child("bookViews")?.children() ?? []) {
    const old = view.number("activeTab") ?? 0;
    const active = isVisible(entries[moved(old)]) ? moved(old) : Math.max(0, entries.findIndex(isVisible));
    if (active !== old) view.set({ activeTab: active, firstSheet: undefined });
  }
}

/** Removes and adds sheets, and writes what changed in each. */
export function writeSheets(saving: Saving): void {
  const { book, saved, now } = saving;
  const oldTabs = tabsOf(book);
  const tabOf = (sheet: Sheet | undefined) => oldTabs.find(({ name }) => name === sheet?.name);
  for (const gone of saved.sheets.filter(({ id }) => !now.sheets.some((sheet) => sheet.id === id))) {
    const tab = tabOf(gone);
    tabList(saving).remove(tab?.entry);
    if (tab?.link) book.parts.unrelate(book.path, tab.link);
    saving.formulasRemoved = true;
  }
  for (const sheet of now.sheets) {
    const found = saved.sheets.find(({ id }) => id === sheet.id);
    const tab = tabOf(found);
    const { entry, path } = tab?.link ? { entry: tab.entry, path: tab.link.path } : addTab(sheet, saving);
    const before = tab && found ? found : emptySheet(sheet.name, sheet.id);
    if (sheet.visibility !== before.visibility) entry.set({ state: sheet.visibility });
    writeWorksheet(path, { before, sheet, saving });
  }
  renumberTabs(oldTabs, saving);
}
