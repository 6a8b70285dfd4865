import { type Area, areaOf, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import { covers, intersection } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { graphOf } from "../graph/graph.ts";
import { nodeFor, tracedCells, typedCellsIn } from "./nodes.ts";
import type { Hop, Stepper } from "./steps.ts";
import type { Direction, Repeat, TraceNode } from "./tree.ts";
import type { Group, Walk } from "./walk.ts";

/** A group yet to be laid out, or a finished leaf. */
type Pending = { readonly group: Group; readonly level: number } | TraceNode;

/** Lays the groups of a walk out depth first, adding the typed cells that they read. */
export class Layout {
  readonly cycles: Area[][] = [];
  private readonly cyclesOf = new Map<Group, Set<number>>();
  private readonly placed = new Set<Group>();
  private readonly typedByArea = new Map<string, [Area, ...Area[]][]>();
  private readonly leaves = new Set<string>();
  /** The way from a root to the group in hand, and the level of each on it. */
  private readonly path: Group[] = [];
  private readonly levels = new Map<Group, number>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly direction: Direction,
    private readonly stepper: Stepper,
    private readonly walk: Walk,
  ) {
    for (const [index, cells] of graphOf(snapshot).cycles().entries()) {
      const groups = cells.flatMap((cell) => stepper.slicesIn(areaOf(cell)).flatMap((slice) => walk.groupsIn(slice)));
      for (const group of groups) this.cyclesOf.set(group, (this.cyclesOf.get(group) ?? new Set<number>()).add(index));
      if (groups.length > 0) this.cycles.push(coalesceCells(cells));
    }
  }

  nodes(): TraceNode[] {
    const nodes: TraceNode[] = [];
    const pending: Pending[] = this.walk.roots.map((group) => ({ group, level: 0 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { node, children } = "group" in next ? this.expand(next.group, next.level) : { node: next, children: [] };
      nodes.push(node);
      for (const child of children.reverse()) pending.push(child);
    }
    return nodes;
  }

  private expand(group: Group, level: number): { node: TraceNode; children: Pending[] } {
    this.path.length = level;
    this.path.push(group);
    this.levels.set(group, level);
    const children: Pending[] = [];
    const repeats = new Map<string, Repeat>();
    const repeat = (area: Area, kind: Repeat["kind"]) => repeats.set(formatArea(area), { area, kind });
    for (const step of group.followed.flatMap((area) => this.stepper.from(area, group.block))) {
      for (const slice of step.slices) {
        for (const other of this.walk.groupsIn(slice)) {
          if (other.parent === group && !this.placed.has(other)) children.push({ group: other, level: level + 1 });
          if (other.parent === group) this.placed.add(other);
          const kind = this.repeatKind(group, other);
          if (kind) repeat({ ...slice.rect, sheet: slice.block.sheet }, kind);
        }
      }
      for (const areas of this.inputsOf(step)) {
        const key = areas.map(formatArea).join();
        if (this.leaves.has(key)) repeat(areas.length > 1 ? step.area : areas[0], "shared");
        else children.push({ ...nodeFor(this.snapshot, areas, level + 1), via: step.via });
        this.leaves.add(key);
      }
    }
    for (const child of children) if ("areas" in child) repeats.delete(child.areas.map(formatArea).join());
    return { node: { ...this.describe(group, level), repeats: [...repeats.values()] }, children };
  }

  private repeatKind(group: Group, other: Group): Repeat["kind"] | undefined {
    if (other.parent === group) return undefined;
    const theirs = this.cyclesOf.get(other);
    if (theirs && [...(this.cyclesOf.get(group) ?? [])].some((cycle) => theirs.has(cycle))) return "circular";
    if (other === group) return undefined;
    return this.path[this.levels.get(other) ?? -1] === other ? "recurring" : "shared";
  }

  /** The typed cells that a reference reads, or the blank ones if it reads nothing else. */
  private inputsOf({ area, slices }: Hop): [Area, ...Area[]][] {
    if (this.direction === "dependents" || slices.some(({ block }) => covers(block.fills ?? block, area))) return [];
    const key = formatArea(area);
    const typed = this.typedByArea.get(key) ?? typedCellsIn(this.snapshot, area);
    this.typedByArea.set(key, typed);
    return typed.length + slices.length > 0 ? typed : [[area]];
  }

  private describe({ block, entry, later, unfollowed, via, named }: Group, level: number): TraceNode {
    const node = nodeFor(this.snapshot, block?.fills ? [block.fills] : entry, level);
    const isPart = this.direction === "precedents" && block?.fills && !covers(named, block.fills);
    const part = isPart && intersection(named, block.fills);
    return {
      ...node,
      via,
      part: part ? tracedCells(this.snapshot, [{ ...named, ...part }]) : undefined,
      formula: block && findCell(this.snapshot, cornerOf(entry[0]))?.formula,
      folded: later.length > 0 ? tracedCells(this.snapshot, later) : undefined,
      unresolved: block?.refers.unresolved ?? [],
      goesOn: unfollowed.some((area) => this.stepper.from(area, block).length > 0),
    };
  }
}
