import { regionsOf } from "../../analysis/regions.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import { enclose, heightOf, intersection, overlaps, type Rect } from "../../formula/rect.ts";
import { findCell, spanRect, usedRect } from "../../workbook/cells.ts";
import { targetOf } from "../../workbook/edit.ts";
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

/** The blocks to screenshot and review. */
export function sectionsOf(now: Snapshot, { written, formatted, structural }: NetChange): Area[] {
  const touched = [...written.map((area) => withSpill(now, area)), ...formatted];
  const resized = structural.flatMap((edit) => targetOf(edit) ?? []);
  return now.sheets.flatMap((sheet) => {
    const own = touched.filter((area) => area.sheet === sheet.name);
    // Whole columns are shown by their first screenful, unless other work on the sheet is being shown anyway.
    const used = usedRect(sheet);
    const firstScreen = used && { ...used, bottom: Math.min(used.bottom, used.top + SECTION_ROWS - 1) };
    const columns = resized.flatMap(
      (area) => (area.sheet === sheet.name && firstScreen && intersection(area, firstScreen)) || [],
    );
    return joinNeighbours((own.length > 0 ? own : columns).map((rect) => inContext(sheet, rect))).map((rect) => ({
      ...rect,
      sheet: sheet.name,
    }));
  });
}
