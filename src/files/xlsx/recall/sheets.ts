import { sameName } from "../../../formula/address.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { type Book, tabsOf } from "../package/book.ts";
import { copyPart } from "../package/copy.ts";
import { namespacesOf } from "../package/vocabulary.ts";
import { deselect, listTab } from "../write/tabs.ts";
import type { Removed } from "./record.ts";

function reinstate(book: Book, { parts }: Removed, path: string, name: string): string {
  // Tables and pivot tables need numbers in this file, and come back one by one.
  const own = copyPart(parts, book.parts, path, ({ kind }) => kind !== "table" && kind !== "pivotTable");
  deselect(book, own);
  const worksheet = book.parts.xml(own);
  // Columns name their formats by number, which another program's save may have changed.
  worksheet.remove(worksheet.child("tableParts"), worksheet.child("cols"));
  // Saving gives it its name. Until then it needs one that no other tab has.
  const isTaken = tabsOf(book).some((tab) => sameName(tab.name, name));
  const link = book.parts.relate(book.path, `${namespacesOf(book).relationships}/worksheet`, own);
  listTab(book, isTaken ? `${name} ${link}` : name, link);
  return own;
}

/**
 * Puts back, without their cells, the sheets that an undo has restored and the file no longer has: with their pictures,
 * controls, print settings and views. Returns the path of each, by its id.
 */
export function reinstateSheets(book: Book, saved: Snapshot, now: Snapshot, records: readonly Removed[]) {
  const paths = new Map<string, string>();
  for (const { id } of now.sheets.filter((sheet) => !saved.sheets.some((other) => other.id === sheet.id))) {
    // A restored sheet whose id has since been taken has it with a plus sign.
    const isIt = ({ path, isWhole }: Removed["sheets"][number]) => isWhole && path === id.replace(/\++$/, "");
    const record = records.findLast(({ sheets }) => sheets.some(isIt));
    const sheet = record?.sheets.find(isIt);
    if (record && sheet) paths.set(id, reinstate(book, record, sheet.path, sheet.name));
  }
  return paths;
}
