import { type Area, formatArea } from "../../formula/address.ts";
import type { Rect } from "../../formula/rect.ts";
import { type Shift, type Stretch, shiftIndex, stretchOf, withStretch } from "../../formula/shift.ts";
import { drafted, type SheetDraft } from "../cells.ts";
import type { Edit } from "../edit.ts";
import { refuse } from "../errors.ts";
import type { Rewrite } from "../formulas.ts";
import { requireSheet } from "../resolve.ts";
import { sameData } from "../same-data.ts";
import { emptySheet, findSheet, type Sheet, type Snapshot, withSheet } from "../snapshot.ts";

export interface ValidationContext {
  /** False for an undo, a redo or the user's own typing, which need only be possible. A proposal must be sound too. */
  readonly isProposal: boolean;
  readonly batch: readonly Edit[];
}

/**
 * Which results an edit can change: `none`; those `traced` from what it sets; those that see which rows are `hidden`;
 * or `any`, when a formula may mean something else though nothing is written to it or to what it reads.
 */
export type ValueEffect = "none" | "traced" | "hidden" | "any";

/** Each is absent on the safe side. */
interface Traits<Own> {
  effect?(before: Snapshot, edit: Own): ValueEffect;
  /** Its opposite alone undoes it, and no diff is needed. */
  isUndoneByOpposite?(before: Snapshot, edit: Own): boolean;
  /** It rewrites no formula elsewhere, so that reading its targets afresh is enough. */
  readonly isLocal?: true;
  /** It can be undone and read back without the sheets' rules and objects. */
  readonly needsNoDetails?: true;
  /** Protecting its sheet does not stop it, or its own `validate` decides. */
  readonly passesProtection?: true;
}

/** All that this layer knows of a kind of edit, as a ProseMirror Step holds its own apply, invert and map. */
export interface EditKind<Own> extends Traits<Own> {
  /** Not recalculated: a new formula has no value yet, and its dependents keep theirs. */
  apply(snapshot: Snapshot, edit: Own): Snapshot;
  /**
   * `apply` as a change to a draft of its sheet, so that a run of such edits copies the sheet once. The whole run is
   * validated and inverted against the snapshot before it, so an edit that would alter either for others has none.
   */
  patch?(before: Snapshot, edit: Own): ((draft: SheetDraft) => void) | undefined;
  /** The first step back. A diff finds the rest, which for most objects is all there is to do. */
  opposite(before: Snapshot, edit: Own): Edit[];
  /** Aimed at the same cells after a shift on its own sheet. Throws if some of them have been deleted. */
  shift(edit: Own, shift: Shift): Edit[];
  /** `shift` moves its formulas together with its ranges. */
  readonly shiftsOwnFormulas?: true;
  /** With every formula in it rewritten. */
  mapFormulas(edit: Own, rewrite: Rewrite): Own;
  /** The formulas that it enters, each with its place. Unless it is a proposal, only those that someone typed. */
  formulas?(edit: Own, isProposal: boolean): Iterable<readonly [formula: string, place: () => string]>;
  /** Throws what Excel would refuse, or would take and get wrong. Protection and `formulas` are checked for it. */
  validate(before: Snapshot, edit: Own, context: ValidationContext): void;
  /** Where the workbook is not as the edit would leave it, named for a reader. */
  differences(snapshot: Snapshot, edit: Own): string[];
  /** The cells whose contents or looks it sets. */
  target?(edit: Own): Area;
  /** The cells that it replaces or copies, where those are not its target. */
  reach?(edit: Own): Area;
  /** The cells under the object that it sets. */
  covers?(edit: Own): readonly (Rect | undefined)[];
}

export const none = (): never[] => [];
export const same = <Own>(edit: Own): Own => edit;
export const unmoved = (edit: Edit): Edit[] => [edit];

/** For an edit to one sheet, given its name. */
export const changeSheet = (snapshot: Snapshot, name: string, change: (sheet: Sheet) => Sheet): Snapshot =>
  withSheet(snapshot, change(requireSheet(snapshot, name)));

/** For a kind that only sets cells or lines of its target, and that its opposite always undoes. */
export function patching<Own>(target: (edit: Own) => Area, patch: (draft: SheetDraft, edit: Own) => void) {
  return {
    target,
    apply: (snapshot: Snapshot, edit: Own) =>
      changeSheet(snapshot, target(edit).sheet, (sheet) => drafted(sheet, (draft) => patch(draft, edit))),
    patch: (_: Snapshot, edit: Own) => (draft: SheetDraft) => patch(draft, edit),
    isUndoneByOpposite: () => true,
    isLocal: true,
  } as const;
}

export const sheetOrEmpty = (snapshot: Snapshot, name: string): Sheet =>
  findSheet(snapshot, name) ?? emptySheet(name, "");

/** The list with `next` where `old` stood, or at its end. Either may be missing. */
export function replaced<Item>(items: readonly Item[], old: Item | undefined, next: Item | null): Item[] {
  const all = old === undefined ? [...items, next] : items.map((item) => (item === old ? next : item));
  return all.filter((item) => item !== null);
}

/** What a host cannot read is absent, and is taken to agree. */
export const agree = <Item>(a: Item | undefined, b: Item | undefined, same: (a: Item, b: Item) => boolean = sameData) =>
  a === undefined || b === undefined || same(a, b);

export function refuseDeleted(target?: Area): never {
  refuse(`${target ? `some of what was ${formatArea(target)}` : "part of what it changed"} has since been deleted`);
}

/** Where the cells are after the shift: in two pieces when new lines part them. `by` is how far each moved. */
export function shiftPieces(target: Area, shift: Shift): { area: Area; by: number }[] {
  const { axis, at, count } = shift;
  const [first, last] = stretchOf(target, axis);
  const piece = ([start, end]: Stretch, by: number) => ({
    area: withStretch(target, axis, [start + by, end + by]),
    by,
  });
  if (last < at) return [piece([first, last], 0)];
  if (first >= at && shiftIndex(first, shift) !== undefined) return [piece([first, last], count)];
  return count < 0 ? refuseDeleted(target) : [piece([first, at - 1], 0), piece([at, last], count)];
}
