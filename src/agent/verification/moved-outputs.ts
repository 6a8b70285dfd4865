import { changedValues } from "../../analysis/changed-values.ts";
import { graphOf } from "../../analysis/graph/graph.ts";
import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { keyOutputsIn } from "../../analysis/structure/key-outputs.ts";
import { type Area, areaOf, areasOverlap, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { covers, intersection, rectAt, sizeOf } from "../../formula/rect.ts";
import { legibleTiles } from "../../render/legible.ts";
import { usedRect } from "../../workbook/cells.ts";
import { fitting } from "../../workbook/diff/compare.ts";
import { movesIn } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { NetChange } from "./work.ts";

const MOST_OUTPUTS = 4;
const MOST_VIEWS = 3;
/** What leads up to a result stands above it and to its left. */
const AROUND = { above: 12, below: 4, before: 5, after: 2 };

/** The cells whose values the change moved without writing them. After a reload the old values are gone: all that it feeds. */
function movedBy(now: Snapshot, before: Snapshot | undefined, { written, structural }: NetChange): Area[] {
  if (!before) return graphOf(now).downstream(written);
  const aligned = fitting(before, movesIn(structural)).transaction.after;
  const index = new RectIndex(written, (area) => area);
  const isWritten = (cell: CellAddress) => index.search(rectAt(cell)).some(({ sheet }) => sheet === cell.sheet);
  return coalesceCells([...changedValues(aligned, now)].filter((cell) => !isWritten(cell)));
}

/** The key outputs that moved, and then the lone figures at the ends of the calculation, which may have no name. */
function outputsAmong(now: Snapshot, moved: readonly Area[]): CellAddress[] {
  const graph = graphOf(now);
  const named = keyOutputsIn(now, graph, moved, MOST_OUTPUTS)
    .map(({ cell }) => cell)
    .filter((cell) => moved.some((area) => areasOverlap(area, areaOf(cell))));
  const ends = moved.filter((area) => area.left === area.right && sizeOf(area) <= AROUND.above);
  const last = ends
    .map((area) => ({ ...cornerOf(area), row: area.bottom }))
    .filter((cell) => !graph.isReferenced(cell));
  return [...named, ...last.slice(0, MOST_OUTPUTS)];
}

/** A few areas that show the key outputs that a change moved, but for those in `shown`. */
export function outputViews(
  now: Snapshot,
  before: Snapshot | undefined,
  change: NetChange,
  shown: readonly Area[],
): Area[] {
  const isIn = (views: readonly Area[], area: Area) =>
    views.some((view) => view.sheet === area.sheet && covers(view, area));
  const moved = movedBy(now, before, change);
  if (moved.every((area) => isIn(shown, area))) return [];
  const views: Area[] = [];
  for (const cell of outputsAmong(now, moved)) {
    const { row, column } = cell;
    const sheet = requireSheet(now, cell.sheet);
    const used = usedRect(sheet);
    const around = {
      top: row - AROUND.above,
      bottom: row + AROUND.below,
      left: column - AROUND.before,
      right: column + AROUND.after,
    };
    const rect = used && intersection(around, used);
    if (!rect || isIn([...shown, ...views], areaOf(cell))) continue;
    const tiles = legibleTiles(now, { ...rect, sheet: sheet.name });
    views.push(...tiles.filter((tile) => isIn([tile], areaOf(cell))));
  }
  return views.slice(0, MOST_VIEWS);
}
