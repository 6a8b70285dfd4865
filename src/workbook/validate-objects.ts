import { type Area, formatArea, formatCell, sameName } from "../formula/address.ts";
import { heightOf, overlaps, type Rect, sizeOf, widthOf } from "../formula/rect.ts";
import { cellAt, cellsIn, isFilled } from "./cells.ts";
import { linesName } from "./differences.ts";
import type { Edit } from "./edit.ts";
import { refuse } from "./errors.ts";
import { formulaProblem } from "./formula-problem.ts";
import { DEEPEST_LEVEL, indexesOf, linesOf } from "./lines.ts";
import { objectName } from "./object-differences.ts";
import type { ObjectEdit, SetChart, SetMerge, SetName, SetTable } from "./object-edits.ts";
import { findChart, findName, indexOfFormat } from "./set-objects.ts";
import type { Sheet, Snapshot, Table } from "./snapshot.ts";
import type { GroupLines } from "./structure-edits.ts";
import { findTable } from "./tables.ts";

const NAME = /^[\p{L}_\\][\p{L}\p{N}_.\\?]{0,254}$/u;
const LIKE_A_CELL = /^(?:(?:[A-W]?[A-Z]{1,2}|X[A-E][A-Z]|XF[A-D])\d{1,7}|(?:R\d*)?(?:C\d*)?|TRUE|FALSE)$/i;
const LONGEST_LIST = 255;
const LONGEST_MESSAGE = 255;
const LONGEST_COMMENT = 8_000;

function requireFreeName(snapshot: Snapshot, name: string, isTable: boolean): void {
  if (!NAME.test(name) || LIKE_A_CELL.test(name))
    refuse(
      `"${name}" cannot be a name. Start with a letter, use no spaces, and do not make it look like a cell, as Q1 does.`,
    );
  const tables = snapshot.sheets.flatMap((sheet) => sheet.tables);
  if ([...tables, ...(isTable ? snapshot.names : [])].some((other) => sameName(other.name, name)))
    refuse(`The name ${name} is taken by a table or a range. Choose another.`);
}

/** `known` ones are the workbook's own, and are taken as they are. */
function requireFormulas(
  snapshot: Snapshot,
  edit: ObjectEdit,
  formulas: readonly string[],
  known: readonly string[] = [],
) {
  for (const formula of formulas) {
    const problem = known.includes(formula) ? undefined : formulaProblem(snapshot, formula);
    if (problem) refuse(`In ${objectName(edit)}: ${problem}`);
  }
}

function requireClearOf(area: Area, others: readonly (Rect | undefined)[], what: string): void {
  const rect = others.find((other) => other && overlaps(other, area));
  if (rect) refuse(`${formatArea(area)} overlaps ${what} at ${formatArea({ ...area, ...rect })}. Choose other cells.`);
}

const rectsOf = (items: readonly { readonly rect?: Rect }[]) => items.map(({ rect }) => rect);
const pivotsOf = ({ objects }: Sheet) => objects.filter(({ kind }) => kind === "pivot");

function validateMerge(sheet: Sheet, { area, merged }: SetMerge): void {
  if (!merged) return;
  if (sizeOf(area) === 1) refuse(`${formatArea(area)} is one cell. Name two or more to merge.`);
  requireClearOf(area, sheet.merges, "the merged range");
  requireClearOf(area, rectsOf([...sheet.tables, ...pivotsOf(sheet)]), "a table");
  for (const { row, column, cell } of cellsIn(sheet, area)) {
    if ((row === area.top && column === area.left && !cell.span) || !isFilled(cell)) continue;
    refuse(`Merging would lose what ${formatCell({ sheet: sheet.name, row, column })} holds. Clear or move it first.`);
  }
}

export function validateName(snapshot: Snapshot, edit: SetName): void {
  const old = findName(snapshot, edit);
  if (!old && edit.definition) requireFreeName(snapshot, edit.name, false);
  if (edit.definition) requireFormulas(snapshot, edit, [edit.definition.formula]);
}

function validateHeaders(sheet: Sheet, { name, rect, columns, hasHeader }: Table): void {
  const isUnique = (column: string, offset: number) => columns.findIndex((other) => sameName(other, column)) === offset;
  const isShown = (column: string, offset: number) => cellAt(sheet, rect.top, rect.left + offset)?.value === column;
  if (columns.length === widthOf(rect) && columns.every(isUnique) && (!hasHeader || columns.every(isShown))) return;
  refuse(`The first row of the table ${name} must hold a different text for each column. Write its headers first.`);
}

