import type { Rect } from "../../formula/rect.ts";
import { isFixed, sweep } from "../../formula/region.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { type Block, blocksOf, sameFormulas } from "./blocks.ts";
import type { Link } from "./links.ts";
import { RectIndex } from "./rect-index.ts";
import type { Scope } from "./scope.ts";

/** Cells that some blocks refer to. All who name the same fixed range share one, so a walk crosses it once. */
export interface Source {
  readonly rect: Rect;
  readonly fixed: boolean;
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

function sourcesOf(blocks: readonly Block[]): Map<string, RectIndex<Source>> {
  const bySheet = new Map<string, Source[]>();
  const shared = new Map<string, Source>();
  for (const block of blocks) {
    for (const link of block.refers.links) {
      const rect = sweep(link, block);
      const fixed = isFixed(link) && link.use !== "spill";
      const key = fixed ? `${rect.top} ${rect.left} ${rect.bottom} ${rect.right} ${link.sheet}` : "";
      const known = shared.get(key);
      if (known) {
        known.readers.push({ block, link });
        continue;
      }
      const source = { rect, fixed, readers: [{ block, link }] };
      if (fixed) shared.set(key, source);
      const sources = bySheet.get(link.sheet);
      if (sources) sources.push(source);
      else bySheet.set(link.sheet, [source]);
    }
  }
  return new Map([...bySheet].map(([sheet, sources]) => [sheet, new RectIndex(sources, (source) => source.rect)]));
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
