import { type Area, areasOverlap } from "../../formula/address.ts";
import { covers } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import { type Edit, targetOf } from "../../workbook/edit.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { validate } from "../../workbook/validate.ts";

// What can be said of a trial without calculating it, so that the pane can say it without the function library.

/** Throws what Excel would refuse. A copy may be changed where the workbook is protected. */
export function validateTrial(snapshot: Snapshot, edits: readonly Edit[]): void {
  const sheets = snapshot.sheets.map((sheet) => (sheet.protected ? { ...sheet, protected: false } : sheet));
  validate(new Transaction({ ...snapshot, sheets }, edits));
}

/** Within what its sheet uses, or on the next line, where a missing total belongs. */
export function exists(snapshot: Snapshot, area: Area): boolean {
  const sheet = findSheet(snapshot, area.sheet);
  const used = sheet && usedRect(sheet);
  return used !== undefined && covers({ top: 0, left: 0, bottom: used.bottom + 1, right: used.right + 1 }, area);
}

export const targetsOf = (edits: readonly Edit[]): Area[] => edits.flatMap((edit) => targetOf(edit) ?? []);

export const anyOverlap = (some: readonly Area[], others: readonly Area[]): boolean =>
  some.some((area) => others.some((other) => areasOverlap(area, other)));
