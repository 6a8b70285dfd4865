import type { Area } from "../formula/address.ts";
import { covers, enclose, LAST_COLUMN, LAST_ROW, type Rect, rectAt } from "../formula/rect.ts";
import { cellsIn, isFilled, usedRect } from "./cells.ts";
import { areaOrSheet, requireSheet } from "./resolve.ts";
import type { Sheet, Snapshot } from "./snapshot.ts";

/** Rows or columns in use beyond which a far cell is taken for a stray one. */
const ORDINARY = { rows: 100_000, columns: 1_000 };

/** What open-ended lines stop at: the used range, or their own cells where a far cell elsewhere would stretch them. */
export function extentFor(sheet: Sheet, rect: Rect): Rect | undefined {
  const used = usedRect(sheet);
  if (!used) return undefined;
  const isStretched =
    (rect.bottom === LAST_ROW && used.bottom > ORDINARY.rows) ||
    (rect.right === LAST_COLUMN && used.right > ORDINARY.columns);
  if (!isStretched || covers(rect, used)) return used;
  let own: Rect | undefined;
  for (const placed of cellsIn(sheet, rect)) {
    if (isFilled(placed.cell)) own = enclose(own ?? rectAt(placed), rectAt(placed));
  }
  return own;
}

/** The area for a range or a sheet's name. A side that runs to the edge of the grid stops at the last filled cell. */
export function filledArea(snapshot: Snapshot, text: string): Area {
  const area = areaOrSheet(snapshot, text);
  const used = extentFor(requireSheet(snapshot, area.sheet), area);
  return {
    ...area,
    bottom: area.bottom === LAST_ROW ? Math.max(area.top, used?.bottom ?? 0) : area.bottom,
    right: area.right === LAST_COLUMN ? Math.max(area.left, used?.right ?? 0) : area.right,
  };
}
