import { type Area, areaOf, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import {
  contains,
  covers,
  inReadingOrder,
  intersection,
  overlaps,
  type Rect,
  sizeOf,
  WHOLE_SHEET,
} from "../../formula/rect.ts";
import { readersOf, regionAt, sweep } from "../../formula/region.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Block, BlockSlice } from "./blocks.ts";
import { findCycles, type Node } from "./cycles.ts";
import type { Link, Unresolved, Via } from "./links.ts";
import { mergeAreas } from "./merge.ts";
import type { RectIndex } from "./rect-index.ts";
import { type Scope, scopeOf } from "./scope.ts";
import { Crossings, type SheetGraph, type Source, sheetGraphOf } from "./sheet-graph.ts";
import { Visited } from "./visited.ts";

export interface Precedent {
  readonly area: Area;
  readonly via?: Via;
}

export interface Reader extends BlockSlice {
  readonly link: Link;
}

const graphs = new WeakMap<Snapshot, Graph>();

/** The snapshot's dependency graph. A sheet whose formulas are as in the snapshot before costs next to nothing. */
export function graphOf(snapshot: Snapshot): Graph {
  const graph = graphs.get(snapshot) ?? new Graph(snapshot);
  graphs.set(snapshot, graph);
  return graph;
}

/** Both branches of an IF count as read. A spilled cell depends on the formula that fills it. */
export class Graph {
  readonly scope: Scope;
  private readonly sheets = new Map<string, SheetGraph>();
  private readonly sources = new Map<string, RectIndex<Source>[]>();
  private knownCycles: CellAddress[][] | undefined;

  constructor(snapshot: Snapshot) {
    this.scope = scopeOf(snapshot);
    for (const sheet of snapshot.sheets) {
      const graph = sheetGraphOf(this.scope, sheet);
      this.sheets.set(sheet.name, graph);
      for (const [read, index] of graph.sources) this.sources.set(read, [...(this.sources.get(read) ?? []), index]);
    }
  }

  /** Every formula, in rectangles that were filled from one cell. */
  blocks(): Block[] {
    return [...this.sheets.values()].flatMap((sheet) => sheet.blocks.items);
  }

  /** The formulas that may read cells which the graph does not show. */
  computedBlocks(): Block[] {
    return [...this.sheets.values()].flatMap((sheet) => sheet.computed);
  }

  /** What the cell refers to directly, in the order written. */
  precedents(address: CellAddress): Precedent[] {
    const block = this.blockAt(address);
    if (!block) return [];
    if (!contains(block, address.row, address.column)) {
      const anchor = cornerOf(block);
      return [{ area: areaOf(anchor), via: { kind: "spill", text: `${formatPosition(anchor)}#` } }];
    }
    const found: Precedent[] = [];
    for (const link of block.refers.links) {
      const rect = intersection(regionAt(link, address), WHOLE_SHEET);
      if (!rect) continue;
      const named = { sheet: link.sheet, ...rect };
      const area = (link.use === "spill" && this.anchorsIn(named)[0]?.fills) || named;
      const same = (other: Area) => other.sheet === area.sheet && covers(other, area) && covers(area, other);
      if (!found.some((other) => same(other.area))) found.push({ area, ...(link.via && { via: link.via }) });
    }
    return found;
  }

  unresolved(address: CellAddress): readonly Unresolved[] {
    const block = this.blockAt(address);
    return block && contains(block, address.row, address.column) ? block.refers.unresolved : [];
  }

  /** The cells that refer to any part of the area, and those that its formulas spill into. No two overlap. */
  dependents(area: Area): Area[] {
    const visited = new Visited();
    const readers = this.readers(this.spelled(area)).flatMap((slice) => visited.takeAll(slice));
    const spilled = this.anchorsIn(area).flatMap((block) => (overlaps(block, area) ? spilledBy(block) : []));
    return mergeAreas([...readers, ...spilled], this.scope);
  }

  isReferenced(address: CellAddress): boolean {
    const area = this.spelled(areaOf(address));
    const isRead = ({ readers }: Source) =>
      readers.some(({ block, link }) => !block.refers.onlyWatches && readersOf(link, block, area));
    const direct = this.sources.get(area.sheet)?.some((index) => index.search(area).some(isRead));
    return direct === true || this.spillReaders(area).length > 0;
  }

  /** Every cell that depends on the areas, however indirectly. No two results overlap. */
  downstream(areas: readonly Area[]): Area[] {
    const found: Area[] = [];
    const anchors = new Set(areas.flatMap((area) => this.anchorsIn(area).filter((block) => overlaps(block, area))));
    this.walk([...areas, ...[...anchors].flatMap(spilledBy)], (area, block) => {
      found.push(area);
      if (block.fills) anchors.add(block);
      return [];
    });
    return mergeAreas([...found, ...[...anchors].flatMap(spilledBy)], this.scope);
  }

  /** Visits each formula downstream of the areas once. `visit` may return further areas to go on from. */
  walk(areas: readonly Area[], visit: (formulas: Area, block: Block) => readonly Area[]): void {
    const visited = new Visited();
    const crossed = new Crossings();
    const pending = areas.map((area) => this.spelled(area));
    for (let area = pending.pop(); area; area = pending.pop()) {
      for (const slice of this.readers(area, crossed)) {
        for (const run of visited.takeAll(slice)) {
          pending.push(slice.block.fills ?? run);
          for (const further of visit(run, slice.block)) pending.push(further);
        }
      }
    }
  }

  /** Each group of formulas that depend on one another, in reading order. */
  cycles(): readonly (readonly CellAddress[])[] {
    this.knownCycles ??= this.inOrder(
      findCycles(
        this.blocks().flatMap((block) => (this.looksAhead(block) ? [{ block, rect: block }] : [])),
        (node) => this.formulasReadBy(node),
        (node) => this.formulasReading(node),
      ),
    );
    return this.knownCycles;
  }

  /** As `cycles`, for those that pass through the areas or depend on them. The cost follows their dependents. */
  cyclesFrom(areas: readonly Area[]): readonly (readonly CellAddress[])[] {
    return this.inOrder(
      findCycles(
        areas.flatMap((area) => this.slicesIn(this.spelled(area).sheet, area)),
        (node) => this.formulasReading(node),
        (node) => this.formulasReadBy(node),
      ),
    );
  }

  /** The formulas in a rectangle. A spill counts as the formula that fills it. */
  slicesIn(sheet: string, rect: Rect): BlockSlice[] {
    const blocks = this.sheets.get(sheet)?.blocks.search(rect) ?? [];
    return blocks.map((block) => ({ block, rect: intersection(block, rect) ?? block }));
  }

  /** The formulas whose spill, array or data table overlaps the area. */
  anchorsIn(area: Area): Block[] {
    return this.sheets.get(this.spelled(area).sheet)?.anchors.search(area) ?? [];
  }

  private spelled(area: Area): Area {
    return this.sheets.has(area.sheet)
      ? area
      : { ...area, sheet: this.scope.sheets[this.scope.indexOf(area.sheet)] ?? "" };
  }

  private blockAt(address: CellAddress): Block | undefined {
    const area = this.spelled(areaOf(address));
    const blocks = this.sheets.get(area.sheet)?.blocks.search(area) ?? [];
    return blocks.find((block) => overlaps(block, area)) ?? blocks[0];
  }

  /** The formulas that refer to any part of the area. Slices may overlap. */
  readers(area: Area, crossed?: Crossings): Reader[] {
    const direct = this.directReaders(area, crossed);
    return this.sheets.get(area.sheet)?.anchors.items.length ? direct.concat(this.spillReaders(area)) : direct;
  }

  private directReaders(area: Area, crossed?: Crossings): Reader[] {
    const found: Reader[] = [];
    for (const index of this.sources.get(area.sheet) ?? []) {
      for (const source of index.search(area)) {
        if (crossed && !crossed.add(source, area)) continue;
        for (const { block, link } of source.readers) {
          const rect = readersOf(link, block, area);
          if (rect) found.push({ block, link, rect });
        }
      }
    }
    return found;
  }

  /** `A1#` names only the anchor, but reads all that it fills. */
  private spillReaders(area: Area): Reader[] {
    return this.anchorsIn(area)
      .filter((anchor) => !overlaps(anchor, area))
      .flatMap((anchor) => this.directReaders(anchor).filter(({ link }) => link.use === "spill"));
  }

  private inOrder(cycles: CellAddress[][]): CellAddress[][] {
    const order = (a: CellAddress, b: CellAddress) =>
      this.scope.indexOf(a.sheet) - this.scope.indexOf(b.sheet) || inReadingOrder(a, b);
    return cycles.map((cells) => cells.sort(order));
  }

  private formulasReading({ block, rect }: Node): BlockSlice[] {
    return this.readers(block.fills ?? rect).filter((reader) => canLoop(reader.link, reader.block));
  }

  private formulasReadBy({ block, rect }: Node): BlockSlice[] {
    return block.refers.links.flatMap((link) =>
      canLoop(link, block) ? this.slicesIn(link.sheet, sweep(link, rect)) : [],
    );
  }

  /** Every cycle has a formula that reads one that is not before it in reading order. */
  private looksAhead(block: Block): boolean {
    const home = this.scope.indexOf(block.sheet);
    return block.refers.links.some((link) => {
      const sheetsAhead = this.scope.indexOf(link.sheet) - home;
      const first = regionAt(link, { row: block.top, column: block.left });
      const last = regionAt(link, { row: block.bottom, column: block.right });
      const above = first.bottom < block.top && last.bottom < block.bottom;
      const isLevel = first.bottom <= block.top && last.bottom <= block.bottom;
      const before = isLevel && first.right < block.left && last.right < block.right;
      if (sheetsAhead < 0 || (sheetsAhead === 0 && (above || before))) return false;
      return (this.sheets.get(link.sheet)?.blocks.search(sweep(link, block)).length ?? 0) > 0;
    });
  }
}

/** Excel sees no cycle in ROW(A1) in A1, or in INDEX(A:A,ROW()-1) in column A. */
function canLoop(link: Link, block: Block): boolean {
  if (link.use !== "picked") return link.use !== "position";
  const corner = cornerOf(block);
  return link.sheet !== block.sheet || !contains(regionAt(link, corner), corner.row, corner.column);
}

function spilledBy({ fills }: Block): Area[] {
  if (!fills) return [];
  const parts: Rect[] = [
    { ...fills, left: fills.left + 1, bottom: fills.top },
    { ...fills, top: fills.top + 1 },
  ];
  return parts.filter((part) => sizeOf(part) > 0).map((part) => ({ ...part, sheet: fills.sheet }));
}
