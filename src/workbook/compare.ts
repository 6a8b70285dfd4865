import { quoteSheet, sameName } from "../formula/address.ts";
import { apply } from "./apply.ts";
import { editsBetween } from "./between.ts";
import { allDifferences, differences } from "./differences.ts";
import { type Edit, sheetOf } from "./edit.ts";
import { invertAll } from "./invert.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";

function reordering(from: Snapshot, to: Snapshot): Edit[] {
  const shared = (own: Snapshot, other: Snapshot) => own.sheets.filter(({ name }) => findSheet(other, name));
  const old = shared(from, to);
  const moved = shared(to, from).find(({ name }, index) => !sameName(name, old[index]?.name ?? ""));
  return moved ? [{ kind: "set_sheet", sheet: moved.name, change: { position: to.sheets.indexOf(moved) } }] : [];
}

/** What a reader would call different in `to`, as edits: not Excel's own spelling, nor its rounding. */
export function changesBetween(from: Snapshot, to: Snapshot): Edit[] {
  const matters = (edit: Edit) =>
    edit.kind === "group_lines" || (differences(from, edit).length > 0 && differences(to, edit).length === 0);
  return [...editsBetween(from, to).filter(matters), ...reordering(from, to)];
}

/** The sheet that the edit lacks, or whose name it needs for another. */
function sheetInTheWay(snapshot: Snapshot, edit: Edit): string | undefined {
  const sheet = sheetOf(edit);
  if (sheet === undefined) return undefined;
  const found = findSheet(snapshot, sheet);
  if (Boolean(found) === (edit.kind === "add_sheet")) return sheet;
  return edit.kind === "rename_sheet" && (findSheet(snapshot, edit.name) ?? found) !== found ? edit.name : undefined;
}

/** Applies the edits whose sheets are as they expect. The user may have added, deleted or renamed one since. */
export function applyFitting(start: Snapshot, edits: readonly Edit[]) {
  let snapshot = start;
  const obstacles: string[] = [];
  const applied = edits.filter((edit) => {
    const sheet = sheetInTheWay(snapshot, edit);
    if (sheet === undefined) snapshot = apply(snapshot, edit);
    else obstacles.push(`the sheet ${quoteSheet(sheet)}`);
    return sheet === undefined;
  });
  return { snapshot, applied, obstacles: [...new Set(obstacles)] };
}

/**
 * The places that would not be as they are now after going `there` and `back`. When `back` was worked out at an
 * earlier moment, these are exactly what has changed since and would be lost by going there.
 */
export function lostInRoundTrip(now: Snapshot, there: readonly Edit[], back: readonly Edit[]): string[] {
  const { snapshot, obstacles } = applyFitting(now, [...there, ...back]);
  return obstacles.length > 0 ? obstacles : allDifferences(now, changesBetween(now, snapshot));
}

/** What the edits would overwrite now that they would not have overwritten then. */
export const changedTargets = (then: Snapshot, now: Snapshot, edits: readonly Edit[]): string[] =>
  lostInRoundTrip(now, edits, invertAll(then, edits));
