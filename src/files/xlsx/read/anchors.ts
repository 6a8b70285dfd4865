import type { Rect } from "../../../formula/rect.ts";
import { type LineAxis, lastLine } from "../../../formula/shift.ts";
import { linesOf } from "../../../workbook/lines.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import type { XmlElement } from "../xml/element.ts";

const UNITS_PER_POINT = 12_700;

/** What a drawing calls a line, the offset into it, a position and a length along each axis. */
export const MARKS = {
  rows: { line: "row", offset: "rowOff", position: "y", length: "cy" },
  columns: { line: "col", offset: "colOff", position: "x", length: "cx" },
} as const;

export const markIn = (marker: XmlElement | undefined, name: string): number => Number(marker?.child(name)?.text) || 0;

/** The line that a distance from the start of line `first` ends in. */
function lineAfter(sheet: Sheet, axis: LineAxis, first: number, distance: number): number {
  const usual = axis === "rows" ? sheet.defaultRowHeight : sheet.defaultColumnWidth;
  let left = distance / UNITS_PER_POINT;
  for (let index = first; index < lastLine(axis); index++) {
    const line = linesOf(sheet, axis).get(index);
    left -= line?.hidden ? 0 : (line?.size ?? usual);
    if (left <= 0) return index;
  }
  return lastLine(axis);
}

function anchoredLines(anchor: XmlElement, sheet: Sheet, axis: LineAxis): [number, number] {
  const { line, offset, position, length } = MARKS[axis];
  const [from, to] = [anchor.child("from"), anchor.child("to")];
  const first = markIn(from, line);
  // An edge that lies at the very start of a line covers none of it.
  if (to) return [first, Math.max(first, markIn(to, line) - Number(markIn(to, offset) === 0))];
  const start = anchor.child("pos")?.number(position) ?? markIn(from, offset);
  const end = start + (anchor.child("ext")?.number(length) ?? 0);
  return [from ? first : lineAfter(sheet, axis, 0, start + 1), lineAfter(sheet, axis, first, end)];
}

/** The cells under a drawing, whether it is tied to two cells, to one, or to none. */
export function anchoredRect(anchor: XmlElement, sheet: Sheet): Rect {
  const [top, bottom] = anchoredLines(anchor, sheet, "rows");
  const [left, right] = anchoredLines(anchor, sheet, "columns");
  return { top, left, bottom, right };
}

/** Newer kinds of drawing stand in a choice, beside a picture for older versions of Excel. */
export const anchorsIn = (item: XmlElement): XmlElement[] =>
  item.name === "AlternateContent" ? item.children().flatMap((choice) => choice.children()) : [item];
