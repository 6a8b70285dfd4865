import { type Area, areaOf, cornerOf } from "../../formula/address.ts";
import { coalesce, inReadingOrder } from "../../formula/rect.ts";
import { cellsIn, findCell, isFilled } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { whyInvisible } from "../invisible.ts";
import { areaLabel } from "../preview/cell-rows.ts";
import { EXACT, oneLine, remark } from "../reading/notation.ts";
import { tellingValues } from "../reading/results.ts";
import { isTyped } from "../reading/typed.ts";
import type { TracedCells, TraceNode } from "./tree.ts";

const DIGITS = 7;
/** Up to this many typed cells down a column are likely to be line items, with a label each. */
const MOST_LISTED = 12;

export function tracedCells(snapshot: Snapshot, areas: readonly Area[]): TracedCells {
  const cells = areas.flatMap((area) => [...cellsIn(requireSheet(snapshot, area.sheet), area)]);
  const filled = cells.filter(({ cell }) => isFilled(cell)).sort(inReadingOrder);
  const digits = filled.every(({ cell }) => isTyped(cell)) ? EXACT : DIGITS;
  return { areas, values: tellingValues(filled, { digits, date1904: snapshot.date1904 }) };
}

/** A node for cells on one sheet, before anything is known of its links. */
export function nodeFor(snapshot: Snapshot, areas: readonly [Area, ...Area[]], level: number): TraceNode {
  const [first] = areas;
  const cell = findCell(snapshot, cornerOf(first));
  const invisible = whyInvisible(requireSheet(snapshot, first.sheet), first.top, first.left);
  const remarks =
    remark(cell?.span && (cell.mode === "data-table" ? "what-if table" : cell.mode === "array" ? "array" : "spill")) +
    remark(invisible && `invisible: ${invisible}`) +
    remark(cell?.uncalculated && `not recalculated: ${oneLine(cell.uncalculated)}`);
  const label = areaLabel(snapshot, first);
  return { ...tracedCells(snapshot, areas), level, label, remarks, repeats: [], unresolved: [], goesOn: false };
}

/** The typed cells of an area, as the areas of each node that they make. */
export function typedCellsIn(snapshot: Snapshot, area: Area): [Area, ...Area[]][] {
  const { sheet } = area;
  const typed = [...cellsIn(requireSheet(snapshot, sheet), area)].filter(({ cell }) => isTyped(cell));
  if (area.left === area.right && typed.length <= MOST_LISTED) return typed.map((cell) => [areaOf({ sheet, ...cell })]);
  const [first, ...others] = coalesce(typed).map((rect) => ({ sheet, ...rect }));
  return first ? [[first, ...others]] : [];
}
