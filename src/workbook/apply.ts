import { groupBy } from "../base/lists.ts";
import { drafted, type SheetDraft } from "./cells.ts";
import { type Edit, kindOf, sheetOf } from "./edit.ts";
import { requireSheet } from "./resolve.ts";
import { type Snapshot, withSheet } from "./snapshot.ts";

/** The snapshot after an edit, not recalculated: a new formula has no value yet, and its dependents keep theirs. */
export const apply = (snapshot: Snapshot, edit: Edit): Snapshot => kindOf(edit).apply(snapshot, edit);

/** One edit, or a run of those that only set cells and lines, which copies each of its sheets once. */
export class Step {
  readonly edits: readonly Edit[];
  readonly #patches: { readonly sheet: string; readonly patch: (draft: SheetDraft) => void }[] = [];
  #after: Snapshot | undefined;

  /** Takes as many edits of the batch as it can, from `start` on. */
  constructor(
    readonly before: Snapshot,
    batch: readonly Edit[],
    start: number,
  ) {
    for (let edit = batch[start]; edit; edit = batch[start + this.#patches.length]) {
      const patch = kindOf(edit).patch?.(before, edit);
      if (!patch) break;
      this.#patches.push({ sheet: sheetOf(edit) ?? "", patch });
    }
    this.edits = batch.slice(start, start + Math.max(this.#patches.length, 1));
  }

  get after(): Snapshot {
    this.#after ??= this.#patches.length > 0 ? this.#patched() : this.edits.reduce(apply, this.before);
    return this.#after;
  }

  #patched(): Snapshot {
    let snapshot = this.before;
    for (const [sheet, own] of groupBy(this.#patches, ({ sheet }) => requireSheet(this.before, sheet))) {
      const changed = drafted(sheet, (draft) => {
        for (const { patch } of own) patch(draft);
      });
      snapshot = withSheet(snapshot, changed);
    }
    return snapshot;
  }
}

export function applyAll(before: Snapshot, edits: readonly Edit[]): Snapshot {
  let snapshot = before;
  for (let start = 0; start < edits.length; ) {
    const step = new Step(snapshot, edits, start);
    start += step.edits.length;
    snapshot = step.after;
  }
  return snapshot;
}
