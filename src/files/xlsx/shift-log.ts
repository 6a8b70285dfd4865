import type { Shift } from "../../formula/shift.ts";
import { type DeleteLines, type InsertLines, shiftOf } from "../../workbook/edits/insert-delete.ts";

/** `restores` marks the undoing of a deletion, whose lines are not like the one before them. */
export type LoggedShift = Shift & { readonly restores?: true };

/** The inserts and deletes since a file was opened, in order, by sheet id. A Snapshot does not show them. */
export type ShiftLog = ReadonlyMap<string, readonly LoggedShift[]>;

/** `[second, first]` as they would be in that order. Undefined when the second falls on lines that the first touched. */
function swapped(first: Shift, second: Shift): [Shift, Shift] | undefined {
  if (first.axis !== second.axis) return [second, first];
  if (second.at + Math.max(0, -second.count) <= first.at) return [second, { ...first, at: first.at + second.count }];
  if (second.at >= first.at + Math.max(0, first.count)) return [{ ...second, at: second.at - first.count }, first];
  return undefined;
}

/** The shifts without the one that `undoing` reverses, if there is one. */
function cancelled(shifts: readonly Shift[], undoing: Shift): Shift[] | undefined {
  const later: Shift[] = [];
  let moved = undoing;
  for (const [index, shift] of [...shifts.entries()].reverse()) {
    const isReversed = shift.axis === moved.axis && shift.at === moved.at && shift.count === -moved.count;
    if (isReversed) return [...shifts.slice(0, index), ...later];
    const pair = swapped(shift, moved);
    if (!pair) return undefined;
    moved = pair[0];
    later.unshift(pair[1]);
  }
  return undefined;
}

/** An undone shift leaves the log, so that a save keeps what the lines held beyond what a Snapshot models. */
export function logShift(log: ShiftLog, sheetId: string, edit: InsertLines | DeleteLines): ShiftLog {
  const [shifts, shift] = [log.get(sheetId) ?? [], shiftOf(edit)];
  const logged: LoggedShift = edit.kind === "insert_lines" && edit.restores ? { ...shift, restores: true } : shift;
  const mayUndo = edit.kind === "delete_lines" || edit.restores !== undefined;
  return new Map(log).set(sheetId, (mayUndo && cancelled(shifts, shift)) || [...shifts, logged]);
}
