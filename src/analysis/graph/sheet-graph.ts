import { heightOf, LAST_ROW, type Rect, sizeOf, widthOf } from "../../formula/rect.ts";
import { type Axis, isFixed, sweep } from "../../formula/region.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { type Block, blocksOf, sameFormulas } from "./blocks.ts";
import type { Link } from "./links.ts";
import { RectIndex } from "./rect-index.ts";
import type { Scope } from "./scope.ts";

/** Cells that some blocks refer to. Those that read the same cells in the same way share one. */
export interface Source {
  readonly rect: Rect;
  /** Each of the readers' cells reads all of its rows, or all of its columns. */
  readonly allRows: boolean;
  readonly allColumns: boolean;
  readonly readers: { readonly block: Block; readonly link: Link }[];
}

/** The formulas of one sheet, found by where they stand and by what they read. */
export class SheetGraph {
  /** By the cells that they occupy, spills included. */
  readonly blocks: RectIndex<Block>;
  readonly anchors: RectIndex<Block>;
  readonly computed: readonly Block[];
  /** By the sheet that is read. */
  readonly sources: ReadonlyMap<string, RectIndex<Source>>;

  constructor(blocks: readonly Block[]) {
    const occupied = (block: Block) => block.fills ?? block;
    this.blocks = new RectIndex(blocks, occupied);
    this.anchors = new RectIndex(
      blocks.filter((block) => block.fills),
      occupied,
    );
    this.computed = blocks.filter((block) => block.refers.computed);
    this.sources = sourcesOf(blocks);
  }
}

const staysPut = ([first, last]: Axis, lines: number): boolean => lines === 1 || !(first.relative || last.relative);

function sourcesOf(blocks: readonly Block[]): Map<string, RectIndex<Source>> {
  const bySheet = new Map<string, { all: Source[]; shared: Map<string, Source> }>();
  for (const block of blocks) {
    for (const link of block.refers.links) {
      const rect = sweep(link, block);
      const isPlain = !link.intersected && link.use !== "spill";
      const allRows = isPlain && staysPut(link.rows, heightOf(block));
      const allColumns = isPlain && staysPut(link.columns, widthOf(block));
      const sources = bySheet.get(link.sheet) ?? { all: [], shared: new Map<string, Source>() };
      if (sources.all.length === 0) bySheet.set(link.sheet, sources);
      const isShared = (allRows || allColumns) && (isFixed(link) || sizeOf(rect) > sizeOf(block));
      const key = isShared ? `${rect.top} ${rect.left} ${rect.bottom} ${rect.right} ${+allRows}${+allColumns}` : "";
      const known = sources.shared.get(key);
      if (known) known.readers.push({ block, link });
      else {
        const source = { rect, allRows, allColumns, readers: [{ block, link }] };
        if (isShared) sources.shared.set(key, source);
        sources.all.push(source);
      }
    }
  }
  return new Map([...bySheet].map(([sheet, { all }]) => [sheet, new RectIndex(all, (source) => source.rect)]));
}

/** The sources that a walk has come to. A range that many read is crossed once for each line that they tell apart. */
export class Crossings {
  private readonly crossed = new Map<Source, Set<number>>();

  /** False if the area can reach no reader that an earlier one has not. */
  add(source: Source, area: Rect): boolean {
    const { rect, allRows, allColumns, readers } = source;
    if (readers.length === 1 || !(allRows || allColumns)) return true;
    const first = allRows ? Math.max(area.left, rect.left) : Math.max(area.top, rect.top);
    const last = allRows ? Math.min(area.right, rect.right) : Math.min(area.bottom, rect.bottom);
    const lines = allRows && allColumns ? 0 : first * (LAST_ROW + 1) + last;
    const known = this.crossed.get(source) ?? new Set<number>();
    if (known.has(lines)) return false;
    this.crossed.set(source, known.add(lines));
    return true;
  }
}

const latest = new WeakMap<Scope, Map<string, { rows: Sheet["rows"]; graph: SheetGraph }>>();

/** Reuses the graph of the sheet's last version unless a formula has changed. */
export function sheetGraphOf(scope: Scope, sheet: Sheet): SheetGraph {
  const bySheet = latest.get(scope) ?? new Map<string, { rows: Sheet["rows"]; graph: SheetGraph }>();
  latest.set(scope, bySheet);
  const known = bySheet.get(sheet.name);
  const graph = known && sameFormulas(known.rows, sheet.rows) ? known.graph : new SheetGraph(blocksOf(scope, sheet));
  bySheet.set(sheet.name, { rows: sheet.rows, graph });
  return graph;
}
