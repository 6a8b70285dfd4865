import { splitWhere } from "../../base/lists.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { type Edit, sheetOf, targetOf } from "../../workbook/edit.ts";
import { sheetOrEmpty } from "../../workbook/edits/kind.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { inExcel, type Turn } from "./edits.ts";
import { failedWith, Unanswered } from "./failure.ts";
import { refusedForLack } from "./lacks.ts";
import type { Link } from "./link.ts";
import type { Stale } from "./stale.ts";
import { filledColumns } from "./table-columns.ts";
import { Writer } from "./writer.ts";

const homeOf = (snapshot: Snapshot, edit: Edit): Sheet => sheetOrEmpty(snapshot, sheetOf(edit) ?? "");

function firstOf(transaction: Transaction, reasonFor: (before: Snapshot, edit: Edit) => string | undefined) {
  for (const [before, edit] of transaction) {
    const reason = reasonFor(before, edit);
    if (reason) return reason;
  }
  return undefined;
}

const lackFor = (before: Snapshot, edit: Edit) =>
  refusedForLack(before, inExcel(edit).needs ?? [], targetOf(edit) ?? { sheet: sheetOf(edit) ?? "", ...WHOLE_SHEET });

export const refusal = (transaction: Transaction): string | undefined =>
  firstOf(
    transaction,
    (before, edit) => lackFor(before, edit) ?? inExcel(edit).refusal?.(edit, homeOf(before, edit), before),
  );

/** What each edit destroys, and the objects that the undo, tried on a copy, would make from less than they were. */
export function irreversible(transaction: Transaction): string[] {
  const resized = transaction.edits.flatMap((edit) => (edit.kind === "set_table" ? edit.name : []));
  const losses = [...transaction].flatMap(([before, edit]) =>
    inExcel(edit).losses(edit, { before, sheet: homeOf(before, edit), resized }),
  );
  const undo = transaction.inverse.some((step) => inExcel(step).shortfall)
    ? [...new Transaction(transaction.after, transaction.inverse)]
    : [];
  const shortfalls = undo.flatMap(([before, step]) => inExcel(step).shortfall?.(step, homeOf(before, step)) || []);
  return [...new Set([...losses, ...filledColumns(transaction), ...shortfalls])];
}

/** What has to be read again after the edits. New sheets, names and tables show in the outline. */
export function staleAfter(known: Snapshot, edits: readonly Edit[]): Stale[] {
  // After these, a sheet's name may no longer lead to the sheet that it did.
  if (edits.length > 1 && edits.some(({ kind }) => kind === "rename_sheet"))
    return known.sheets.map(({ id }) => ({ id, depth: "formats" }));
  return edits.flatMap((edit): Stale[] => {
    const [id, { outdates }] = [findSheet(known, sheetOf(edit) ?? "")?.id, inExcel(edit)];
    if (id === undefined || outdates === "nothing") return [];
    if (outdates === "cells") return [{ id, depth: "cells", rect: targetOf(edit), reaches: "values" }];
    return [{ id, depth: "formats", reaches: outdates === "looks" ? undefined : "formulas" }];
  });
}

/**
 * `signal` is heeded only until something has been written, since stopping later would leave a part that could not be
 * put back until the user leaves the cell anyway. A failure says in `reached` how many edits may have landed.
 */
export async function writeEdits(
  link: Link,
  edits: readonly Edit[],
  { planned, ...first }: Omit<Turn, "link"> & { readonly planned?: Transaction | undefined },
): Promise<void> {
  // The last read before a write may lack what the one before the card had.
  const lack = planned?.before.unread.length ? firstOf(planned, lackFor) : undefined;
  if (lack) throw Object.assign(new WorkbookError(lack), { reached: 0 });
  let done = 0;
  for (const run of splitWhere(edits, (last, next) => last.kind !== next.kind || "write" in inExcel(next))) {
    const [edit] = run;
    if (!edit) continue;
    const [kind, turn] = [inExcel(edit), { ...first, link, ...(done > 0 && { isFresh: false, signal: undefined }) }];
    const writer = new Writer(link, sheetOf(edit) ?? "", turn.signal);
    try {
      await ("write" in kind ? kind.write(writer, edit, turn) : kind.writeRun(run, turn));
    } catch (error) {
      const isWhollyRefused =
        "write" in kind && !(error instanceof Unanswered) && (kind.isAllOrNothing || failedWith(error, "AccessDenied"));
      const reached = done + (isWhollyRefused && !writer.hasWritten ? 0 : run.length);
      throw error instanceof Error && error !== first.signal?.reason ? Object.assign(error, { reached }) : error;
    }
    done += run.length;
  }
}
