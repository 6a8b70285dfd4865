import { parseRect, quoteSheet } from "../../../formula/address.ts";
import { type Pivot, type PivotLayout, SUMMARIES } from "../../../workbook/objects.ts";
import { anchoredRange } from "../addresses.ts";
import type { Package } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";

/** The element that names a pivot table's data. Undefined when that is not in this workbook's cells. */
export function pivotSource(parts: Package, pivotPath: string): XmlElement | undefined {
  const source = parts.relatedXml(pivotPath, "pivotCacheDefinition")?.child("cacheSource")?.child("worksheetSource");
  return source?.relationshipId ? undefined : source;
}

function dataOf(source: XmlElement | undefined): string | undefined {
  const [name, sheet, range] = ["name", "sheet", "ref"].map((attribute) => source?.get(attribute));
  if (name) return `=${decodeText(name)}`;
  return sheet && range && `=${quoteSheet(decodeText(sheet))}!${anchoredRange(range)}`;
}

function readLayout(parts: Package, path: string): PivotLayout | undefined {
  const data = dataOf(pivotSource(parts, path));
  const fields = parts.relatedXml(path, "pivotCacheDefinition")?.child("cacheFields")?.children() ?? [];
  const headers = fields.map((field) => decodeText(field.get("name") ?? ""));
  const entries = (list: string) => parts.xml(path).child(list)?.children() ?? [];
  // The field -2 stands for the headings of the values.
  const named = (list: string) => entries(list).flatMap((field) => headers[field.number("x") ?? -1] ?? []);
  const values = entries("dataFields").flatMap((entry) => {
    const field = headers[entry.number("fld") ?? -1];
    const summary = SUMMARIES.find((known) => known === (entry.get("subtotal") ?? "sum"));
    return field !== undefined && summary ? { field, summary } : [];
  });
  return data ? { data, rows: named("rowFields"), columns: named("colFields"), values } : undefined;
}

/** A pivot table's `source` is the path of its part. */
export function readPivots(parts: Package, sheetPath: string): Pivot[] {
  return parts.related(sheetPath, "pivotTable").map(({ path }) => {
    const pivot = parts.xml(path);
    const [rect, layout] = [parseRect(pivot.child("location")?.get("ref") ?? ""), readLayout(parts, path)];
    const name = decodeText(pivot.get("name") ?? "PivotTable");
    return { kind: "pivot", name, ...(rect && { rect }), ...(layout && { layout }), source: path };
  });
}
