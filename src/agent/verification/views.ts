import { memoize } from "es-toolkit";
import { patternAt } from "../../analysis/structure/patterns.ts";
import { isTooWide } from "../../analysis/text-width.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, areasOverlap } from "../../formula/address.ts";
import { enclose, intersection, type Position, positionsIn, type Rect } from "../../formula/rect.ts";
import { fitsAcross, legibleArea, legibleTiles } from "../../render/legible.ts";
import { cellAt } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { isError, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";

/** The columns shown before and after a change in a block that is wider than a picture. */
const COLUMNS_BEFORE = 5;
const COLUMNS_AFTER = 3;
/** A smaller remainder takes in what comes before it. */
const FEWEST_ROWS = 12;
const FEWEST_COLUMNS = 4;
/** Up to this many pictures in a line are all taken, alike or not. */
const FEW = 3;

/** Tells cells apart by what a picture is read for: formula, type, format, error and ####. */
function kindsOn(now: Snapshot, sheet: Sheet): (position: Position) => string {
  const styleText = memoize((style: Style | undefined) => JSON.stringify(style ?? {}));
  const extremes = new Map<number, readonly [number, number]>();
  const kindsOf = memoize((pattern: string | undefined) =>
    memoize((style: Style | undefined) => memoize((type: string) => [pattern, type, styleText(style)].join())),
  );
  return ({ row, column }) => {
    const cell = cellAt(sheet, row, column);
    const value = cell?.value ?? null;
    // Measuring is slow, and the widest figure of a column is one of its extremes.
    const [min, max] = extremes.get(column) ?? [Infinity, -Infinity];
    const isExtreme = typeof value === "number" && (value < min || value > max);
    if (isExtreme) extremes.set(column, [Math.min(min, value), Math.max(max, value)]);
    const type = isExtreme && isTooWide(now, sheet, row, column) ? "####" : isError(value) ? value.error : typeof value;
    return kindsOf(cell?.formula && patternAt(sheet, row, column))(cell?.style)(type);
  };
}

/** The first group of tiles, the last, and each that holds a kind of cell that its row or column has not yet had. */
function unlike(now: Snapshot, sheet: Sheet, groups: readonly Area[][], along: keyof Position): Area[][] {
  if (groups.length <= FEW) return [...groups];
  const kindAt = kindsOn(now, sheet);
  const seenIn = memoize((_line: number) => new Set<string>());
  return groups.filter((tiles, index) => {
    let isNew = false;
    for (const tile of tiles) {
      for (const position of positionsIn(tile)) {
        const seen = seenIn(position[along]);
        if (seen.size < seen.add(kindAt(position)).size) isNew = true;
      }
    }
    return isNew || index === groups.length - 1;
  });
}

/** The tile with enough before it to be read, if that still fits a picture. */
function filledOut(now: Snapshot, tile: Area, within: Rect): Area {
  const top = Math.max(within.top, Math.min(tile.top, tile.bottom + 1 - FEWEST_ROWS));
  const left = Math.max(within.left, Math.min(tile.left, tile.right + 1 - FEWEST_COLUMNS));
  const grown = { ...tile, top, left };
  const fitting = legibleArea(now, grown);
  return fitting.bottom === tile.bottom && fitting.right === tile.right ? fitting : tile;
}

/** The parts of a section to picture: all of one that fits, or else what changed in it, less what is more of the same. */
export function viewsOf(now: Snapshot, section: Area, touched: readonly Area[]): Area[] {
  const sheet = requireSheet(now, section.sheet);
  const changed = touched.filter((area) => areasOverlap(area, section));
  const { left, right } = changed.reduce<Rect>(enclose, changed[0] ?? section);
  const isNarrow = fitsAcross(sheet, section);
  const around = { ...section, left: left - COLUMNS_BEFORE, right: right + COLUMNS_AFTER };
  const focus = isNarrow ? section : { ...section, ...intersection(around, section) };
  const tiles = legibleTiles(now, focus, { row: section.top, column: section.left });
  const telling = tiles.filter((tile) => changed.some((area) => areasOverlap(area, tile)));
  const bands = [...groupBy(telling.length > 0 ? telling : tiles, ({ top }) => top).values()];
  return unlike(now, sheet, bands, "column")
    .flatMap((band) =>
      unlike(
        now,
        sheet,
        band.map((tile) => [tile]),
        "row",
      ).flat(),
    )
    .map((tile) => filledOut(now, tile, focus));
}
