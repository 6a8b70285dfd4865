import type { Book } from "../package/book.ts";
import { folderOf } from "../package/paths.ts";
import { ensurePart, ORDER } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";

const DYNAMIC_ARRAY = "XLDAPR";
const FOLLOWS_CELL_THROUGH =
  "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign coerce";

/** The position of the first entry that matches, which is added if there is none. */
function ensureEntry(list: XmlElement, matches: (entry: XmlElement) => boolean, entry: XmlElement): number {
  const entries = list.children().filter(({ name }) => name !== "extLst");
  const found = entries.findIndex(matches);
  if (found >= 0) return found;
  list.set({ count: entries.length + 1 }).add(entry, [entry.name, "extLst"]);
  return entries.length;
}

function dynamicProperties(): XmlElement {
  const namespace = "http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray";
  const properties = element("xda:dynamicArrayProperties", {
    "xmlns:xda": namespace,
    fDynamic: true,
    fCollapsed: false,
  });
  const extension = element("ext", { uri: "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}" }, [properties]);
  return element("bk", {}, [element("extLst", {}, [extension])]);
}

const isExpanded = (block: XmlElement): boolean =>
  block.descendants("dynamicArrayProperties").some((array) => array.flag("fDynamic") && !array.flag("fCollapsed"));

/** The `cm` number that marks an array formula as a dynamic one. The metadata for it is added if the file lacks it. */
export function dynamicArrayMark(book: Book): number {
  const root = ensurePart(book, book.path, "sheetMetadata", `${folderOf(book.path)}metadata.xml`, "metadata");
  const isOurs = (entry: XmlElement) => entry.get("name") === DYNAMIC_ARRAY;
  const flags = Object.fromEntries(FOLLOWS_CELL_THROUGH.split(" ").map((flag) => [flag, true]));
  const type = element("metadataType", { name: DYNAMIC_ARRAY, minSupportedVersion: 120000, ...flags, cellMeta: true });
  const t = ensureEntry(root.ensure("metadataTypes", ORDER.metadata), isOurs, type) + 1;
  const blocks =
    root.children("futureMetadata").find(isOurs) ??
    root.add(element("futureMetadata", { name: DYNAMIC_ARRAY }), ORDER.metadata);
  const v = ensureEntry(blocks, isExpanded, dynamicProperties());
  const pointsThere = (block: XmlElement) =>
    block.children("rc").some((rc) => rc.number("t") === t && rc.number("v") === v);
  const record = element("bk", {}, [element("rc", { t, v })]);
  return ensureEntry(root.ensure("cellMetadata", ORDER.metadata), pointsThere, record) + 1;
}
