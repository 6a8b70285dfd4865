import { parseRect } from "../../../formula/address.ts";
import type { Rect } from "../../../formula/rect.ts";
import { storedRange } from "../addresses.ts";
import type { XmlElement } from "../xml/element.ts";

/** Where a column of the sheet has gone. Undefined if it has been deleted. */
export type MovedColumn = (column: number) => number | undefined;

/** The last sort of a table or a filter is remembered by address, so it has to follow their `records`. */
export function fitSortState(owner: XmlElement, records: Rect, movedColumn: MovedColumn): void {
  const state = owner.child("sortState");
  if (!state) return;
  for (const condition of state.children("sortCondition")) {
    const left = movedColumn(parseRect(condition.get("ref") ?? "")?.left ?? -1) ?? -1;
    if (left < records.left || left > records.right) state.remove(condition);
    else condition.set({ ref: storedRange({ ...records, left, right: left }) });
  }
  state.set({ ref: storedRange(records) });
  if (!state.child("sortCondition") || records.bottom < records.top) owner.remove(state);
}
