import { shortQuote } from "../../analysis/reading/notation.ts";
import { widenings, widestCells } from "../../analysis/widening.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { usedRect } from "../../workbook/cells.ts";
import { emptySheet, emptySnapshot } from "../../workbook/snapshot.ts";
import { UnreadableFile } from "../xlsx/limits.ts";
import type { OpenedFile } from "../xlsx/opened-file.ts";
import { typedCells } from "./cells.ts";
import { decode } from "./decode.ts";
import type { CsvDialect, CsvReport } from "./dialect.ts";
import { splitRecords } from "./records.ts";

/** Like Excel, after the file. */
function sheetName(fileName: string): string {
  const stem = fileName.replace(/^.*[\\/]/, "").replace(/\.[^.]*$/, "");
  const allowed = stem.replace(/[:?*[\]]/g, "_").slice(0, 31);
  return allowed.replace(/^'+|'+$/g, "") || "Sheet1";
}

/**
 * With no headings to split likewise, nothing tells commas between digits from decimal marks.
 * - In doubt: "Betrag", "1,5", "2,25". "Rent;1,5", "Fee;2,25".
 * - Not: "Year,Sum", "2025,5". "1,5,7".
 */
function decimalCommaDoubt(records: readonly (readonly string[])[]): string[] {
  const isDecimal = (record: readonly string[]) => record.length > 1 && !/(^|\D),|,(\D|$)|,\d+,/.test(record.join());
  const row = records.findIndex(isDecimal);
  const above = records.slice(0, Math.max(row, 0)).findLast(({ length }) => length > 0) ?? [];
  if (row < 0 || above.length > 1 || records.slice(row).some((one) => one.length > 1 && !isDecimal(one))) return [];
  const line = shortQuote(records[row]?.join() ?? "", 40);
  return [
    `${line} in row ${row + 1} is split at its commas, which could be decimal marks. If they are, set the separator to semicolons, or start the file with the line sep=;`,
  ];
}

/** A CSV or TSV file as a workbook of one sheet. Every line keeps its place, title rows too. */
export function readCsv(bytes: Uint8Array, name: string, given: CsvDialect): OpenedFile & { report: CsvReport } {
  const { text, encoding } = decode(bytes, given.encoding);
  if (text.trim() === "") throw new UnreadableFile("it holds no text. Export it again.");
  if (text.includes("\0")) {
    const line = text.slice(0, text.indexOf("\0")).split("\n").length;
    throw new UnreadableFile(
      `it is not a text file: line ${line} holds a NUL character. Export it again as CSV, or as .xlsx.`,
    );
  }
  const { records, separator, isGuess } = splitRecords(text, given.separator);
  const { rows, columns } = typedCells(records, separator, given.columns);
  const notes = columns.flatMap((column) => column.notes);
  if (isGuess && separator === ",") notes.unshift(...decimalCommaDoubt(records));
  if (!given.encoding && !encoding.startsWith("utf-"))
    notes.push(
      `The encoding ${encoding} is a guess. If letters look wrong, set another, or save the file as CSV UTF-8.`,
    );
  const sheet = { ...emptySheet(sheetName(name), "csv"), rows };
  const narrow = { ...emptySnapshot(name), sheets: [sheet] };
  return {
    snapshot: applyAll(narrow, widenings(narrow, sheet, widestCells(sheet, usedRect(sheet) ?? WHOLE_SHEET))),
    format: "csv",
    notes,
    otherTabs: [],
    structureProtected: false,
    report: { encoding, separator, columns },
  };
}
