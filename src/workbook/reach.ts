import type { Area } from "../formula/address.ts";
import { WHOLE_SHEET } from "../formula/rect.ts";
import { linesRect } from "../formula/shift.ts";
import { type Edit, targetOf } from "./edit.ts";
import { isShift, type Move, movesIn, traceArea } from "./moves.ts";

function reachOf(edit: Edit): Area | undefined {
  if (edit.kind === "remove_sheet") return { sheet: edit.sheet, ...WHOLE_SHEET };
  // Inserted lines copy the one before them, and so do deleted ones on their way back.
  if (isShift(edit)) return { sheet: edit.sheet, ...linesRect(edit.axis, [Math.max(edit.first - 1, 0), edit.last]) };
  const target = targetOf(edit);
  // One row is enough to learn the widths of its columns.
  return target && edit.kind === "set_column_width" ? { ...target, bottom: target.top } : target;
}

/** Where the cells that a batch replaces or copies stand before it. Sheets and lines yet to be added are left out. */
export function reachesOf(edits: readonly Edit[]): Area[] {
  const earlier: Move[] = [];
  return edits.flatMap((edit) => {
    const reach = reachOf(edit);
    const area = reach && traceArea(reach, earlier);
    earlier.push(...movesIn([edit]));
    return area ?? [];
  });
}
