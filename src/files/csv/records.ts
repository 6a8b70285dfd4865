import { escapeRegExp } from "es-toolkit";
import { detectDelimiter } from "hucre/csv";
import Papa from "papaparse";
import { formatPosition } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW } from "../../formula/rect.ts";
import { cellCounter, LIMITS, tooLarge, UnreadableFile } from "../xlsx/limits.ts";

const SAMPLE_LENGTH = 100_000;

/** A space after every separator is part of it, and would hide the opening quotation mark of a field. */
function withoutPadding(text: string, separator: string): string {
  const mark = escapeRegExp(separator);
  const unquoted = text.slice(0, SAMPLE_LENGTH).replace(/"[^"]*"?/g, '"');
  if (!unquoted.includes(`${separator} `) || new RegExp(`${mark}[^ "\\n]`).test(unquoted)) return text;
  return text.replace(new RegExp(`("[^"]*")|(${mark}) `, "g"), "$1$2");
}

const misquoted = (row: number): UnreadableFile =>
  new UnreadableFile(
    `a quotation mark in row ${row + 1} is not closed at the end of its field. ` +
      "Close it, or put the field in quotation marks and double those inside it.",
  );

function requireFit(field: string, row: number, column: number): void {
  if (row > LAST_ROW) throw tooLarge("it has more than the 1,048,576 rows of a sheet");
  if (column > LAST_COLUMN) throw tooLarge(`its row ${row + 1} has more than the 16,384 columns of a sheet`);
  if (field.length <= LIMITS.textLength) return;
  const place = formatPosition({ row, column });
  throw new UnreadableFile(`the field for ${place} has more than the 32,767 characters of a cell. Shorten it.`);
}

/** Limits are checked record by record, so a file that is too large is refused before it fills the memory. */
export function splitRecords(source: string, given?: string) {
  const lines = source.replace(/\r+\n|\r/g, "\n");
  const [declaration = "", declared] = /^"?sep=(.)"?\n/i.exec(lines) ?? [];
  const text = lines.slice(declaration.length);
  const separator = given ?? declared ?? detectDelimiter(text);
  const records: string[][] = [];
  const countCell = cellCounter();
  const step = ({ data, errors }: Papa.ParseStepResult<string[]>): void => {
    const row = records.length;
    if (errors.length > 0) throw misquoted(row);
    for (const [column, field] of data.entries()) {
      if (field === "") continue;
      requireFit(field, row, column);
      countCell();
    }
    if (row <= LAST_ROW) records.push(data.slice(0, data.findLastIndex((field) => field.trim() !== "") + 1));
  };
  Papa.parse<string[]>(withoutPadding(text, separator), { delimiter: separator, newline: "\n", step });
  return { records, separator, isGuess: !(given ?? declared) };
}
