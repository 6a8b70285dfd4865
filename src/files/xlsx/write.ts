import { refuse } from "../../workbook/errors.ts";
import { emptySheet, emptySnapshot, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { Archive } from "./package/archive.ts";
import { type Book, openBook, tabsOf } from "./package/book.ts";
import { Package } from "./package/package.ts";
import { contentType, TRANSITIONAL } from "./package/vocabulary.ts";
import { readBook } from "./read/workbook.ts";
import { restructure } from "./restructure/restructure.ts";
import type { ShiftLog } from "./shift-log.ts";
import { writeCalculation } from "./write/calculation.ts";
import { removeOldComments } from "./write/comments.ts";
import { writeStoredParts } from "./write/custom-xml.ts";
import { writeNames } from "./write/names.ts";
import type { Saving } from "./write/saving.ts";
import { ensureStyleSheet, StyleNumbers } from "./write/styles.ts";
import { activateVisibleTab, addTab, deselect, orderTabs } from "./write/tabs.ts";
import { writeWorksheet } from "./write/worksheet.ts";
import { element, type XmlElement } from "./xml/element.ts";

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
function writeSheets(saving: Saving): void {
  const worksheets = saving.now.sheets.map((sheet) => writeSheet(sheet, saving));
  const waiting = [...worksheets];
  const entries = tabsOf(saving.book).map(({ entry }) => (worksheets.includes(entry) && waiting.shift()) || entry);
  orderTabs(saving.book, entries);
  activateVisibleTab(saving.book, tabsOf(saving.book));
}

/** A workbook with no sheets yet. */
function blankBook({ date1904, defaultFont }: Snapshot): Book {
  const book = { parts: new Package(new Archive()), path: "xl/workbook.xml" };
  const root = element("workbook", { xmlns: TRANSITIONAL.main, "xmlns:r": TRANSITIONAL.relationships }, [
    element("workbookPr", { date1904: date1904 || undefined }),
  ]);
  book.parts.put(book.path, contentType("sheet.main"), root);
  book.parts.relate("", `${TRANSITIONAL.relationships}/officeDocument`, book.path);
  ensureStyleSheet(book, defaultFont);
  return book;
}

/**
 * The file `original`, which reads as `saved`, patched to hold `now`. All that did not change stays byte for byte.
 * `shifts` are the inserts and deletes that led from one to the other.
 * Without an original, `saved` is ignored and the whole of `now` is written to a new file.
 */
export async function writeWorkbook(
  original: Uint8Array | undefined,
  saved: Snapshot,
  now: Snapshot,
  shifts: ShiftLog = new Map(),
): Promise<Uint8Array> {
  if (!now.sheets.some(({ visibility }) => visibility === "visible"))
    refuse(`Cannot save ${now.name}: a workbook needs a visible sheet. Add or unhide one.`);
  const book = original ? openBook(original) : blankBook(now);
  const opened = original ? saved : emptySnapshot(now.name);
  const isRestructured = restructure(book, opened, now, shifts);
  const saving: Saving = {
    book,
    opened,
    // Read again, so that comparing mends whatever the file's shift left otherwise than the Snapshot's.
    saved: isRestructured ? readBook(book, now.name).snapshot : opened,
    now,
    styles: new StyleNumbers(book),
    contentsChanged: isRestructured,
    formulasRemoved: isRestructured,
  };
  for (const write of [removeOldComments, writeSheets, writeNames, writeCalculation, writeStoredParts]) write(saving);
  return book.parts.toBytes();
}
