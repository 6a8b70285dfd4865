import { cellAt } from "../workbook/cells.ts";
import { displayText } from "../workbook/display.ts";
import type { Cell, Line, Sheet } from "../workbook/snapshot.ts";

/** In points. */
const SMALLEST_FONT = 4;
const SMALLEST_LINE = 2;
/** WCAG's contrast ratio, from 1 for equal colours to 21. Pale grey notes, at about 1.4, can still be read. */
const LEAST_CONTRAST = 1.15;

/** Characters that draw nothing: zero-width, direction and tag characters, and controls other than tabs and line breaks. */
const UNSEEN = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const TAGS = /[\u{E0020}-\u{E007E}]+/gu;
const FIRST_TAG = 0xe0000;
/** One variation selector or joiner is how an emoji is spelled. */
const EMOJI_JOINTS = /(?<=\p{Emoji})(?:\uFE0F\u200D?|\u200D(?=\p{Extended_Pictographic}))/gu;

export const hasInvisibleCharacters = (text: string): boolean => text.replace(EMOJI_JOINTS, "").search(UNSEEN) >= 0;

/** Spells out what draws nothing, as `\u{200B}`. Tag characters mirror ASCII, and are decoded as `\tags{...}`. */
export function revealCharacters(text: string): string {
  if (!hasInvisibleCharacters(text)) return text;
  const codeOf = (character: string) => character.codePointAt(0) ?? 0;
  const decode = (tags: string) => [...tags].map((tag) => String.fromCodePoint(codeOf(tag) - FIRST_TAG)).join("");
  return text
    .replace(TAGS, (tags) => `\\tags{${decode(tags).replace(/["\\}]/g, "\\$&")}}`)
    .replace(UNSEEN, (character) => `\\u{${codeOf(character).toString(16).toUpperCase()}}`);
}

function luminance(color: string): number {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((start) => {
    const level = Number.parseInt(color.slice(start, start + 2), 16) / 255;
    return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function blendsIn(fontColor = "#000000", fill = "#FFFFFF"): boolean {
  const ratio = (luminance(fontColor) + 0.05) / (luminance(fill) + 0.05);
  return Math.max(ratio, 1 / ratio) < LEAST_CONTRAST;
}

/** Why the cell's own format keeps its value from being seen. A format that only blanks zeros is ordinary. */
export function invisibleFormat({ value, style }: Cell): string | undefined {
  if (!style || value === null || (typeof value === "string" && value.trim() === "")) return undefined;
  const { fontColor, fill, fontSize, numberFormat } = style;
  if ((fontColor ?? fill) !== undefined && blendsIn(fontColor, fill)) return "font colour matches the fill";
  if (fontSize !== undefined && fontSize < SMALLEST_FONT) return "tiny font";
  const mayBlank = numberFormat !== undefined && value !== 0 && /(?:^|;)[\s"]*(?:;|$)|;.*;.*;[^@]*$/.test(numberFormat);
  return mayBlank && displayText(value, numberFormat).trim() === "" ? "number format shows nothing" : undefined;
}

/** Hidden, or too thin to show anything. */
export const isHiddenLine = (line: Line | undefined): boolean =>
  line !== undefined && (line.hidden === true || (line.size ?? SMALLEST_LINE) < SMALLEST_LINE);

/** Why someone looking at the workbook would not see what the cell holds. */
export function whyInvisible(sheet: Sheet, row: number, column: number): string | undefined {
  const cell = cellAt(sheet, row, column);
  const byFormat = cell && invisibleFormat(cell);
  if (byFormat) return byFormat;
  if (sheet.visibility !== "visible") return "hidden sheet";
  if (isHiddenLine(sheet.rowLines.get(row))) return "hidden row";
  return isHiddenLine(sheet.columnLines.get(column)) ? "hidden column" : undefined;
}
