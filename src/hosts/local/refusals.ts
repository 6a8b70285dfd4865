import { type Area, type CellAddress, formatArea, formatCell, quoteSheet, sameName } from "../../formula/address.ts";
import { contains, covers, LAST_COLUMN, LAST_ROW, overlaps, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import { syntaxProblem } from "../../formula/syntax.ts";
import { apply } from "../../workbook/apply.ts";
import { cellAt, cellsIn, spanRect, styleAt } from "../../workbook/cells.ts";
import { type Content, type Edit, type SetCells, writtenCells } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { LIMITS } from "../../xlsx/limits.ts";
import type { OpenedFile } from "../../xlsx/opened-file.ts";

type FileFacts = Pick<OpenedFile, "otherTabs" | "structureProtected">;

const UNPROTECT = "Unprotect it on Excel's Review tab, then try again.";
const MOST_CELLS_PER_EDIT = 2_000_000;

const locked = (area: Area): string =>
  `${formatArea(area)} is locked, because the sheet ${quoteSheet(area.sheet)} is protected. ${UNPROTECT}`;

function areaRefusal(area: Area): string | undefined {
  if (!covers(WHOLE_SHEET, area)) {
    return `The range on ${quoteSheet(area.sheet)} runs past the last cell, XFD1048576. Start it higher or further left.`;
  }
  if (sizeOf(area) <= MOST_CELLS_PER_EDIT) return undefined;
  return `${formatArea(area)} has more than the ${MOST_CELLS_PER_EDIT.toLocaleString("en-US")} cells that one edit can change. Choose a smaller range.`;
}

function contentRefusal(sheet: Sheet, cell: CellAddress & { readonly content: Content }): string | undefined {
  const { row, column, content } = cell;
  if ("value" in content) {
    const isTooLong = typeof content.value === "string" && content.value.length > LIMITS.textLength;
    return isTooLong ? `The text for ${formatCell(cell)} is over a cell's 32,767 characters. Split it.` : undefined;
  }
  // A mode marks a formula that undo is putting back, which the file held whether or not we can parse it.
  const isRestored = content.mode !== undefined || content.formula === cellAt(sheet, row, column)?.formula;
  const problem = isRestored ? undefined : syntaxProblem(content.formula);
  return problem && `${formatCell(cell)}: ${problem}`;
}

/** An array or data table changes as a whole, and a pivot table only in Excel. */
function blockRefusal(sheet: Sheet, edit: SetCells): string | undefined {
  const writtenIn = (rect: Omit<Area, "sheet">) =>
    overlaps(rect, edit.area) ? [...writtenCells(edit)].filter(({ row, column }) => contains(rect, row, column)) : [];
  const { bottom, right } = edit.area;
  for (const anchor of cellsIn(sheet, { ...WHOLE_SHEET, bottom, right })) {
    const { mode } = anchor.cell;
    if (mode !== "array" && mode !== "data-table") continue;
    const rect = spanRect(anchor);
    const written = writtenIn(rect);
    // Writing the top-left cell replaces the whole block.
    if (written.length === 0 || written.some(({ row, column }) => row === rect.top && column === rect.left)) continue;
    const block = mode === "array" ? "an array formula" : "a data table";
    return `${formatArea({ sheet: sheet.name, ...rect })} is ${block}, and a part of it cannot be changed alone. Replace all of it, or choose other cells.`;
  }
  const pivot = sheet.objects.find(({ kind, rect }) => kind === "pivot" && rect && writtenIn(rect).length > 0);
  return (
    pivot &&
    `${formatArea(edit.area)} is in the pivot table ${pivot.name}, which only Excel can change. Choose other cells.`
  );
}

function cellsRefusal(sheet: Sheet, edit: SetCells): string | undefined {
  for (const cell of writtenCells(edit)) {
    if (sheet.protected && !styleAt(sheet, cell.row, cell.column)?.unlocked) return locked(edit.area);
    const refusal = contentRefusal(sheet, cell);
    if (refusal) return refusal;
  }
  return blockRefusal(sheet, edit);
}

function newSheetRefusal(name: string, { sheets }: Snapshot, { otherTabs }: FileFacts): string | undefined {
  if ([...sheets.map((sheet) => sheet.name), ...otherTabs].some((other) => sameName(other, name))) {
    return `There is already a sheet named "${name}". Choose another name.`;
  }
  if (name.length <= 31 && !/^$|^'|'$|^history$|[\\/?*:[\]\p{Cc}]/iu.test(name)) return undefined;
  return `Excel does not allow a sheet named "${name}". Use 1 to 31 characters, without \\ / ? * : [ ] or an apostrophe at either end, and not "History".`;
}

function removalRefusal(removed: Sheet, { sheets }: Snapshot): string | undefined {
  if (sheets.some((sheet) => sheet !== removed && sheet.visibility === "visible")) return undefined;
  return `${quoteSheet(removed.name)} is the only visible sheet, and a workbook needs one. Add another first.`;
}

/** Why Excel would refuse the edit. To let it through would give a file that Excel cannot open, or undo a protection. */
export function refusalOf(edit: Edit, snapshot: Snapshot, file: FileFacts): string | undefined {
  switch (edit.kind) {
    case "set_cells":
      return areaRefusal(edit.area) ?? cellsRefusal(requireSheet(snapshot, edit.area.sheet), edit);
    case "format":
      return requireSheet(snapshot, edit.area.sheet).protected ? locked(edit.area) : areaRefusal(edit.area);
    case "set_column_width": {
      const columns = { sheet: edit.sheet, top: 0, bottom: LAST_ROW, left: edit.left, right: edit.right };
      if (edit.left < 0 || edit.right > LAST_COLUMN) return areaRefusal(columns);
      return requireSheet(snapshot, edit.sheet).protected ? locked(columns) : undefined;
    }
    case "add_sheet":
    case "remove_sheet":
      if (file.structureProtected)
        return `Sheets cannot be added or removed, because the workbook is protected. ${UNPROTECT}`;
      if (edit.kind === "add_sheet") return newSheetRefusal(edit.sheet, snapshot, file);
      return removalRefusal(requireSheet(snapshot, edit.sheet), snapshot);
    case "set_pivot":
      return edit.pivot?.source
        ? undefined
        : `The pivot table ${edit.name} can only be made, changed or deleted in Excel. Summarise with SUMIFS here, or open the file in Excel.`;
    default:
      return undefined;
  }
}

/** The first refusal among edits, each of which is meant for the snapshot that those before it leave. */
export function firstRefusal(before: Snapshot, edits: readonly Edit[], file: FileFacts): string | undefined {
  let snapshot = before;
  for (const edit of edits) {
    const refusal = refusalOf(edit, snapshot, file);
    if (refusal) return refusal;
    snapshot = apply(snapshot, edit);
  }
  return undefined;
}
