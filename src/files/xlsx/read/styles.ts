import type { Snapshot } from "../../../workbook/snapshot.ts";
import {
  type Border,
  type BorderLine,
  changeStyle,
  type Style,
  type StyleChange,
  styleKey,
} from "../../../workbook/style.ts";
import { BUILT_IN_FORMATS, regionalFormat } from "../number-formats.ts";
import type { Book } from "../package/book.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { withoutPrefix } from "../xml/source.ts";
import { type Palette, readPalette } from "./colors.ts";

export interface Styles {
  /** By a cell's style number. Equal styles are one object. */
  readonly byIndex: readonly (Style | undefined)[];
  readonly defaultFont: Snapshot["defaultFont"];
  /** The formats of conditional rules, by number. */
  readonly differentials: readonly XmlElement[];
  readonly palette: Palette;
}

const BORDER_LINES: Record<string, BorderLine> = {
  hair: "hair",
  thin: "thin",
  medium: "medium",
  thick: "thick",
  double: "double",
  dotted: "dotted",
  dashed: "dashed",
  dashDot: "dashed",
  dashDotDot: "dashed",
  mediumDashed: "dashed",
  mediumDashDot: "dashed",
  mediumDashDotDot: "dashed",
  slantDashDot: "dashed",
};
const UNDERLINES = ["single", "double", "singleAccounting", "doubleAccounting"] as const;
const SCRIPTS = ["superscript", "subscript"] as const;
const HORIZONTALS = ["left", "center", "right", "fill", "justify", "distributed"] as const;
const VERTICALS = ["top", "center", "justify", "distributed"] as const;

const oneOf = <Word>(words: readonly Word[], text: unknown): Word | undefined => words.find((word) => word === text);
const unless = <Setting>(usual: Setting, setting: Setting | undefined) => (setting === usual ? undefined : setting);

function readFont(font: XmlElement, usual: Styles["defaultFont"], palette: Palette): StyleChange {
  const isOn = (name: string) => font.child(name)?.flag("val", true) || undefined;
  const underline = font.child("u");
  return {
    fontName: unless(usual.name, font.child("name")?.get("val")),
    fontSize: unless(usual.size, font.child("sz")?.number("val")),
    fontColor: unless("#000000", palette(font.child("color"))),
    bold: isOn("b"),
    italic: isOn("i"),
    strikethrough: isOn("strike"),
    script: oneOf(SCRIPTS, font.child("vertAlign")?.get("val")),
    underline: underline && oneOf(UNDERLINES, underline.get("val") ?? "single"),
  };
}

/** A pattern counts as its background, and a gradient as its first colour. */
function readFill(fill: XmlElement, palette: Palette): string | undefined {
  const pattern = fill.child("patternFill");
  if (!pattern) return palette(fill.descendants("color")[0]);
  const type = pattern.get("patternType") ?? "none";
  return type === "none" ? undefined : palette(pattern.child(type === "solid" ? "fgColor" : "bgColor"));
}

function readPattern(fill: XmlElement): string | undefined {
  const isPlain = /^(none|solid)$/.test(fill.child("patternFill")?.get("patternType") ?? "none");
  return isPlain && !fill.child("gradientFill") ? undefined : withoutPrefix(fill).toXml();
}

function readBorders(border: XmlElement, palette: Palette): StyleChange {
  const side = (edge: XmlElement | undefined): Border | undefined => {
    const line = BORDER_LINES[edge?.get("style") ?? ""];
    const color = palette(edge?.child("color"));
    return line && { line, ...(color && { color }) };
  };
  return {
    borderTop: side(border.child("top")),
    borderBottom: side(border.child("bottom")),
    borderLeft: side(border.child("left") ?? border.child("start")),
    borderRight: side(border.child("right") ?? border.child("end")),
  };
}

function readAlignment(alignment: XmlElement | undefined): StyleChange {
  const horizontal = alignment?.get("horizontal");
  return {
    horizontal: horizontal === "centerContinuous" ? "centerAcross" : oneOf(HORIZONTALS, horizontal),
    vertical: oneOf(VERTICALS, alignment?.get("vertical")),
    wrap: alignment?.flag("wrapText") || undefined,
    indent: alignment?.number("indent") || undefined,
    rotation: alignment?.number("textRotation") || undefined,
    shrink: alignment?.flag("shrinkToFit") || undefined,
  };
}

/** The entries of one of the style sheet's lists. Some writers wrap an entry in a choice of two spellings. */
export function styleElements(styleSheet: XmlElement | undefined, list: string): XmlElement[] {
  return (styleSheet?.child(list)?.children() ?? []).map((entry) => entry.child("Fallback")?.children()[0] ?? entry);
}

export function readNumberFormats(styleSheet: XmlElement | undefined): Map<number, string> {
  const formats = new Map(BUILT_IN_FORMATS);
  for (const format of styleElements(styleSheet, "numFmts")) {
    const code = decodeText(format.get("formatCode") ?? "");
    formats.set(format.number("numFmtId") ?? -1, /^(general)?$/i.test(code) ? "General" : code);
  }
  return formats;
}

export function readStyles({ parts, path }: Book): Styles {
  const styleSheet = parts.relatedXml(path, "styles");
  const palette = readPalette(styleSheet, parts.relatedXml(path, "theme"));
  const [first] = styleElements(styleSheet, "fonts");
  const defaultFont = {
    name: first?.child("name")?.get("val") ?? "Calibri",
    size: first?.child("sz")?.number("val") || 11,
  };
  const fonts = styleElements(styleSheet, "fonts").map((font) => readFont(font, defaultFont, palette));
  const fills = styleElements(styleSheet, "fills").map((fill) => ({
    fill: readFill(fill, palette),
    pattern: readPattern(fill),
  }));
  const borders = styleElements(styleSheet, "borders").map((border) => readBorders(border, palette));
  const numberFormats = readNumberFormats(styleSheet);
  const interned = new Map<string, Style | undefined>();
  const byIndex = styleElements(styleSheet, "cellXfs").map((format) => {
    const formatId = format.number("numFmtId") ?? 0;
    const style = changeStyle(undefined, {
      numberFormat: unless("General", numberFormats.get(formatId) ?? regionalFormat(formatId)),
      ...fonts[format.number("fontId") ?? 0],
      ...fills[format.number("fillId") ?? 0],
      ...borders[format.number("borderId") ?? 0],
      ...readAlignment(format.child("alignment")),
      unlocked: format.child("protection")?.flag("locked", true) === false || undefined,
    });
    const key = styleKey(style);
    if (!interned.has(key)) interned.set(key, style);
    return interned.get(key);
  });
  return { byIndex, defaultFont, differentials: styleElements(styleSheet, "dxfs"), palette };
}
