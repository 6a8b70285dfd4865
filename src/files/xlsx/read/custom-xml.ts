import { PARTS_NAMESPACE, partsFromXml } from "../../../workbook/parts/xml.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import type { Book } from "../package/book.ts";
import type { Relationship } from "../package/package.ts";

/** Crossfoot's own documents, and which of the file's custom XML parts holds them. */
export function findStoredParts(book: Book): { link: Relationship; stored: Snapshot["parts"] } | undefined {
  for (const link of book.parts.related(book.path, "customXml")) {
    const xml = book.parts.text(link.path);
    if (xml.includes(PARTS_NAMESPACE)) return { link, stored: partsFromXml(xml) ?? {} };
  }
  return undefined;
}
