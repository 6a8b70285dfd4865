import { parseA1Range } from "@borgar/fx";
import { memoize } from "es-toolkit";
import { patternAt } from "../../analysis/structure/patterns.ts";
import {
  BROKEN,
  ENDS,
  mapRanges,
  type RangeReference,
  rangesIn,
  removeSheetIn,
  renameSheetIn,
} from "../../formula/follow.ts";
import { sameFormula } from "../../formula/normal-form.ts";
import { LAST_COLUMN, LAST_ROW, type Position, type Rect } from "../../formula/rect.ts";
import { shapeOf, splitAddresses } from "../../formula/shape.ts";
import { type LineAxis, lastLine } from "../../formula/shift.ts";
import { sameData } from "../../workbook/same-data.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Alignment } from "./alignment.ts";
import { isWithin, type LineMap } from "./line-map.ts";
import { nameRenames, type Rename, tableRenames, withRenames } from "./renames.ts";
import type { SheetPair } from "./sheet-pair.ts";

type Range = RangeReference["range"];

/** A formula apart from its addresses, which holds for all of one shape. */
interface Plan {
  readonly skeleton: string;
  readonly sheets: readonly (string | undefined)[];
}

/** Where a formula stands in each version. A name stands nowhere. */
export interface Home {
  readonly pair?: SheetPair;
  readonly rows?: readonly [old: number, now: number];
}

/** What to put for a reference whose cells are gone. */
export type Lost = (reference: RangeReference, sheet: string) => RangeReference | typeof BROKEN;

const PLACEHOLDER: RangeReference = { range: { top: 0, left: 0, bottom: 0, right: 0 }, text: "A1", isSpan: false };

const rectOf = ({ top, left, bottom, right }: Range): Rect => ({
  top: top ?? 0,
  left: left ?? 0,
  bottom: bottom ?? top ?? LAST_ROW,
  right: right ?? left ?? LAST_COLUMN,
});

const ANCHORS = ["$top", "$left", "$bottom", "$right"] as const;

/** One reference in both versions of a formula. It has no pair if it is to several sheets, or to another workbook. */
interface Counterpart {
  readonly pair: SheetPair | undefined;
  readonly old: Range;
  readonly now: Range;
}

/** The first cell that was met with a certain old pattern and a certain new one. */
interface Fill {
  readonly from: Position;
  readonly to: Position;
  readonly counterparts: readonly Counterpart[] | undefined;
}

/** The range as it is filled into another cell. Undefined if its ends pass each other, as those of `A$5:A1` do. */
function filled(range: Range, from: Position, to: Position): Range | undefined {
  const { $top, $left, $bottom, $right } = range;
  const [down, across] = [to.row - from.row, to.column - from.column];
  const [top, bottom] = [moved(range.top, $top, down), moved(range.bottom ?? range.top, $bottom, down)];
  const [left, right] = [moved(range.left, $left, across), moved(range.right ?? range.left, $right, across)];
  const isOrdered = (top ?? 0) <= (bottom ?? Infinity) && (left ?? 0) <= (right ?? Infinity);
  return isOrdered ? { top, left, bottom, right, $top, $left, $bottom, $right } : undefined;
}

const moved = (line: Range["top"], isAnchored: boolean | null | undefined, by: number): Range["top"] =>
  typeof line === "number" && !isAnchored ? line + by : line;

function planOf(formula: string): Plan & { readonly addresses: readonly string[] } {
  const references = rangesIn(formula);
  return {
    skeleton: mapRanges(formula, () => PLACEHOLDER),
    sheets: references.map(({ sheet }) => sheet),
    addresses: references.map(({ text }) => text),
  };
}

/** @param rows of the formula itself, which a sort takes along with the references that are relative to it */
function endsFollow(lines: LineMap | undefined, axis: LineAxis, old: Range, now: Range, rows?: Home["rows"]): boolean {
  const [start, end] = ENDS[axis];
  const [first, nowFirst] = [old[start], now[start]];
  if (typeof first !== "number" || typeof nowFirst !== "number") return first === nowFirst;
  const [last, nowLast] = [old[end] ?? first, now[end] ?? nowFirst];
  if (!lines || lines.isSame) return first === nowFirst && last === nowLast;
  if (lines.follow(first) === nowFirst && (first === last ? nowFirst : lines.follow(last)) === nowLast) return true;
  const followed = lines.stretch([first, last]);
  const sort = rows && lines.sortAt("old", rows[0]);
  const follows = (line: number, to: number, due: number | undefined) =>
    to === due ||
    (line === lastLine(axis) && to === line) ||
    lines.mayBecome(line, to) ||
    (!!rows && !!sort && isWithin(line, [sort.old[0] - 1, sort.old[1] + 1]) && line - rows[0] === to - rows[1]);
  return follows(first, nowFirst, followed?.[0]) && follows(last, nowLast, followed?.[1]);
}

