import { describeSetup } from "../analysis/print/describe.ts";
import { knowsSizes, paginate } from "../analysis/print/pages.ts";
import { describePages } from "../analysis/print/splits.ts";
import { intersection, type Rect } from "../formula/rect.ts";
import { stretchOf, withStretch } from "../formula/shift.ts";
import type { Box, Frame } from "./frame.ts";
import { fillBox } from "./paint-cells.ts";
import type { Pen } from "./surface.ts";

const EDGE = "#2F5FD0";
const [DASH, PERIOD, THICKNESS] = [6, 10, 2];

function paintDashes(pen: Pen, { x, y, width, height }: Box, isAcross: boolean): void {
  for (let along = 0; along < (isAcross ? width : height); along += PERIOD) {
    const dash = isAcross
      ? { x: x + along, y: y - 1, width: DASH, height: THICKNESS }
      : { x: x - 1, y: y + along, width: THICKNESS, height: DASH };
    fillBox(pen, EDGE, dash);
  }
}

/** As Excel does once a sheet has been set up, marks where its pages end. Returns what a reader must know of that. */
export function paintPages(pen: Pen, { snapshot, sheet, surroundings, boxOf }: Frame, area: Rect): string[] {
  const setup = describeSetup(snapshot, sheet);
  if (!setup) return [];
  if (!knowsSizes(snapshot, sheet)) return [`Page setup: ${setup}.`];
  const pagination = paginate(snapshot, sheet);
  for (const { rect, ...starts } of pagination.ranges) {
    const edges = {
      rows: [rect.top, ...starts.rows, rect.bottom + 1],
      columns: [rect.left, ...starts.columns, rect.right + 1],
    };
    for (const axis of ["rows", "columns"] as const) {
      // Titles that are shown before the area come from another page.
      for (const line of edges[axis].filter((index) => index > stretchOf(area, axis)[0])) {
        const shown = intersection(withStretch(rect, axis, [line, line]), surroundings);
        if (shown) paintDashes(pen, boxOf(shown), axis === "rows");
      }
    }
  }
  return [`Page setup: ${setup}. Blue dashes mark the edges of its pages: ${describePages(pagination, surroundings)}.`];
}
