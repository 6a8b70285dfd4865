import { formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import { linesRect, type Shift, shiftIndex, shiftRect, stretchOf } from "../../formula/shift.ts";
import { cellsIn, fixedSpans, usedRect } from "../cells.ts";
import { refuse } from "../errors.ts";
import { type LineStyles, type Lines, lineStyles, linesArea, linesName } from "../lines.ts";
import { requireSheet } from "../resolve.ts";
import { shiftWorkbook } from "../shift/workbook.ts";
import type { Sheet, Snapshot } from "../snapshot.ts";
import { type EditKind, same, unmoved, type ValidationContext } from "./kind.ts";
import { requireOnGrid } from "./limits.ts";

/**
 * Empty lines appear at `first` to `last`, and every reference follows its cells. As in Excel, they take the size,
 * level, formats, conditional formats and validation of the line before them, but are never hidden.
 */
export interface InsertLines extends Lines {
  readonly kind: "insert_lines";
  /**
   * Marks the undoing of a `delete_lines`. The new lines then take no size, level or cell format from the line before,
   * and have these formats of their own instead, by index from `first`. The edits that follow put back the rest.
   */
  readonly restores?: { readonly styles: LineStyles };
}

/** Ranges shrink, references to what has gone become #REF!, and what stood wholly in the lines goes with them. */
export interface DeleteLines extends Lines {
  readonly kind: "delete_lines";
}

const MOST_INSERTED_CELLS = 2_000_000;

export function shiftOf({ kind, axis, first, last }: InsertLines | DeleteLines): Shift {
  return { axis, at: first, count: (kind === "insert_lines" ? 1 : -1) * (last - first + 1) };
}

function validateTablesLeft(sheet: Sheet, edit: DeleteLines, shift: Shift): void {
  for (const { name, rect, hasHeader, hasTotals } of sheet.tables) {
    const left = shiftRect(rect, shift);
    if (!left || edit.axis === "columns") continue;
    const keeps = (row: number) => shiftIndex(row, shift) !== undefined;
    if (hasHeader && !keeps(rect.top))
      refuse(
        `Deleting ${linesName(edit)} would take the header of the table ${name}. Keep it, or delete the whole table.`,
      );
    if (heightOf(left) <= Number(hasHeader) + Number(hasTotals && keeps(rect.bottom)))
      refuse(`Deleting ${linesName(edit)} would leave the table ${name} without a row. Keep one, and clear it.`);
  }
}

/** Each new line gets a copy of every cell format in the line before it. */
function validateInsertedSize(sheet: Sheet, edit: InsertLines): void {
  const copied = [...cellsIn(sheet, linesRect(edit.axis, [edit.first - 1, edit.first - 1]))].length;
  const most = Math.floor(MOST_INSERTED_CELLS / Math.max(copied, 1));
  if (edit.restores || edit.last - edit.first < most) return;
  refuse(`At most ${most.toLocaleString("en-US")} lines can be inserted at ${linesName(edit)} at once. Insert fewer.`);
}

/** A data table reads the row above it and the column to its left, whatever has come to stand there. */
function validateHeadingsKept(sheet: Sheet, edit: InsertLines | DeleteLines): void {
  const shift = shiftOf(edit);
  for (const { rect, what } of fixedSpans(sheet)) {
    if (what !== "a data table" || !shiftRect(rect, shift)) continue;
    const framed = { ...rect, top: Math.max(rect.top - 1, 0), left: Math.max(rect.left - 1, 0) };
    if (sizeOf(shiftRect(framed, shift) ?? rect) !== sizeOf(framed))
      refuse(
        `${formatArea({ sheet: sheet.name, ...framed })} is a data table with its headings, and ${linesName(edit)} cut through it. Choose ${edit.axis} before or after it.`,
      );
  }
}

function validateShift(before: Snapshot, edit: InsertLines | DeleteLines, { isProposal }: ValidationContext): void {
  requireOnGrid(linesArea(edit));
  const [sheet, shift] = [requireSheet(before, edit.sheet), shiftOf(edit)];
  const end = stretchOf(usedRect(sheet) ?? linesRect(edit.axis, [0, 0]), edit.axis)[1];
  if (shift.count > 0 && shiftIndex(end, shift) === undefined)
    refuse(`Inserting ${linesName(edit)} would push filled cells off the sheet. Clear its last ${edit.axis} first.`);
  const pivots = sheet.objects.flatMap(({ kind, name, rect }) =>
    kind === "pivot" && rect ? { rect, what: `the pivot table ${name}` } : [],
  );
  // Excel moves or deletes these only as a whole.
  for (const { rect, what } of [...fixedSpans(sheet), ...pivots]) {
    if (sizeOf(shiftRect(rect, shift) ?? rect) === sizeOf(rect)) continue;
    refuse(
      `${formatArea({ sheet: sheet.name, ...rect })} is ${what}, and ${linesName(edit)} cut through it. Choose ${edit.axis} before or after it.`,
    );
  }
  if (isProposal) validateHeadingsKept(sheet, edit);
  if (edit.kind === "delete_lines") validateTablesLeft(sheet, edit, shift);
  else validateInsertedSize(sheet, edit);
}

const SHIFTING = {
  apply: (snapshot: Snapshot, edit: InsertLines | DeleteLines) => shiftWorkbook(snapshot, edit, shiftOf(edit)),
  // Inserted lines copy the one before them, and so do deleted ones on their way back.
  reach: (edit: Lines) => linesArea({ ...edit, first: Math.max(edit.first - 1, 0) }),
  // One move is rebased over another as a pair: see `transform`.
  shift: unmoved,
  mapFormulas: same,
  validate: validateShift,
  differences: (_: Snapshot, edit: Lines) => [linesName(edit)],
};

export const INSERT_LINES: EditKind<InsertLines> = {
  ...SHIFTING,
  opposite: (_, { restores: _restores, ...lines }) => [{ ...lines, kind: "delete_lines" }],
};

export const DELETE_LINES: EditKind<DeleteLines> = {
  ...SHIFTING,
  opposite(before, edit) {
    const styles = lineStyles(requireSheet(before, edit.sheet), edit.axis, edit.first, edit.last);
    return [{ ...edit, kind: "insert_lines", restores: { styles } }];
  },
};
