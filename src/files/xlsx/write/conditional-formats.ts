import { groupBy } from "../../../base/lists.ts";
import type { ConditionalFormat } from "../../../workbook/rules.ts";
import { sameData, sameRecord } from "../../../workbook/same-data.ts";
import { storedRanges } from "../addresses.ts";
import { ORDER } from "../package/vocabulary.ts";
import { findFormats, readLook, type StoredFormat } from "../read/conditional-formats.ts";
import { boxAround, findExtension, formulaHolders, writtenFor } from "../read/rules.ts";
import { element, type XmlElement } from "../xml/element.ts";
import { parseSource } from "../xml/source.ts";
import { dropEmptyExtension, ensureExtension, fitted, writeFormulas, XM } from "./rule-elements.ts";
import type { Saving } from "./saving.ts";
import { rgb } from "./style-elements.ts";

interface RuleElements {
  readonly rule: XmlElement;
  readonly twin?: XmlElement;
  readonly holders: readonly XmlElement[];
}

const isExtension = (rule: XmlElement): boolean => rule.get("id") !== undefined || rule.descendants("f").length > 0;

function newScale({ type, colors = [] }: ConditionalFormat): RuleElements {
  const middle = type === "colorScale" && colors.length > 2 ? [element("cfvo", { type: "percentile", val: 50 })] : [];
  const thresholds = [element("cfvo", { type: "min" }), ...middle, element("cfvo", { type: "max" })];
  const scale = element(type, {}, [...thresholds, ...colors.map((color) => element("color", rgb(color)))]);
  return { rule: element("cfRule", { type }, [scale]), holders: [] };
}

/** Undefined for a kind of rule that only its source can give. */
function newRule(format: ConditionalFormat, { styles }: Saving): RuleElements | undefined {
  if (format.type === "other") return undefined;
  if (format.type === "colorScale" || format.type === "dataBar") return newScale(format);
  const holders = format.formulas.map(() => element("formula"));
  const type = format.type === "formula" ? "expression" : "cellIs";
  return { rule: element("cfRule", { type, dxfId: styles.newDifferential(format.style) }, holders), holders };
}

/** The rule that the format was read from, unless it has been changed into another. */
function originalRule(
  format: ConditionalFormat,
  worksheet: XmlElement,
  { styles, book }: Saving,
): RuleElements | undefined {
  const source = parseSource(format.source);
  const [[rule, twin], differential] = [source.children("cfRule"), source.child("dxf")];
  if (!rule) return undefined;
  const look = readLook(rule, differential, styles.read.palette);
  const holders = source.children("cfRule").flatMap(formulaHolders);
  const keepsStyle = sameData(look.style, format.style);
  const isSameKind = look.type === format.type && sameData(look.colors, format.colors);
  if (!isSameKind || holders.length !== format.formulas.length || (!keepsStyle && isExtension(rule))) return undefined;
  if (!keepsStyle) rule.set({ dxfId: styles.newDifferential(format.style) });
  else if (differential) rule.set({ dxfId: styles.differential(differential) });
  return { rule: fitted(rule, worksheet, book), twin, holders };
}

/** A rule that is split in two needs a second id. */
function addExtension(worksheet: XmlElement, rule: XmlElement, ranges: string): void {
  const list = ensureExtension(worksheet, "conditionalFormattings");
  const taken = list.descendants("cfRule").map((other) => other.get("id"));
  for (let number = 0, id = rule.get("id"); id && taken.includes(rule.get("id")); number++) {
    rule.set({ id: `${id.slice(0, -9)}${String(number).padStart(8, "0")}}` });
  }
  list.add(element("x14:conditionalFormatting", XM, [rule, element("xm:sqref", {}, ranges)]));
}

function addFormat(worksheet: XmlElement, format: ConditionalFormat, saving: Saving): XmlElement | undefined {
  const [first] = format.rects;
  const made = originalRule(format, worksheet, saving) ?? newRule(format, saving);
  if (!made || !first) return undefined;
  const [{ rule, twin, holders }, sqref] = [made, storedRanges(format.rects)];
  writeFormulas(holders, writtenFor(format, first, boxAround(format.rects)).formulas, saving.now);
  rule.set({ stopIfTrue: format.stopIfTrue, ...(format.operator && { operator: format.operator }) });
  if (twin) {
    addExtension(worksheet, twin, sqref);
    rule.descendants("id")[0]?.setContent(twin.get("id") ?? "");
  }
  if (isExtension(rule)) addExtension(worksheet, rule, sqref);
  else {
    const known = worksheet.children("conditionalFormatting").find((other) => other.get("sqref") === sqref);
    const group = known ?? worksheet.add(element("conditionalFormatting", { sqref }), ORDER.worksheet);
    group.add(rule, ["cfRule", "extLst"]);
  }
  return rule;
}

function removeFormat(worksheet: XmlElement, stored: StoredFormat): void {
  for (const { group, rule } of stored.twin ? [stored, stored.twin] : [stored]) {
    group.remove(rule);
    if (group.child("cfRule")) continue;
    worksheet.remove(group);
    findExtension(worksheet, "conditionalFormattings")?.list.remove(group);
  }
}

/** A rule that stays keeps its element, and at most changes its priority. */
export function writeFormats(worksheet: XmlElement, formats: readonly ConditionalFormat[], saving: Saving): void {
  // By their ranges, since a sheet that has been pasted over for years holds thousands.
  const unmatched = groupBy(findFormats(worksheet, saving.styles.read), ({ format }) => storedRanges(format.rects));
  const kept = formats.map((format) => {
    const candidates = unmatched.get(storedRanges(format.rects)) ?? [];
    const index = candidates.findIndex((stored) => sameRecord(stored.format, format));
    return index < 0 ? undefined : candidates.splice(index, 1)[0]?.rule;
  });
  for (const stored of [...unmatched.values()].flat()) removeFormat(worksheet, stored);
  for (const [index, format] of formats.entries()) {
    (kept[index] ?? addFormat(worksheet, format, saving))?.set({ priority: index + 1 });
  }
  dropEmptyExtension(worksheet, "conditionalFormattings");
}
