import { LIMITS } from "../../files/xlsx/limits.ts";
import type { OpenedFile } from "../../files/xlsx/opened-file.ts";
import { type Area, type CellAddress, formatArea, formatCell, quoteSheet } from "../../formula/address.ts";
import { contains, covers, LAST_COLUMN, overlaps, type Rect, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import { apply } from "../../workbook/apply.ts";
import { cellsIn, spanRect, styleAt } from "../../workbook/cells.ts";
import { type Content, type Edit, type SetCells, writtenCells } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { validateStructure } from "../../workbook/validate-structure.ts";
import { connectionRefusal, fileRefusal, UNPROTECT } from "./file-refusals.ts";
import { formulaRefusal } from "./formula-refusals.ts";

const MOST_CELLS_PER_EDIT = 2_000_000;

const locked = (area: Area): string =>
  `${formatArea(area)} is locked, because the sheet ${quoteSheet(area.sheet)} is protected. ${UNPROTECT}`;

const offGrid = (sheet: string): string =>
  `The range on ${quoteSheet(sheet)} runs past the last cell, XFD1048576. Start it higher or further left.`;

function areaRefusal(area: Area): string | undefined {
  if (!covers(WHOLE_SHEET, area)) return offGrid(area.sheet);
  if (sizeOf(area) <= MOST_CELLS_PER_EDIT) return undefined;
  return `${formatArea(area)} has more than the ${MOST_CELLS_PER_EDIT.toLocaleString("en-US")} cells that one edit can change. Choose a smaller range.`;
}

function lengthRefusal({ content, ...cell }: CellAddress & { readonly content: Content }): string | undefined {
  const isTooLong = "value" in content && typeof content.value === "string" && content.value.length > LIMITS.textLength;
  return isTooLong ? `The text for ${formatCell(cell)} is over a cell's 32,767 characters. Split it.` : undefined;
}

const writtenIn = (edit: SetCells, rect: Rect) =>
  overlaps(rect, edit.area) ? [...writtenCells(edit)].filter(({ row, column }) => contains(rect, row, column)) : [];

/** An array or data table changes as a whole. */
function blockRefusal(sheet: Sheet, edit: SetCells): string | undefined {
  const { bottom, right } = edit.area;
  for (const anchor of cellsIn(sheet, { ...WHOLE_SHEET, bottom, right })) {
    const { mode } = anchor.cell;
    if (mode !== "array" && mode !== "data-table") continue;
    const rect = spanRect(anchor);
    const written = writtenIn(edit, rect);
    // Writing the top-left cell replaces the whole block.
    if (written.length === 0 || written.some(({ row, column }) => row === rect.top && column === rect.left)) continue;
    const block = mode === "array" ? "an array formula" : "a data table";
    return `${formatArea({ sheet: sheet.name, ...rect })} is ${block}, and a part of it cannot be changed alone. Replace all of it, or choose other cells.`;
  }
  return undefined;
}

function pivotRefusal(sheet: Sheet, edit: SetCells): string | undefined {
  const pivot = sheet.objects.find(({ kind, rect }) => kind === "pivot" && rect && writtenIn(edit, rect).length > 0);
  return (
    pivot &&
    `${formatArea(edit.area)} is in the pivot table ${pivot.name}, which only Excel can change. Choose other cells.`
  );
}

function cellsRefusal(sheet: Sheet, edit: SetCells): string | undefined {
  for (const cell of writtenCells(edit)) {
    if (sheet.protected && !styleAt(sheet, cell.row, cell.column)?.unlocked) return locked(edit.area);
    const refusal = lengthRefusal(cell);
    if (refusal) return refusal;
  }
  return blockRefusal(sheet, edit);
}

/** Why Excel would refuse the edit. To let it through would give a file that Excel cannot open, or undo a protection. */
function gridRefusal(edit: Edit, snapshot: Snapshot, batch: readonly Edit[]): string | undefined {
  switch (edit.kind) {
    case "set_cells": {
      const sheet = requireSheet(snapshot, edit.area.sheet);
      const refusal = areaRefusal(edit.area) ?? cellsRefusal(sheet, edit);
      // The undo that brings back a pivot table brings back its cells too.
      return refusal ?? (batch.some(({ kind }) => kind === "set_pivot") ? undefined : pivotRefusal(sheet, edit));
    }
    case "format":
      return requireSheet(snapshot, edit.area.sheet).protected ? locked(edit.area) : areaRefusal(edit.area);
    case "set_column_width":
      return edit.left < 0 || edit.right > LAST_COLUMN ? offGrid(edit.sheet) : undefined;
    default:
      return undefined;
  }
}

/** The undo of a deletion puts back formulas as earlier edits left them, which no file need have held. */
const isUndo = (batch: readonly Edit[]): boolean => batch.some((edit) => "restores" in edit && edit.restores);

/** The snapshot after one edit of a batch, not recalculated. Throws a WorkbookError if this host refuses the edit. */
export function applyOrRefuse(snapshot: Snapshot, edit: Edit, file: OpenedFile, batch: readonly Edit[]): Snapshot {
  const refusal =
    gridRefusal(edit, snapshot, batch) ??
    (isUndo(batch) ? undefined : formulaRefusal(edit, [snapshot, file.snapshot])) ??
    fileRefusal(edit, snapshot, file, batch);
  if (refusal) refuse(refusal);
  validateStructure(snapshot, edit);
  const after = apply(snapshot, edit);
  const broken = connectionRefusal(snapshot, after, file);
  return broken ? refuse(broken) : after;
}
