import { parseRect } from "../../../formula/address.ts";
import { type Shift, shiftIndex, shiftRect } from "../../../formula/shift.ts";
import { shiftTable } from "../../../workbook/shift/objects.ts";
import type { Package } from "../package/package.ts";
import { readTable } from "../read/tables.ts";
import { storedRange } from "../stored-range.ts";
import { dropEmptyComments } from "../write/comments.ts";
import { removeTable, reshapeTable } from "../write/table-shape.ts";
import { shiftCells } from "./cells.ts";
import { shiftControls, shiftDrawing, shiftVml } from "./drawings.ts";
import { shiftPlaces } from "./places.ts";

function shiftTablePart(parts: Package, sheetPath: string, path: string, shift: Shift): void {
  const old = readTable(parts, path);
  const table = old && shiftTable(old, shift);
  const movedColumn = (column: number) => (shift.axis === "rows" ? column : shiftIndex(column, shift));
  if (table) reshapeTable(parts.xml(path), old, table, movedColumn);
  else removeTable(parts, sheetPath, path);
}

/** Moves all that a worksheet and its parts place on the grid. Formulas are not touched. */
export function shiftWorksheet(parts: Package, sheetPath: string, shift: Shift): void {
  const worksheet = parts.xml(sheetPath);
  shiftCells(worksheet, shift);
  shiftPlaces(worksheet, shift);
  shiftControls(worksheet, shift);
  const stated = parseRect(worksheet.child("dimension")?.get("ref") ?? "");
  if (stated) worksheet.child("dimension")?.set({ ref: storedRange(shiftRect(stated, shift) ?? stated) });
  for (const { kind, path } of parts.related(sheetPath)) {
    if (kind === "drawing") shiftDrawing(parts.xml(path), shift);
    else if (kind === "vmlDrawing") parts.rewrite(path, (vml) => shiftVml(vml, shift));
    else if (kind === "table") shiftTablePart(parts, sheetPath, path, shift);
    else if (kind === "comments" || kind === "threadedComment") shiftPlaces(parts.xml(path), shift);
  }
  if (shift.count < 0) dropEmptyComments(parts, sheetPath);
}
