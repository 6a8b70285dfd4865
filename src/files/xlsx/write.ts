import { refuse } from "../../workbook/errors.ts";
import { mapShared, patched } from "../../workbook/same-data.ts";
import { emptySheet, emptySnapshot, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { Archive } from "./package/archive.ts";
import { type Book, openBook, tabsOf } from "./package/book.ts";
import { Package } from "./package/package.ts";
import { contentType, TRANSITIONAL } from "./package/vocabulary.ts";
import { readBook } from "./read/workbook.ts";
import { needsRecord, openRecord, recordOf, removalsIn } from "./recall/record.ts";
import { reinstateSheets } from "./recall/sheets.ts";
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

/** What has been done since a file was opened, that a Snapshot does not show. */
export interface History {
  readonly shifts: ShiftLog;
  /** Those of the `recall` edits, oldest first. */
  readonly records: readonly string[];
}

export const NO_HISTORY: History = { shifts: new Map(), records: [] };

function patchedBook(original: Uint8Array | undefined, saved: Snapshot, wanted: Snapshot, history: History): Book {
  const book = original ? openBook(original) : blankBook(wanted);
  const records = original ? history.records.map(openRecord) : [];
  const paths = reinstateSheets(book, saved, wanted, records);
  const pathOf = (id: string) => paths.get(id) ?? id;
  const now = { ...wanted, sheets: mapShared(wanted.sheets, (sheet) => patched(sheet, { id: pathOf(sheet.id) })) };
  const shifts = new Map([...history.shifts].map(([id, list]) => [pathOf(id), list]));
  const read = () => readBook(book, now.name).snapshot;
  const opened = original ? (paths.size > 0 ? read() : saved) : emptySnapshot(now.name);
  const isRestructured = restructure(book, opened, now, shifts, records);
  const saving: Saving = {
    book,
    opened,
    // Read again, so that comparing mends whatever the file's shift left otherwise than the Snapshot's.
    saved: isRestructured ? read() : opened,
    now,
    records,
    styles: new StyleNumbers(book),
    contentsChanged: isRestructured,
    formulasRemoved: isRestructured,
  };
  for (const write of [removeOldComments, writeSheets, writeNames, writeCalculation, writeStoredParts]) write(saving);
  return book;
}

/**
 * The file `original`, which reads as `saved`, patched to hold `now`. All that did not change stays byte for byte.
 * Without an original, `saved` is ignored and the whole of `now` is written to a new file.
 */
export async function writeWorkbook(
  original: Uint8Array | undefined,
  saved: Snapshot,
  now: Snapshot,
  history = NO_HISTORY,
): Promise<Uint8Array> {
  if (!now.sheets.some(({ visibility }) => visibility === "visible"))
    refuse(`Cannot save ${now.name}: a workbook needs a visible sheet. Add or unhide one.`);
  return patchedBook(original, saved, now, history).parts.toBytes();
}

/** The record that an undo needs, once the file has been saved without what the transaction removes. */
export function recordRemovals(original: Uint8Array, saved: Snapshot, transaction: Transaction, history: History) {
  const found = removalsIn(transaction);
  const removals = found.length > 0 ? found.filter(needsRecord(openBook(original))) : [];
  return removals.length > 0
    ? recordOf(patchedBook(original, saved, transaction.before, history), removals)
    : undefined;
}
