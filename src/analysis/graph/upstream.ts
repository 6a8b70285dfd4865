import { type Area, formatArea } from "../../formula/address.ts";
import { sweep } from "../../formula/region.ts";
import type { Graph } from "./graph.ts";
import { Visited } from "./visited.ts";

/** The areas, and all that they read however indirectly, nearest first. They may overlap. */
export function upstream(graph: Graph, areas: readonly Area[]): Area[] {
  const visited = new Visited();
  const found = new Map(areas.map((area) => [formatArea(area), area]));
  for (const area of found.values()) {
    for (const slice of graph.slicesIn(area.sheet, area)) {
      for (const run of visited.takeAll(slice)) {
        for (const link of slice.block.refers.links) {
          const read = { ...sweep(link, run), sheet: link.sheet };
          if (link.use !== "position") found.set(formatArea(read), read);
        }
      }
    }
  }
  return [...found.values()];
}
