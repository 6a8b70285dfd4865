import { maxBy, uniq } from "es-toolkit";
import { shortQuote } from "../../analysis/reading/notation.ts";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { columnName, sameName } from "../../formula/address.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";
import { UnreadableFile } from "../xlsx/limits.ts";
import type { Column } from "./column.ts";
import { type ColumnReport, type ColumnSetting, columnLabel, type Reading } from "./dialect.ts";
import type { Way } from "./either.ts";
import { readAmount } from "./numbers.ts";
import { type Conventions, type ReadColumn, readColumn } from "./read-column.ts";

type Records = readonly (readonly string[])[];

const SAMPLE_RECORDS = 200;
/** No number or date is longer, and the patterns need not meet what is. */
const LONGEST_VALUE = 80;

/** Without padding or marks of direction, and with the full-width digits of East Asian keyboards as ordinary ones. */
function tidy(field: string): string {
  if (field.length > LONGEST_VALUE && field.trim().length > LONGEST_VALUE) return `${field.slice(0, LONGEST_VALUE)}…`;
  if (/^[!-~]*$/.test(field)) return field;
  return field
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\uff01-\uff5e]+/g, (wide) => wide.normalize("NFKC"));
}

/** A heading, or a field above the headings, which says nothing about the column under it. */
const alone = (value: string, conventions: Conventions, given: Reading | undefined): Cell =>
  readColumn({ heading: "", fields: [tidy(value)], rowOf: () => 0, given }, conventions).cells[0] ?? { value };

/** The row of the headings, or -1: the first that is as wide as most, if it holds only words and years. */
function headerRow(records: Records): number {
  const filled = records.slice(0, SAMPLE_RECORDS).filter(({ length }) => length > 0);
  const widths = [...groupBy(filled, ({ length }) => length)].sort(([a], [b]) => b - a);
  const [usual = 0] = maxBy(widths, ([, group]) => group.length) ?? [];
  const row = records.findIndex(({ length }) => length >= usual);
  const isHeading = (field: string) =>
    /^(\D*|\s*(19|20)\d\d\s*)$/.test(field) || (/\p{L}/u.test(field) && !readAmount(tidy(field)));
  return records[row]?.every(isHeading) ? row : -1;
}

/** A column's letter wins over a heading that is spelled like it. */
function givenReadings(settings: readonly ColumnSetting[], headings: readonly string[]): Map<number, Reading> {
  return new Map(
    settings.map(({ column: name, as }) => {
      const lettered = headings.findIndex((_, column) => columnName(column) === name);
      const column = lettered >= 0 ? lettered : headings.findIndex((heading) => sameName(heading, tidy(name)));
      if (column >= 0) return [column, as];
      const known = headings.map((heading, index) => columnLabel({ column: index, heading }));
      throw new UnreadableFile(
        `the table has no column ${shortQuote(name, 40)}. Its columns are ${someOf(known, 30)}.`,
      );
    }),
  );
}

/** The rows of each column's fields, so that a few wide records do not cost as much as if all were. */
function rowsByColumn(records: Records): number[][] {
  const columns: number[][] = [];
  for (const [row, record] of records.entries()) {
    while (columns.length < record.length) columns.push([]);
    for (const [column, field] of record.entries()) if (field !== "") columns[column]?.push(row);
  }
  return columns;
}

function agreed(ways: readonly (Way | undefined)[], otherwise?: Way): Way | undefined {
  const [way, other] = uniq(ways.filter((one) => one !== undefined));
  return other === undefined ? (way ?? otherwise) : undefined;
}

/** The cells of a text file's records, and how each column was read. */
export function typedCells(
  records: Records,
  separator: string,
  settings: readonly ColumnSetting[] = [],
): { rows: Sheet["rows"]; columns: ColumnReport[] } {
  const header = headerRow(records);
  const filledRows = rowsByColumn(records);
  const headings = filledRows.map((_, column) => tidy(records[header]?.[column] ?? ""));
  const given = givenReadings(settings, headings);
  const fieldAt = (row: number, column: number) => records[row]?.[column] ?? "";

  function read(index: number, conventions: Conventions): ReadColumn {
    const body = (filledRows[index] ?? []).filter((row) => row > header);
    const distinct = new Map<string, number>();
    const places = body.map((row) => {
      const field = fieldAt(row, index);
      return distinct.get(field) ?? distinct.set(field, distinct.size).size - 1;
    });
    const column: Column = {
      heading: headings[index] ?? "",
      fields: [...distinct.keys()].map(tidy),
      rowOf: (field) => body[places.indexOf(field)] ?? 0,
      given: given.get(index),
    };
    const result = readColumn(column, conventions);
    const cells = [...distinct.keys()].map((value, field) => result.cells[field] ?? { value });
    return { ...result, cells: places.map((field) => cells[field]) };
  }

  const apart = filledRows.map((_, column) => read(column, {}));
  const conventions = {
    // Where commas are decimal marks, programs separate fields by something else.
    mark: agreed(
      apart.map(({ shows }) => shows.mark),
      separator === "," ? 0 : undefined,
    ),
    order: agreed(apart.map(({ shows }) => shows.order)),
  };
  const rows = new Map<number, Map<number, Cell>>();
  for (const [row, { length }] of records.entries()) if (length > 0) rows.set(row, new Map());
  const columns = apart.flatMap((first, column): ColumnReport | [] => {
    const { cells, reading, notes, isAmbiguous } = first.isAmbiguous ? read(column, conventions) : first;
    const filled = filledRows[column] ?? [];
    const above = filled.length - cells.length;
    for (const [index, row] of filled.entries()) {
      const value = fieldAt(row, column);
      rows.get(row)?.set(column, cells[index - above] ?? alone(value, conventions, given.get(column)));
    }
    const named = { column, heading: headings[column] || undefined };
    if (filled.length === 0) return [];
    return {
      ...named,
      reading,
      isAmbiguous,
      isGiven: given.has(column),
      notes: notes.map((note) => `Column ${columnLabel(named)} ${note}`),
    };
  });
  return { rows, columns };
}
