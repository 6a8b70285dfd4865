import { quoteSheet } from "../../../formula/address.ts";
import { sameData } from "../../../workbook/same-data.ts";
import type { DefinedName } from "../../../workbook/snapshot.ts";
import { anchoredRange, storedRange } from "../addresses.ts";
import { storedFormula } from "../formulas/stored.ts";
import { type Tab, tabsOf } from "../package/book.ts";
import { ORDER } from "../package/vocabulary.ts";
import { readName } from "../read/workbook.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import type { Saving } from "./saving.ts";

const BUILT_IN = /^(Print_Area|Print_Titles|Criteria|Extract|Database|Consolidate_Area|Sheet_Title)$/;

const FILTER_NAME = "_xlnm._FilterDatabase";

const keyOf = ({ sheet, name }: DefinedName): string => `${sheet ?? ""}[${name}`;

/** Excel keeps a hidden name for the range of each sheet's filter. */
function writeFilterNames(list: XmlElement, tabs: readonly Tab[], { saved, now }: Saving): void {
  for (const { id, name, filter } of now.sheets) {
    if (sameData(filter?.rect, saved.sheets.find((sheet) => sheet.id === id)?.filter?.rect)) continue;
    const localSheetId = tabs.findIndex((tab) => tab.name === name);
    const local = list.children().filter((entry) => entry.number("localSheetId") === localSheetId);
    list.remove(...local.filter((entry) => entry.get("name") === FILTER_NAME));
    if (!filter) continue;
    const range = `${quoteSheet(name)}!${anchoredRange(storedRange(filter.rect))}`;
    list.add(element("definedName", { name: FILTER_NAME, localSheetId, hidden: true }, encodeText(range)));
  }
}

/** An entry that stays keeps its comment and other attributes. */
export function writeNames(saving: Saving): void {
  const { book, now } = saving;
  const workbook = book.parts.xml(book.path);
  const tabs = tabsOf(book);
  const list = workbook.child("definedNames") ?? element("definedNames");
  const wanted = new Map(now.names.map((name) => [keyOf(name), name]));
  const unwritten = new Set(wanted.values());
  const stored = (formula: string) => encodeText(storedFormula(formula, { snapshot: now }));
  for (const entry of list.children()) {
    const old = readName(entry, tabs);
    const name = old && wanted.get(keyOf(old));
    if (old && !name) list.remove(entry);
    if (!name || !unwritten.delete(name)) continue;
    if (name.formula !== old.formula) entry.setContent(stored(name.formula));
    if (name.hidden !== old.hidden) entry.set({ hidden: name.hidden });
  }
  for (const { name, formula, sheet, hidden } of unwritten) {
    const localSheetId = sheet === undefined ? undefined : tabs.findIndex((tab) => tab.name === sheet);
    if (localSheetId === -1) continue;
    const attributes = { name: BUILT_IN.test(name) ? `_xlnm.${name}` : name, localSheetId, hidden };
    list.add(element("definedName", attributes, stored(formula)));
  }
  writeFilterNames(list, tabs, saving);
  if (list.children().length === 0) workbook.remove(list);
  else if (!workbook.child("definedNames")) workbook.add(list, ORDER.workbook);
}
