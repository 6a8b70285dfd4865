import type { ConditionalFormat } from "../../../workbook/rules.ts";
import { changeStyle } from "../../../workbook/style.ts";
import { parseRanges } from "../addresses.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { sourceOf } from "../xml/source.ts";
import type { Palette } from "./colors.ts";
import { boxAround, comparisonOf, findExtension, formulaHolders, formulaIn, writtenFor } from "./rules.ts";
import type { Styles } from "./styles.ts";

/** A rule's element, and the one that gives its ranges. */
interface PlacedRule {
  readonly group: XmlElement;
  readonly rule: XmlElement;
}

export interface StoredFormat extends PlacedRule {
  readonly format: ConditionalFormat;
  /** The newer settings of a data bar, which stand in the sheet's extensions. */
  readonly twin?: PlacedRule;
}

type Look = Omit<ConditionalFormat, "rects" | "formulas" | "source">;

const USUAL_THRESHOLDS = ["min max", "min percentile50 max"];

function readDifferential(format: XmlElement | undefined, palette: Palette): Pick<Look, "style" | "partial"> {
  const [font, pattern] = [format?.child("font"), format?.child("fill")?.child("patternFill")];
  const code = format?.child("numFmt")?.get("formatCode");
  const style = changeStyle(undefined, {
    // Unlike a cell's, a rule's solid fill is its background colour.
    fill: pattern?.get("patternType") === "none" ? undefined : palette(pattern?.child("bgColor")),
    fontColor: palette(font?.child("color")),
    bold: font?.child("b")?.flag("val", true) || undefined,
    italic: font?.child("i")?.flag("val", true) || undefined,
    numberFormat: code && decodeText(code),
  });
  const settings = [...(format?.children() ?? []), ...(font?.children() ?? [])];
  const hasMore = settings.some(({ name }) => /^(border|u|strike)$/.test(name));
  return { ...(style && { style }), ...(hasMore && { partial: true }) };
}

function readScale(type: "colorScale" | "dataBar", scale: XmlElement | undefined, palette: Palette): Look {
  const thresholds = (scale?.children("cfvo") ?? []).map((threshold) => {
    const kind = threshold.get("type");
    return kind === "percentile" ? `${kind}${threshold.get("val")}` : kind;
  });
  const colors = [...(scale?.children("color") ?? []), ...(scale?.children("fillColor") ?? [])];
  return {
    type,
    colors: colors.map((color) => palette(color) ?? "#000000"),
    ...(!USUAL_THRESHOLDS.includes(thresholds.join(" ")) && { partial: true }),
  };
}

/** What a rule does, apart from its formulas. `differential` is its format. */
export function readLook(rule: XmlElement, differential: XmlElement | undefined, palette: Palette): Look {
  const type = rule.get("type") ?? "expression";
  const stop = rule.flag("stopIfTrue") && ({ stopIfTrue: true } as const);
  if (type === "colorScale" || type === "dataBar") return { ...readScale(type, rule.child(type), palette), ...stop };
  const shown = { ...readDifferential(rule.child("dxf") ?? differential, palette), ...stop };
  if (type === "expression") return { type: "formula", ...shown };
  if (type === "cellIs") return { type: "cellValue", operator: comparisonOf(rule), ...shown };
  return { type: "other", label: type, ...shown, partial: true };
}

const rulesIn = (list: XmlElement | undefined): PlacedRule[] =>
  (list?.children("conditionalFormatting") ?? []).flatMap((group) =>
    group.children("cfRule").map((rule) => ({ group, rule })),
  );

/** Highest priority first. */
export function findFormats(worksheet: XmlElement, { differentials, palette }: Styles): StoredFormat[] {
  const extension = findExtension(worksheet, "conditionalFormattings");
  const newer = rulesIn(extension?.list);
  const older = rulesIn(worksheet).map((placed) => {
    const id = placed.rule.descendants("id")[0]?.text;
    return { ...placed, twin: id ? newer.find(({ rule }) => rule.get("id") === id) : undefined };
  });
  const alone = newer.filter((placed) => placed.rule.get("priority") && !older.some(({ twin }) => twin === placed));
  const found = [...older, ...alone].flatMap((placed: Omit<StoredFormat, "format">) => {
    const { group, rule, twin } = placed;
    const rects = parseRanges(group.get("sqref") ?? group.child("sqref")?.text);
    if (!rects[0]) return [];
    const differential = differentials[rule.number("dxfId") ?? -1];
    const format: ConditionalFormat = {
      rects,
      formulas: [rule, ...(twin ? [twin.rule] : [])].flatMap(formulaHolders).map(formulaIn),
      ...readLook(rule, differential, palette),
      source: sourceOf(
        [rule, twin?.rule, differential],
        [...(extension?.ancestors ?? [worksheet]), (twin ?? placed).group],
      ),
    };
    return { ...placed, format: writtenFor(format, boxAround(rects), rects[0]) };
  });
  return found.sort((a, b) => (a.rule.number("priority") ?? 0) - (b.rule.number("priority") ?? 0));
}
