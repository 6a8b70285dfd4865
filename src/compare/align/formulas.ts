import { parseA1Range } from "@borgar/fx";
import { memoize } from "es-toolkit";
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
import { LAST_COLUMN, LAST_ROW, type Rect } from "../../formula/rect.ts";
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

const anchorsOf = (address: string): string => address.replace(/[A-Z]+|\d+/gi, "_");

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
  const [start, end, startAnchor, endAnchor] = ENDS[axis];
  if (!old[startAnchor] !== !now[startAnchor] || !old[endAnchor] !== !now[endAnchor]) return false;
  const [first, nowFirst] = [old[start], now[start]];
  if (typeof first !== "number" || typeof nowFirst !== "number") return first === nowFirst;
  const [last, nowLast] = [old[end] ?? first, now[end] ?? nowFirst];
  if (!lines || lines.isSame) return first === nowFirst && last === nowLast;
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
  private readonly range = memoize((address: string) => parseA1Range(address));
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
    if (old === now && (this.isAllInPlace || (home.pair?.isInPlace && !old.includes("!")))) return true;
    if (now.includes(BROKEN) && this.isBrokenAlike(old, now, home)) return true;
    const [[before, oldAddresses], [after, addresses]] = [this.read(old), this.read(now)];
    if (oldAddresses.length !== addresses.length || !this.haveOneSkeleton(before, after)) return false;
    return addresses.every((address, index) => {
      const [oldSheet, sheet] = [before.sheets[index], after.sheets[index]];
      const pair = oldSheet === undefined ? home.pair : this.alignment.ofOld(oldSheet);
      const isSameSheet = pair
        ? pair.now === (sheet === undefined ? home.pair : this.alignment.ofNew(sheet))?.now
        : this.outerName(oldSheet)?.toLowerCase() === sheet?.toLowerCase();
      const oldAddress = oldAddresses[index] ?? "";
      if (!isSameSheet || (address === oldAddress && pair?.isInPlace !== false)) return isSameSheet;
      const [from, to] = [this.range(oldAddress), this.range(address)];
      if (!from || !to) return false;
      const carried = pair?.carriedRect(rectOf(from));
      if (carried && sameData(carried, rectOf(to)) && anchorsOf(oldAddress) === anchorsOf(address)) return true;
      const moves = (axis: LineAxis) => (this.movesAlong(axis, from, home) ? pair?.[axis] : undefined);
      return (
        endsFollow(moves("rows"), "rows", from, to, pair === home.pair ? home.rows : undefined) &&
        endsFollow(moves("columns"), "columns", from, to)
      );
    });
  }

  /** The old formula at the new addresses. */
  follow(formula: string, home: Home, lost: Lost = () => BROKEN): string {
    if (this.isAllInPlace) return withRenames(formula, this.renames);
    const moved = this.mapReferences(formula, home, lost, (reference, rect) => {
      const range = { ...reference.range };
      for (const axis of ["rows", "columns"] as const) {
        const [start, end] = ENDS[axis];
        if (typeof range[start] === "number" && this.movesAlong(axis, range, home))
          [range[start], range[end]] = [rect[start], rect[end]];
      }
      return { ...reference, range };
    });
    return this.withNewNames(moved);
  }

  /** The old formula at the old addresses, but for its references to cells that have been deleted since. */
  replaceLost(formula: string, home: Home, lost: Lost): string {
    return this.isAllInPlace ? formula : this.mapReferences(formula, home, lost, () => undefined);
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
