import type { Area } from "../formula/address.ts";
import { WHOLE_SHEET } from "../formula/rect.ts";
import { linesRect } from "../formula/shift.ts";
import { apply, applyAll } from "./apply.ts";
import { differences } from "./differences.ts";
import { type Edit, sheetOf, targetOf } from "./edit.ts";
import { messageOf, WorkbookError } from "./errors.ts";
import { invertAll } from "./invert.ts";
import { isShift, type Move, movesCells, movesIn, traceArea } from "./moves.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";
import type { Workbook, WorkbookReader } from "./workbook.ts";

/** Where the formats, sizes and merges that the edit replaces or copies are. */
function reachOf(edit: Edit): Area | undefined {
  if (edit.kind === "remove_sheet") return { sheet: edit.sheet, ...WHOLE_SHEET };
  // Inserted lines copy the one before them, and so do deleted ones on their way back.
  if (isShift(edit)) return { sheet: edit.sheet, ...linesRect(edit.axis, [Math.max(edit.first - 1, 0), edit.last]) };
  const target = targetOf(edit);
  // One row is enough to learn the widths of its columns.
  return target && edit.kind === "set_column_width" ? { ...target, bottom: target.top } : target;
}

const isPlain = ({ kind }: Edit): boolean =>
  ["set_cells", "format", "set_column_width", "add_sheet", "set_part", "set_calculation"].includes(kind);

/** The workbook, with all that the edits aim at read afresh. Sheets and lines yet to be added are skipped. */
export function readTargets(workbook: WorkbookReader, edits: readonly Edit[], signal?: AbortSignal): Promise<Snapshot> {
  const earlier: Move[] = [];
  const areas = edits.flatMap((edit) => {
    const reach = reachOf(edit);
    const area = reach && traceArea(reach, earlier);
    earlier.push(...movesIn([edit]));
    return area ?? [];
  });
  // Any formula anywhere may refer to what moves.
  const fresh = edits.some((edit) => movesCells(edit) || edit.kind === "set_table") || areas;
  return workbook.read({ fresh, formats: areas, signal, ...(!edits.every(isPlain) && { details: true }) });
}

/** The batch failed, and so did putting it back: the edits that `landed` are still in the workbook, some in part. */
export class UnwindError extends WorkbookError {
  constructor(
    message: string,
    readonly landed: readonly Edit[],
  ) {
    super(message);
  }
}

/** Our stored lists follow a move in a Snapshot, but in Excel only if they are written too. */
function storedAddresses(before: Snapshot, edits: readonly Edit[]): Edit[] {
  if (!edits.some(movesCells) || Object.keys(before.parts).length === 0) return [];
  const followed = Object.entries(applyAll(before, edits).parts);
  const isWritten = (name: string) => edits.some((edit) => edit.kind === "set_part" && edit.name === name);
  return followed.flatMap(([name, text]) =>
    text === before.parts[name] && !isWritten(name) ? [] : { kind: "set_part", name, text },
  );
}

/** Applies all of the edits or none, given the workbook as `readTargets` gives it. Returns it as read back. */
export async function commit(
  workbook: Workbook,
  before: Snapshot,
  edits: readonly Edit[],
  signal?: AbortSignal,
): Promise<Snapshot> {
  const batch = [...edits, ...storedAddresses(before, edits)];
  try {
    await workbook.apply(batch, signal);
  } catch (error) {
    // A host heeds Stop only before it has written anything.
    if (error !== signal?.reason) await unwind(workbook, before, batch.slice(0, reachedBy(error, batch)), error);
    throw error;
  }
  return readTargets(workbook, edits.some(movesCells) ? invertAll(before, edits) : edits);
}

/** Doing it twice is not the same as doing it once, and a read cannot always tell whether it has been done. */
const counts = (edit: Edit): boolean => movesCells(edit) || edit.kind === "group_lines";

function reachedBy(error: unknown, edits: readonly Edit[]): number {
  if (error instanceof Error && "reached" in error && typeof error.reached === "number") return error.reached;
  return edits.some(counts) ? 0 : edits.length;
}

async function unwind(workbook: Workbook, before: Snapshot, landed: readonly Edit[], cause: unknown): Promise<void> {
  try {
    const inverse = invertAll(before, landed);
    const needed = stillNeeded(await readTargets(workbook, inverse), inverse);
    const parts = landed.some(movesCells) ? Object.entries(before.parts) : [];
    const stored = parts.map(([name, text]): Edit => ({ kind: "set_part", name, text }));
    if (needed.length > 0) await workbook.apply([...needed, ...stored]);
  } catch (error) {
    const message = `${messageOf(cause)} Putting back what was already written failed too: ${messageOf(error)}`;
    throw new UnwindError(message, landed);
  }
}

/** Leaves out the inverses of edits that never landed, since writing those could fail just as they did. */
function stillNeeded(now: Snapshot, inverse: readonly Edit[]): Edit[] {
  let snapshot = now;
  return inverse.filter((edit) => {
    const sheet = sheetOf(edit);
    const sheetIsMissing = sheet !== undefined && !findSheet(snapshot, sheet);
    if (edit.kind !== "add_sheet" && sheetIsMissing) return false;
    if (!counts(edit) && differences(snapshot, edit).length === 0) return false;
    snapshot = apply(snapshot, edit);
    return true;
  });
}
