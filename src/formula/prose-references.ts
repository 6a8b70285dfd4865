import { escapeRegExp } from "es-toolkit";
import { parseRect, quoteSheet, splitSheet } from "./address.ts";

/** A stretch of text. One that is a cell reference has the whole address that it stands for. */
export interface TextSegment {
  readonly start: number;
  readonly text: string;
  readonly address?: string;
}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d{1,7}`;
const LINES = String.raw`\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d{1,7}:\$?\d{1,7}`;
const CELLS = `${CELL}(?::${CELL})?`;
const WORD = String.raw`\p{L}\p{N}_`;

/** What stands between the items of "Model!B4, C4 and D4". */
const LIST_JOINT = /^(,|,? (and|or|to)) $/;
/** Quarters, half-years and financial years are spelled like cells. */
const PERIOD = /^(Q[1-4]|H[12]|[A-Z]{2,3}\d+)$/;

/**
 * Finds the cell references in prose. The sheets' names tell where an unquoted name with spaces begins.
 * A reference without a sheet counts only where its sheet is beyond doubt.
 */
export function referenceFinder(sheets: readonly string[]): (text: string) => TextSegment[] {
  const known = sheets.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const sheet = ["'(?:[^'\\n[]|''){1,62}'", ...known, `[${WORD}][${WORD}.]{0,30}`].join("|");
  // After "]" comes another workbook's sheet, and before "(" a function such as LOG10.
  const pattern = new RegExp(`(?<![${WORD}\\]!$])(?:(?:${sheet})!(?:${CELLS}|${LINES})|${CELLS})(?![${WORD}(!])`, "gu");
  const onlySheet = sheets.length === 1 ? sheets[0] : undefined;

  return (text) => {
    const pieces: TextSegment[] = [];
    let end = 0;
    let lastSheet: string | undefined;
    for (const { 0: found, index } of text.matchAll(pattern)) {
      const gap = text.slice(end, index);
      const implied = PERIOD.test(found) ? undefined : LIST_JOINT.test(gap) ? (lastSheet ?? onlySheet) : onlySheet;
      const { sheet = implied, rest } = splitSheet(found);
      if (sheet === undefined || !parseRect(rest)) continue;
      if (gap) pieces.push({ start: end, text: gap });
      pieces.push({ start: index, text: found, address: `${quoteSheet(sheet)}!${rest}` });
      end = index + found.length;
      lastSheet = sheet;
    }
    return end < text.length ? [...pieces, { start: end, text: text.slice(end) }] : pieces;
  };
}
