import { range } from "es-toolkit";
import { type Area, areaOf, type CellAddress, coalesceCells } from "../../formula/address.ts";
import { positionsIn } from "../../formula/rect.ts";
import type { Graph } from "../graph/graph.ts";
import { RectIndex } from "../graph/rect-index.ts";

export class AreaSet {
  private readonly index: RectIndex<Area>;

  constructor(readonly areas: readonly Area[]) {
    this.index = new RectIndex(areas, (area) => area);
  }

  overlaps(area: Area): boolean {
    return this.index.search(area).some(({ sheet }) => sheet === area.sheet);
  }

  has(cell: CellAddress): boolean {
    return this.overlaps(areaOf(cell));
  }
}

/** The cells that read none of the others. In a loop there is none, and then all are. */
export function sourcesAmong<Found extends CellAddress>(graph: Graph, cells: readonly Found[]): readonly Found[] {
  const all = new AreaSet(coalesceCells(cells));
  const sources = cells.filter((cell) => !graph.precedents(cell).some(({ area }) => all.overlaps(area)));
  return sources.length > 0 ? sources : cells;
}

export const cellsOf = (areas: readonly Area[]): CellAddress[] =>
  areas.flatMap((area) => Array.from(positionsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column })));

export const rowsOf = (area: Area): Area[] =>
  range(area.top, area.bottom + 1).map((row) => ({ ...area, top: row, bottom: row }));
