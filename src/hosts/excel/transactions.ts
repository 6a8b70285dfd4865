import { isObject } from "../../base/json.ts";
import { type Area, areasOverlap } from "../../formula/address.ts";
import { covers, WHOLE_SHEET } from "../../formula/rect.ts";
import { type Edit, sheetOf, targetOf } from "../../workbook/edit.ts";
import { sheetOrEmpty } from "../../workbook/edits/kind.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { canCarry } from "./carry.ts";
import { inExcel } from "./edits.ts";
import { refusedForLack } from "./lacks.ts";
import type { Stale } from "./stale.ts";
import { filledColumns } from "./table-columns.ts";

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

export const echoesFormats = (edit: Edit): boolean => inExcel(edit).echoesFormats === true;

export const lackIn = (transaction: Transaction): string | undefined => firstOf(transaction, lackFor);

export const refusal = (transaction: Transaction): string | undefined =>
  firstOf(
    transaction,
    (before, edit) => lackFor(before, edit) ?? inExcel(edit).refusal?.(edit, homeOf(before, edit), before),
  );

/** Each edit with the snapshot before it and, inside a sort or a move that Excel makes itself, the cells that it takes. */
function* withCarried(transaction: Transaction): Generator<[before: Snapshot, edit: Edit, carried: Area | undefined]> {
  let carried: Area | undefined;
  for (const [before, edit] of transaction) {
    if (edit.kind === "carry") carried = edit.edge === "start" && canCarry(edit, before) ? edit.from : undefined;
    yield [before, edit, carried];
  }
}

/** What each edit destroys, and the objects that the undo, tried on a copy, would make from less than they were. */
export function irreversible(transaction: Transaction, isUndo = false): string[] {
  const resized = transaction.edits.flatMap((edit) => (edit.kind === "set_table" ? edit.name : []));
  const steps = [...withCarried(transaction)];
  const isCarried = (edit: Edit) => {
    const target = targetOf(edit);
    return (
      target &&
      steps.some(
        ([, one, carried]) =>
          one.kind === "carry" && carried && covers(carried, target) && areasOverlap(carried, target),
      )
    );
  };
  const losses = steps.flatMap(([before, edit, carried]) =>
    inExcel(edit).losses(edit, { before, sheet: homeOf(before, edit), resized, carried, isUndo }),
  );
  const undo = transaction.inverse.some((step) => inExcel(step).shortfall)
    ? [...withCarried(new Transaction(transaction.after, transaction.inverse))]
    : [];
  const shortfalls = undo.flatMap(
    ([before, step, carried]) =>
      (!(carried && isCarried(step)) && inExcel(step).shortfall?.(step, homeOf(before, step))) || [],
  );
  return [...new Set([...losses, ...filledColumns(transaction), ...shortfalls])];
}

/** Small ways in which undo would differ. They are too common to ask about, and an add-in cannot tell when they apply. */
export function remarks({ inverse }: Transaction): string[] {
  const hasColor = (setting: unknown) =>
    isObject(setting) ? "color" in setting : /^#[\dA-F]{6}$/.test(String(setting));
  const restoresColor = inverse.some((step) => step.kind === "format" && Object.values(step.change).some(hasColor));
  const restoresHeight = inverse.some((step) => step.kind === "set_lines" && step.change.height);
  return [
    ...(restoresColor ? ["Undo would bring a theme colour back as the same colour, fixed."] : []),
    ...(restoresHeight ? ["Undo would bring a row that fitted its contents back at that height, fixed."] : []),
  ];
}

/** What has to be read again after the edits. New sheets, names and tables show in the outline, and a renamed sheet is read whole. */
export function staleAfter(known: Snapshot, edits: readonly Edit[]): Stale[] {
  return edits.flatMap((edit): Stale[] => {
    const [id, { outdates }] = [findSheet(known, sheetOf(edit) ?? "")?.id, inExcel(edit)];
    if (id === undefined || outdates === "nothing") return [];
    if (outdates === "cells") return [{ id, depth: "cells", rect: targetOf(edit), reaches: "values" }];
    return [{ id, depth: "formats", reaches: outdates === "looks" ? undefined : "formulas" }];
  });
}
