import type { Area } from "../formula/address.ts";
import type { SetCells } from "./content.ts";
import { CARRY, type Carry } from "./edits/carry.ts";
import { SET_LINKS, SET_SPARKLINES, type SetLinks, type SetSparklines } from "./edits/cell-bound.ts";
import { SET_CELLS } from "./edits/cells.ts";
import { FORMAT, type Format } from "./edits/format.ts";
import { DELETE_LINES, type DeleteLines, INSERT_LINES, type InsertLines } from "./edits/insert-delete.ts";
import type { EditKind, ValueEffect } from "./edits/kind.ts";
import {
  GROUP_LINES,
  type GroupLines,
  SET_COLUMN_WIDTH,
  SET_LINES,
  type SetColumnWidth,
  type SetLines,
} from "./edits/lines.ts";
import { SET_MERGE, type SetMerge } from "./edits/merge.ts";
import { SET_CHART, SET_COMMENT, SET_PIVOT, type SetChart, type SetComment, type SetPivot } from "./edits/objects.ts";
import { SET_PAGE, type SetPage } from "./edits/page.ts";
import { RECALL, type Recall } from "./edits/recall.ts";
import {
  SET_CONDITIONAL_FORMAT,
  SET_VALIDATION,
  type SetConditionalFormat,
  type SetValidation,
} from "./edits/rules.ts";
import {
  ADD_SHEET,
  type AddSheet,
  REMOVE_SHEET,
  RENAME_SHEET,
  type RemoveSheet,
  type RenameSheet,
  SET_SHEET,
  type SetSheet,
} from "./edits/sheets.ts";
import { SET_FILTER, SET_TABLE, type SetFilter, type SetTable } from "./edits/tables.ts";
import {
  SET_CALCULATION,
  SET_NAME,
  SET_PART,
  type SetCalculation,
  type SetName,
  type SetPart,
} from "./edits/workbook.ts";
import type { Snapshot } from "./snapshot.ts";

export { type Content, contentOf, type SetCells, sameContent, setCellsOf, writtenCells } from "./content.ts";
export type { SetPart };

/** One change to a workbook, as plain data that can be previewed, stored and inverted. */
export type Edit =
  | SetCells
  | Format
  | SetColumnWidth
  | SetLines
  | GroupLines
  | InsertLines
  | DeleteLines
  | AddSheet
  | RemoveSheet
  | RenameSheet
  | SetSheet
  | SetPage
  | SetPart
  | SetCalculation
  | SetName
  | SetTable
  | SetFilter
  | SetMerge
  | SetValidation
  | SetConditionalFormat
  | SetComment
  | SetLinks
  | SetSparklines
  | Carry
  | Recall
  | SetChart
  | SetPivot;

/** Each kind's edit. A table mapped over its keys does not compile until it has them all. */
export type EditsByKind = { [Own in Edit as Own["kind"]]: Own };

const KINDS: { readonly [Kind in keyof EditsByKind]: EditKind<EditsByKind[Kind]> } = {
  set_cells: SET_CELLS,
  format: FORMAT,
  set_column_width: SET_COLUMN_WIDTH,
  set_lines: SET_LINES,
  group_lines: GROUP_LINES,
  insert_lines: INSERT_LINES,
  delete_lines: DELETE_LINES,
  add_sheet: ADD_SHEET,
  remove_sheet: REMOVE_SHEET,
  rename_sheet: RENAME_SHEET,
  set_sheet: SET_SHEET,
  set_page: SET_PAGE,
  set_part: SET_PART,
  set_calculation: SET_CALCULATION,
  set_name: SET_NAME,
  set_table: SET_TABLE,
  set_filter: SET_FILTER,
  set_merge: SET_MERGE,
  set_validation: SET_VALIDATION,
  set_conditional_format: SET_CONDITIONAL_FORMAT,
  set_comment: SET_COMMENT,
  set_links: SET_LINKS,
  set_sparklines: SET_SPARKLINES,
  carry: CARRY,
  recall: RECALL,
  set_chart: SET_CHART,
  set_pivot: SET_PIVOT,
};

export const kindOf = (edit: Edit): EditKind<Edit> => KINDS[edit.kind];

/** The cells whose contents or looks the edit sets. Absent for an edit that moves cells, or sets something else. */
export const targetOf = (edit: Edit): Area | undefined => kindOf(edit).target?.(edit);

export function sheetOf(edit: Edit): string | undefined {
  return "sheet" in edit ? edit.sheet : targetOf(edit)?.sheet;
}

/** Where the edit shows: its target, or the cells under the object that it sets. */
export function areasOf(edit: Edit): Area[] {
  const sheet = sheetOf(edit);
  const rects = kindOf(edit).covers?.(edit) ?? [targetOf(edit)];
  return rects.flatMap((rect) => (rect && sheet !== undefined ? { ...rect, sheet } : []));
}

export const valueEffect = (before: Snapshot, edit: Edit): ValueEffect => kindOf(edit).effect?.(before, edit) ?? "any";

/** Where the workbook is not as the edit would leave it, named for a reader. Empty when it would change nothing. */
export const differences = (snapshot: Snapshot, edit: Edit): string[] => kindOf(edit).differences(snapshot, edit);

export const allDifferences = (snapshot: Snapshot, edits: readonly Edit[]): string[] => [
  ...new Set(edits.flatMap((edit) => differences(snapshot, edit))),
];
