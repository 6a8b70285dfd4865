import type { Proposal } from "../../agent/tool.ts";
import { someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatArea, sameName } from "../../formula/address.ts";
import { copyFormula, ENDS, mapRanges } from "../../formula/follow.ts";
import { toPattern } from "../../formula/pattern.ts";
import { cellAt, cellsIn } from "../../workbook/cells.ts";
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
    Array.from({ length: body.right - body.left + 1 }, (_, offset) => body.left + offset).flatMap((column) => {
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
function threeDimensionalNotes({ sheets }: Snapshot, { sheet: name, axis, first }: Lines): string[] {
  const indexOf = (wanted: string) => sheets.findIndex((sheet) => sameName(sheet.name, wanted));
  const stranded: CellAddress[] = [];
  for (const sheet of sheets) {
    for (const { row, column, cell } of cellsIn(sheet)) {
      if (!THREE_D.test(cell.formula ?? "")) continue;
      mapRanges(cell.formula ?? "", ({ sheet: prefix = "", range }) => {
        const ends = prefix.split(":").map(indexOf);
        const spans = ends.length === 2 && Math.min(...ends) <= indexOf(name) && indexOf(name) <= Math.max(...ends);
        if (spans && (range[ENDS[axis][1]] ?? -1) >= first) stranded.push({ sheet: sheet.name, row, column });
        return undefined;
      });
    }
  }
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
