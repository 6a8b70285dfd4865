import { parseRect } from "../../formula/address.ts";
import type { Table } from "../../workbook/snapshot.ts";
import type { Package } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";

export const tableName = (table: XmlElement): string => decodeText(table.get("displayName") ?? table.get("name") ?? "");

export function readTables(parts: Package, sheetPath: string): Table[] {
  return parts.related(sheetPath, "table").flatMap(({ path }) => {
    const table = parts.xml(path);
    const rect = parseRect(table.get("ref") ?? "");
    if (!rect) return [];
    return {
      name: tableName(table),
      rect,
      columns: (table.child("tableColumns")?.children() ?? []).map((column) => decodeText(column.get("name") ?? "")),
      hasHeader: table.number("headerRowCount") !== 0,
      hasTotals: (table.number("totalsRowCount") ?? 0) > 0,
    };
  });
}
