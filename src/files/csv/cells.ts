import { memoize } from "es-toolkit";
import { columnName, formatPosition } from "../../formula/address.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { type DateOrder, readDate } from "./dates.ts";
import { type DecimalMark, isCode, type Reading, readNumber } from "./numbers.ts";

const NUMBERS: Convention<DecimalMark> = { ways: [".", ","], read: readNumber };
const DATES: Convention<DateOrder> = { ways: ["day first", "month first"], read: readDate };

const DOUBTS = {
  date: "could have the day or the month first. Say which comes first, or save the dates as 2025-01-31",
  number: "could have a decimal mark or a thousands separator. Say which it is, or save the numbers without separators",
  formula: "starts with =, and a formula from a text file is never run. Enter it in the cell if you trust it",
};
type Doubt = keyof typeof DOUBTS;

/** What a column's fields show about how to read the doubtful ones among them. */
interface Column {
  readonly marks: ReadonlySet<DecimalMark>;
  readonly orders: ReadonlySet<DateOrder>;
  /** Digits are identifiers all the way down, so that lookups find 01234 and 12345 alike. */
  readonly holdsCodes: boolean;
}

/** Without the spaces around it, and with the full-width digits of East Asian keyboards as ordinary ones. */
const plainly = (field: string): string => field.trim().replace(/[\uff01-\uff5e]+/g, (wide) => wide.normalize("NFKC"));

/** Two ways to read a field, of which a file follows one: decimal point or comma, day or month first. */
interface Convention<Way> {
  readonly ways: readonly [Way, Way];
  readonly read: (field: string, way: Way) => Reading | undefined;
}

/** The ways that some field demands, because it cannot be read the other way. */
function demandedWays<Way>(fields: Iterable<string>, { ways, read }: Convention<Way>): Set<Way> {
  const demanded = new Set<Way>();
  for (const field of fields) {
    const [way, ...others] = ways.filter((candidate) => read(field, candidate));
    if (way !== undefined && others.length === 0) demanded.add(way);
  }
  return demanded;
}

/** A field that can be read in both ways, with different results, is read the demanded way if there is just one. */
function readField<Way>(
  field: string,
  { ways, read }: Convention<Way>,
  demanded: ReadonlySet<Way>,
): Reading | "ambiguous" | undefined {
  const [first, second] = ways.map((way) => read(field, way));
  if (!first || !second || first.value === second.value) return first ?? second;
  if (demanded.size !== 1) return "ambiguous";
  return demanded.has(ways[0]) ? first : second;
}

function surveyColumns(records: readonly string[][], separator: string): Column[] {
  const distinct: Set<string>[] = [];
  for (const record of records) {
    for (const [column, field] of record.entries())
      distinct[column] = (distinct[column] ?? new Set()).add(plainly(field));
  }
  const columns = distinct.map((fields) => ({
    marks: demandedWays(fields, NUMBERS),
    orders: demandedWays(fields, DATES),
    holdsCodes: [...fields].some(isCode),
  }));
  const marks = new Set(columns.flatMap((column) => [...column.marks]));
  // Where commas are decimal marks, programs separate fields by something else.
  if (marks.size === 0 && separator === ",") marks.add(".");
  const orders = new Set(columns.flatMap((column) => [...column.orders]));
  return columns.map((own) => ({
    ...own,
    marks: own.marks.size > 0 ? own.marks : marks,
    orders: own.orders.size > 0 ? own.orders : orders,
  }));
}

function interpret(field: string, { marks, orders, holdsCodes }: Column): Reading | Doubt | undefined {
  if (field.startsWith("=")) return "formula";
  if (holdsCodes && /^\d+$/.test(field)) return undefined;
  const number = readField(field, NUMBERS, marks);
  if (number) return number === "ambiguous" ? "number" : number;
  const date = readField(field, DATES, orders);
  return date === "ambiguous" ? "date" : date;
}

/** The cells of a text file's records, and a note for each column in which something was left as text. */
export function typedCells(records: readonly string[][], separator: string): { cells: PlacedCell[]; notes: string[] } {
  const styleFor = memoize((numberFormat: string): Style => ({ numberFormat }));
  const toCell = ({ value, numberFormat }: Reading): Cell =>
    numberFormat ? { value, style: styleFor(numberFormat) } : { value };
  const columns = surveyColumns(records, separator);
  const cells: PlacedCell[] = [];
  const notes = new Map<string, string>();
  for (const [row, record] of records.entries()) {
    for (const [column, field] of record.entries()) {
      const survey = columns[column];
      if (field === "" || !survey) continue;
      const reading = interpret(plainly(field), survey);
      const value = /^(true|false)$/i.test(field) ? /^t/i.test(field) : field;
      cells.push({ row, column, cell: typeof reading === "object" ? toCell(reading) : { value } });
      if (typeof reading !== "string" || notes.has(`${column} ${reading}`)) continue;
      const example = `${JSON.stringify(field.slice(0, 40))} in ${formatPosition({ row, column })}`;
      notes.set(`${column} ${reading}`, `Left as text in column ${columnName(column)}: ${example} ${DOUBTS[reading]}.`);
    }
  }
  return { cells, notes: [...notes.values()] };
}
