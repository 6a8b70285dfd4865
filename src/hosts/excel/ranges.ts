import { range } from "es-toolkit";
import { type Area, parseRect, sameName } from "../../formula/address.ts";
import { covers, heightOf, intersection, type Rect, widthOf } from "../../formula/rect.ts";

export function rangeOn(sheet: Excel.Worksheet, rect: Rect): Excel.Range {
  return sheet.getRangeByIndexes(rect.top, rect.left, heightOf(rect), widthOf(rect));
}

export function rangeOf(context: Excel.RequestContext, area: Area): Excel.Range {
  return rangeOn(context.workbook.worksheets.getItem(area.sheet), area);
}

/** The rectangles in an address from Excel, which may list several, each with or without its sheet. */
export function rectsIn(address: string): Rect[] {
  const bare = address.replace(/(?:'(?:[^']|'')*'|[^,;!]*)!/g, "");
  return bare.split(/[,;]/).flatMap((part) => parseRect(part) ?? []);
}

/** Asks where a range is. The answer is undefined for a null object. */
export function queueRect(range: Excel.Range): () => Rect | undefined {
  range.load("address");
  return () => (range.isNullObject ? undefined : rectsIn(range.address)[0]);
}

export function queueRects(ranges: Excel.RangeAreas): () => Rect[] {
  // The joint address would be cut at 8,192 characters.
  ranges.load("areas/items/address");
  return () => (ranges.isNullObject ? [] : ranges.areas.items.flatMap(({ address }) => rectsIn(address)));
}

/** Bands of at most so many rows. */
export function cutRows<Piece extends Rect>(piece: Piece, rows: number): Piece[] {
  const band = (top: number) => ({ ...piece, top, bottom: Math.min(piece.bottom, top + rows - 1) });
  return range(piece.top, piece.bottom + 1, rows).map(band);
}

export function cutColumns<Piece extends Rect>(piece: Piece, columns: number): Piece[] {
  const band = (left: number) => ({ ...piece, left, right: Math.min(piece.right, left + columns - 1) });
  return range(piece.left, piece.right + 1, columns).map(band);
}

/** Cuts across the longer side. */
export function cutInto<Piece extends Rect>(piece: Piece, parts: number): Piece[] {
  return heightOf(piece) >= widthOf(piece)
    ? cutRows(piece, Math.ceil(heightOf(piece) / parts))
    : cutColumns(piece, Math.ceil(widthOf(piece) / parts));
}

/** What `item` gives for each cell, in the rectangular form that Excel takes. */
export function gridOf<Item>(rect: Rect, item: (row: number, column: number) => Item): Item[][] {
  const columns = range(rect.left, rect.right + 1);
  return range(rect.top, rect.bottom + 1).map((row) => columns.map((column) => item(row, column)));
}

export function overlapOf(areas: readonly Area[], rects: readonly Rect[]): Area[] {
  return areas.flatMap((area) =>
    rects.flatMap((rect) => {
      const shared = intersection(area, rect);
      return shared ? [{ sheet: area.sheet, ...shared }] : [];
    }),
  );
}

export function outermost<Piece extends Rect>(rects: readonly Piece[]): Piece[] {
  let kept: Piece[] = [];
  for (const rect of rects) {
    if (!kept.some((other) => covers(other, rect))) kept = [...kept.filter((other) => !covers(rect, other)), rect];
  }
  return kept;
}

/** The areas that are on the sheet, with its name as Excel spells it. */
export const onSheet = (areas: readonly Area[], { name }: { readonly name: string }): Area[] =>
  areas.filter(({ sheet }) => sameName(sheet, name)).map((area) => ({ ...area, sheet: name }));
