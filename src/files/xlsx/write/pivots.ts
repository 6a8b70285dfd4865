import { parseArea } from "../../../formula/address.ts";
import { BROKEN } from "../../../formula/follow.ts";
import { findPivot } from "../../../workbook/edits/objects.ts";
import type { Pivot } from "../../../workbook/objects.ts";
import { sameData } from "../../../workbook/same-data.ts";
import { storedRange } from "../addresses.ts";
import { type Book, partsOfTabs } from "../package/book.ts";
import type { Package } from "../package/package.ts";
import { pivotSource } from "../read/pivots.ts";
import { recallPivot } from "../recall/objects.ts";
import { encodeText } from "../xml/escape.ts";
import type { SheetChange } from "./saving.ts";

/** A cache holds a copy of the data, which should not outlive the last pivot table that shows it. */
export function dropUnusedCaches(book: Book): void {
  const { parts, path } = book;
  const used = partsOfTabs(book, "pivotTable").flatMap((pivot) => parts.related(pivot.path).map((link) => link.path));
  const workbook = parts.xml(path);
  const list = workbook.child("pivotCaches");
  for (const entry of list?.children() ?? []) {
    const link = parts.related(path).find(({ id }) => id === entry.relationshipId);
    // Cube formulas use a cache of outside data without any pivot table.
    if (!link || used.includes(link.path) || parts.xml(link.path).child("cacheSource")?.get("type") !== "worksheet")
      continue;
    list?.remove(entry);
    parts.unrelate(path, link);
  }
  workbook.removeIfEmpty(list);
}

/** A pivot chart names its table as `[Book.xlsx]Sheet 1!Pivot`, which is no formula. */
export function renamePivotCharts(book: Book, names: ReadonlyMap<string, string>): void {
  for (const { path } of partsOfTabs(book, "drawing").flatMap((drawing) => book.parts.related(drawing.path, "chart"))) {
    const holder = book.parts.xml(path).child("pivotSource")?.child("name");
    const [, file, sheet = "", pivot] = /^(\[.*\]|)(.*)(!.*)$/.exec(holder?.text ?? "") ?? [];
    if (names.has(sheet)) holder?.setContent(`${file}${names.get(sheet)}${pivot}`);
  }
}

/** Data that has been deleted keeps its old address, as in Excel, where the next refresh says so. */
function movePivot(parts: Package, path: string, old: Pivot, { rect, layout }: Pivot): void {
  const location = parts.xml(path).child("location");
  if (rect && !sameData(rect, old.rect)) location?.set({ ref: storedRange(rect) });
  if (!layout || layout.data === old.layout?.data || layout.data.includes(BROKEN)) return;
  const area = parseArea(layout.data.slice(1));
  pivotSource(parts, path)?.set(
    area
      ? { ref: storedRange(area), sheet: encodeText(area.sheet), name: undefined }
      : { ref: undefined, sheet: undefined, name: layout.data.slice(1) },
  );
}

/** Only Excel can make or lay out a pivot table. The file's own move with their cells and data, go, or come back. */
export function writePivots(sheetPath: string, { before, sheet, saving }: SheetChange): void {
  const { book } = saving;
  for (const link of book.parts.related(sheetPath, "pivotTable")) {
    const old = before.objects.filter((object) => object.kind === "pivot").find(({ source }) => source === link.path);
    const pivot = old && findPivot(sheet, old.name);
    if (pivot) movePivot(book.parts, link.path, old, pivot);
    else {
      book.parts.unrelate(sheetPath, link);
      dropUnusedCaches(book);
    }
  }
  for (const pivot of sheet.objects) {
    if (pivot.kind !== "pivot" || findPivot(before, pivot.name)) continue;
    const path = recallPivot(sheetPath, pivot, saving);
    if (path) movePivot(book.parts, path, { kind: "pivot", name: pivot.name }, pivot);
  }
}
