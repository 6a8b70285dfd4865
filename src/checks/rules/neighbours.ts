import type { Scan } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";

/** The cell and what it reads within some steps, the nearest first. Of a range, only its first cell. */
export function upstreamOf(scan: Scan, cell: CellAddress, steps: number, most = 60): CellAddress[] {
  const found = new Map([[keyOf(cell), cell]]);
  for (let step = 0, edge = [cell]; step < steps && found.size < most; step++) {
    edge = edge.flatMap((each) => scan.areasReadBy(each).map(cornerOf)).filter((each) => !found.has(keyOf(each)));
    for (const each of edge.slice(0, most)) found.set(keyOf(each), each);
    edge = edge.slice(0, most);
  }
  return [...found.values()];
}

/** One cell of each fill that reads the area. */
export const readersOf = (scan: Scan, area: Area): CellAddress[] =>
  scan.graph.readers(area).map(({ block, rect }) => ({ sheet: block.sheet, row: rect.top, column: rect.left }));
