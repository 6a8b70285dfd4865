import { atom } from "nanostores";
import { applyAll } from "../../workbook/apply.ts";
import { commit, readTargets, UnwindError } from "../../workbook/commit.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse, WorkbookError } from "../../workbook/errors.ts";
import { invertAll } from "../../workbook/invert.ts";
import { backwards, type Move, movesIn, shiftEdit } from "../../workbook/moves.ts";
import { rebase } from "../../workbook/rebase.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Workbook, WorkbookEvent } from "../../workbook/workbook.ts";
import type { Change } from "../change.ts";
import { newId } from "../transcript.ts";
import { editsOf, following, requireSafe, type Step, stepFor } from "./conflicts.ts";
import { SheetNames } from "./sheet-names.ts";
import { recordOf, type Written, withUnread, writtenFrom } from "./written.ts";

/** What the journal would keep of the edits if the workbook took them just as they are. */
const expected = (before: Snapshot, edits: readonly Edit[], after = applyAll(before, edits)) => ({
  before,
  after,
  edits,
  inverse: invertAll(before, edits),
});

/** A lost change can be applied again. What it noted of the workbook after it says nothing of the one without it. */
const asUndone = (change: Change): Change =>
  change.state === "lost" ? { ...change, state: "undone", landmarks: [], deleted: [] } : change;

function unlessConflict<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof WorkbookError) return undefined;
    throw error;
  }
}

function undoneFrom(change: Change, planned: Omit<Written, "mismatches">): Change {
  const record = recordOf(planned, "undone");
  const known = unlessConflict(() => rebase(change.result, change.since)) ?? [];
  return { ...change, ...record, result: withUnread(record.result, known) };
}

/** Writes to the workbook and keeps what reverses each write. The gate calls it, one write at a time. */
export class Journal {
  readonly changes = atom<readonly Change[]>([]);
  readonly lastWritten = atom<Written | undefined>(undefined);
  /** The user's own latest insertions, deletions or renames. */
  readonly lastMoved = atom<readonly Move[]>([]);
  private readonly sheetNames = new SheetNames();

  constructor(
    private readonly workbook: Workbook,
    private readonly persist: (changes: readonly Change[]) => Promise<void>,
  ) {}

  notice(event: WorkbookEvent): void {
    if (event.kind !== "shifted") return;
    const sheet = this.sheetNames.of(event.sheetId);
    if (sheet !== undefined) this.userMoved([shiftEdit(sheet, event.shift)]);
  }

  /** Learns of the sheets that the user has renamed or deleted. Never called while a write is under way. */
  private see(now: Snapshot): void {
    this.userMoved(this.sheetNames.update(now));
  }

  async apply(before: Snapshot, edits: readonly Edit[], about: Pick<Change, "run" | "title">, signal?: AbortSignal) {
    this.see(before);
    const change: Change = { id: newId(), ...about, at: Date.now(), ...recordOf(expected(before, edits), "applied") };
    // Stored first, so that a reload in mid-write still finds the inverse.
    await this.persist([...this.after(edits), change]);
    try {
      const written = await this.write(before, edits, signal);
      await this.save([...this.after(edits), { ...change, ...recordOf(written, "applied") }]);
      return { ...written, change: change.id };
    } catch (error) {
      await this.save(error instanceof UnwindError ? await this.withPartOf(change, error) : this.changes.get());
      throw error;
    }
  }

  /** What would undo the changes, which are given oldest first, and the workbook as it was checked against. */
  planUndo(changes: readonly Change[], signal?: AbortSignal) {
    const undone = changes.find(({ id }) => this.find(id).state === "undone");
    if (undone) refuse(`"${undone.title}" has already been undone.`);
    return this.plan(changes.toReversed(), "undo", signal);
  }

