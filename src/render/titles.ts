import { range, takeWhile } from "es-toolkit";
import { rowHeight } from "../analysis/row-height.ts";
import { rowLabelCell } from "../analysis/structure/labels.ts";
import { headingRows } from "../analysis/structure/stacks.ts";
import { columnWidth } from "../analysis/text-width.ts";
import { groupBy } from "../base/lists.ts";
import type { Area } from "../formula/address.ts";
import { cellsIn, isFilled } from "../workbook/cells.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { Titles } from "../workbook/workbook.ts";
import { reachOf, TITLES } from "./legible.ts";

/** The lines that most cells ask for, as far as there is room. The first is taken whatever its size. */
function mostWanted(wanted: readonly number[], sizeOf: (line: number) => number, room: number): number[] {
  const ranked = [...groupBy(wanted, (line) => line)].sort(([, a], [, b]) => b.length - a.length).map(([line]) => line);
  let used = 0;
  return takeWhile(ranked, (line) => {
    used += sizeOf(line);
    return line === ranked[0] || used <= room;
  }).sort((a, b) => a - b);
}

/** Where the labels and headings of an area's cells are, if outside it. */
export function titlesOf(snapshot: Snapshot, area: Area): Titles {
  const sheet = requireSheet(snapshot, area.sheet);
  const cells = [...cellsIn(sheet, area)].filter(({ cell }) => isFilled(cell));
  const rows = cells.flatMap(({ row, column }) => headingRows(sheet, row, column)).filter((row) => row < area.top);
  const columns = [...groupBy(cells, ({ row }) => row)].flatMap(([row, [first]]) => {
    const label = rowLabelCell(sheet, row, first.column);
    // The first period of a timeline does not name the others.
    const isHeader = headingRows(sheet, row + 1, first.column).includes(row);
    return label && !isHeader
      ? range(label.column, Math.min(reachOf(snapshot, sheet, { ...label, row }).right + 1, area.left))
      : [];
  });
  return {
    rows: mostWanted(rows, (row) => rowHeight(snapshot, sheet, row), TITLES.height),
    columns: mostWanted(columns, (column) => columnWidth(sheet, column), TITLES.width),
  };
}
