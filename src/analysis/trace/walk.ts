import type { Area } from "../../formula/address.ts";
import { overlaps } from "../../formula/rect.ts";
import type { Block, BlockSlice } from "../graph/blocks.ts";
import { mergeAreas } from "../graph/merge.ts";
import type { Scope } from "../graph/scope.ts";
import { Visited } from "../graph/visited.ts";
import type { Stepper } from "./steps.ts";

/** The reached cells of one filled formula, which become one node. */
export interface Group {
  /** Absent where the trace starts from cells that are not all of one formula. */
  readonly block: Block | undefined;
  readonly parent: Group | undefined;
  readonly via?: string;
  /** What the reference that led here names. */
  readonly named: Area;
  /** The cells by which the walk first came here. */
  readonly entry: readonly [Area, ...Area[]];
  /** Those that it came to later. */
  later: Area[];
  /** Of both, the ones that it went on from, and the ones at the full depth. */
  followed: Area[];
  unfollowed: Area[];
}

interface Stop {
  readonly group: Group;
  readonly area: Area;
  readonly isEntry: boolean;
}

/** A breadth-first walk, exact to the cell, that gathers what it reaches by block. */
export class Walk {
  readonly roots: Group[] = [];
  private readonly groups: Group[] = [];
  private readonly byBlock = new Map<Block, Group[]>();
  private readonly visited = new Visited();
  private next: Stop[] = [];

  constructor(
    private readonly stepper: Stepper,
    private readonly scope: Scope,
  ) {}

  /** Starts from an area, whose formulas are `slices`. */
  startFrom(area: Area, slices: readonly BlockSlice[], block: Block | undefined, named = area): void {
    for (const slice of slices) this.take(slice);
    const blocks = slices.map((slice) => slice.block);
    this.roots.push(this.open({ block, parent: undefined, named, entry: [area] }, blocks));
  }

  run(depth: number): void {
    for (let level = 0; this.next.length > 0; level++) {
      const stops = this.next;
      this.next = [];
      for (const stop of stops) {
        (level < depth ? stop.group.followed : stop.group.unfollowed).push(stop.area);
        if (level < depth) this.goOnFrom(stop);
      }
    }
    for (const group of this.groups) {
      for (const part of ["later", "followed", "unfollowed"] as const)
        group[part] = mergeAreas(group[part], this.scope);
    }
  }

  /** The groups that hold cells of the slice. */
  groupsIn({ block, rect }: BlockSlice): Group[] {
    const holds = (areas: readonly Area[]) => areas.some((area) => overlaps(area, block.fills ?? rect));
    return (this.byBlock.get(block) ?? []).filter(({ entry, later }) => holds(entry) || holds(later));
  }

  private take(slice: BlockSlice): Area[] {
    const runs = this.visited.takeAll(slice);
    return runs.length > 1 ? mergeAreas(runs, this.scope) : runs;
  }

  private open(start: Pick<Group, "block" | "parent" | "via" | "named" | "entry">, blocks: readonly Block[]): Group {
    const group = { ...start, later: [], followed: [], unfollowed: [] };
    this.groups.push(group);
    for (const block of blocks) this.byBlock.set(block, [...(this.byBlock.get(block) ?? []), group]);
    for (const area of start.entry) this.next.push({ group, area, isEntry: true });
    return group;
  }

  private goOnFrom({ group: parent, area, isEntry }: Stop): void {
    for (const { area: named, slices, via } of this.stepper.from(area, parent.block)) {
      for (const slice of slices) {
        const reached = this.take(slice);
        const [first, ...others] = reached;
        if (!first) continue;
        const known = this.byBlock.get(slice.block)?.find((other) => other.parent !== undefined);
        // Two cells that one formula names are both shown, even if they were filled from one another.
        if (!known || (isEntry && known.parent === parent)) {
          this.open({ block: slice.block, parent, via, named, entry: [first, ...others] }, [slice.block]);
          continue;
        }
        for (const run of reached) {
          known.later.push(run);
          this.next.push({ group: known, area: run, isEntry: false });
        }
      }
    }
  }
}
