import { noop } from "es-toolkit";
import { messageOf } from "../base/wording.ts";
import { type Area, sameName } from "../formula/address.ts";
import { WHOLE_SHEET } from "../formula/rect.ts";
import { applyAll } from "./apply.ts";
import { fitting } from "./diff/compare.ts";
import { differences, type Edit, kindOf, sheetOf } from "./edit.ts";
import { WorkbookError } from "./errors.ts";
import { isShift, movesCells, movesIn, reachesOf, traceArea } from "./moves.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";
import type { Transaction } from "./transaction.ts";
import type { ReadOptions, Workbook, WorkbookReader } from "./workbook.ts";

/** How a host ends the reason for something that it asked for in vain, and may get next time. */
export const REFUSED = "which Excel would not give";
const NOT_READ_BACK = "it was written, but could not be read back";

const needsDetails = (edits: readonly Edit[]) => !edits.every((edit) => kindOf(edit).needsNoDetails);

/** Any formula anywhere may refer to what it takes away, and undo has to know that formula. */
const mayBreakReferences = (edit: Edit) =>
  !kindOf(edit).isLocal && !["insert_lines", "add_sheet", "rename_sheet"].includes(edit.kind);

function targetOptions(edits: readonly Edit[], signal: AbortSignal | undefined, details: boolean): ReadOptions {
  const formats = reachesOf(edits);
  return { fresh: formats, formats, signal, leavesNoTrace: edits.length === 0, ...(details && { details }) };
}

/** The workbook, with the cells that the edits aim at read afresh. Enough for a card, and after a write. */
export function previewTargets(
  workbook: WorkbookReader,
  edits: readonly Edit[],
  signal?: AbortSignal,
  details = needsDetails(edits),
): Promise<Snapshot> {
  return workbook.read(targetOptions(edits, signal, details));
}

/** The workbook, with all that the edits' inverse rests on read afresh. For the moment before a write. */
export function readTargets(
  workbook: WorkbookReader,
  edits: readonly Edit[],
  signal?: AbortSignal,
  details = needsDetails(edits),
): Promise<Snapshot> {
  const options = targetOptions(edits, signal, details);
  // Lines may have been inserted with no event, which only the rest of their sheet would show.
  const shifted = edits.filter(isShift).map(({ sheet }) => ({ sheet, ...WHOLE_SHEET }));
  const fresh = [...reachesOf(edits), ...shifted];
  return workbook.read({ ...options, fresh, freshFormulas: edits.some(mayBreakReferences) });
}

/** As `previewTargets`, when no change is in view. Only merges and links are worth the user's undo history in Excel. */
export function lookAtTargets(
  workbook: WorkbookReader,
  edits: readonly Edit[],
  signal?: AbortSignal,
): Promise<Snapshot> {
  const leavesNoTrace = edits.every(({ kind }) => kind !== "set_merge" && kind !== "set_links");
  return workbook.read({ ...targetOptions(edits, signal, needsDetails(edits)), leavesNoTrace });
}

/** The workbook as it will be after the edits. The options name areas as they will be then. */
export async function readAfter(workbook: WorkbookReader, edits: readonly Edit[], options: ReadOptions = {}) {
  const moves = movesIn(edits);
  const traced = (areas: readonly Area[] = []) => areas.flatMap((area) => traceArea(area, moves) ?? []);
  const fresh = options.fresh === true || traced(options.fresh);
  const formats = [...traced(options.formats), ...(edits.some(isShift) ? reachesOf(edits) : [])];
  return applyAll(await workbook.read({ ...options, formats, fresh: options.fresh && fresh }), edits);
}

/** The batch failed, and so did putting it back: part of it is still in the workbook, and `inverse` undoes that. */
export class UnwindError extends WorkbookError {
  constructor(
    message: string,
    readonly inverse: readonly Edit[],
  ) {
    super(message);
  }
}

