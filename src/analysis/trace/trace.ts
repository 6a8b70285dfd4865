import type { Area } from "../../formula/address.ts";
import { covers, overlaps } from "../../formula/rect.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { BlockSlice } from "../graph/blocks.ts";
import { graphOf } from "../graph/graph.ts";
import { unreadLines } from "../reading/caveats.ts";
import { Layout } from "./layout.ts";
import { stepperFor } from "./steps.ts";
import type { Direction, Trace } from "./tree.ts";
import { Walk } from "./walk.ts";

function start(walk: Walk, area: Area, slices: readonly BlockSlice[], direction: Direction): void {
  const [only] = slices;
  if (direction === "precedents" && only) {
    for (const slice of slices) walk.startFrom({ ...slice.rect, sheet: area.sheet }, [slice], slice.block, area);
    return;
  }
  // A spilled cell has dependents of its own, apart from those of the rest of its spill.
  const own = slices.filter(({ block }) => overlaps(block, area));
  walk.startFrom(area, own, only && covers(only.block, area) ? only.block : undefined);
}

/** What the area's formulas read, or what reads the area, to any depth. The cells of a filled formula are one node. */
export function trace(snapshot: Snapshot, asked: Area, direction: Direction, depth?: number): Trace {
  const area = { ...asked, sheet: requireSheet(snapshot, asked.sheet).name };
  const graph = graphOf(snapshot);
  const stepper = stepperFor(snapshot, direction);
  const walk = new Walk(stepper, graph.scope);
  start(walk, area, stepper.slicesIn(area), direction);
  walk.run(depth ?? Infinity);
  const layout = new Layout(snapshot, direction, stepper, walk);
  const untraceable = (direction === "dependents" ? graph.blocks() : [])
    .filter(({ refers }) => refers.unresolved.some(({ kind }) => kind === "computed" || kind === "unreadable"))
    .map(({ sheet, top, left, bottom, right }) => ({ sheet, top, left, bottom, right }));
  const { cycles } = layout;
  return { area, direction, depth, nodes: layout.nodes(), cycles, untraceable, unread: unreadLines(snapshot) };
}
