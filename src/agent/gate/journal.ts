import { applyAll } from "../../workbook/apply.ts";
import { commit, readTargets, UnwindError } from "../../workbook/commit.ts";
import { allDifferences, stateOf } from "../../workbook/differences.ts";
import type { Edit } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { invertAll } from "../../workbook/invert.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Workbook } from "../../workbook/workbook.ts";
import type { Change } from "../change.ts";
import { createStore } from "../store.ts";
import { newId } from "../transcript.ts";
import { requireRedoable, requireUndoable } from "./conflicts.ts";

/** One batch as it reached the workbook. */
export interface Written {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** Places that read back differently from what was sent. */
  readonly mismatches: readonly string[];
}

/** Writes to the workbook and keeps what reverses each write. The gate calls it, one write at a time. */
export class Journal {
  readonly changes = createStore<readonly Change[]>([]);
  readonly lastWritten = createStore<Written | undefined>(undefined);

  constructor(
    private readonly workbook: Workbook,
    private readonly persist: (changes: readonly Change[]) => Promise<void>,
  ) {}

  async apply(before: Snapshot, edits: readonly Edit[], about: Pick<Change, "run" | "title">, signal?: AbortSignal) {
    const result = stateOf(applyAll(before, edits), edits);
    const change: Change = {
      id: newId(),
      ...about,
      at: Date.now(),
      inverse: invertAll(before, edits),
      result,
      state: "applied",
    };
    // Stored first, so that a reload in mid-write still finds the inverse.
    await this.persist([...this.changes.get(), change]);
    try {
      const written = await this.write(before, edits, signal);
      await this.save([...this.changes.get(), { ...change, result: stateOf(written.after, edits) }]);
      return { ...written, change: change.id };
    } catch (error) {
      await this.save([...this.changes.get(), ...(error instanceof UnwindError ? await this.partOf(change) : [])]);
      throw error;
    }
  }

  /** Undoes all of the changes or none. */
  async undo(changes: readonly Change[], signal?: AbortSignal): Promise<Written> {
    const inverse = inverseOf(changes);
    const now = await readTargets(this.workbook, inverse, signal);
    requireUndoable(now, changes);
    const written = await this.write(now, inverse, signal);
    await this.mark(changes, "undone");
    return written;
  }

  async redo(change: Change): Promise<void> {
    const now = await readTargets(this.workbook, change.result);
    requireRedoable(now, change);
    await this.write(now, change.result);
    await this.mark([change], "applied");
  }

  /** Takes up a stored journal. The file may since have been closed without saving, so each change is looked for. */
  async restore(stored: readonly Change[]): Promise<void> {
    const standing = stored.filter(({ state }) => state !== "undone");
    let snapshot = await readTargets(this.workbook, inverseOf(standing));
    const found = new Set<Change>();
    for (const change of standing.toReversed()) {
      if (allDifferences(snapshot, change.result).length > 0) continue;
      found.add(change);
      snapshot = applyAll(snapshot, change.inverse);
    }
    const stateNow = (change: Change) =>
      change.state === "undone" ? "undone" : found.has(change) ? "applied" : "lost";
    this.changes.set([
      ...stored.map((change): Change => ({ ...change, state: stateNow(change) })),
      ...this.changes.get(),
    ]);
  }

  find(id: string): Change {
    const change = this.changes.get().find((other) => other.id === id);
    if (!change) throw new WorkbookError("That change is no longer in the journal, so it cannot be undone or redone.");
    return change;
  }

  private async write(before: Snapshot, edits: readonly Edit[], signal?: AbortSignal): Promise<Written> {
    const inverse = invertAll(before, edits);
    const after = await commit(this.workbook, before, edits, signal);
    const mismatches = allDifferences(after, stateOf(applyAll(before, edits), edits));
    const written = { before, after, edits, inverse, mismatches };
    this.lastWritten.set(written);
    return written;
  }

  /** A batch that could not be unwound stays in the journal as far as it got, so that it can be undone later. */
  private async partOf(change: Change): Promise<Change[]> {
    const now = await readTargets(this.workbook, change.inverse).catch(() => undefined);
    return [now ? { ...change, result: stateOf(now, change.result) } : change];
  }

  private mark(changes: readonly Change[], state: Change["state"]): Promise<void> {
    const ids = new Set(changes.map(({ id }) => id));
    return this.save(this.changes.get().map((change) => (ids.has(change.id) ? { ...change, state } : change)));
  }

  private save(changes: readonly Change[]): Promise<void> {
    this.changes.set(changes);
    return this.persist(changes);
  }
}

/** The edits that undo these changes, which are given oldest first. */
export const inverseOf = (changes: readonly Change[]): Edit[] => changes.toReversed().flatMap(({ inverse }) => inverse);
