import type { Area } from "../../formula/address.ts";
import { intersection, WHOLE_SHEET } from "../../formula/rect.ts";
import { sweep } from "../../formula/region.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Block, BlockSlice } from "../graph/blocks.ts";
import { graphOf } from "../graph/graph.ts";
import type { Direction } from "./tree.ts";

/** One reference, followed: the cells at its far end, and the formulas among them. */
export interface Hop {
  readonly area: Area;
  readonly slices: readonly BlockSlice[];
  readonly via?: string;
}

export interface Stepper {
  /** A spill counts as the formula that fills it. */
  slicesIn(area: Area): BlockSlice[];
  /** One level on from cells of a block, or from any cells if there is no block. */
  from(area: Area, block: Block | undefined): Hop[];
}

export function stepperFor(snapshot: Snapshot, direction: Direction): Stepper {
  const graph = graphOf(snapshot);

  const slicesIn = (area: Area): BlockSlice[] =>
    graph.slicesIn(area.sheet, area).sort((a, b) => a.rect.top - b.rect.top || a.rect.left - b.rect.left);

  const precedents = (area: Area, block: Block | undefined): Hop[] =>
    (block?.refers.links ?? []).flatMap((link) => {
      const rect = intersection(sweep(link, area), WHOLE_SHEET);
      if (!rect) return [];
      const read = { ...rect, sheet: link.sheet };
      const slices = slicesIn(read);
      // `A1#` names only the anchor, but reads all that it fills.
      const spill = link.use === "spill" ? slices[0]?.block.fills : undefined;
      return { area: spill ?? read, slices, via: link.via?.text };
    });

  const dependents = (area: Area, block: Block | undefined): Hop[] =>
    graph
      .readers(block?.fills ?? area)
      .map((reader) => ({
        area: { ...reader.rect, sheet: reader.block.sheet },
        slices: [reader],
        via: reader.link.via?.text,
      }))
      .sort(
        ({ area: a }, { area: b }) =>
          graph.scope.indexOf(a.sheet) - graph.scope.indexOf(b.sheet) || a.top - b.top || a.left - b.left,
      );

  return { slicesIn, from: direction === "precedents" ? precedents : dependents };
}
