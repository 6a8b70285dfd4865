import type { Proposal } from "../../agent/tool.ts";
import { someOf } from "../../base/wording.ts";
import { coalesceCells, formatArea, sameName } from "../../formula/address.ts";
import { ENDS, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { applyAll } from "../../workbook/apply.ts";
import { formulasWhere } from "../../workbook/cells.ts";
import type { DeleteLines, InsertLines } from "../../workbook/edits/insert-delete.ts";
import type { Lines } from "../../workbook/lines.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { validate } from "../../workbook/validate.ts";
import { extendRanges } from "./extend.ts";
import { insertedRowEdits } from "./table-rows.ts";

const MOST_PLACES = 4;
const THREE_D = /[^\s!(),:]:[^!(),:]+!|'[^']*:[^']*'!/;

/** A reference across several sheets cannot follow a shift on only one of them. */
function threeDimensionalNotes(snapshot: Snapshot, { sheet: name, axis, first }: Lines): string[] {
  const indexOf = (wanted: string) => snapshot.sheets.findIndex((sheet) => sameName(sheet.name, wanted));
  const isStranded = (reference: RangeReference) => {
    const ends = (reference.sheet ?? "").split(":").map(indexOf);
    const spans = ends.length === 2 && Math.min(...ends) <= indexOf(name) && indexOf(name) <= Math.max(...ends);
    return spans && (reference.range[ENDS[axis][1]] ?? -1) >= first;
  };
  const stranded = formulasWhere(
    snapshot,
    ({ formula = "" }) => THREE_D.test(formula) && rangesIn(formula).some(isStranded),
  );
  const places = someOf(coalesceCells(stranded).map(formatArea), MOST_PLACES);
  return places
    ? [
        `References across several sheets do not follow, in ${places}. Make the same change on each sheet, and mend those.`,
      ]
    : [];
}

export function proposeShift(snapshot: Snapshot, edit: InsertLines | DeleteLines, extend: boolean): Proposal {
  const transaction = new Transaction(snapshot, [edit]);
  validate(transaction);
  const shifted = transaction.after;
  const notes = threeDimensionalNotes(shifted, edit);
  if (edit.kind === "delete_lines") return { edits: [edit], notes };
  const extension = extendRanges(snapshot, shifted, edit, extend);
  const filled = insertedRowEdits(applyAll(shifted, extension.edits), edit);
  return { edits: [edit, ...extension.edits, ...filled], notes: [...extension.notes, ...notes] };
}
