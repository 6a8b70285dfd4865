import type { DefinedName } from "../../workbook/snapshot.ts";
import { storedFormula } from "../formulas/stored.ts";
import { tabsOf } from "../package/book.ts";
import { ORDER } from "../package/vocabulary.ts";
import { readName } from "../read/workbook.ts";
import { element } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import type { Saving } from "./saving.ts";

const BUILT_IN = /^(Print_Area|Print_Titles|Criteria|Extract|Database|Consolidate_Area|Sheet_Title)$/;

const keyOf = ({ sheet, name }: DefinedName): string => `${sheet ?? ""}[${name}`;

/** An entry that stays keeps its comment and other attributes. */
export function writeNames({ book, now }: Saving): void {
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
  if (list.children().length === 0) workbook.remove(list);
  else if (!workbook.child("definedNames")) workbook.add(list, ORDER.workbook);
}
