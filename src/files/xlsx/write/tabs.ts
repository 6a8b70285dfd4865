import type { Sheet, Snapshot } from "../../../workbook/snapshot.ts";
import { baseWidthToPoints, pointsToWidth } from "../column-width.ts";
import { type Book, type Tab, tabsOf } from "../package/book.ts";
import { folderOf } from "../package/paths.ts";
import { addPart, namespacesOf, ORDER, pointer } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import { dropUnusedCaches } from "./pivots.ts";

const tabList = (book: Book): XmlElement => book.parts.xml(book.path).ensure("sheets", ORDER.workbook);

const isVisible = (entry: XmlElement | undefined): boolean =>
  entry !== undefined && (entry.get("state") ?? "visible") === "visible";

export function addTab(book: Book, sheet: Sheet, font: Snapshot["defaultFont"]): { entry: XmlElement; path: string } {
  const hasUsualWidth = sheet.defaultColumnWidth === baseWidthToPoints(8, font);
  const root = element("worksheet", { "xmlns:r": namespacesOf(book).relationships }, [
    element("dimension", { ref: "A1" }),
    element("sheetViews", {}, [element("sheetView", { workbookViewId: 0 })]),
    element("sheetFormatPr", {
      defaultColWidth: hasUsualWidth ? undefined : pointsToWidth(sheet.defaultColumnWidth, font),
      defaultRowHeight: sheet.defaultRowHeight,
    }),
    element("sheetData"),
    // Excel's normal margins. Programs disagree on what a sheet without any has.
    element("pageMargins", { left: 0.7, right: 0.7, top: 0.75, bottom: 0.75, header: 0.3, footer: 0.3 }),
  ]);
  const path = book.parts.unusedPath(`${folderOf(book.path)}worksheets/sheet`);
  return { entry: listTab(book, sheet.name, addPart(book, book.path, "worksheet", path, root)), path };
}

/** `link` is the id of the workbook's relationship to the sheet's part. */
export function listTab(book: Book, name: string, link: string): XmlElement {
  const workbook = book.parts.xml(book.path);
  // The sheet's view must have a workbook view to belong to.
  if (!workbook.child("bookViews")) workbook.add(element("bookViews", {}, [element("workbookView")]), ORDER.workbook);
  const list = tabList(book);
  const sheetId = Math.max(0, ...list.children().map((entry) => entry.number("sheetId") ?? 0)) + 1;
  return list.add(element("sheet", { name: encodeText(name), sheetId, ...pointer(book, workbook, link) }));
}

/** Lists these tabs and no others. Names and views point to tabs by position, so they follow. */
export function orderTabs(book: Book, entries: readonly XmlElement[]): void {
  const workbook = book.parts.xml(book.path);
  const old = tabList(book).children();
  if (entries.length === old.length && entries.every((entry, index) => entry === old[index])) return;
  tabList(book).setContent(entries);
  const positions = old.map((entry) => entries.indexOf(entry));
  const names = workbook.child("definedNames");
  for (const name of names?.children() ?? []) {
    const localSheetId = positions[name.number("localSheetId") ?? -1];
    if (localSheetId === -1) names?.remove(name);
    else if (localSheetId !== undefined) name.set({ localSheetId });
  }
  for (const view of workbook.child("bookViews")?.children() ?? []) {
    const active = Math.max(0, positions[view.number("activeTab") ?? 0] ?? 0);
    view.set({ activeTab: active || undefined, firstSheet: undefined });
  }
}

export function removeTab(book: Book, name: string): void {
  const tabs = tabsOf(book);
  const gone = tabs.find((tab) => tab.name === name);
  const others = tabs.filter((tab) => tab !== gone).map(({ entry }) => entry);
  orderTabs(book, others);
  if (!gone?.link) return;
  const hadPivots = book.parts.related(gone.link.path, "pivotTable").length > 0;
  book.parts.unrelate(book.path, gone.link);
  if (hadPivots) dropUnusedCaches(book);
  for (const view of book.parts.xml(book.path).child("customWorkbookViews")?.children() ?? []) {
    const showedIt = view.get("activeSheetId") === gone.entry.get("sheetId");
    if (showedIt) view.set({ activeSheetId: others[0]?.get("sheetId") ?? 1 });
  }
}

/** A hidden tab that stayed selected would be grouped with the active one, and take all that is typed there. */
export function deselect({ parts }: Book, path: string): void {
  parts.rewrite(path, (xml) => xml.replace(/(<(?:\w+:)?sheetView\b[^>]*?)\s+tabSelected=["'](?:1|true)["']/g, "$1"));
}

/** The workbook has to open on a visible tab. */
export function activateVisibleTab(book: Book, tabs: readonly Tab[]): void {
  for (const view of book.parts.xml(book.path).child("bookViews")?.children() ?? []) {
    if (isVisible(tabs[view.number("activeTab") ?? 0]?.entry)) continue;
    const firstVisible = tabs.findIndex(({ entry }) => isVisible(entry));
    view.set({ activeTab: Math.max(0, firstVisible), firstSheet: undefined });
  }
}
