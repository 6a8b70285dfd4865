import { graphOf } from "../../analysis/graph/graph.ts";
import { type Area, areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { spanRect } from "../../workbook/cells.ts";
import type { HiddenReads } from "./hidden-reads.ts";
import type { Pass } from "./pass.ts";
import type { Slot } from "./slot.ts";

/** The slot's cell, with all that it filled before. */
function footprintOf({ sheet, row, column, before }: Slot): Area {
  return before?.span ? { sheet, ...spanRect({ row, column, cell: before }) } : areaOf({ sheet, row, column });
}

/** What the slots' formulas filled before. */
export const spillsOf = (slots: readonly Slot[]): Area[] => slots.filter(({ before }) => before?.span).map(footprintOf);

/** Includes the formulas in an area, to be judged even if nothing that they read has moved. */
export function disturb(pass: Pass, area: Area): Area[] {
  const slots = includeAll(pass, area);
  for (const slot of slots) slot.disturbed = true;
  return [area, ...spillsOf(slots)];
}

/** The spills, arrays and data tables that have been typed into. */
export function anchorsOver(pass: Pass, written: readonly Area[]): Area[] {
  const graph = graphOf(pass.overlay.snapshot);
  return written.flatMap((area) => graph.anchorsIn(area).map((block) => areaOf(cornerOf(block))));
}

function includeAll(pass: Pass, { sheet, top, left, bottom, right }: Area): Slot[] {
  const slots: Slot[] = [];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) slots.push(pass.include({ sheet, row, column }));
  }
  return slots;
}

/** Includes every formula downstream of the areas. */
export function spread(pass: Pass, areas: readonly Area[], hidden: HiddenReads): void {
  const seen = new Set<CellAddress>();
  const throughHiddenReads = (start: readonly Area[]): Area[] => {
    const reached = [...start];
    for (const area of reached) {
      for (const reader of hidden.readersOf(area)) {
        if (!seen.has(reader)) reached.push(footprintOf(pass.include(reader)));
        seen.add(reader);
      }
    }
    return reached;
  };
  graphOf(pass.overlay.snapshot).walk(throughHiddenReads(areas), (formulas, block) => {
    includeAll(pass, formulas);
    return throughHiddenReads([block.fills ?? formulas]).slice(1);
  });
}
