import type { Snapshot } from "../../../workbook/snapshot.ts";
import { storedFormula } from "../formulas/stored.ts";
import type { Book } from "../package/book.ts";
import { namespacesOf, ORDER } from "../package/vocabulary.ts";
import { findExtension, formulaIn } from "../read/rules.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";

const EXTENSION_IDS = {
  conditionalFormattings: "{78C0D931-6437-407d-A8EE-F0AAD7539E65}",
  dataValidations: "{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}",
  sparklineGroups: "{05C60535-1F16-4fd2-B633-F4F36F0B64E0}",
};
export const X14 = { "xmlns:x14": "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main" };
export const XM = { "xmlns:xm": "http://schemas.microsoft.com/office/excel/2006/main" };

export function ensureExtension(worksheet: XmlElement, name: keyof typeof EXTENSION_IDS): XmlElement {
  const existing = findExtension(worksheet, name)?.list;
  if (existing) return existing;
  const list = element(`x14:${name}`);
  worksheet.ensure("extLst", ORDER.worksheet).add(element("ext", { uri: EXTENSION_IDS[name], ...X14 }, [list]));
  return list;
}

/** Excel repairs a file that has an empty list of rules. */
export function dropEmptyExtension(worksheet: XmlElement, name: keyof typeof EXTENSION_IDS): void {
  const extensions = worksheet.child("extLst");
  const emptied = extensions?.children().find((holder) => holder.child(name)?.children().length === 0);
  if (!emptied) return;
  extensions?.remove(emptied);
  worksheet.removeIfEmpty(extensions);
}

/** A source has no prefix unless its sheet had, and the sheet that it goes to may have no default namespace. */
export const fitted = (original: XmlElement, worksheet: XmlElement, book: Book): XmlElement =>
  worksheet.get("xmlns") ? original : original.set({ xmlns: namespacesOf(book).main });

/** Gives each holder its formula. One that has it already keeps the file's spelling. */
export function writeFormulas(holders: readonly XmlElement[], formulas: readonly string[], snapshot: Snapshot): void {
  for (const [index, holder] of holders.entries()) {
    const formula = formulas[index];
    if (formula === undefined || formula === formulaIn(holder)) continue;
    const stored = encodeText(storedFormula(formula, { snapshot }));
    if (holder.name === "cfvo") holder.set({ val: stored });
    else holder.setContent(stored);
  }
}
