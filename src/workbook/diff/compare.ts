import { quoteSheet, sameName } from "../../formula/address.ts";
import { apply } from "../apply.ts";
import { allDifferences, differences, type Edit, sheetOf } from "../edit.ts";
import { isMove, isShift } from "../moves.ts";
import { emptySheet, emptySnapshot, findSheet, type Snapshot } from "../snapshot.ts";
import { invertAll, Transaction } from "../transaction.ts";
import { diff } from "./diff.ts";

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
  return [...diff(from, to).filter(matters), ...reordering(from, to)];
}

/** The sheet that the edit lacks, or whose name it needs for another. */
function sheetInTheWay(snapshot: Snapshot, edit: Edit): string | undefined {
  const sheet = sheetOf(edit);
  if (sheet === undefined) return undefined;
  const found = findSheet(snapshot, sheet);
  if (Boolean(found) === (edit.kind === "add_sheet")) return sheet;
  return edit.kind === "rename_sheet" && (findSheet(snapshot, edit.name) ?? found) !== found ? edit.name : undefined;
}

/** The edits whose sheets are as they expect. The user may have added, deleted or renamed one since. */
export function fitting(start: Snapshot, edits: readonly Edit[]): { transaction: Transaction; obstacles: string[] } {
  let tabs: Snapshot = { ...emptySnapshot(""), sheets: start.sheets.map(({ name, id }) => emptySheet(name, id)) };
  const obstacles = new Set<string>();
  const fit = edits.filter((edit) => {
    const sheet = sheetInTheWay(tabs, edit);
    if (sheet !== undefined) obstacles.add(`the sheet ${quoteSheet(sheet)}`);
    else if (isMove(edit) && !isShift(edit)) tabs = apply(tabs, edit);
    return sheet === undefined;
  });
  return { transaction: new Transaction(start, fit), obstacles: [...obstacles] };
}

export const applyFitting = (start: Snapshot, edits: readonly Edit[]): Snapshot =>
  fitting(start, edits).transaction.after;

/**
 * The places that would not be as they are now after `edits` and then `reverse`. When that was worked out at
 * an earlier moment, these are exactly what has changed since and would be overwritten.
 */
export function lostInRoundTrip(now: Snapshot, edits: readonly Edit[], reverse: readonly Edit[]): string[] {
  const { transaction, obstacles } = fitting(now, [...edits, ...reverse]);
  return obstacles.length > 0 ? obstacles : allDifferences(now, changesBetween(now, transaction.after));
}

/** What the edits would overwrite now that they would not have overwritten then. */
export const changedTargets = (then: Snapshot, now: Snapshot, edits: readonly Edit[]): string[] =>
  lostInRoundTrip(now, edits, invertAll(then, edits));
