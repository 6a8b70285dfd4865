import { escapeRegExp } from "es-toolkit";
import Papa from "papaparse";
import { formatPosition } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW } from "../../formula/rect.ts";
import { cellCounter, LIMITS, tooLarge, UnreadableFile } from "../xlsx/limits.ts";

/** The likelier first, where two split a file equally well: decimal commas also look like separators. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_RECORDS = 200;
const SAMPLE_LENGTH = 100_000;

/** The share of records that have the commonest number of fields above one. Title rows and footers only lower it. */
function regularity(text: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_RECORDS, skipEmptyLines: true });
  const isOneColumnOfDecimals =
    data[0]?.length === 1 && data.slice(1).every((row) => /^-?[\d.]+(,\d+)?$/.test(row.join(delimiter)));
  if (isOneColumnOfDecimals) return 0;
  const counts = new Map<number, number>();
  for (const { length } of data) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values()) / data.length;
}

/** Papa Parse's own guess takes the comma wherever a title stands above two columns, or decimal commas have no header. */
function chooseSeparator(text: string): string {
  const scores = SEPARATORS.map((separator) => regularity(text.slice(0, SAMPLE_LENGTH), separator));
  const best = Math.max(...scores);
  // Unless one splits every record alike, a rarer one wins when it is nearly as good: a comma is also punctuation.
  return SEPARATORS[scores.findIndex((score) => score >= (best === 1 ? 1 : best * 0.9))] ?? ",";
}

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
export function splitRecords(source: string, given?: string): { records: string[][]; separator: string } {
  const lines = source.replace(/\r+\n|\r/g, "\n");
  const [declaration = "", declared] = /^"?sep=(.)"?\n/i.exec(lines) ?? [];
  const text = lines.slice(declaration.length);
  const separator = given ?? declared ?? chooseSeparator(text);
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
  return { records, separator };
}
