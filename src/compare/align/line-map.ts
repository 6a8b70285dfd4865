import type { Stretch } from "../../formula/shift.ts";

/** Lines that went together from one place to another. */
export interface Run {
  readonly old: number;
  readonly new: number;
  readonly count: number;
  /** Out of order with the lines around them. */
  readonly how?: "moved" | "sorted";
}

/** The same part of a sheet in both versions. */
export interface Zone {
  readonly old: Stretch;
  readonly new: Stretch;
}

export interface Sort extends Zone {
  /** The column that the records are now in the order of, if there is one. */
  readonly by?: { readonly column: number; readonly isDescending: boolean };
}

export interface Layout {
  /** The last has no end. */
  readonly runs: readonly Run[];
  /** Where blank lines came or went, so that nothing tells which of them is which. */
  readonly gaps: readonly Zone[];
  readonly sorts: readonly Sort[];
}

/** The index of the last item that starts at or before a line, or -1. */
function lastFrom<Item>(items: readonly Item[], line: number, startOf: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = items[middle];
    if (item !== undefined && startOf(item) <= line) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function zoneAt<Kind extends Zone>(zones: readonly Kind[], side: keyof Zone, line: number): Kind | undefined {
  const zone = zones[lastFrom(zones, line, (one) => one[side][0])];
  return zone && line <= zone[side][1] ? zone : undefined;
}

export const isWithin = (line: number, [first, last]: Stretch): boolean => line >= first && line <= last;

/** Where each row, or each column, of a sheet's old version is in the new one. */
export class LineMap {
  static readonly SAME = new LineMap({ runs: [{ old: 0, new: 0, count: Infinity }], gaps: [], sorts: [] });

  readonly moves: readonly Run[];
  readonly sorts: readonly Sort[];
  readonly isSame: boolean;
  private readonly runs: Readonly<Record<keyof Zone, readonly Run[]>>;
  private readonly inOrder: readonly Run[];
  private readonly gaps: readonly Zone[];

  constructor({ runs, gaps, sorts }: Layout) {
    this.runs = { old: runs.toSorted((a, b) => a.old - b.old), new: runs.toSorted((a, b) => a.new - b.new) };
    this.inOrder = this.runs.old.filter(({ how }) => !how);
    this.moves = this.runs.old.filter(({ how }) => how === "moved");
    this.sorts = sorts;
    this.gaps = gaps;
    this.isSame = runs.length === 1 && runs[0]?.old === 0 && runs[0].new === 0;
  }

  /** Undefined for a deleted line. */
  follow(line: number): number | undefined {
    return this.across(line, "old", "new");
  }

  /** Undefined for an inserted line. */
  origin(line: number): number | undefined {
    return this.across(line, "new", "old");
  }

  /** The lines that only this version has: the old one's were deleted, and the new one's inserted. */
  onlyIn(side: keyof Zone): Stretch[] {
    let next = 0;
    return this.runs[side].flatMap((run): Stretch[] => {
      const first = next;
      next = run[side] + run.count;
      return run[side] > first ? [[first, run[side] - 1]] : [];
    });
  }

  /** How many insertions, deletions, moves and sorts there are. */
  get changes(): number {
    return this.onlyIn("old").length + this.onlyIn("new").length + this.moves.length + this.sorts.length;
  }

  /** The same map with one insertion or deletion put next to one of these new lines instead, the nearest first. */
  *slides(hints: readonly number[]): Generator<LineMap> {
    const { old: runs } = this.runs;
    const slides = runs.flatMap((run, index) => {
      const next = runs[index + 1];
      if (!next || run.how || next.how || this.moves.some((one) => isWithin(one.new, [run.new, next.new]))) return [];
      const edges = [run.new + run.count, next.new];
      const distances = new Set([
        -1,
        1,
        ...hints.flatMap((line) => edges.flatMap((edge) => [line - edge, line + 1 - edge])),
      ]);
      return [...distances].flatMap((by) =>
        by !== 0 && by > -run.count && by < next.count ? { run, next, index, by } : [],
      );
    });
    for (const { run, next, index, by } of slides.sort((a, b) => Math.abs(a.by) - Math.abs(b.by))) {
      const slid = [
        { ...run, count: run.count + by },
        { old: next.old + by, new: next.new + by, count: next.count - by },
      ];
      const gaps = this.gaps.filter(({ old }) => old[1] < run.old + run.count - 1 || old[0] > next.old);
      yield new LineMap({ runs: runs.toSpliced(index, 2, ...slid), gaps, sorts: this.sorts });
    }
  }

  sortAt(side: keyof Zone, line: number): Sort | undefined {
    return zoneAt(this.sorts, side, line);
  }

  isUncertain(line: number): boolean {
    return zoneAt(this.gaps, "old", line) !== undefined;
  }

  /** The new version's lines that were inserted, or moved, or cannot be told from one that was. */
  unsettled(): Stretch[] {
    const moved = this.moves.map((run): Stretch => [run.new, run.new + run.count - 1]);
    return [...this.onlyIn("new"), ...moved, ...[...this.gaps, ...this.sorts].map((zone) => zone.new)];
  }

  /** What a reference to these lines becomes. Undefined once they have all been deleted. */
  stretch([first, last]: Stretch): Stretch | undefined {
    if (first === last) {
      const line = this.follow(first);
      return line === undefined ? undefined : [line, line];
    }
    let [start, end] = [this.firstFrom(first), this.lastUpTo(last)];
    // A line that moved to the edge of its range is still in it, and a range that moved whole goes along.
    for (const run of this.moves) {
      const [from, to] = [Math.max(run.old, first), Math.min(run.old + run.count - 1, last)];
      const [top, bottom] = [from + run.new - run.old, to + run.new - run.old];
      if (from > to) continue;
      if (start > end) [start, end] = [top, bottom];
      else if (top <= end + 1 && bottom >= start - 1) [start, end] = [Math.min(start, top), Math.max(end, bottom)];
    }
    return start <= end ? [start, end] : undefined;
  }

  /** Whether one end of a reference may have gone from `line` to `now` with nobody editing it. */
  mayBecome(line: number, now: number): boolean {
    if (this.follow(line) === now) return true;
    const zone = zoneAt(this.sorts, "old", line) ?? zoneAt(this.gaps, "old", line);
    if (!zone) return false;
    const isEndless = zone.old[1] === Infinity;
    const keepsPlace = now - zone.new[0] === line - zone.old[0];
    return isWithin(now, zone.new) && (keepsPlace || (!isEndless && zone.new[1] - now === zone.old[1] - line));
  }

  private across(line: number, from: keyof Zone, to: keyof Zone): number | undefined {
    if (this.isSame) return line;
    const runs = this.runs[from];
    const run = runs[lastFrom(runs, line, (one) => one[from])];
    return run && line < run[from] + run.count ? line - run[from] + run[to] : undefined;
  }

  /** Where the first line from this one on is that kept its order. A sort leaves ranges where they were. */
  private firstFrom(line: number): number {
    const index = lastFrom(this.inOrder, line, ({ old }) => old);
    const [run, next] = [this.inOrder[index], this.inOrder[index + 1]];
    if (run && line < run.old + run.count) return line - run.old + run.new;
    const sort = this.sorts.find(({ old }) => old[1] >= line && old[0] < (next?.old ?? Infinity));
    return sort ? Math.min(sort.new[0] + Math.max(line - sort.old[0], 0), sort.new[1]) : (next?.new ?? Infinity);
  }

  private lastUpTo(line: number): number {
    const run = this.inOrder[lastFrom(this.inOrder, line, ({ old }) => old)];
    if (run && line < run.old + run.count) return line - run.old + run.new;
    const sort = this.sorts.findLast(({ old }) => old[0] <= line && old[0] > (run?.old ?? -1));
    if (!sort) return run ? run.new + run.count - 1 : -1;
    return line >= sort.old[1] ? sort.new[1] : Math.min(sort.new[0] + line - sort.old[0], sort.new[1]);
  }
}
