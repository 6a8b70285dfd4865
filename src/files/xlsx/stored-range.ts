import { formatPosition, parseRect } from "../../formula/address.ts";
import { type Rect, sizeOf } from "../../formula/rect.ts";

/** A `ref` attribute names both corners, even of whole rows and columns. */
export function storedRange(rect: Rect): string {
  const first = formatPosition({ row: rect.top, column: rect.left });
  return sizeOf(rect) === 1 ? first : `${first}:${formatPosition({ row: rect.bottom, column: rect.right })}`;
}

export const anchoredRange = (range: string): string => range.replace(/\$?([A-Z]+|\d+)/g, "$$$1");

/** An `sqref` lists ranges with spaces between them. */
export const storedRanges = (rects: readonly Rect[]): string => rects.map(storedRange).join(" ");

export const parseRanges = (list = ""): Rect[] => list.split(/\s+/).flatMap((range) => parseRect(range) ?? []);
