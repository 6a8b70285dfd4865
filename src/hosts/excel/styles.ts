import type { Cell, Snapshot } from "../../workbook/snapshot.ts";
import { type Border, changeStyle, type Style, type StyleChange, styleKey } from "../../workbook/style.ts";
import {
  AUTOMATIC_COLOR,
  BORDER_LINES,
  BORDER_SIDES,
  fromExcel,
  HORIZONTALS,
  keysOf,
  UNDERLINES,
  VERTICALS,
} from "./vocabulary.ts";

export const STYLE_PROPERTIES: Excel.CellPropertiesLoadOptions = {
  format: {
    font: { name: true, size: true, color: true, bold: true, italic: true, underline: true, strikethrough: true },
    fill: { color: true, pattern: true, tintAndShade: true },
    borders: { style: true, weight: true, color: true },
    horizontalAlignment: true,
    verticalAlignment: true,
    wrapText: true,
    indentLevel: true,
    protection: true,
  },
};

const interned = new Map<string, Style | undefined>();
const approximations = new WeakMap<Style, readonly (keyof Style)[]>();

/** Equal styles are one object, so cells share them and compare by identity. */
function intern(change: StyleChange, approximate: readonly (keyof Style)[] = []): Style | undefined {
  const style = changeStyle(undefined, change) ?? (approximate.length > 0 ? {} : undefined);
  const key = styleKey(style) + approximate.join();
  if (!interned.has(key)) {
    interned.set(key, style);
    if (style) approximations.set(style, approximate);
  }
  return interned.get(key);
}

/** The keys for which Excel holds more than a Style can say, such as a gradient, so that undo would simplify them. */
export const approximateKeys = (style: Style | undefined): readonly (keyof Style)[] =>
  (style && approximations.get(style)) ?? [];

const numberStyles = new Map<string, Style | undefined>([["General", undefined]]);

export function withNumberFormat(style: Style | undefined, numberFormat = "General"): Style | undefined {
  if ((style?.numberFormat ?? "General") === numberFormat) return style;
  if (style) return intern({ ...style, numberFormat: unless("General", numberFormat) }, approximateKeys(style));
  if (!numberStyles.has(numberFormat)) numberStyles.set(numberFormat, intern({ numberFormat }));
  return numberStyles.get(numberFormat);
}

function unless<Setting>(usual: Setting, setting: Setting | undefined): NonNullable<Setting> | null {
  return setting === usual || !setting ? null : setting;
}

const colorOf = (color: string | undefined) => unless(AUTOMATIC_COLOR, color?.toUpperCase());

/** No fill reads as white too, and the pattern tells them apart. Where that is null for both, the tint does. */
function fillOf({ color, pattern, tintAndShade }: Excel.CellPropertiesFill = {}): string | null {
  if (pattern === "None") return null;
  return unless(pattern || typeof tintAndShade === "number" ? "" : "#FFFFFF", color?.toUpperCase());
}

function exactLine({ style, weight }: Excel.CellBorder) {
  return keysOf(BORDER_LINES).find(
    (line) => BORDER_LINES[line].style === style && (style === "Double" || BORDER_LINES[line].weight === weight),
  );
}

function borderOf(border: Excel.CellBorder = {}): Border | null {
  if (!border.style || border.style === "None") return null;
  const color = colorOf(border.color);
  return { line: exactLine(border) ?? "dashed", ...(color && { color }) };
}

const FONT_KEYS = [
  ["name", "fontName"],
  ["size", "fontSize"],
  ["color", "fontColor"],
  ["bold", "bold"],
  ["italic", "italic"],
  ["underline", "underline"],
  ["strikethrough", "strikethrough"],
] as const;

export const hasMixedFonts = ({ value, formula, style }: Cell): boolean =>
  typeof value === "string" &&
  formula === undefined &&
  FONT_KEYS.some(([, key]) => approximateKeys(style).includes(key));

function approximateIn({ font, fill, borders }: Excel.CellPropertiesFormat): (keyof Style)[] {
  // A font property is null when it varies within the cell's text.
  const mixed = FONT_KEYS.filter(([theirs]) => font?.[theirs] === null).map(([, ours]) => ours);
  const patterned = fill?.pattern && fill.pattern !== "None" && fill.pattern !== "Solid";
  const fancy = BORDER_SIDES.filter(({ side }) => borderOf(borders?.[side]) && !exactLine(borders?.[side] ?? {}));
  return [...mixed, ...(patterned ? ["fill" as const] : []), ...fancy.map(({ key }) => key)];
}

/** All but the number format, which Excel does not count among a cell's properties. */
export function styleOf(format: Excel.CellPropertiesFormat, usual: Snapshot["defaultFont"]): Style | undefined {
  const { font = {}, borders = {} } = format;
  const change: StyleChange = {
    fontName: unless(usual.name, font.name),
    fontSize: unless(usual.size, font.size),
    fontColor: colorOf(font.color),
    bold: font.bold || null,
    italic: font.italic || null,
    underline: fromExcel(UNDERLINES, font.underline) ?? null,
    strikethrough: font.strikethrough || null,
    fill: fillOf(format.fill),
    horizontal: fromExcel(HORIZONTALS, format.horizontalAlignment) ?? null,
    vertical: fromExcel(VERTICALS, format.verticalAlignment) ?? null,
    wrap: format.wrapText || null,
    indent: format.indentLevel || null,
    unlocked: format.protection?.locked === false || null,
    ...Object.fromEntries(BORDER_SIDES.map(({ key, side }) => [key, borderOf(borders[side])])),
  };
  return intern(change, approximateIn(format));
}
