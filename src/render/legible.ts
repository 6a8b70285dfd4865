import { rowHeight } from "../analysis/row-height.ts";
import { columnWidth, displayedWidth, mergeAt } from "../analysis/text-width.ts";
import type { Area } from "../formula/address.ts";
import { intersection, type Position, type Rect, rectAt } from "../formula/rect.ts";
import { cellsIn, isFilled, type PlacedCell } from "../workbook/cells.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { chartsOn } from "./chart/anchored.ts";

/** In points. Models shrink a larger picture until its digits cannot be told apart. */
const WIDEST = 1140;
const TALLEST = 900;
/** In points: the room for the labels of a tile that lies far from them. */
export const TITLES = { width: 300, height: 120 };
/** A tile keeps a blank margin of up to this many rows or columns before its first cell, so a sheet starts at A1. */
const MARGIN = 3;

/** The last line that still fits when starting at `first`, which is taken whatever its size. */
function lastFitting(first: number, last: number, sizeOf: (index: number) => number, room: number): number {
  let used = sizeOf(first);
  for (let index = first + 1; index <= last; index++) {
    used += sizeOf(index);
    if (used > room) return index - 1;
  }
  return last;
}

export const fitsAcross = (sheet: Sheet, { left, right }: Rect): boolean =>
  lastFitting(left, right, (column) => columnWidth(sheet, column), WIDEST) === right;

/** The cell with the columns that it is merged with, or that its text runs into. */
export function reachOf(snapshot: Snapshot, sheet: Sheet, { row, column, cell }: PlacedCell): Rect {
  const own = rectAt({ row, column });
  if (typeof cell.value !== "string") return own;
  const merge = mergeAt(sheet, row, column);
  if (merge || cell.style?.wrap || cell.style?.horizontal === "right") return merge ?? own;
  let right = column;
  let excess = Math.min(displayedWidth(snapshot, cell), WIDEST) - columnWidth(sheet, column);
  while (excess > 0 && right < column + 30) excess -= columnWidth(sheet, ++right);
  return { ...own, right };
}

/** Groups items, in ascending order, into stretches of lines that each fit a picture, skipping the blanks between. */
function* stretches<Item>(
  items: Iterable<Item>,
  { first, startOf, fit }: { first: number; startOf: (item: Item) => number; fit: (start: number) => number },
): Generator<{ start: number; limit: number; items: Item[] }> {
  let stretch: { start: number; limit: number; items: Item[] } | undefined;
  for (const item of items) {
    const index = startOf(item);
    if (!stretch || index > stretch.limit) {
      if (stretch) yield stretch;
      const start = !stretch && index - first <= MARGIN && fit(first) >= index ? first : index;
      stretch = { start, limit: fit(start), items: [] };
    }
    stretch.items.push(item);
  }
  if (stretch) yield stretch;
}

/** The filled cells that are not hidden, and a blank for the corner of each chart, row by row. */
function* shownCells(sheet: Sheet, area: Rect): Generator<PlacedCell> {
  const corners = chartsOn(sheet)
    .flatMap(({ rect }) => intersection(rect, area) ?? [])
    .map(({ top, left }) => ({ row: top, column: left, cell: { value: null } }))
    .sort((a, b) => a.row - b.row);
  for (const placed of cellsIn(sheet, area)) {
    while (corners[0] && corners[0].row <= placed.row) yield* corners.splice(0, 1);
    const isHidden = sheet.rowLines.get(placed.row)?.hidden || sheet.columnLines.get(placed.column)?.hidden;
    if (isFilled(placed.cell) && !isHidden) yield placed;
  }
  yield* corners;
}

function* tilesOf(snapshot: Snapshot, area: Area, labels?: Position): Generator<Area> {
  const sheet = requireSheet(snapshot, area.sheet);
  const fitRows = (top: number) =>
    lastFitting(
      top,
      area.bottom,
      (row) => rowHeight(snapshot, sheet, row),
      TALLEST - (labels && top > labels.row + MARGIN ? TITLES.height : 0),
    );
  const fitColumns = (left: number) =>
    lastFitting(
      left,
      area.right,
      (column) => columnWidth(sheet, column),
      WIDEST - (labels && left > labels.column + MARGIN ? TITLES.width : 0),
    );
  const corner = { ...area, bottom: fitRows(area.top), right: fitColumns(area.left) };
  const fitsWhole = corner.bottom === area.bottom && corner.right === area.right;
  if (fitsWhole || shownCells(sheet, area).next().done) return yield corner;

  for (const band of stretches(shownCells(sheet, area), { first: area.top, startOf: ({ row }) => row, fit: fitRows })) {
    const byColumn = band.items.sort((a, b) => a.column - b.column);
    for (const part of stretches(byColumn, { first: area.left, startOf: ({ column }) => column, fit: fitColumns })) {
      const most = { top: band.start, left: part.start, bottom: band.limit, right: part.limit };
      const tile = { sheet: area.sheet, ...most, bottom: 0, right: 0 };
      const takeIn = (rect: Rect | undefined) => {
        const shown = rect && intersection(rect, most);
        tile.bottom = Math.max(tile.bottom, shown?.bottom ?? 0);
        tile.right = Math.max(tile.right, shown?.right ?? 0);
      };
      // From the right, since no text needs measuring once the tile is as wide as it may be.
      for (const placed of part.items.reverse())
        takeIn(tile.right < most.right || sheet.merges.length > 0 ? reachOf(snapshot, sheet, placed) : rectAt(placed));
      for (const { rect } of sheet.objects) takeIn(rect);
      yield tile;
    }
  }
}

/**
 * Legible parts that between them show every filled, visible cell of the area, in reading order. At least one.
 * @param labels the corner where the labels are. Tiles away from it leave room for them
 */
export const legibleTiles = (snapshot: Snapshot, area: Area, labels?: Position): Area[] => [
  ...tilesOf(snapshot, area, labels),
];

/** The area itself if it fits one picture, or else the first legible part of what is used in it. */
export function legibleArea(snapshot: Snapshot, area: Area): Area {
  const [first = area] = tilesOf(snapshot, area);
  return first;
}
