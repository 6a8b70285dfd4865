import { someOf } from "../../analysis/reading/notation.ts";
import { formatArea, formatCell, quoteSheet, sameName } from "../../formula/address.ts";
import { apply, applyAll } from "../../workbook/apply.ts";
import { cellsIn, usedRect } from "../../workbook/cells.ts";
import { allDifferences, stateOf } from "../../workbook/differences.ts";
import { sheetOf } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { sheetsNamedIn } from "../../workbook/formula-problem.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Change } from "../change.ts";

const MOST_PLACES = 6;

/** Throws unless undoing the changes, newest first, would overwrite nothing that came after them. */
export function requireUndoable(now: Snapshot, changes: readonly Change[]): void {
  let snapshot = now;
  for (const change of changes.toReversed()) {
    if (change.state === "undone") throw new WorkbookError(`"${change.title}" has already been undone.`);
    const places = allDifferences(snapshot, change.result);
    if (places.length > 0) {
      throw new WorkbookError(
        `"${change.title}" cannot be undone: ${someOf(places, MOST_PLACES)} changed after it, and undoing would overwrite that. Undo the later change first.`,
      );
    }
    for (const edit of change.inverse) {
      if (edit.kind === "remove_sheet") requireUnused(snapshot, edit.sheet, change);
      snapshot = apply(snapshot, edit);
    }
  }
}

function requireUnused(snapshot: Snapshot, name: string, { title }: Change): void {
  const sheet = requireSheet(snapshot, name);
  const refuse = (cause: string) =>
    new WorkbookError(`"${title}" cannot be undone: it would remove the sheet ${quoteSheet(name)}, ${cause}.`);
  const used = usedRect(sheet);
  if (used) throw refuse(`which now has content in ${formatArea({ sheet: name, ...used })}. Undo or clear that first`);
  if (sheet.objects[0])
    throw refuse(`which now has the ${sheet.objects[0].kind} "${sheet.objects[0].name}". Remove that first`);
  const refersToIt = (formula = "") => sheetsNamedIn(formula).some((other) => sameName(other, name));
  const defined = snapshot.names.find(({ formula }) => refersToIt(formula));
  if (defined) throw refuse(`which the name ${defined.name} refers to. Change that name first`);
  for (const other of snapshot.sheets) {
    for (const { row, column, cell } of cellsIn(other)) {
      if (refersToIt(cell.formula))
        throw refuse(`which ${formatCell({ sheet: other.name, row, column })} refers to. Change that formula first`);
    }
  }
}

/** Throws unless the targets are still as the undo left them. */
export function requireRedoable(now: Snapshot, change: Change): void {
  if (change.state === "applied") throw new WorkbookError(`"${change.title}" is already applied.`);
  const added = change.result.flatMap((edit) => (edit.kind === "add_sheet" ? edit.sheet : []));
  const gone = change.result
    .flatMap((edit) => sheetOf(edit) ?? [])
    .filter((name) => !added.includes(name) && !findSheet(now, name));
  const taken = added.filter((name) => findSheet(now, name));
  const sheets = [...new Set([...gone, ...taken])].map((name) => `the sheet ${quoteSheet(name)}`);
  const places =
    sheets.length > 0
      ? sheets
      : allDifferences(now, stateOf(applyAll(now, [...change.result, ...change.inverse]), change.result));
  if (places.length > 0)
    throw new WorkbookError(
      `"${change.title}" cannot be redone: ${someOf(places, MOST_PLACES)} changed since it was undone.`,
    );
}
