import type { Area } from "../formula/address.ts";
import { apply } from "./apply.ts";
import { differences } from "./differences.ts";
import { type Edit, sheetOf, targetOf } from "./edit.ts";
import { messageOf, WorkbookError } from "./errors.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";
import type { Workbook, WorkbookReader } from "./workbook.ts";

/** The workbook, with the cells and formats that the edits aim at read afresh. Sheets yet to be added are skipped. */
export function readTargets(workbook: WorkbookReader, edits: readonly Edit[], signal?: AbortSignal): Promise<Snapshot> {
  const areas = edits.flatMap((edit): Area[] => {
    const target = targetOf(edit);
    if (!target) return [];
    // One row is enough to learn the widths of its columns.
    return [edit.kind === "set_column_width" ? { ...target, bottom: target.top } : target];
  });
  return workbook.read({ fresh: areas, formats: areas, signal });
}

/** The batch failed, and so did putting it back: part of it is still in the workbook. */
export class UnwindError extends WorkbookError {}

/** Applies all of the edits or none. Returns the workbook as read back. */
export async function commit(
  workbook: Workbook,
  edits: readonly Edit[],
  inverse: readonly Edit[],
  signal?: AbortSignal,
): Promise<Snapshot> {
  try {
    await workbook.apply(edits, signal);
  } catch (error) {
    // A host heeds Stop only before it has written anything.
    if (error !== signal?.reason) await unwind(workbook, inverse, error);
    throw error;
  }
  return readTargets(workbook, edits);
}

async function unwind(workbook: Workbook, inverse: readonly Edit[], cause: unknown): Promise<void> {
  try {
    const needed = stillNeeded(await readTargets(workbook, inverse), inverse);
    if (needed.length > 0) await workbook.apply(needed);
  } catch (error) {
    throw new UnwindError(`${messageOf(cause)} Putting back what was already written failed too: ${messageOf(error)}`);
  }
}

/** Leaves out the inverses of edits that never landed, since writing those could fail just as they did. */
function stillNeeded(now: Snapshot, inverse: readonly Edit[]): Edit[] {
  let snapshot = now;
  return inverse.filter((edit) => {
    const sheet = sheetOf(edit);
    const sheetIsMissing = sheet !== undefined && !findSheet(snapshot, sheet);
    if (edit.kind !== "add_sheet" && sheetIsMissing) return false;
    if (differences(snapshot, edit).length === 0) return false;
    snapshot = apply(snapshot, edit);
    return true;
  });
}
