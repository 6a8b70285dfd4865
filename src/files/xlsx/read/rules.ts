import { enclose, type Rect } from "../../../formula/rect.ts";
import { mapRule } from "../../../workbook/formulas.ts";
import type { Comparison } from "../../../workbook/rules.ts";
import { topLeft } from "../../../workbook/shift/rules.ts";
import { sharedFormula } from "../formulas/shared.ts";
import { shownFormula } from "../formulas/shown.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";

const COMPARISONS: readonly Comparison[] = [
  "between",
  "notBetween",
  "equal",
  "notEqual",
  "greaterThan",
  "greaterThanOrEqual",
  "lessThan",
  "lessThanOrEqual",
];

export const comparisonOf = (rule: XmlElement): Comparison =>
  COMPARISONS.find((comparison) => comparison === rule.get("operator")) ?? "between";

/** A file writes a rule's formulas for the top-left corner of the box around all of its ranges. */
export const boxAround = (rects: readonly Rect[]): Rect => rects.reduce(enclose);

/** The rule as it is written for another corner. Unlike a cell's, its references wrap around the edge of the grid. */
export function writtenFor<Rule extends { readonly formulas: readonly string[] }>(
  rule: Rule,
  from: Rect,
  to: Rect,
): Rule {
  if (from.top === to.top && from.left === to.left) return rule;
  return mapRule(rule, (formula) => sharedFormula(formula, topLeft(from))(topLeft(to)));
}

export const formulaIn = (holder: XmlElement): string => shownFormula(decodeText(holder.get("val") ?? holder.text));

/** The elements that hold a rule's formulas. The thresholds of a scale count when they are not plain numbers. */
export function formulaHolders(rule: XmlElement): XmlElement[] {
  return rule.children().flatMap((child) => {
    if (/^(f|formula[12]?)$/.test(child.name)) return child.child("f") ?? (child.text ? child : []);
    if (child.name !== "cfvo") return formulaHolders(child);
    const holder = child.child("f") ?? child;
    return Number.isNaN(Number(holder.get("val") ?? holder.text)) ? holder : [];
  });
}

/** A list of the rules that Excel 2007 could not read, such as those that refer to another sheet. */
interface Extension {
  readonly list: XmlElement;
  /** Outermost first, down to the list. */
  readonly ancestors: readonly XmlElement[];
}

export function findExtension(worksheet: XmlElement, name: string): Extension | undefined {
  for (const holder of worksheet.child("extLst")?.children() ?? []) {
    const list = holder.child(name);
    if (list) return { list, ancestors: [worksheet, holder, list] };
  }
  return undefined;
}
