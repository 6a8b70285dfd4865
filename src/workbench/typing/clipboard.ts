import Papa from "papaparse";
import type { Area, CellAddress } from "../../formula/address.ts";
import { fromPattern, toPattern } from "../../formula/pattern.ts";
import { contains, heightOf, LAST_COLUMN, LAST_ROW, type Rect, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, spanRect, usedRect } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { type Content, contentOf, type Edit } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { mapCells, setEach, typingEdits } from "./entry-edits.ts";

/** What was last copied in the grid. While the clipboard still holds its `text`, a paste brings formulas along. */
export interface Copied {
  readonly text: string;
  readonly sheet: Sheet;
  readonly area: Area;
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

/** Whole rows and columns are copied as far as the sheet is used. */
export function copy(snapshot: Snapshot, selected: Area): Copied {
  const sheet = requireSheet(snapshot, selected.sheet);
  const used = usedRect(sheet);
  const area = {
    ...selected,
    ...(selected.bottom === LAST_ROW && { bottom: Math.max(used?.bottom ?? 0, selected.top) }),
    ...(selected.right === LAST_COLUMN && { right: Math.max(used?.right ?? 0, selected.left) }),
  };
  const rows = mapCells(area, ({ row, column }) => {
    const cell = cellAt(sheet, row, column);
    return displayText(cell?.value ?? null, cell?.style?.numberFormat, snapshot.date1904).trim();
  });
  const spills = [...cellsIn(sheet, area)].filter(({ cell }) => cell.span && cell.mode !== "data-table").map(spanRect);
  return { text: Papa.unparse(rows, TSV), sheet, area, spills };
}

/** As in Excel, a block repeats over a selection that holds it a whole number of times. */
function pasteArea(selected: Area, height: number, width: number): Area {
  const isWholeLines = selected.bottom === LAST_ROW || selected.right === LAST_COLUMN;
  const repeats = !isWholeLines && heightOf(selected) % height === 0 && widthOf(selected) % width === 0;
  return repeats ? selected : { ...selected, bottom: selected.top + height - 1, right: selected.left + width - 1 };
}

function copiedContent({ sheet, area, spills }: Copied, target: Area, to: CellAddress): Content {
  const row = area.top + ((to.row - target.top) % heightOf(area));
  const column = area.left + ((to.column - target.left) % widthOf(area));
  const cell = cellAt(sheet, row, column);
  if (cell?.spilled && spills.some((spill) => contains(spill, row, column))) return { value: null };
  if (cell?.formula === undefined || cell.mode === "data-table") return { value: cell?.value ?? null };
  const formula = fromPattern(toPattern(cell.formula, { row, column }), to);
  return { ...contentOf(cell), formula };
}

/** The edits of pasting the clipboard's text over the selection. Formats stay as they are. */
export function pasteEdits(snapshot: Snapshot, selected: Area, text: string, copied: Copied | undefined): Edit[] {
  if (copied && plain(copied.text) === plain(text)) {
    const target = pasteArea(selected, heightOf(copied.area), widthOf(copied.area));
    return [setEach(target, (cell) => copiedContent(copied, target, cell))];
  }
  if (text === "") return [];
  const rows = parseRows(text);
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const target = pasteArea(selected, rows.length, width);
  const textAt = ({ row, column }: CellAddress) =>
    rows[(row - target.top) % rows.length]?.[(column - target.left) % width];
  return typingEdits(snapshot, target, (cell) => textAt(cell) ?? "");
}