/** Shared by all the alignments that are tried. */
const plansFor = new WeakMap<Snapshot, Map<string, Plan | null>>();

/** Carries the old version's formulas over to the new one's addresses. */
export class FormulaFollower {
  readonly renames: Rename[];
  private readonly plans: Map<string, Plan | null>;
  private readonly verdicts = new Map<string, Map<string, boolean>>();
  private readonly fills = memoize((_: SheetPair) =>
    memoize((_old: string | undefined) => new Map<string | undefined, Fill>()),
  );
  private readonly renamed: readonly SheetPair[];
  private readonly removed: readonly string[];
  private readonly isAllInPlace: boolean;

  constructor(private readonly alignment: Alignment) {
    this.plans = plansFor.get(alignment.now) ?? new Map();
    plansFor.set(alignment.now, this.plans);
    this.renamed = alignment.pairs.filter(({ old, now }) => old.name !== now.name);
    this.removed = alignment.old.sheets.flatMap(({ name }) => (alignment.ofOld(name) ? [] : name));
    this.isAllInPlace =
      this.renamed.length + this.removed.length === 0 && alignment.pairs.every(({ isInPlace }) => isInPlace);
    this.renames = alignment.pairs.flatMap(tableRenames);
    const { old, now } = alignment;
    this.renames.push(...nameRenames(old.names, now.names, (before, after) => this.isUnchanged(before, after, {})));
    this.verdicts.clear();
  }

  /** Whether `now` is `old` as it would read after the moves, with nobody editing it. */
  isUnchanged(old: string, now: string, home: Home): boolean {
    if (this.isPlainlySame(old, now, home.pair)) return true;
    if (now.includes(BROKEN) && this.isBrokenAlike(old, now, home)) return true;
    return this.counterparts(old, now, home)?.every((one) => this.hasFollowed(one, one.old, one.now, home)) ?? false;
  }

  /** The same for the formulas in two cells. Of those that were filled alike in both versions, only one is read. */
  isCellUnchanged(pair: SheetPair, from: Position, to: Position, old: string, now: string): boolean {
    if (this.isPlainlySame(old, now, pair)) return true;
    const home = { pair, rows: [from.row, to.row] as const };
    if (now.includes(BROKEN)) return this.isUnchanged(old, now, home);
    const byNew = this.fills(pair)(patternAt(pair.old, from.row, from.column));
    const pattern = patternAt(pair.now, to.row, to.column);
    const fill = byNew.get(pattern) ?? { from, to, counterparts: this.counterparts(old, now, home) };
    byNew.set(pattern, fill);
    for (const one of fill.counterparts ?? []) {
      const [before, after] = [filled(one.old, fill.from, from), filled(one.now, fill.to, to)];
      if (!before || !after) return this.isUnchanged(old, now, home);
      if (!this.hasFollowed(one, before, after, home)) return false;
    }
    return fill.counterparts !== undefined;
  }

  /** The old formula at the new addresses. */
  follow(formula: string, home: Home, lost: Lost = () => BROKEN): string {
    if (this.isAllInPlace) return withRenames(formula, this.renames);
    const followed = this.mapReferences(formula, home, lost, (reference, rect) => {
      const range = { ...reference.range };
      for (const axis of ["rows", "columns"] as const) {
        const [start, end] = ENDS[axis];
        if (typeof range[start] === "number" && this.movesAlong(axis, range, home))
          [range[start], range[end]] = [rect[start], rect[end]];
      }
      return { ...reference, range };
    });
    return this.withNewNames(followed);
  }

  /** The old formula at the old addresses, but for its references to cells that have been deleted since. */
  replaceLost(formula: string, home: Home, lost: Lost): string {
    return this.isAllInPlace ? formula : this.mapReferences(formula, home, lost, () => undefined);
  }

  private isPlainlySame(old: string, now: string, pair: SheetPair | undefined): boolean {
    return old === now && (this.isAllInPlace || (pair?.isInPlace === true && !old.includes("!")));
  }

