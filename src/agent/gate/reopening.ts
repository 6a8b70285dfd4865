import { partition, uniqWith } from "es-toolkit";
import { readTargets } from "../../workbook/commit.ts";
import { applyFitting } from "../../workbook/diff/compare.ts";
import { refuse, WorkbookError } from "../../workbook/errors.ts";
import { backwards, movesIn } from "../../workbook/moves.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";
import type { Change } from "../change.ts";
import { isBearing, isDoubtful } from "./bearings.ts";
import { editsOf, explaining, following, movedSheets, type Reversal, requireSafe, stepFor } from "./conflicts.ts";

// A file that is reopened may have been closed without saving. It then lacks some of the journal's changes, and also the
// moves that the earlier ones have noted since. So each is tried where the journal has it, and then where it was made.

export function unlessConflict<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof WorkbookError) return undefined;
    throw error;
  }
}

/** The change as noted, and as moved only by these steps' changes. */
function placings(change: Change, later: readonly Reversal[] = []): Change[] {
  const unmoved = following({ ...change, since: [] }, backwards(movesIn(editsOf(later))));
  return uniqWith([change, unmoved], (a, b) => sameData(a.since, b.since));
}

/** An undo may not have been saved either. Written cells show that, where a move or a group could pass for being there. */
export const ifUndoWasLost = (change: Change): Change =>
  change.state === "undone" &&
  movesIn(change.result).length === 0 &&
  change.result.some(({ kind }) => kind === "set_cells")
    ? { ...change, state: "applied" }
    : change;

const newestFirst = (changes: readonly Change[]) => changes.filter(({ state }) => state !== "undone").reverse();

/** Edits that aim at where the journal has the changes. */
export function searchedBy(changes: readonly Change[]) {
  const reachable: Reversal[] = [];
  for (const change of newestFirst(changes)) unlessConflict(() => reachable.push(stepFor(change, reachable)));
  return editsOf(reachable);
}

/** By id, those that could be undone now, newest first, each with the moves that it has really been through. */
export function findAmong(changes: readonly Change[], now: Snapshot): Map<string, Change> {
  let snapshot = now;
  const [steps, found] = [[] as Reversal[], new Map<string, Change>()];
  const isThere = (change: Change) =>
    unlessConflict(() => {
      const step = stepFor(change, steps);
      snapshot = requireSafe(snapshot, step).after;
      return steps.push(step);
    });
  for (const change of newestFirst(changes)) {
    const placed = placings(change, steps).find(isThere);
    if (placed) found.set(change.id, placed);
  }
  return found;
}

function isInPlace(snapshot: Snapshot, change: Change): boolean {
  const [bearings, landmarks] = partition(change.landmarks, isBearing);
  const isDoubted = bearings.some((bearing) => isDoubtful(snapshot, bearing, landmarks));
  return !isDoubted && movedSheets(snapshot, landmarks).length === 0;
}

/** A lost change as one that can be redone, at the one place where that leaves its neighbours as it once had them. */
export async function asUndone(lost: Change, workbook: WorkbookReader): Promise<Change> {
  const undone: Change = { ...lost, state: "undone", landmarks: [], deleted: [] };
  const fitting: Reversal[] = [];
  for (const change of placings(undone)) {
    const step = unlessConflict(() => stepFor(change, []));
    const now = step && (await readTargets(workbook, step.edits));
    const after = step && now && unlessConflict(() => requireSafe(now, step).after);
    if (after && isInPlace(applyFitting(after, backwards(change.since)), lost)) fitting.push(step);
  }
  const [only, rival] = uniqWith(fitting, (a, b) => sameData(a.edits, b.edits));
  if (only && !rival) return only.change;
  return explaining(undone, () =>
    refuse("its cells are not as it found them, so it could hit the wrong cells. Redo any earlier change first"),
  );
}
