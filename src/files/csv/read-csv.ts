import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { fittingWidth } from "../../analysis/text-width.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { usedRect, withCells } from "../../workbook/cells.ts";
import { emptySheet, emptySnapshot, type Line, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { UnreadableFile } from "../xlsx/limits.ts";
import type { OpenedFile } from "../xlsx/opened-file.ts";
import { typedCells } from "./cells.ts";
import { splitRecords } from "./records.ts";

/** How a text file is written. What is not given is guessed. */
export interface CsvDialect {
  /** A label of the WHATWG Encoding Standard. */
  readonly encoding: string;
  readonly separator: string;
}

const MEASURED = { ...WHOLE_SHEET, bottom: 200 };
const WIDEST_COLUMN = 300;

/**
 * The encodings to guess among, from the detector's names to the web's. Big5 and the other one-byte code pages are left
 * out, since a Windows-1252 table with few accents is taken for them.
 */
const GUESSED: Readonly<Record<string, string>> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1252: "windows-1252",
  cp932: "shift_jis",
  cp949: "euc-kr",
  gb18030: "gb18030",
};

function guessEncoding(bytes: Uint8Array): string {
  // The whole file counts, since its only accent may be in the last row.
  const options = { includeEncodings: Object.keys(GUESSED), compatNames: false, maxBytes: bytes.length };
  return GUESSED[chardet.detect(bytes, options).encoding ?? ""] ?? "utf-8";
}

function decode(bytes: Uint8Array, encoding = guessEncoding(bytes)): { text: string; encoding: string } {
  if (!normalizeEncoding(encoding)) {
    throw new UnreadableFile(
      `${JSON.stringify(encoding)} is not an encoding. Name one such as utf-8, windows-1251, shift_jis or big5.`,
    );
  }
  return { text: legacyHookDecode(bytes, encoding), encoding };
}

/** Like Excel, after the file. */
function sheetName(fileName: string): string {
  const stem = fileName.replace(/^.*[\\/]/, "").replace(/\.[^.]*$/, "");
  const allowed = stem.replace(/[:?*[\]]/g, "_").slice(0, 31);
  return allowed.replace(/^'+|'+$/g, "") || "Sheet1";
}

function withFittedColumns(snapshot: Snapshot, sheet: Sheet): Sheet {
  const columnLines = new Map<number, Line>();
  for (let column = 0; column <= (usedRect(sheet)?.right ?? -1); column++) {
    const size = Math.min(WIDEST_COLUMN, fittingWidth(snapshot, sheet, column, MEASURED));
    if (size > sheet.defaultColumnWidth) columnLines.set(column, { size });
  }
  return { ...sheet, columnLines };
}

/** A CSV or TSV file as a workbook of one sheet. Every line keeps its place, title rows too. */
export function readCsv(
  bytes: Uint8Array,
  name: string,
  given: Partial<CsvDialect>,
): OpenedFile & { dialect: CsvDialect } {
  const { text, encoding } = decode(bytes, given.encoding);
  if (text.trim() === "") throw new UnreadableFile("it holds no text. Export it again.");
  if (text.includes("\0")) throw new UnreadableFile("it is not a text file. Export it again as CSV, or as .xlsx.");
  const { records, separator } = splitRecords(text, given.separator);
  const { cells, notes } = typedCells(records, separator);
  if (!given.encoding && !encoding.startsWith("utf-"))
    notes.push(`The encoding ${encoding} is a guess. If letters look wrong, save the file as CSV UTF-8.`);
  const blank = emptySnapshot(name);
  const sheet = withFittedColumns(blank, withCells(emptySheet(sheetName(name), "csv"), cells));
  return {
    snapshot: { ...blank, sheets: [sheet] },
    format: "csv",
    notes,
    otherTabs: [],
    structureProtected: false,
    dialect: { encoding, separator },
  };
}
