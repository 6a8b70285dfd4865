import { parseRect } from "../../../formula/address.ts";
import type { Table } from "../../../workbook/snapshot.ts";
import type { Package } from "../package/package.ts";
import { decodeText } from "../xml/escape.ts";
import { readFilter } from "./filters.ts";

/** Its `source` is the path of its part, by which a save knows it under another name. */
export function readTable(parts: Package, path: string): Table | undefined {
  const table = parts.xml(path);
  const rect = parseRect(table.get("ref") ?? "");
  if (!rect) return undefined;
  const filters = readFilter(table)?.columns ?? [];
  return {
    name: decodeText(table.get("displayName") ?? table.get("name") ?? ""),
    rect,
    columns: (table.child("tableColumns")?.children() ?? []).map((column) => decodeText(column.get("name") ?? "")),
    hasHeader: table.number("headerRowCount") !== 0,
    hasTotals: (table.number("totalsRowCount") ?? 0) > 0,
    ...(filters.length > 0 && { filters }),
    source: path,
  };
}

export const readTables = (parts: Package, sheetPath: string): Table[] =>
  parts.related(sheetPath, "table").flatMap(({ path }) => readTable(parts, path) ?? []);
