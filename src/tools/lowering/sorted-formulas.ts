import { type Area, sameName } from "../../formula/address.ts";
import { mapRanges, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { cellsIn } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

const ANCHORED_ROW = /\$\d/;

const isInRow = ({ range: { top, bottom } }: RangeReference, row: number): boolean =>
  top === row && (bottom ?? top) === row;

const isAnchored = ({ range, isSpan }: RangeReference): boolean => !!range.$top && (!isSpan || !!range.$bottom);

/** The anchored references that records make to other rows, as every row of `=B3/$B$2` does to the first. */
function sharedAnchors(sheet: Sheet, area: Area): Set<string> {
  const shared = new Set<string>();
  for (const { row, cell } of cellsIn(sheet, area)) {
    const references = cell.formula && ANCHORED_ROW.test(cell.formula) ? rangesIn(cell.formula) : [];
    for (const reference of references)
      if (isAnchored(reference) && !isInRow(reference, row)) shared.add(reference.text);
  }
  return shared;
}

/**
 * Gives a record's formula for its new row. As in Excel, plain references keep their distance from it, and those to other
 * sheets their cells. Excel also leaves `=S!B2` on sheet S and `=$B$2` behind, to read another record. Here they go along.
 */
export function formulaSorter(sheet: Sheet, area: Area, onOtherRow: () => void) {
  const shared = sharedAnchors(sheet, area);
  const isAmongRecords = ({ sheet: name = area.sheet, range: { top, left, bottom, right } }: RangeReference) =>
    sameName(name, area.sheet) &&
    (top ?? Infinity) <= area.bottom &&
    (bottom ?? top ?? -1) >= area.top &&
    (left ?? area.left) <= area.right &&
    (right ?? left ?? area.right) >= area.left;
  return (formula: string, from: number, to: number): string =>
    mapRanges(formula, (reference) => {
      const { top, bottom, $top, $bottom } = reference.range;
      if (typeof top !== "number") return undefined;
      const isOwn = isInRow(reference, from);
      if (isAnchored(reference) && (!isOwn || shared.has(reference.text))) return undefined;
      if ((reference.sheet !== undefined || isAnchored(reference)) && !isAmongRecords(reference)) return undefined;
      // `S!B2:B9` in every row means the whole list, which is how Excel takes it.
      if (reference.sheet !== undefined && !isOwn && reference.isSpan && !$top) return undefined;
      if (!isOwn) onOtherRow();
      const moved = (row: number, stays: unknown) => (stays ? row : Math.max(row + to - from, 0));
      const goesWhole = isAnchored(reference);
      const ends = { top: moved(top, $top && !goesWhole), bottom: moved(bottom ?? top, $bottom && !goesWhole) };
      return { ...reference, range: { ...reference.range, ...ends } };
    });
}
