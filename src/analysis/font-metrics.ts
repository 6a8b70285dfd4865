import { memoize } from "es-toolkit";
import type { Snapshot } from "../workbook/snapshot.ts";
import { POINTS_PER_PIXEL, type Style } from "../workbook/style.ts";

export interface Font {
  readonly name: string;
  /** In points. */
  readonly size: number;
  readonly bold: boolean;
  readonly italic: boolean;
}

/** Calibri's widths from the space to the tilde, in thousandths of an em, measured on its metric twin Carlito. */
const REGULAR = [
  226, 326, 401, 498, 507, 715, 682, 221, 303, 303, 498, 498, 250, 306, 252, 386, 507, 507, 507, 507, 507, 507, 507,
  507, 507, 507, 268, 268, 498, 498, 498, 463, 894, 579, 544, 533, 615, 488, 459, 631, 623, 252, 319, 520, 420, 855,
  646, 662, 517, 673, 543, 459, 487, 642, 567, 890, 519, 487, 468, 307, 386, 307, 498, 498, 291, 479, 525, 423, 525,
  498, 305, 471, 525, 229, 239, 455, 229, 799, 525, 527, 525, 525, 349, 391, 335, 525, 452, 715, 433, 453, 395, 314,
  460, 314, 498,
];
const BOLD = [
  226, 326, 438, 498, 507, 729, 705, 233, 312, 312, 498, 498, 258, 306, 267, 430, 507, 507, 507, 507, 507, 507, 507,
  507, 507, 507, 276, 276, 498, 498, 498, 463, 898, 606, 561, 529, 630, 488, 459, 637, 631, 267, 331, 547, 423, 874,
  659, 676, 532, 686, 563, 473, 495, 653, 591, 906, 551, 520, 478, 325, 430, 325, 498, 498, 300, 494, 537, 418, 537,
  503, 316, 474, 537, 246, 255, 480, 246, 813, 537, 538, 537, 537, 355, 399, 347, 537, 473, 745, 459, 474, 397, 344,
  475, 344, 498,
];
const DIGIT = 507;

/** How much wider than Calibri other common families run. The first match counts. */
const FAMILY_SCALES: readonly (readonly [RegExp, number])[] = [
  [/arial narrow|condensed/i, 0.9],
  [/narrow|times|garamond|book antiqua|palatino/i, 0.99],
  [/verdana|dejavu/i, 1.25],
  [/courier|mono/i, 1.18],
  [/arial|helvetica|liberation sans|aptos|tahoma|segoe|roboto|century|cambria|consolas|open sans/i, 1.09],
];

const scaleOf = memoize((name: string) => FAMILY_SCALES.find(([family]) => family.test(name))?.[1] ?? 1);

const FULL_WIDTH =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/u;
const NO_WIDTH = /[\p{Mn}\p{Cc}\p{Cf}]/u;

export function fontOf({ defaultFont }: Snapshot, style: Style | undefined): Font {
  return {
    name: style?.fontName ?? defaultFont.name,
    size: style?.fontSize ?? defaultFont.size,
    bold: style?.bold ?? false,
    italic: style?.italic ?? false,
  };
}

function thousandths(character: string, bold: boolean): number {
  const known = (bold ? BOLD : REGULAR)[character === "\u00A0" ? 0 : character.charCodeAt(0) - 32];
  if (known !== undefined) return known;
  if (NO_WIDTH.test(character)) return 0;
  return FULL_WIDTH.test(character) ? 1000 : DIGIT;
}

/** An estimate in points. Each character takes whole pixels, which is how a column 8 wide comes to hold 8 digits. */
export function textWidth(text: string, font: Font): number {
  const pixelsPerEm = (font.size * scaleOf(font.name)) / POINTS_PER_PIXEL;
  let pixels = 0;
  for (const character of text) pixels += Math.round((thousandths(character, font.bold) * pixelsPerEm) / 1000);
  return pixels * POINTS_PER_PIXEL;
}

/** In points, with the space between lines. */
export const lineHeight = (font: Font): number => Math.round(font.size * 1.7) * POINTS_PER_PIXEL;

/** Breaks text as a wrapped cell does: at line breaks, after spaces and hyphens, and inside a word too long for a line. */
export function wrapLines(text: string, font: Font, room: number): string[] {
  const fits = (line: string) => textWidth(line.trimEnd(), font) <= room;
  return text.split(/\r\n?|\n/).flatMap((paragraph) => {
    const lines: string[] = [];
    let line = "";
    for (const piece of paragraph.split(/(?<=[ -])/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (line !== "" && !fits(line + piece)) {
        lines.push(line.trimEnd());
        line = "";
      }
      line += piece;
    }
    return [...lines, line];
  });
}
