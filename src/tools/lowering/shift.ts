import { range } from "es-toolkit";
import type { Proposal } from "../../agent/tool.ts";
import { someOf } from "../../base/wording.ts";
import { coalesceCells, formatArea, sameName } from "../../formula/address.ts";
import { copyFormula, ENDS, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { toPattern } from "../../formula/pattern.ts";
import { cellAt, formulasWhere } from "../../workbook/cells.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import type { DeleteLines, InsertLines } from "../../workbook/edits/insert-delete.ts";
import type { Lines } from "../../workbook/lines.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { bodyOf } from "../../workbook/tables.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { validate } from "../../workbook/validate.ts";
import { extendRanges } from "./extend.ts";

const MOST_PLACES = 4;
const THREE_D = /[^\s!(),:]:[^!(),:]+!|'[^']*:[^']*'!/;

/** As in Excel, a table's new rows get the formula that all of a column holds. */
function calculatedColumns(sheet: Sheet, { axis, first, last }: Lines): Edit[] {
  const bodies = sheet.tables
    .map(bodyOf)
    .filter(({ top, bottom }) => axis === "rows" && top <= first && last <= bottom);
  return bodies.flatMap((body) =>
    range(body.left, body.right + 1).flatMap((column) => {
      const ends = [body.top, first - 1, last + 1, body.bottom];
      const rows = ends.filter((row) => row >= body.top && row <= body.bottom && (row < first || row > last));
      const patterns = rows.map((row) => toPattern(cellAt(sheet, row, column)?.formula ?? "", { row, column }));
      const from = { row: rows[0] ?? first, column };
      const formula = cellAt(sheet, from.row, column)?.formula;
      if (formula === undefined || new Set(patterns).size > 1) return [];
      const area = { sheet: sheet.name, top: first, bottom: last, left: column, right: column };
      return setCellsOf(area, (row) => ({ formula: copyFormula(formula, from, { row, column }) }));
    }),
  );
}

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
  const filled = calculatedColumns(requireSheet(shifted, edit.sheet), edit);
  return { edits: [edit, ...filled, ...extension.edits], notes: [...extension.notes, ...notes] };
}
