import type { Area } from "../formula/address.ts";
import { LAST_COLUMN, LAST_ROW, WHOLE_SHEET } from "../formula/rect.ts";
import { usedRect } from "./cells.ts";
import { requireSheet, resolveArea } from "./resolve.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";

/** The area for a range or a sheet's name. A side that runs to the edge of the grid stops at the last filled cell. */
export function filledArea(snapshot: Snapshot, text: string): Area {
  const named = findSheet(snapshot, text) ?? findSheet(snapshot, text.replace(/^'(.*)'$/, "$1"));
  const area = named ? { sheet: named.name, ...WHOLE_SHEET } : resolveArea(snapshot, text);
  const used = usedRect(requireSheet(snapshot, area.sheet));
  return {
    ...area,
    bottom: area.bottom === LAST_ROW ? Math.max(area.top, used?.bottom ?? 0) : area.bottom,
    right: area.right === LAST_COLUMN ? Math.max(area.left, used?.right ?? 0) : area.right,
  };
}
