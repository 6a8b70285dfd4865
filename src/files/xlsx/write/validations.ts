import { groupBy } from "../../../base/lists.ts";
import type { Rect } from "../../../formula/rect.ts";
import type { Validation, ValidationRule } from "../../../workbook/rules.ts";
import { sameRecord } from "../../../workbook/same-data.ts";
import { storedRange, storedRanges } from "../addresses.ts";
import { ORDER } from "../package/vocabulary.ts";
import { formulaHolders, writtenFor } from "../read/rules.ts";
import { findValidations, readValidationRule } from "../read/validations.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { encodeLabel } from "../xml/escape.ts";
import { parseSource } from "../xml/source.ts";
import { dropEmptyExtension, ensureExtension, fitted, writeFormulas } from "./rule-elements.ts";
import type { Saving } from "./saving.ts";

function entryFor(rule: ValidationRule, worksheet: XmlElement, { book, now }: Saving): XmlElement {
  const original = parseSource(rule.source).child("dataValidation");
  const holders = rule.formulas.map((_, index) => element(`formula${index + 1}`, {}, "0"));
  const entry =
    original && formulaHolders(original).length === holders.length
      ? fitted(original, worksheet, book)
      : element("dataValidation", { allowBlank: true, showInputMessage: true, showErrorMessage: true }, holders);
  const old = readValidationRule(entry);
  if (rule.type !== old.type) entry.set({ type: rule.type === "any" ? undefined : rule.type });
  if (rule.operator !== old.operator) entry.set({ operator: rule.operator });
  if (rule.prompt !== old.prompt)
    entry.set({ prompt: rule.prompt && encodeLabel(rule.prompt), showInputMessage: true });
  if (rule.message !== old.message) entry.set({ error: rule.message && encodeLabel(rule.message) });
  writeFormulas(formulaHolders(entry), rule.formulas, now);
  return entry;
}

/** Ranges share an element when their rule reads the same from any cell. */
function grouped(validations: Iterable<Validation>): { rule: ValidationRule; rects: Rect[] }[] {
  const groups = groupBy(validations, ({ rect, rule }) => {
    const isFixed = writtenFor(rule, rect, { ...rect, top: rect.top + 1, left: rect.left + 1 }) === rule;
    return JSON.stringify([rule, isFixed || rect]);
  });
  return [...groups.values()].map((group) => ({ rule: group[0].rule, rects: group.map(({ rect }) => rect) }));
}

function addValidation(worksheet: XmlElement, entry: XmlElement, rects: readonly Rect[]): XmlElement {
  const newer = entry.child("sqref")?.setContent(storedRanges(rects));
  const list = newer
    ? ensureExtension(worksheet, "dataValidations")
    : worksheet.ensure("dataValidations", ORDER.worksheet);
  list.add(newer ? entry : entry.set({ sqref: storedRanges(rects) }));
  return list;
}

/** An element stays as it is while all of its ranges do. */
export function writeValidations(worksheet: XmlElement, validations: readonly Validation[], saving: Saving): void {
  const unwritten = new Map(validations.map((validation) => [storedRange(validation.rect), validation]));
  const changed = new Set<XmlElement>();
  for (const { list, entry, validations: stored } of findValidations(worksheet)) {
    if (stored.every((old) => sameRecord(old, unwritten.get(storedRange(old.rect))))) {
      for (const { rect } of stored) unwritten.delete(storedRange(rect));
    } else {
      list.remove(entry);
      changed.add(list);
    }
  }
  for (const { rule, rects } of grouped(unwritten.values())) {
    changed.add(addValidation(worksheet, entryFor(rule, worksheet, saving), rects));
  }
  for (const list of changed) worksheet.removeIfEmpty(list.set({ count: list.children().length }));
  dropEmptyExtension(worksheet, "dataValidations");
}
