import { attempt } from "es-toolkit";
import { emptySheet, type LinkedBook } from "../../../workbook/snapshot.ts";
import type { Book } from "../package/book.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { type SheetContext, withSheetData } from "./sheet-data.ts";

function readLinkedBook(link: XmlElement, context: SheetContext): LinkedBook {
  const entries = (list: string) => link.child("externalBook")?.child(list)?.children() ?? [];
  const sheetNames = entries("sheetNames").map((entry) => decodeText(entry.get("val") ?? ""));
  const sheetOf = (entry: XmlElement) => sheetNames[entry.number("sheetId") ?? -1];
  return {
    sheets: entries("sheetDataSet").map((data) => {
      const name = sheetOf(data) ?? "";
      return { name, rows: withSheetData(emptySheet(name, name), data.toXml(), context).rows };
    }),
    names: entries("definedNames").map((entry) => ({
      name: decodeText(entry.get("name") ?? ""),
      formula: decodeText(entry.get("refersTo") ?? "").replace(/^=?/, "="),
      sheet: sheetOf(entry),
    })),
  };
}

/** What the file keeps of each workbook that it links to, in the order of the numbers in `[1]Rates!B2`. */
export function readLinkedBooks({ parts, path }: Book, context: SheetContext): LinkedBook[] {
  const links = parts.related(path, "externalLink");
  return (parts.xml(path).child("externalReferences")?.children() ?? []).map(({ relationshipId }) => {
    const link = links.find(({ id }) => id === relationshipId);
    // A damaged link costs only its values: the formulas that use it keep their saved results.
    const [, book] = attempt(
      () => link && readLinkedBook(parts.xml(link.path), { ...context, strings: [], richCells: [] }),
    );
    return book ?? { sheets: [], names: [] };
  });
}
