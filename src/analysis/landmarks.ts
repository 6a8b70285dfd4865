import { z } from "zod";
import { type CellAddress, cornerOf, formatCell, parseArea } from "../formula/address.ts";
import { findSheet, type Sheet, type Snapshot } from "../workbook/snapshot.ts";
import { columnLabel, rowLabel } from "./structure/labels.ts";

/** A cell with its labels, by which it is found again once rows or columns have been inserted around it. */
export const landmark = z.object({ cell: z.string(), row: z.string().optional(), column: z.string().optional() });
export type Landmark = z.infer<typeof landmark>;

const FURTHEST_MOVE = 200;

export function landmarkOf(snapshot: Snapshot, cell: CellAddress): Landmark {
  const sheet = findSheet(snapshot, cell.sheet);
  const [row, column] = [rowLabel, columnLabel].map((label) => sheet && label(sheet, cell.row, cell.column));
  return { cell: formatCell(cell), row, column };
}

/** A label that is nowhere near was reworded, so the line stays where it was. */
function nearest(start: number, label: string | undefined, labelAt: (index: number) => string | undefined): number {
  for (let distance = 0; label !== undefined && distance <= FURTHEST_MOVE; distance++) {
    const found = [start + distance, start - distance].find((index) => index >= 0 && labelAt(index) === label);
    if (found !== undefined) return found;
  }
  return start;
}

function locateOn(sheet: Sheet, from: CellAddress, labels: Omit<Landmark, "cell">): CellAddress {
  const row = nearest(from.row, labels.row, (index) => rowLabel(sheet, index, from.column));
  const column = nearest(from.column, labels.column, (index) => columnLabel(sheet, row, index));
  return { sheet: sheet.name, row, column };
}

/** Where the cell is now. Undefined if its sheet is gone. */
export function locate(snapshot: Snapshot, mark: Landmark): CellAddress | undefined {
  const area = parseArea(mark.cell);
  const sheet = area && findSheet(snapshot, area.sheet);
  return area && sheet && locateOn(sheet, cornerOf(area), mark);
}
