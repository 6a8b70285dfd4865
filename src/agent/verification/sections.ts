import { regionsOf } from "../../analysis/structure/regions.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import {
  enclose,
  heightOf,
  intersection,
  LAST_COLUMN,
  LAST_ROW,
  overlaps,
  type Rect,
  widthOf,
} from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import { findCell, spanRect, usedRect } from "../../workbook/cells.ts";
import { areasOf, type Edit } from "../../workbook/edit.ts";
import { followArea, isShift, type Move, withLaterMoves } from "../../workbook/moves.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { NetChange } from "./work.ts";

/** About what one screenshot holds. */
const SECTION_ROWS = 55;
const CONTEXT_ROWS = 2;
const NEARBY_ROWS = 12;

/** With the labels and totals around it: its whole block, or in a long one a few rows each way. */
function inContext(sheet: Sheet, touched: Rect): Rect {
  const block = regionsOf(sheet).reduce(
    (all, { rect }) => (overlaps(rect, touched) ? enclose(all, rect) : all),
    touched,
  );
  if (heightOf(block) <= SECTION_ROWS) return block;
  return {
    ...block,
    top: Math.max(block.top, touched.top - CONTEXT_ROWS),
    bottom: Math.min(block.bottom, touched.bottom + CONTEXT_ROWS),
  };
}

function joinNeighbours(rects: readonly Rect[]): Rect[] {
  const joined: Rect[] = [];
  for (const rect of rects.toSorted((a, b) => a.top - b.top)) {
    const above = joined.at(-1);
    const fitsWith = (other: Rect) =>
      rect.top - other.bottom <= NEARBY_ROWS && heightOf(enclose(other, rect)) <= SECTION_ROWS;
    if (above && (overlaps(above, rect) || fitsWith(above))) joined[joined.length - 1] = enclose(above, rect);
    else joined.push(rect);
  }
  return joined;
}

function withSpill(now: Snapshot, area: Area): Area {
  const corner = cornerOf(area);
  const cell = findCell(now, corner);
  return cell ? { ...area, ...enclose(area, spanRect({ ...corner, cell })) } : area;
}

/** Where a structural edit shows: the lines around a shift, followed to today's addresses, or an object's cells. */
function placesOf(edit: Edit, later: readonly Move[]): Area[] {
  if (!isShift(edit)) return areasOf(edit);
  const last = edit.kind === "insert_lines" ? edit.last : edit.first;
  const lines = { sheet: edit.sheet, ...linesRect(edit.axis, [Math.max(edit.first - 1, 0), last]) };
  return [followArea(lines, later) ?? []].flat();
}

/** Whole columns are shown by their first screenful, and whole rows as far as they are in use. */
function shownOf(sheet: Sheet, area: Area): Rect | undefined {
  const used = usedRect(sheet);
  if (heightOf(area) > LAST_ROW)
    return used && intersection(area, { ...used, bottom: Math.min(used.bottom, used.top + SECTION_ROWS - 1) });
  const bottom = Math.min(area.bottom, area.top + SECTION_ROWS - 1);
  return widthOf(area) > LAST_COLUMN ? used && intersection({ ...area, bottom }, used) : { ...area, bottom };
}

/** The cells in which a change shows. */
export function touchedBy(now: Snapshot, { written, formatted, structural }: NetChange): Area[] {
  const touched = [...written.map((area) => withSpill(now, area)), ...formatted];
  const reshaped = withLaterMoves(structural).flatMap(([edit, later]) => placesOf(edit, later));
  return now.sheets.flatMap((sheet) => {
    const own = touched.filter((area) => area.sheet === sheet.name);
    // Whole columns add nothing when other work on the sheet is being shown anyway.
    const others = reshaped.filter(
      (area) => area.sheet === sheet.name && (own.length === 0 || heightOf(area) <= LAST_ROW),
    );
    const rects = [...own, ...others.flatMap((area) => shownOf(sheet, area) ?? [])];
    return rects.map((rect) => ({ ...rect, sheet: sheet.name }));
  });
}

/** The blocks to screenshot and review. */
export function sectionsOf(now: Snapshot, change: NetChange): Area[] {
  const touched = touchedBy(now, change);
  return now.sheets.flatMap((sheet) => {
    const blocks = touched.filter((area) => area.sheet === sheet.name).map((area) => inContext(sheet, area));
    return joinNeighbours(blocks).map((rect) => ({ ...rect, sheet: sheet.name }));
  });
}
