import { formatArea, quoteSheet } from "../../formula/address.ts";
import { LAST_ROW } from "../../formula/rect.ts";
import { type LineAxis, withStretch } from "../../formula/shift.ts";
import type { DeleteLines, InsertLines } from "../../workbook/edits/insert-delete.ts";
import type { GroupLines, SetColumnWidth, SetLines } from "../../workbook/edits/lines.ts";
import type { SetMerge } from "../../workbook/edits/merge.ts";
import type { AddSheet, RemoveSheet, RenameSheet, SetSheet } from "../../workbook/edits/sheets.ts";
import type { SetCalculation } from "../../workbook/edits/workbook.ts";
import { type Lines, linesArea } from "../../workbook/lines.ts";
import type { Span } from "../../workbook/snapshot.ts";
import { charactersIn } from "./catalogue.ts";
import { noResult } from "./link.ts";
import { queueRect, rangeOf, rangeOn } from "./ranges.ts";
import { CALCULATION_MODES, VISIBILITIES } from "./vocabulary.ts";
import type { Writer } from "./writer.ts";

const NEEDS_FOCUS = { needsFocus: true };

const placeOf = (lines: Lines) => formatArea(linesArea(lines));

function setHidden(range: Excel.Range, axis: LineAxis, hidden: boolean): void {
  if (axis === "rows") range.rowHidden = hidden;
  else range.columnHidden = hidden;
}

export async function insertLines(writer: Writer, edit: InsertLines): Promise<void> {
  const { axis, first, last, restores } = edit;
  await writer.step(`insert ${placeOf(edit)}`, (sheet) => {
    rangeOn(sheet, linesArea(edit)).insert(axis === "rows" ? "Down" : "Right");
  });
  const used = restores && (await writer.ask((sheet) => queueRect(sheet.getUsedRangeOrNullObject())));
  await writer.step(`format ${placeOf(edit)}`, (sheet) => {
    const lines = rangeOn(sheet, linesArea(edit));
    setHidden(lines, axis, false);
    if (!restores) return;
    // Clearing the formats would take the conditional formats too. Beyond the used range, whole lines decide.
    if (used) rangeOn(sheet, withStretch(used, axis, [first, last])).style = "Normal";
    if (axis === "rows") lines.format.autofitRows();
    else lines.format.useStandardWidth = true;
  });
}

export function deleteLines(writer: Writer, edit: DeleteLines): Promise<void> {
  return writer.step(`delete ${placeOf(edit)}`, (sheet) => {
    rangeOn(sheet, linesArea(edit)).delete(edit.axis === "rows" ? "Up" : "Left");
  });
}

export function queueWidth(context: Excel.RequestContext, { sheet, left, right, width }: SetColumnWidth) {
  context.trace(`set the width of ${formatArea({ sheet, left, right, top: 0, bottom: LAST_ROW })}`);
  const { format } = rangeOf(context, { sheet, left, right, top: 0, bottom: 0 });
  if (width === null) format.useStandardWidth = true;
  else format.columnWidth = width;
  return noResult;
}

export function queueLines(context: Excel.RequestContext, edit: SetLines) {
  const { hidden, height } = edit.change;
  context.trace(`change ${placeOf(edit)}`);
  const lines = rangeOf(context, linesArea(edit));
  // Giving a row a height shows it, so hiding comes second.
  if (height === null) lines.format.autofitRows();
  else if (height !== undefined) lines.format.rowHeight = height;
  if (hidden !== undefined) setHidden(lines, edit.axis, hidden);
  return noResult;
}

export function groupLines(writer: Writer, edit: GroupLines): Promise<void> {
  const verb = edit.by > 0 ? "group" : "ungroup";
  return writer.step(`${verb} ${placeOf(edit)}`, (sheet) => {
    rangeOn(sheet, linesArea(edit))[verb](edit.axis === "rows" ? "ByRows" : "ByColumns");
  });
}

export async function addSheet(writer: Writer, { sheet: name, restores }: AddSheet): Promise<void> {
  const add = ({ worksheets }: Excel.Workbook) => void worksheets.add(name);
  await writer.onWorkbook(`add the sheet ${quoteSheet(name)}`, add, NEEDS_FOCUS);
  if (!restores) return;
  await writer.step(`set the column width of ${quoteSheet(name)}`, (sheet) => {
    sheet.standardWidth = charactersIn(restores.defaultColumnWidth);
  });
}

export async function removeSheet(writer: Writer, { sheet: name }: RemoveSheet): Promise<void> {
  await writer.step(`remove the sheet ${quoteSheet(name)}`, (sheet) => sheet.delete(), NEEDS_FOCUS);
}

export function renameSheet(writer: Writer, edit: RenameSheet): Promise<void> {
  return writer.step(`rename the sheet ${quoteSheet(edit.sheet)}`, (sheet) => sheet.set({ name: edit.name }));
}

function freeze(sheet: Excel.Worksheet, span: Span | null): void {
  const { rows, columns } = span ?? { rows: 0, columns: 0 };
  sheet.freezePanes.unfreeze();
  if (rows > 0 && columns > 0) sheet.freezePanes.freezeAt(sheet.getRangeByIndexes(0, 0, rows, columns));
  else if (rows > 0) sheet.freezePanes.freezeRows(rows);
  else if (columns > 0) sheet.freezePanes.freezeColumns(columns);
}

export function setSheet(writer: Writer, { sheet: name, change }: SetSheet): Promise<void> {
  const set = (sheet: Excel.Worksheet) => {
    if (change.gridlines !== undefined) sheet.showGridlines = change.gridlines;
    if (change.frozen !== undefined) freeze(sheet, change.frozen);
    if (change.position !== undefined) sheet.position = change.position;
    if (change.visibility !== undefined) sheet.visibility = VISIBILITIES[change.visibility];
  };
  return writer.step(`change the sheet ${quoteSheet(name)}`, set, NEEDS_FOCUS);
}

export function setMerge(writer: Writer, { area, merged }: SetMerge): Promise<void> {
  const verb = merged ? "merge" : "unmerge";
  return writer.step(`${verb} ${formatArea(area)}`, (sheet) => rangeOn(sheet, area)[verb]());
}

export function queueCalculation(context: Excel.RequestContext, { change }: SetCalculation) {
  const { application } = context.workbook;
  context.trace("change the calculation settings");
  if (change.mode !== undefined) application.calculationMode = CALCULATION_MODES[change.mode];
  if (change.iterate !== undefined) application.iterativeCalculation.enabled = change.iterate;
  if (change.maxIterations !== undefined) application.iterativeCalculation.maxIteration = change.maxIterations;
  if (change.maxChange !== undefined) application.iterativeCalculation.maxChange = change.maxChange;
  return noResult;
}
