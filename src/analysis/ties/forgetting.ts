import type { Area } from "../../formula/address.ts";
import { cellsIn } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { recordFigures } from "./recording.ts";
import { removeSource, sourcesOf } from "./sources.ts";
import { tiesIn } from "./ties.ts";

export function hasNoNumber(snapshot: Snapshot, area: Area): boolean {
  for (const { cell } of cellsIn(requireSheet(snapshot, area.sheet), area))
    if (typeof cell.value === "number") return false;
  return true;
}

/** Takes out of the records what the user has deleted from the sheets, which whoever gets the file could still read. */
export function forgetDeleted(snapshot: Snapshot): Edit[] {
  // Cells that were not read look deleted.
  if (snapshot.unread.length > 0) return [];
  return sourcesOf(snapshot).flatMap((source) => {
    if (!source.block || hasNoNumber(snapshot, source.block.area)) return removeSource(snapshot, source);
    const ties = tiesIn(source);
    if (ties.length >= source.figures.length) return [];
    return ties.length > 0
      ? recordFigures(snapshot, source.origin, ties, source.anchor)
      : removeSource(snapshot, source);
  });
}
