import { graphOf } from "../../analysis/graph/graph.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, type CellAddress, cornerOf, sameName } from "../../formula/address.ts";
import { sameFormula } from "../../formula/normal-form.ts";
import { type LineAxis, stretchOf } from "../../formula/shift.ts";
import { cellsIn, findCell, isFilled, usedRect, valueAt } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { isMove, isShift, reachesOf } from "../../workbook/moves.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { AXES, type Landmark, lineOf } from "../../workbook/undo/landmarks.ts";

/**
 * Noted where an undo would write into empty cells, or insert or delete lines. Those look alike wherever they are, so
 * something else has to show that the place is still the right one.
 */
export interface Bearing {
  readonly sheet: string;
  readonly axis: LineAxis;
  /** The last line that the undo aims at. */
  readonly line: number;
  /** The last line in use, or -1. */
  readonly edge: number;
  /** A formula that reads the place, and so changes when that moves. */
  readonly reader?: CellAddress & { readonly formula: string };
}

export const isBearing = (mark: Landmark | Bearing): mark is Bearing => "line" in mark;

function edgeOf(sheet: Sheet, axis: LineAxis): number {
  const used = usedRect(sheet);
  return used ? stretchOf(used, axis)[1] : -1;
}

function isEmpty(sheet: Sheet, area: Area): boolean {
  for (const { cell } of cellsIn(sheet, area)) if (isFilled(cell)) return false;
  return true;
}

function readerOf(snapshot: Snapshot, area: Area): Bearing["reader"] {
  const [reader] = graphOf(snapshot).dependents(area);
  const formula = reader && findCell(snapshot, cornerOf(reader))?.formula;
  return reader && formula !== undefined ? { ...cornerOf(reader), formula } : undefined;
}

export function bearingsFor(snapshot: Snapshot, edits: readonly Edit[]): Bearing[] {
  const reaches = reachesOf(edits.filter((edit) => edit.kind === "set_cells" || isMove(edit)));
  return [...groupBy(reaches, ({ sheet }) => findSheet(snapshot, sheet))].flatMap(([sheet, areas]) => {
    if (!sheet || edits.some((edit) => edit.kind === "remove_sheet" && sameName(edit.sheet, sheet.name))) return [];
    const shifts = edits.filter(isShift).filter((edit) => sameName(edit.sheet, sheet.name));
    if (shifts.length > 0)
      return shifts.map(({ axis, first }) => ({ sheet: sheet.name, axis, line: first, edge: edgeOf(sheet, axis) }));
    if (!areas.every((area) => isEmpty(sheet, area))) return [];
    const reader = readerOf(snapshot, areas.at(-1) ?? areas[0]);
    return AXES.map((axis) => ({
      sheet: sheet.name,
      axis,
      line: areas.reduce((last, area) => Math.max(last, stretchOf(area, axis)[1]), 0),
      edge: edgeOf(sheet, axis),
      ...(reader && { reader }),
    }));
  });
}

/** Whether the sheet has changed as an unreported move would change it, with nothing left to show that there was none. */
export function isDoubtful(now: Snapshot, bearing: Bearing, landmarks: readonly Landmark[]): boolean {
  const { axis, line, edge, reader } = bearing;
  const sheet = findSheet(now, bearing.sheet);
  if (!sheet) return false;
  const own = landmarks.filter((landmark) => landmark.axis === axis && sameName(landmark.sheet, sheet.name));
  const holds = (landmark: Landmark) => valueAt(now, landmark) === landmark.value;
  // Any move before the place would have taken this one along.
  if (own.some((landmark) => landmark.count === 1 && lineOf(landmark, axis) >= line && holds(landmark))) return false;
  if (reader && !sameFormula(findCell(now, reader)?.formula ?? "", reader.formula)) return true;
  const isPastAll = line > edge && own.length > 0 && own.every(holds);
  return edgeOf(sheet, axis) !== edge && !isPastAll && edge >= 0;
}
