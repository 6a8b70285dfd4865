import { uniq } from "es-toolkit";
import Papa from "papaparse";
import { isObject, type JsonObject, parseJson } from "../../base/json.ts";

/** Its first row is the headings, if it has any. Values keep the types that JSON gave them. */
export type Rows = readonly (readonly unknown[])[];

/** How far into a JSON result, or into one of its records, to look. */
const DEEPEST = 6;
/** Records that each have keys of their own are no table, and would make a grid of the square of their number. */
const LEAST_FILLED = 0.1;

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;

/** `{ price: { net: 5 } }` has the column `price.net`. */
const fieldsOf = (record: JsonObject, prefix = "", depth = 0): [string, unknown][] =>
  Object.entries(record).flatMap(([key, value]): [string, unknown][] =>
    isObject(value) && depth < DEEPEST ? fieldsOf(value, `${prefix}${key}.`, depth + 1) : [[prefix + key, value]],
  );

function fromRecords(records: readonly JsonObject[]): Rows[] {
  const fields = records.map((record) => new Map(fieldsOf(record)));
  const keys = fields.flatMap((own) => [...own.keys()]);
  const headings = uniq(keys);
  if (keys.length === 0 || keys.length < LEAST_FILLED * headings.length * records.length) return [];
  return [[headings, ...fields.map((own) => headings.map((heading) => own.get(heading)))]];
}

const isGrid = (value: unknown): value is unknown[][] =>
  Array.isArray(value) && value.length > 0 && value.every((row) => Array.isArray(row) && row.every(isScalar));

/** As databases give it: `columns`, of names or of objects with one, beside `rows`. */
function headingsIn(parent: JsonObject, width: number): unknown[][] {
  const [, list] =
    Object.entries(parent).find(
      ([key, value]) => /col|head|field/i.test(key) && Array.isArray(value) && value.length === width,
    ) ?? [];
  const names = Array.isArray(list) ? list.map((item) => (isObject(item) ? item.name : item)) : [];
  return names.length > 0 && names.every((name) => typeof name === "string") ? [names] : [];
}

/** As a time series is given: `{ "2026-01": { close: 5 }, "2026-02": { close: 6 } }`. */
function keyedRecords(value: JsonObject): JsonObject[] | undefined {
  const records = Object.values(value);
  const shapeOf = (record: unknown) =>
    isObject(record) && Object.values(record).every(isScalar) ? Object.keys(record).join() : undefined;
  const shape = shapeOf(records[0]);
  if (records.length < 2 || !shape || records.some((record) => shapeOf(record) !== shape)) return undefined;
  return Object.entries(value).map(([key, record]) => ({ "(key)": key, ...(record as JsonObject) }));
}

export function tablesInJson(value: unknown, depth = 0): Rows[] {
  if (depth > DEEPEST) return [];
  const within = (inner: unknown) => tablesInJson(inner, depth + 1);
  if (isGrid(value)) return [value];
  if (Array.isArray(value)) {
    if (!value.every(isObject)) return [];
    // A list of one often only wraps the table.
    const inner = value.length === 1 ? within(value[0]) : [];
    return inner.length > 0 ? inner : fromRecords(value);
  }
  if (!isObject(value)) return [];
  const keyed = keyedRecords(value);
  if (keyed) return fromRecords(keyed);
  const grid = Object.values(value).find(isGrid);
  const headings = grid ? headingsIn(value, grid[0]?.length ?? 0) : [];
  return grid && headings.length > 0 ? [[...headings, ...grid]] : Object.values(value).flatMap(within);
}

const isRule = (line = ""): boolean => line.includes("|") && line.includes("-") && /^[\s|:-]+$/.test(line);

const cellsOf = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"))
    .map((cell) => cell.replace(/^(\*\*|`)(.+)\1$/, "$2"));

function markdownTables(text: string): Rows[] {
  const lines = text.split(/\r?\n/);
  const tables: string[][][] = [];
  let open: string[][] | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line.includes("|")) open = undefined;
    else if (open && !isRule(line)) open.push(cellsOf(line));
    else if (!open && isRule(lines[index + 1])) {
      open = [cellsOf(line)];
      tables.push(open);
    }
  }
  return tables.filter(({ length }) => length > 1);
}

/**
 * Whether text that does not say what it is, is CSV or TSV.
 * - Is: "year,sales", "2025,10".
 * - Not: "Dear Ann, hello", "Thanks, Bob". Lines with different numbers of commas.
 */
export function isDelimited(text: string): boolean {
  const { data, errors } = Papa.parse<string[]>(text.trim(), { delimitersToGuess: [",", "\t", ";"], preview: 50 });
  const [headings = []] = data;
  const isProse = headings.some((heading) => /^ .* |[.!?]$/.test(heading)) || !/\d/.test(text);
  const isEven = data.every(({ length }) => length === headings.length);
  return errors.length === 0 && data.length > 1 && headings.length > 1 && isEven && !isProse;
}

/** Rows, or the text of a CSV file. */
export function tablesInText(text: string): (Rows | string)[] {
  const json = parseJson(text);
  if (json !== undefined) return tablesInJson(json);
  const fenced = text
    .split(/^```/m)
    .filter((_, index) => index % 2 === 1)
    .flatMap((block) => tablesInText(block.slice(block.indexOf("\n") + 1 || block.length)));
  const drawn = markdownTables(text);
  if (drawn.length > 0) return [...drawn, ...fenced];
  if (fenced.length > 0) return fenced;
  const records = text.trim().split("\n").map(parseJsonObject);
  if (records.every(isObject)) return fromRecords(records);
  return isDelimited(text) ? [text] : [];
}

/** A line of JSON Lines. Prose is passed over without the cost of a failed parse. */
const parseJsonObject = (line: string): unknown => (line.startsWith("{") ? parseJson(line) : undefined);
