import { PARTS_NAMESPACE, partsToXml } from "../../../workbook/parts/xml.ts";
import { namespacesOf } from "../package/vocabulary.ts";
import { findStoredParts } from "../read/workbook.ts";
import { element, parseXml } from "../xml/element.ts";
import type { Saving } from "./saving.ts";

const PROPERTIES_TYPE = "application/vnd.openxmlformats-officedocument.customXmlProperties+xml";
/** It has to be unique only within the file. */
const ITEM_ID = "{6C1F0A52-8E3B-4D77-9A41-C2055F007C01}";

export function writeStoredParts({ book, saved, now }: Saving): void {
  const xml = partsToXml(now.parts);
  if (xml === partsToXml(saved.parts)) return;
  const { parts } = book;
  const existing = findStoredParts(book)?.link;
  if (existing && Object.keys(now.parts).length === 0) {
    parts.unrelate(book.path, existing);
    return;
  }
  const path = existing?.path ?? parts.unusedPath("customXml/item");
  parts.put(path, "application/xml", parseXml(xml));
  if (existing) return;
  const { relationships, customXml } = namespacesOf(book);
  const schemas = element("schemaRefs", {}, [element("schemaRef", { "ds:uri": PARTS_NAMESPACE })]);
  const properties = element("ds:datastoreItem", { "ds:itemID": ITEM_ID, "xmlns:ds": customXml }, [schemas]);
  const propertiesPath = parts.unusedPath("customXml/itemProps");
  parts.put(propertiesPath, PROPERTIES_TYPE, properties);
  parts.relate(path, `${relationships}/customXmlProps`, propertiesPath);
  parts.relate(book.path, `${relationships}/customXml`, path);
}
