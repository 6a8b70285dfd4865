import { range, sumBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import type { Stretch } from "../../formula/shift.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { anchorsOf, inOldOrder, longestInOrder, unpaired } from "./anchors.ts";
import { isWithin, LineMap, type Run, type Sort, type Zone } from "./line-map.ts";
import { areStrangers, type Line, type Pair, sameCells, similarity, tokenAt } from "./lines.ts";
import { pairInOrder } from "./sequence.ts";
import { sortsIn } from "./sorts.ts";
import { isText } from "./tokens.ts";

/** How alike a line must be to its old self to have moved, and to the one before it to continue a list. */
const LEAST = { moved: 0.3, continuing: 0.25 };

interface Options {
  /** The crossing line that the user has named as the key. */
  readonly key?: number;
  /** The new version, where the lines are its rows and so may have been sorted. */
  readonly sortable?: Sheet;
}

const zoneOf = ([old, now]: Pair): Zone => ({ old: [old.index, old.index], new: [now.index, now.index] });
const byIndex = (lines: readonly Line[]) => new Map(lines.map((line) => [line.index, line]));
const byOld = (a: Zone, b: Zone): number => a.old[0] - b.old[0];

/** What lies before each zone, and after the last. */
function between(zones: readonly Zone[]): Zone[] {
  return [...zones, undefined].map((zone, index) => {
    const gap = (side: keyof Zone): Stretch => [
      (zones[index - 1]?.[side][1] ?? -1) + 1,
      (zone?.[side][0] ?? Infinity) - 1,
    ];
    return { old: gap("old"), new: gap("new") };
  });
}

/** Hands out ascending lines, stretch by ascending stretch. */
function dealer(lines: readonly Line[]): (stretch: Stretch) => Line[] {
  let next = 0;
  return ([first, last]) => {
    while ((lines[next]?.index ?? Infinity) < first) next++;
    const start = next;
    while (next < lines.length && (lines[next]?.index ?? 0) <= last) next++;
    return lines.slice(start, next);
  };
}

/** A lone number that turns up elsewhere is more likely a coincidence than a move. */
const isRecognisable = ([old, now]: Pair): boolean =>
  (old.at.length > 1 || old.tokens.some(isText)) && similarity(old, now) >= LEAST.moved;

/** Records that are alike in every field pair off in order. */
function twins(old: readonly Line[], now: readonly Line[]): Pair[] {
  const others = groupBy(now.toReversed(), ({ signature }) => signature);
  return old.flatMap((line): Pair[] => {
    const other = others.get(line.signature)?.pop();
    return other ? [[line, other]] : [];
  });
}

/** A line that was edited out of recognition is still known by the moved line that it stands next to in both versions. */
function companionsOf(moved: readonly Pair[], old: readonly Line[], now: readonly Line[], key?: number): Pair[] {
  const [oldLeft, nowLeft] = [byIndex(old), byIndex(now)];
  const pairs = [...moved];
  for (const [a, b] of pairs) {
    for (const step of [-1, 1]) {
      const [line, other] = [oldLeft.get(a.index + step), nowLeft.get(b.index + step)];
      if (!line || !other || areStrangers(line, other, key)) continue;
      pairs.push([line, other]);
      oldLeft.delete(line.index);
      nowLeft.delete(other.index);
    }
  }
  return pairs.slice(moved.length);
}

class Matching {
  private readonly runs: Run[] = [];
  private readonly gaps: Zone[] = [];
  private readonly lines: Readonly<Record<keyof Zone, ReadonlyMap<number, Line>>>;
  private readonly moved = { old: new Set<number>(), new: new Set<number>() };

  constructor(
    old: readonly Line[],
    now: readonly Line[],
    private readonly key?: number,
  ) {
    this.lines = { old: byIndex(old), new: byIndex(now) };
  }

  add(old: number, now: number, how?: Run["how"]): void {
    this.runs.push({ old, new: now, count: 1, ...(how && { how }) });
    if (how !== "moved") return;
    this.moved.old.add(old);
    this.moved.new.add(now);
  }

  /** Pairs what is left between two matched lines by its place: from the top while it looks alike, then from the bottom. */
  fill(gap: Zone): void {
    if (gap.old[0] > gap.old[1] && gap.new[0] > gap.new[1]) return;
    const [old, now] = [this.free("old", gap.old), this.free("new", gap.new)];
    const shared = Math.min(old.length, now.length);
    let top = 0;
    while (top < shared && this.lines.old.has(old[top] ?? 0) === this.lines.new.has(now[top] ?? 0)) top++;
    const made = range(shared).filter((index) => {
      const at = index < top ? index : index - shared;
      return this.addUnlessStrangers(old.at(at) ?? 0, now.at(at) ?? 0);
    }).length;
    if (made <= gap.old[1] - gap.old[0] || made <= gap.new[1] - gap.new[0]) this.gaps.push(gap);
  }

  /** Past the last matched line, a list may have grown or shrunk. Anything else was typed or cleared where it stands. */
  finish(tail: Zone, sorts: readonly Sort[]): LineMap {
    const next = { old: this.pastList("old", tail.old[0]), new: this.pastList("new", tail.new[0]) };
    const lastOf = (side: keyof Zone) => [...this.lines[side].keys()].at(-1) ?? -1;
    const fill = Math.max(lastOf("old") - next.old, lastOf("new") - next.new) + 1;
    for (let done = 0; done < fill; done++) {
      while (this.moved.old.has(next.old)) next.old++;
      while (this.moved.new.has(next.new)) next.new++;
      this.addUnlessStrangers(next.old++, next.new++);
    }
    const runs = joined([...this.runs, { ...next, count: Infinity }]);
    const isShifted = next.old - tail.old[0] !== next.new - tail.new[0];
    return new LineMap({ runs, sorts, gaps: isShifted ? [...this.gaps, tail] : this.gaps });
  }

  private pastList(side: keyof Zone, first: number): number {
    let index = first;
    for (; ; index++) {
      const [before, line] = [this.lines[side].get(index - 1), this.lines[side].get(index)];
      if (!this.moved[side].has(index) && !(before && line && similarity(before, line) >= LEAST.continuing))
        return index;
    }
  }

  private free(side: keyof Zone, [first, last]: Stretch): number[] {
    return range(first, last + 1).filter((index) => !this.moved[side].has(index));
  }

  private addUnlessStrangers(old: number, now: number): boolean {
    const [line, other] = [this.lines.old.get(old), this.lines.new.get(now)];
    const isSame = !line || !other || !areStrangers(line, other, this.key);
    if (isSame) this.add(old, now);
    return isSame;
  }
}

function joined(runs: Run[]): Run[] {
  const whole: Run[] = [];
  for (const run of runs.sort((a, b) => a.old - b.old)) {
    const last = whole.at(-1);
    if (last && last.how === run.how && last.old + last.count === run.old && last.new + last.count === run.new)
      whole[whole.length - 1] = { ...last, count: last.count + run.count };
    else whole.push(run);
  }
  return whole;
}

/** Whether leaving every line where it is explains more, as when only the years above a timeline were retyped. */
function isBetterUnmoved(old: readonly Line[], now: readonly Line[], pairs: readonly Pair[]): boolean {
  const others = byIndex(now);
  const inPlace = sumBy(old, (line) => {
    const other = others.get(line.index);
    return other ? sameCells(line, other) : 0;
  });
  return inPlace > sumBy(pairs, (pair) => sameCells(...pair));
}

/** Matches the rows, or the columns, of two versions of a sheet. */
export function matchLines(old: readonly Line[], now: readonly Line[], { key, sortable }: Options = {}): LineMap {
  const anchors = anchorsOf(old, now, key);
  const sorts = sortable ? sortsIn(sortable, anchors, old, now) : [];
  const sortOf = (side: keyof Zone, { index }: Line) => sorts.find((sort) => isWithin(index, sort[side]));
  const records = anchors.filter(([line]) => sortOf("old", line));
  const [oldLeft, nowLeft] = unpaired(old, now, anchors);
  const sorted = sorts
    .flatMap((sort) =>
      twins(
        oldLeft.filter(({ index }) => isWithin(index, sort.old)),
        nowLeft.filter(({ index }) => isWithin(index, sort.new)),
      ),
    )
    .concat(records);
  const others = anchors.filter(([line]) => !sortOf("old", line));
  // A line that crossed a sorted list has moved.
  const isOnOneSide = ([a, b]: Pair) =>
    !sortOf("new", b) && sorts.every((sort) => a.index < sort.old[0] === b.index < sort.new[0]);
  const inOrder = new Set(longestInOrder(others.filter(isOnOneSide)));
  const isKeyed = ([a, b]: Pair) => key !== undefined && tokenAt(a, key) !== undefined && !areStrangers(a, b, key);
  const moved = others.filter((pair) => !inOrder.has(pair) && (isKeyed(pair) || isRecognisable(pair)));

  const [oldFree, nowFree] = unpaired(old, now, [...sorted, ...inOrder, ...moved]);
  const [dealOld, dealNow] = [dealer(oldFree), dealer(nowFree)];
  const settled = [...[...inOrder].map(zoneOf), ...sorts].sort(byOld);
  const inGaps = between(settled).flatMap((gap) => pairInOrder(dealOld(gap.old), dealNow(gap.new), key));

  const [oldLoose, nowLoose] = unpaired(
    oldFree.filter((line) => !sortOf("old", line)),
    nowFree.filter((line) => !sortOf("new", line)),
    inGaps,
  );
  const loose = twins(oldLoose, nowLoose).filter(isRecognisable);
  const companions = companionsOf([...moved, ...loose], ...unpaired(oldLoose, nowLoose, loose), key);
  const all = [...inOrder, ...inGaps, ...moved, ...loose, ...companions].sort(inOldOrder);
  // Now that the lines which all look alike are paired too, it may be fewer that moved.
  const kept = new Set(sorts.length === 0 ? longestInOrder(all) : [...inOrder, ...inGaps]);
  if (key === undefined && isBetterUnmoved(old, now, [...all, ...sorted])) return LineMap.SAME;

  const matching = new Matching(old, now, key);
  for (const pair of all) matching.add(pair[0].index, pair[1].index, kept.has(pair) ? undefined : "moved");
  for (const [a, b] of sorted) matching.add(a.index, b.index, "sorted");

  const gaps = between([...[...kept].map(zoneOf), ...sorts].sort(byOld));
  const tail = gaps.pop();
  for (const gap of gaps) matching.fill(gap);
  return tail ? matching.finish(tail, sorts) : LineMap.SAME;
}
