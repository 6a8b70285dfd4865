import Papa from "papaparse";
import { shownRows } from "../../analysis/filtered-rows.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { fromPattern, toPattern } from "../../formula/pattern.ts";
import { contains, LAST_COLUMN, LAST_ROW, type Rect, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, spanRect, usedRect } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { contentOf, type Edit } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { TypedInput } from "./entry.ts";
import { type Block, coveringMerge, enteringEdits, entryAt, mapCells, refuseOffSheet } from "./entry-edits.ts";

/** Cells that were copied in the grid. Pasting them brings formulas, exact values and number formats along. */
export interface Copied {
  /** For other programs. */
  readonly text: string;
  readonly sheet: Sheet;
  readonly block: Block;
  /** What the copied formulas spill into, and will fill again where they are pasted. */
  readonly spills: readonly Rect[];
}

const TSV = { delimiter: "\t", newline: "\n" } as const;

/** Windows changes line endings on the clipboard, and Excel ends the last row with one. */
const plain = (text: string) => text.replace(/\r\n?/g, "\n").replace(/\n$/, "");

/** Tab-separated rows, as spreadsheets put them on the clipboard. */
function parseRows(text: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(plain(text), TSV);
  // Excel quotes only cells with a tab or a line break, so a cell's own quotation marks can look like faulty quoting.
  const rows = errors.length > 0 ? Papa.parse<string[]>(plain(text), { ...TSV, fastMode: true }).data : data;
  return rows.length > 0 ? rows : [[""]];
}

/**
 * Whole rows and columns are copied as far as the sheet is used.
 * @param sheet as the grid draws it
 */
export function copy({ date1904 }: Snapshot, selected: Area, sheet: Sheet): Copied {
  const used = usedRect(sheet);
  const area = {
    ...selected,
    ...(selected.bottom === LAST_ROW && { bottom: Math.max(used?.bottom ?? 0, selected.top) }),
    ...(selected.right === LAST_COLUMN && { right: Math.max(used?.right ?? 0, selected.left) }),
  };
  const block = { ...area, rows: shownRows(sheet, area.top, area) };
  const rows = mapCells(block, ({ row, column }) => {
    const cell = cellAt(sheet, row, column);
    return displayText(cell?.value ?? null, cell?.style?.numberFormat, date1904).trim();
  });
  const spills = [...cellsIn(sheet, area)].filter(({ cell }) => cell.span && cell.mode !== "data-table").map(spanRect);
  return { text: Papa.unparse(rows, TSV), sheet, block, spills };
}

/** As in Excel, what is pasted repeats over a selection that holds it a whole number of times. */
function pasteBlock(shown: Sheet, selected: Area, height: number, width: number): Block {
  const isWholeLines = selected.bottom === LAST_ROW || selected.right === LAST_COLUMN;
  const held = isWholeLines ? [] : shownRows(shown, selected.top, selected);
  if (held.length > 0 && held.length % height === 0 && widthOf(selected) % width === 0)
    return { ...selected, rows: held };
  const rows = shownRows(shown, selected.top, { most: height });
  if (rows.length < height) refuseOffSheet();
  return { ...selected, rows, right: selected.left + width - 1 };
}

function copiedInput({ sheet, block, spills }: Copied, down: number, across: number, to: CellAddress): TypedInput {
  const [row = 0, column] = [block.rows[down], block.left + across];
  const cell = cellAt(sheet, row, column);
  const numberFormat = cell?.style?.numberFormat;
  if (cell?.spilled && spills.some((spill) => contains(spill, row, column)))
    return { content: { value: null }, numberFormat };
  if (cell?.formula === undefined || cell.mode === "data-table")
    return { content: { value: cell?.value ?? null }, numberFormat };
  const formula = fromPattern(toPattern(cell.formula, { row, column }), to);
  return { content: { ...contentOf(cell), formula }, numberFormat };
}

/**
 * The edits of pasting the grid's own copy, or another program's text, over the selection.
 * @param shown its sheet as the grid draws it
 */
export function pasteEdits(snapshot: Snapshot, selected: Area, source: Copied | string, shown: Sheet): Edit[] {
  if (source === "") return [];
  const isText = typeof source === "string";
  const rows = isText ? parseRows(source) : [];
  const height = isText ? rows.length : source.block.rows.length;
  const width = isText
    ? rows.reduce((most, row) => Math.max(most, row.length), 0)
    : source.block.right - source.block.left + 1;
  const block = pasteBlock(shown, selected, height, width);
  return enteringEdits(snapshot, block, (now, cell, index) => {
    // One value fills each merge once.
    if (height * width === 1 && coveringMerge(requireSheet(now, cell.sheet), cell)) return undefined;
    const [down, across] = [index % height, (cell.column - block.left) % width];
    return isText ? entryAt(now, cell, rows[down]?.[across] ?? "") : copiedInput(source, down, across, cell);
  });
}
