import type { Validation, ValidationRule } from "../../../workbook/rules.ts";
import { parseRanges } from "../addresses.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { sourceOf } from "../xml/source.ts";
import { boxAround, comparisonOf, findExtension, formulaHolders, formulaIn, writtenFor } from "./rules.ts";

interface StoredValidation {
  readonly list: XmlElement;
  readonly entry: XmlElement;
  /** One for each of its ranges. */
  readonly validations: readonly Validation[];
}

const COMPARING = ["whole", "decimal", "date", "time", "textLength"] as const;

function hasUnusualSettings(entry: XmlElement): boolean {
  const stops = entry.flag("showErrorMessage") && (entry.get("errorStyle") ?? "stop") === "stop";
  const hasTitle = Boolean(entry.get("promptTitle") || entry.get("errorTitle"));
  // Despite its name, `showDropDown` hides the list.
  return !stops || !entry.flag("allowBlank") || hasTitle || entry.flag("showDropDown");
}

export function readValidationRule(entry: XmlElement): ValidationRule {
  const stored = entry.get("type");
  const comparing = COMPARING.find((type) => type === stored);
  const [prompt, message] = [entry.get("prompt"), entry.get("error")];
  return {
    type: comparing ?? (stored === "list" || stored === "custom" ? stored : "any"),
    ...(comparing && { operator: comparisonOf(entry) }),
    formulas: formulaHolders(entry).map(formulaIn),
    ...(prompt && { prompt: decodeText(prompt) }),
    ...(message && { message: decodeText(message) }),
    ...(hasUnusualSettings(entry) && { partial: true }),
  };
}

function readEntry(entry: XmlElement, ancestors: readonly XmlElement[]): Validation[] {
  const rects = parseRanges(entry.get("sqref") ?? entry.child("sqref")?.text);
  if (rects.length === 0) return [];
  // Every range gets the source, so it must not list them all.
  const placeless = entry.clone().set({ sqref: undefined });
  placeless.child("sqref")?.setContent("");
  const [rule, box] = [{ ...readValidationRule(entry), source: sourceOf([placeless], ancestors) }, boxAround(rects)];
  return rects.map((rect) => ({ rect, rule: writtenFor(rule, box, rect) }));
}

export function findValidations(worksheet: XmlElement): StoredValidation[] {
  const older = worksheet.children("dataValidations").map((list) => ({ list, ancestors: [worksheet] }));
  return [...older, findExtension(worksheet, "dataValidations") ?? []]
    .flat()
    .flatMap(({ list, ancestors }) =>
      list.children("dataValidation").map((entry) => ({ list, entry, validations: readEntry(entry, ancestors) })),
    );
}
