import { parseRect } from "../../formula/address.ts";
import type { Position, Rect } from "../../formula/rect.ts";
import type { SheetObject } from "../../workbook/objects.ts";
import type { Package } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";

function corner(marker: XmlElement | undefined): Position | undefined {
  return marker && { row: Number(marker.child("row")?.text ?? 0), column: Number(marker.child("col")?.text ?? 0) };
}

function anchoredRect(anchor: XmlElement): Rect | undefined {
  const from = corner(anchor.child("from"));
  const to = corner(anchor.child("to")) ?? from;
  return from && to && { top: from.row, left: from.column, bottom: to.row, right: to.column };
}

/** Newer kinds of chart stand in a choice, beside a picture for older versions of Excel. */
const anchorsOf = (drawing: XmlElement): XmlElement[] =>
  drawing.children().flatMap((anchor) => anchor.child("Choice")?.children() ?? anchor);

function chartsAt(anchor: XmlElement): SheetObject[] {
  const rect = anchoredRect(anchor);
  return anchor
    .descendants("graphicFrame")
    .filter((frame) => frame.descendants("chart").length > 0)
    .map((frame) => ({
      kind: "chart",
      name: frame.descendants("cNvPr")[0]?.get("name") || "Chart",
      ...(rect && { rect }),
    }));
}

function readPivot(pivot: XmlElement): SheetObject {
  const rect = parseRect(pivot.child("location")?.get("ref") ?? "");
  return { kind: "pivot", name: pivot.get("name") ?? "PivotTable", ...(rect && { rect }) };
}

export function readObjects(parts: Package, sheetPath: string): SheetObject[] {
  const drawings = parts.related(sheetPath, "drawing").filter(({ path }) => parts.related(path).length > 0);
  return [
    ...drawings.flatMap(({ path }) => anchorsOf(parts.xml(path))).flatMap(chartsAt),
    ...parts.related(sheetPath, "pivotTable").map(({ path }) => readPivot(parts.xml(path))),
  ];
}
