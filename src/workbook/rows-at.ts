import { type Area, cornerOf, formatCell } from "../formula/address.ts";
import { LAST_COLUMN, LAST_ROW } from "../formula/rect.ts";
import type { Content, SetCells } from "./edit.ts";
import { requireWritableSize } from "./edits/limits.ts";
import { WorkbookError } from "./errors.ts";

/** Writes rows from the top-left cell of `start`. A short row leaves its other cells alone. */
export function rowsAt(start: Area, rows: readonly (readonly (Content | null)[])[]): SetCells {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const area = { ...start, bottom: start.top + rows.length - 1, right: start.left + width - 1 };
  const place = formatCell(cornerOf(start));
  if (area.bottom > LAST_ROW || area.right > LAST_COLUMN)
    throw new WorkbookError(`The cells run off the edge of the sheet from ${place}.`);
  requireWritableSize(rows.length * width, `The write at ${place}`);
  return {
    kind: "set_cells",
    area,
    cells: rows.map((row) => Array.from({ length: width }, (_, across) => row[across] ?? null)),
  };
}
