import { emptySheet, type Sheet } from "../../../workbook/snapshot.ts";
import { tabsOf } from "../package/book.ts";
import type { XmlElement } from "../xml/element.ts";
import type { Saving } from "./saving.ts";
import { activateVisibleTab, addTab, deselect, orderTabs } from "./tabs.ts";
import { writeWorksheet } from "./worksheet.ts";

function writeSheet(sheet: Sheet, saving: Saving): XmlElement {
  const { book, saved, now } = saving;
  const found = saved.sheets.find(({ id }) => id === sheet.id);
  const tab = tabsOf(book).find(({ name }) => name === found?.name);
  const { entry, path } = tab?.link ? { entry: tab.entry, path: tab.link.path } : addTab(book, sheet, now.defaultFont);
  const before = found ?? emptySheet(sheet.name, sheet.id);
  if (sheet.visibility !== before.visibility) {
    entry.set({ state: sheet.visibility });
    if (found && sheet.visibility !== "visible") deselect(book, path);
  }
  writeWorksheet(path, { before, sheet, saving });
  return entry;
}

/** Adds and orders sheets, and writes what changed in each. Chart and macro sheets keep their positions. */
export function writeSheets(saving: Saving): void {
  const worksheets = saving.now.sheets.map((sheet) => writeSheet(sheet, saving));
  const waiting = [...worksheets];
  const entries = tabsOf(saving.book).map(({ entry }) => (worksheets.includes(entry) && waiting.shift()) || entry);
  orderTabs(saving.book, entries);
  activateVisibleTab(saving.book, tabsOf(saving.book));
}