/** Applies all of the edits or none, on a read from `readTargets`. Returns the workbook as read back, or as it should be. */
export async function commit(workbook: Workbook, transaction: Transaction, signal?: AbortSignal): Promise<Snapshot> {
  const { before, edits } = transaction;
  try {
    await workbook.apply(edits, signal, transaction);
  } catch (error) {
    // A host heeds Stop only before it has written anything.
    if (error !== signal?.reason) await unwind(workbook, before, edits.slice(0, reachedBy(error, edits)), error);
    throw error;
  }
  // The sheets that were added are there now, so what was written on them can be read.
  const onSheets = edits.filter(({ kind }) => kind !== "add_sheet");
  const read = async () => {
    const after = await previewTargets(workbook, edits.some(movesCells) ? transaction.inverse : onSheets);
    return lacksMore(after, transaction) ? undefined : after;
  };
  // The write has landed, and whatever happens now must not cost it its undo.
  return (await read().catch(noop)) ?? (await read().catch(noop)) ?? unconfirmed(transaction);
}

/** Whether something that was read of the edits' sheets before them is missing now. */
function lacksMore(after: Snapshot, { before, edits }: Transaction): boolean {
  const sheets = edits.flatMap((edit) => sheetOf(edit) ?? []);
  return after.unread.some(
    ({ area, reason }) =>
      reason.endsWith(REFUSED) &&
      sheets.some((sheet) => sameName(sheet, area.sheet)) &&
      !before.unread.some((old) => old.reason === reason),
  );
}

/** Not recalculated, and its new sheets have no id yet. */
function unconfirmed({ before, after }: Transaction): Snapshot {
  const sheets = after.sheets.map((sheet) =>
    before.sheets.some(({ id }) => id === sheet.id) ? sheet : { ...sheet, id: "" },
  );
  const entry = { area: { sheet: sheets[0]?.name ?? "", ...WHOLE_SHEET }, reason: NOT_READ_BACK };
  return { ...after, sheets, unread: [...after.unread, entry] };
}

export const wasReadBack = ({ unread }: Snapshot): boolean => unread.every(({ reason }) => reason !== NOT_READ_BACK);

/** Doing it twice is not the same as doing it once, and a read cannot always tell whether it has been done. */
const isCumulative = (edit: Edit): boolean => movesCells(edit) || edit.kind === "group_lines";

function reachedBy(error: unknown, edits: readonly Edit[]): number {
  if (error instanceof Error && "reached" in error && typeof error.reached === "number") return error.reached;
  return edits.some(isCumulative) ? 0 : edits.length;
}

async function unwind(workbook: Workbook, before: Snapshot, landed: readonly Edit[], cause: unknown): Promise<void> {
  let inverse = fitting(before, landed).transaction.inverse;
  if (inverse.length === 0) return;
  try {
    inverse = stillNeeded(await previewTargets(workbook, inverse), inverse);
    if (inverse.length > 0) await workbook.apply(inverse);
  } catch (error) {
    const done = inverse.slice(0, reachedBy(error, inverse)).findLastIndex(isCumulative) + 1;
    const message = `${messageOf(cause)} Putting back what was already written failed too: ${messageOf(error)}`;
    throw new UnwindError(message, inverse.slice(done));
  }
}

/** Leaves out the inverses of edits that never landed, since writing those could fail just as they did. */
function stillNeeded(now: Snapshot, inverse: readonly Edit[]): Edit[] {
  let snapshot = now;
  const waiting: Edit[] = [];
  const isNeeded = (edit: Edit) => {
    const sheet = sheetOf(edit);
    if (edit.kind !== "add_sheet" && sheet !== undefined && !findSheet(snapshot, sheet)) return false;
    // Excel does not tell an automatic row height from a set one, nor where a chart is.
    const isUnreadable = isCumulative(edit) || edit.kind === "set_lines" || edit.kind === "set_chart";
    return isUnreadable || differences(snapshot, edit).length > 0;
  };
  return inverse.filter((edit) => {
    // Cells that are written once too often come to no harm, so a run of them is applied only when that could matter.
    if (!kindOf(edit).patch || !isNeeded(edit) || movesIn(waiting.slice(0, 1)).length > 0)
      snapshot = applyAll(snapshot, waiting.splice(0));
    return isNeeded(edit) && waiting.push(edit) > 0;
  });
}
