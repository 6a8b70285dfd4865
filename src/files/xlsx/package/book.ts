import { SAVE_AS_XLSX, UnreadableFile } from "../limits.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { Archive } from "./archive.ts";
import { Package, type Relationship } from "./package.ts";

/** A package that holds a workbook, and the path of its workbook part. */
export interface Book {
  readonly parts: Package;
  readonly path: string;
}

/** One of the workbook's tabs: a worksheet, or a chart, dialog or macro sheet. */
export interface Tab {
  readonly name: string;
  readonly entry: XmlElement;
  readonly link: Relationship | undefined;
}

export function openBook(zip: Uint8Array): Book {
  const parts = new Package(new Archive(zip));
  const path = parts.related("", "officeDocument")[0]?.path;
  if (path?.endsWith(".bin")) throw new UnreadableFile(`it is a binary workbook (.xlsb). ${SAVE_AS_XLSX}`);
  if (!path && parts.has("content.xml")) throw new UnreadableFile(`it is an OpenDocument file. ${SAVE_AS_XLSX}`);
  if (!path || parts.xml(path).name !== "workbook") {
    throw new UnreadableFile(
      "it is a zip archive or a document, with no workbook in it. Choose an .xlsx or .xlsm file.",
    );
  }
  return { parts, path };
}

export function tabsOf({ parts, path }: Book): Tab[] {
  const links = new Map(parts.related(path).map((link) => [link.id, link]));
  return (parts.xml(path).child("sheets")?.children("sheet") ?? []).map((entry) => ({
    name: decodeText(entry.get("name") ?? ""),
    entry,
    link: links.get(entry.relationshipId ?? ""),
  }));
}

/** The parts of one kind that any tab points to. */
export const partsOfTabs = (book: Book, kind: string): Relationship[] =>
  tabsOf(book).flatMap(({ link }) => (link ? book.parts.related(link.path, kind) : []));