  /** Undefined if the two formulas differ in more than their addresses. */
  private counterparts(old: string, now: string, home: Home): Counterpart[] | undefined {
    const [[before, oldAddresses], [after, addresses]] = [this.read(old), this.read(now)];
    if (oldAddresses.length !== addresses.length || !this.haveOneSkeleton(before, after)) return undefined;
    const found = addresses.flatMap((address, index) => {
      const [oldSheet, sheet] = [before.sheets[index], after.sheets[index]];
      const pair = oldSheet === undefined ? home.pair : this.alignment.ofOld(oldSheet);
      const isSameSheet = pair
        ? pair.now === (sheet === undefined ? home.pair : this.alignment.ofNew(sheet))?.now
        : this.outerName(oldSheet)?.toLowerCase() === sheet?.toLowerCase();
      const [from, to] = [parseA1Range(oldAddresses[index] ?? ""), parseA1Range(address)];
      const isAlike = from && to && ANCHORS.every((anchor) => !from[anchor] === !to[anchor]);
      return isSameSheet && isAlike ? { pair, old: from, now: to } : [];
    });
    return found.length === addresses.length ? found : undefined;
  }

  private hasFollowed({ pair }: Counterpart, old: Range, now: Range, home: Home): boolean {
    const carried = pair?.blocks.length ? pair.carriedRect(rectOf(old)) : undefined;
    if (carried && sameData(carried, rectOf(now))) return true;
    const rows = this.movesAlong("rows", old, home) ? pair?.rows : undefined;
    const columns = this.movesAlong("columns", old, home) ? pair?.columns : undefined;
    return (
      endsFollow(rows, "rows", old, now, pair?.now === home.pair?.now ? home.rows : undefined) &&
      endsFollow(columns, "columns", old, now)
    );
  }

  private mapReferences(
    formula: string,
    home: Home,
    lost: Lost,
    kept: (reference: RangeReference, rect: Rect) => RangeReference | undefined,
  ): string {
    return mapRanges(formula, (reference) => {
      const name = reference.sheet ?? home.pair?.old.name ?? "";
      const sheet = findSheet(this.alignment.old, name);
      const rect = this.alignment.ofOld(name)?.followRect(rectOf(reference.range));
      return sheet && (rect ? kept(reference, rect) : lost(reference, sheet.name));
    });
  }

  /** A name's relative references point somewhere else from every cell, and no move changes them. */
  private movesAlong(axis: LineAxis, range: Range, home: Home): boolean {
    return home.pair !== undefined || Boolean(range[ENDS[axis][2]]);
  }

  /** By way of spare names, since two sheets may have exchanged theirs. */
  private withNewNames(formula: string): string {
    const spare = (index: number) => `?${index}`;
    const apart = this.renamed.reduce((text, { old }, index) => renameSheetIn(text, old.name, spare(index)), formula);
    const renamed = this.renamed.reduce((text, { now }, index) => renameSheetIn(text, spare(index), now.name), apart);
    return withRenames(renamed, this.renames);
  }

  /** Excel drops the sheet's name from a reference to a deleted sheet, and some programs from one to deleted cells. */
  private isBrokenAlike(old: string, now: string, home: Home): boolean {
    const order = this.alignment.old.sheets.map(({ name }) => name);
    const left = this.removed.reduce((text, sheet) => removeSheetIn(text, sheet, order), old);
    const bare = (formula: string) =>
      formula.replace(/(?:'(?:[^']|'')+'!|[\p{L}\p{N}_.]+!)#REF!|#REF!(?:#REF!|[$A-Z\d:]*)/gu, BROKEN);
    const followed = bare(this.follow(left, home));
    return sameFormula(followed, bare(now));
  }

  /** What stands before a reference that is to no one sheet of both versions: to several, or to another workbook. */
  private outerName(prefix: string | undefined): string | undefined {
    return prefix
      ?.split(":")
      .map((name) => this.alignment.ofOld(name)?.now.name ?? name)
      .join(":");
  }

  private haveOneSkeleton({ skeleton: old }: Plan, { skeleton: now }: Plan): boolean {
    if (old === now && !old.includes("!")) return true;
    const known = this.verdicts.get(old) ?? new Map<string, boolean>();
    const verdict = known.get(now) ?? sameFormula(this.withNewNames(old), now);
    this.verdicts.set(old, known.set(now, verdict));
    return verdict;
  }

  /** Tokenises one formula of each shape. */
  private read(formula: string): [Plan, readonly string[]] {
    const parts = splitAddresses(formula);
    const [shape, addresses] = [shapeOf(formula, parts), parts.filter((_, index) => index % 2 === 1)];
    const known = this.plans.get(shape);
    if (known) return [known, addresses];
    const plan = planOf(formula);
    this.plans.set(shape, plan.addresses.join() === addresses.join() ? plan : null);
    return [plan, plan.addresses];
  }
}
