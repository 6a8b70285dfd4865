import type { CellAddress } from "../../formula/address.ts";
import { overlaps, type Rect } from "../../formula/rect.ts";
import { appendedRowEdits } from "../../tools/lowering/table-rows.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { tableRects } from "../../workbook/edits/limits.ts";
import type { Sheet, Snapshot, Table } from "../../workbook/snapshot.ts";

function isFree(sheet: Sheet, table: Table, rect: Rect): boolean {
  const others = [...tableRects(sheet, table), ...sheet.merges];
  return (
    !others.some((other) => other && overlaps(other, rect)) &&
    ![...cellsIn(sheet, rect)].some(({ cell }) => isFilled(cell))
  );
}

/** Extends each table over the empty rows right under it that get a value. A formula there is more likely its total. */
export function growthEdits(snapshot: Snapshot, sheet: Sheet, values: readonly CellAddress[]): Edit[] {
  const edits: Edit[] = [];
  for (const old of sheet.protected ? [] : sheet.tables) {
    const { left, right } = old.rect;
    const rows = new Set(values.filter(({ column }) => column >= left && column <= right).map(({ row }) => row));
    let { bottom } = old.rect;
    while (rows.has(bottom + 1) && isFree(sheet, old, { left, right, top: bottom + 1, bottom: bottom + 1 })) bottom++;
    if (old.hasTotals || bottom === old.rect.bottom) continue;
    const table = { ...old, rect: { ...old.rect, bottom } };
    edits.push({ kind: "set_table", sheet: sheet.name, name: old.name, table });
    for (const edit of appendedRowEdits(applyAll(snapshot, edits), sheet.name, old, table)) edits.push(edit);
  }
  return edits;
}