  /** Undoes all of the changes or none. */
  async undo(changes: readonly Change[], signal?: AbortSignal): Promise<Written> {
    const { now, steps, edits } = await this.planUndo(changes, signal);
    const written = await this.write(now, edits, signal);
    let snapshot = now;
    const undone = steps.map((step, index) => {
      const planned = expected(snapshot, step.edits);
      snapshot = planned.after;
      return following(undoneFrom(step.change, planned), movesIn(editsOf(steps.slice(index + 1))));
    });
    await this.replace(undone, edits);
    return written;
  }

  async redo(change: Change): Promise<void> {
    if (change.state === "applied") refuse(`"${change.title}" is already applied.`);
    const { now, edits } = await this.plan([change], "redo");
    const written = await this.write(now, edits);
    await this.replace([{ ...change, ...recordOf(written, "applied") }], edits);
    if (written.mismatches.length > 0)
      refuse(
        `"${change.title}" was redone, but ${written.mismatches.join(", ")} did not come back. Ask for that again.`,
      );
  }

  /** Takes up a stored journal. The file may since have been closed without saving, so each change is looked for. */
  async restore(stored: readonly Change[]): Promise<void> {
    const standing = stored.filter(({ state }) => state !== "undone").reverse();
    const reachable: Step[] = [];
    for (const change of standing) unlessConflict(() => reachable.push(stepFor(change, reachable)));
    let snapshot = await readTargets(this.workbook, editsOf(reachable));
    this.see(snapshot);
    const found: Step[] = [];
    for (const change of standing) {
      unlessConflict(() => {
        const step = stepFor(change, found);
        snapshot = requireSafe(snapshot, step);
        found.push(step);
      });
    }
    const stateNow = ({ id, state }: Change) =>
      state === "undone" ? "undone" : found.some(({ change }) => change.id === id) ? "applied" : "lost";
    this.changes.set([
      ...stored.map((change): Change => ({ ...change, state: stateNow(change) })),
      ...this.changes.get(),
    ]);
  }

  find(id: string): Change {
    const change = this.changes.get().find((other) => other.id === id);
    return change ?? refuse("That change is no longer in the journal, so it cannot be undone or redone.");
  }

  private async plan(changes: readonly Change[], way: "undo" | "redo", signal?: AbortSignal) {
    this.see(await this.workbook.read({ signal }));
    const steps: Step[] = [];
    for (const { id } of changes) steps.push(stepFor(way === "redo" ? asUndone(this.find(id)) : this.find(id), steps));
    const edits = editsOf(steps);
    const now = await readTargets(this.workbook, edits, signal);
    steps.reduce(requireSafe, now);
    return { now, steps, edits };
  }

  private async write(before: Snapshot, edits: readonly Edit[], signal?: AbortSignal): Promise<Written> {
    const after = await commit(this.workbook, before, edits, signal);
    this.sheetNames.update(after);
    const written = writtenFrom(before, edits, after);
    this.lastWritten.set(written);
    return written;
  }

  /** A batch that could not be unwound stays in the journal as far as it got, so that it can be undone later. */
  private async withPartOf(change: Change, { inverse }: UnwindError): Promise<Change[]> {
    const now = await readTargets(this.workbook, inverse).catch(() => undefined);
    if (now) this.sheetNames.update(now);
    const record = now && recordOf({ before: now, after: now, edits: [], inverse }, "applied");
    return [...this.after(backwards(movesIn(inverse))), { ...change, ...record }];
  }

  private userMoved(moves: readonly Move[]): void {
    if (moves.length === 0) return;
    this.lastMoved.set(moves);
    void this.save(this.after(moves));
  }

  /** The journal once these edits have moved whatever they move. */
  private after(edits: readonly Edit[]): Change[] {
    const moves = movesIn(edits);
    return this.changes.get().map((change) => following(change, moves));
  }

  private replace(changes: readonly Change[], edits: readonly Edit[]): Promise<void> {
    return this.save(this.after(edits).map((old) => changes.find(({ id }) => id === old.id) ?? old));
  }

  private save(changes: readonly Change[]): Promise<void> {
    this.changes.set(changes);
    return this.persist(changes);
  }
}
