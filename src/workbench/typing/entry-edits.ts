import { messageOf } from "../../base/wording.ts";
import { type Area, type CellAddress, coalesceCells, formatCell } from "../../formula/address.ts";
import { LAST_COLUMN, LAST_ROW } from "../../formula/rect.ts";
import { cellsIn, isFilled, styleAt } from "../../workbook/cells.ts";
import type { Content, Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { parseEntry, type TypedInput } from "./entry.ts";

const MOST_CELLS = 500_000;

/** Rows of what `itemAt` gives for each cell of the area. */
export function mapCells<Item>(
  { sheet, top, left, bottom, right }: Area,
  itemAt: (cell: CellAddress) => Item,
): Item[][] {
  if (bottom > LAST_ROW || right > LAST_COLUMN)
    refuse("That would run off the edge of the sheet. Paste further up or to the left.");
  const [height, width] = [bottom - top + 1, right - left + 1];
  if (height * width > MOST_CELLS)
    refuse(`At most ${MOST_CELLS.toLocaleString("en-US")} cells can be copied or changed at once. Select fewer.`);
  return Array.from({ length: height }, (_row, down) =>
    Array.from({ length: width }, (_cell, across) => itemAt({ sheet, row: top + down, column: left + across })),
  );
}

export function setEach(area: Area, contentAt: (cell: CellAddress) => Content): Edit {
  return { kind: "set_cells", area, cells: mapCells(area, contentAt) };
}

function entryAt(snapshot: Snapshot, cell: CellAddress, text: string): TypedInput {
  try {
    return parseEntry(text, styleAt(requireSheet(snapshot, cell.sheet), cell.row, cell.column), snapshot.date1904);
  } catch (error) {
    refuse(`${formatCell(cell)}: ${messageOf(error)}`);
  }
}

/** The edits of typing `textAt` into each cell of the area. */
export function typingEdits(snapshot: Snapshot, area: Area, textAt: (cell: CellAddress) => string): Edit[] {
  const formats = new Map<string, CellAddress[]>();
  const contents = setEach(area, (cell) => {
    const { content, numberFormat } = entryAt(snapshot, cell, textAt(cell));
    if (numberFormat && !formats.get(numberFormat)?.push(cell)) formats.set(numberFormat, [cell]);
    return content;
  });
  const formatting = [...formats].flatMap(([numberFormat, cells]) =>
    coalesceCells(cells).map((part): Edit => ({ kind: "format", area: part, change: { numberFormat } })),
  );
  return [contents, ...formatting];
}

/** Empties the areas, at the cost of their filled cells alone. A spilled value goes only with its formula. */
export function clearingEdits(snapshot: Snapshot, areas: readonly Area[]): Edit[] {
  const filled = areas.flatMap((area) =>
    [...cellsIn(requireSheet(snapshot, area.sheet), area)]
      .filter(({ cell }) => isFilled(cell) && !cell.spilled)
      .map(({ row, column }) => ({ sheet: area.sheet, row, column })),
  );
  return coalesceCells(filled).map((area) => setEach(area, () => ({ value: null })));
}