function validateTable(snapshot: Snapshot, sheet: Sheet, { name, table }: SetTable): void {
  if (!table) return;
  const [old, area] = [findTable(sheet, name), { sheet: sheet.name, ...table.rect }];
  if (!old || !sameName(old.name, table.name)) requireFreeName(snapshot, table.name, true);
  if (heightOf(area) <= Number(table.hasHeader) + Number(table.hasTotals))
    refuse(`${formatArea(area)} has no row under its headers, and a table needs one. Name one more row.`);
  if (old && (old.rect.top !== area.top || old.rect.left !== area.left))
    refuse(`The table ${name} can only be resized from its top-left cell. Name a range that starts there.`);
  requireClearOf(area, rectsOf([...sheet.tables.filter((other) => other !== old), ...pivotsOf(sheet)]), "a table");
  requireClearOf(area, sheet.merges, "the merged range");
  requireClearOf(area, [sheet.filter?.rect], "the sheet's filter");
  if (!old || old.columns !== table.columns) validateHeaders(sheet, table);
}

function validateChart(snapshot: Snapshot, sheet: Sheet, edit: SetChart): void {
  const { chart } = edit;
  if (chart && !findChart(sheet, edit.name) && !(chart.type && chart.rect && chart.series?.length))
    refuse(`There is no chart "${edit.name}" yet, and a new one needs a type, a place and data.`);
  const references = (chart?.series ?? []).flatMap(({ values, categories }) => [values, categories ?? values]);
  requireFormulas(snapshot, edit, references);
}

function validateLevels(sheet: Sheet, edit: GroupLines): void {
  const limit = edit.by > 0 ? DEEPEST_LEVEL : 0;
  const isAtLimit = (index: number) => (linesOf(sheet, edit.axis).get(index)?.level ?? 0) === limit;
  if (sheet.levelsUnread || ![...indexesOf(edit)].some(isAtLimit)) return;
  refuse(
    `Some of ${linesName(edit)} are ${limit ? `${limit} groups deep already` : "in no group"}. Name only the others.`,
  );
}

/** Throws where Excel would refuse to make or change the object. `sheet` is the one that the edit names. */
export function validateObject(snapshot: Snapshot, sheet: Sheet, edit: Edit): void {
  if (edit.kind === "set_merge") validateMerge(sheet, edit);
  if (edit.kind === "set_table") validateTable(snapshot, sheet, edit);
  if (edit.kind === "set_chart") validateChart(snapshot, sheet, edit);
  if (edit.kind === "group_lines") validateLevels(sheet, edit);
  if (edit.kind === "set_filter" && edit.filter)
    requireClearOf({ sheet: sheet.name, ...edit.filter.rect }, rectsOf(sheet.tables), "a table");
  if (edit.kind === "set_comment" && (edit.comment?.text.length ?? 0) > LONGEST_COMMENT)
    refuse(`The comment for ${formatCell(edit.cell)} is over ${LONGEST_COMMENT} characters. Shorten it.`);
  if (edit.kind === "set_validation" && edit.rule) {
    const { type, formulas, prompt = "", message = "" } = edit.rule;
    requireFormulas(snapshot, edit, formulas);
    if (type === "list" && formulas[0]?.startsWith('="') && formulas[0].length > LONGEST_LIST + '=""'.length)
      refuse(`A typed list has at most ${LONGEST_LIST} characters. Put the choices in cells, and refer to those.`);
    if (Math.max(prompt.length, message.length) > LONGEST_MESSAGE)
      refuse(`A message in ${objectName(edit)} is over ${LONGEST_MESSAGE} characters. Shorten it.`);
  }
  if (edit.kind === "set_conditional_format") {
    if (edit.old && indexOfFormat(sheet, edit.old, edit.priority) < 0)
      refuse(`There is no longer ${objectName({ ...edit, format: null })}. Inspect the sheet again.`);
    requireFormulas(snapshot, edit, edit.format?.formulas ?? [], edit.old?.formulas);
  }
  if (edit.kind === "set_pivot" && edit.pivot?.layout) requireFormulas(snapshot, edit, [edit.pivot.layout.data]);
}
