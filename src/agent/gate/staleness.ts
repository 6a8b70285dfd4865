import { quoteSheet } from "../../formula/address.ts";
import { applyFitting, changedTargets } from "../../workbook/diff/compare.ts";
import type { Edit } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { isShift, type Move } from "../../workbook/moves.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { landmarksFor } from "../../workbook/undo/landmarks.ts";
import { rebase } from "../../workbook/undo/rebase.ts";
import { movedSheets } from "./conflicts.ts";

function displaces(move: Move, edits: readonly Edit[]): boolean {
  try {
    return !sameData(rebase(edits, [move]), edits);
  } catch (error) {
    if (error instanceof WorkbookError) return true;
    throw error;
  }
}

/** Where the workbook is no longer what the edits were made for. `moves` are those known to have happened since. */
export function stalePlaces(before: Snapshot, now: Snapshot, edits: readonly Edit[], moves: readonly Move[]): string[] {
  const move = moves.find((one) => displaces(one, edits));
  if (move) return [`the ${isShift(move) ? `${move.axis} of` : "sheet"} ${quoteSheet(move.sheet)}`];
  if (now === before) return [];
  const then = applyFitting(before, moves);
  const moved = movedSheets(now, landmarksFor(then, edits));
  return moved.length > 0 ? moved : changedTargets(then, now, edits);
}
