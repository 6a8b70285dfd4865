import { cellAt, type PlacedCell, styleAt, withCells } from "../../workbook/cells.ts";
import { mapShared, patched } from "../../workbook/same-data.ts";
import type { Cell, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { type Overlay, showsSame } from "./overlay.ts";
import type { Slot } from "./slot.ts";

type Draft = { -readonly [Key in keyof Cell]: Cell[Key] };

/** The snapshot with a calculation's results in it. Rows in which nothing moved are shared. */
export function withResults(snapshot: Snapshot, overlay: Overlay): Snapshot {
  const sheets = mapShared(snapshot.sheets, (sheet) =>
    withCells(sheet, changedCells(sheet, overlay.pages.get(sheet.name)?.slots ?? [])),
  );
  return patched(snapshot, { sheets });
}

function* changedCells(sheet: Sheet, slots: readonly Slot[]): Generator<PlacedCell> {
  for (const { row, column, value, span, mark, filledBy } of slots) {
    const old = cellAt(sheet, row, column);
    if (showsSame({ value, span, uncalculated: mark }, old) && Boolean(filledBy) === Boolean(old?.spilled)) continue;
    const cell: Draft = { value };
    const style = old ? old.style : styleAt(sheet, row, column);
    if (old?.formula !== undefined) cell.formula = old.formula;
    if (old?.mode) cell.mode = old.mode;
    if (span) cell.span = span;
    if (filledBy) cell.spilled = true;
    if (mark !== undefined) cell.uncalculated = mark;
    if (style) cell.style = style;
    yield { row, column, cell };
  }
}
