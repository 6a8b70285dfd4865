import { atom } from "nanostores";
import { commit, lookAtTargets, previewTargets, readTargets, UnwindError } from "../../workbook/commit.ts";
import { fitting } from "../../workbook/diff/compare.ts";
import type { Edit } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { backwards, type Move, movesIn, shiftEdit } from "../../workbook/moves.ts";
import { patched } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { invertAll, Transaction } from "../../workbook/transaction.ts";
import { rebase } from "../../workbook/undo/rebase.ts";
import { requirePossible } from "../../workbook/validate.ts";
import type { Workbook, WorkbookEvent } from "../../workbook/workbook.ts";
import type { Change } from "../change.ts";
import { newId } from "../transcript.ts";
import type { UnverifiedWork } from "../verification/work.ts";
import { editsOf, explaining, following, type Reversal, requireSafe, stepFor } from "./conflicts.ts";
import { asUndone, findAmong, ifUndoWasLost, searchedBy, unlessConflict } from "./reopening.ts";
import { SheetNames } from "./sheet-names.ts";
import { readBack, recordOf, type Written, withUnread } from "./written.ts";

/** The run that a write belongs to. The user's own click has none. */
export interface Author {
  readonly id: string;
  readonly work: UnverifiedWork;
  readonly signal: AbortSignal;
}

function undoneBy(change: Change, undo: Transaction): Change {
  const known = unlessConflict(() => rebase(change.result, change.since)) ?? [];
  const swapped = { inverse: invertAll(undo.after, undo.inverse), result: withUnread(undo.inverse, known) };
  return { ...change, ...recordOf(undo, []), ...swapped, state: "undone" };
}

/** Writes to the workbook and keeps what reverses each write. The gate calls it, one write at a time. */
export class Journal {
  readonly changes = atom<readonly Change[]>([]);
  /** Every insertion, deletion and rename since the pane opened, ours and the user's. It only grows. */
  readonly moves: Move[] = [];
  private readonly sheetNames = new SheetNames();

  constructor(
    private readonly workbook: Workbook,
    private readonly persist: (changes: readonly Change[]) => Promise<void>,
    private readonly onWritten?: (written: Written) => void,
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

  async apply(transaction: Transaction, title: string, run?: Author, id = newId()) {
    const { before, edits } = transaction;
    this.see(before);
    const recall = this.recallFor(transaction);
    const change: Change = { id, run: run?.id ?? "", title, at: Date.now(), ...recordOf(transaction, edits, recall) };
    // Stored first, so that a reload in mid-write still finds the inverse.
    await this.persist([...this.after(edits), change]);
    try {
      const { written, undo } = await this.write(transaction, run);
      await this.save([...this.after(edits), { ...change, ...recordOf(written, undo.inverse, recall) }]);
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
  async undo(changes: readonly Change[], run?: Author): Promise<Written> {
    const { transaction, parts } = await this.planUndo(changes, run?.signal);
    const { written } = await this.write(transaction, run);
    const undone = parts.map(({ change, own }, index) =>
      following(
        undoneBy(change, own),
        parts.slice(index + 1).flatMap((later) => later.own.moves),
      ),
    );
    await this.replace(undone, transaction.edits);
    return written;
  }

  async redo(change: Change): Promise<void> {
    if (change.state === "applied") refuse(`"${change.title}" is already applied.`);
    const { transaction } = await this.plan([change], "redo");
    const recall = this.recallFor(transaction);
    const { written, undo } = await this.write(transaction);
    await this.replace([{ ...change, ...recordOf(written, undo.inverse, recall) }], transaction.edits);
    if (written.mismatches.length > 0)
      refuse(
        `"${change.title}" was redone, but ${written.mismatches.join(", ")} did not come back. Ask for that again.`,
      );
  }

  /**
   * Takes up the stored journal. The file may since have been closed without saving, and another pane may have been
   * working on a copy of it, so each change is looked for. Where the two differ, this workbook decides.
   */
  async restore(stored: readonly Change[]): Promise<void> {
    const standing = await this.foundAmong(this.changes.get());
    const own = new Map(this.changes.get().map((change) => [change.id, change]));
    const candidates = stored.map((change) => standing.get(change.id) ?? change);
    const found = await this.foundAmong(
      candidates.map((change) => (own.has(change.id) ? change : ifUndoWasLost(change))),
    );
    const settle = (change: Change): Change => {
      const known = own.get(change.id);
      const placed = found.get(change.id);
      if (placed) return patched(placed, { state: "applied" });
      if (change.state === "undone") return known?.state === "undone" ? known : change;
      return known ?? patched(change, { state: "lost" });
    };
    this.changes.set(candidates.map(settle));
  }

  async missingOf(run: string, signal: AbortSignal): Promise<Change[]> {
    this.see(await this.workbook.read({ signal }));
    const changes = this.changes.get();
    const first = changes.findIndex((change) => change.run === run);
    const found = await this.foundAmong(first < 0 ? [] : changes.slice(first), signal);
    return changes.filter((change) => change.run === run && !found.has(change.id));
  }

  private async foundAmong(changes: readonly Change[], signal?: AbortSignal): Promise<Map<string, Change>> {
    const { workbook } = this;
    // A look at targets loads the host's code for changes, which a pane with no journal can open without.
    const snapshot = await (changes.length > 0
      ? lookAtTargets(workbook, searchedBy(changes), signal)
      : workbook.read({ signal }));
    this.see(snapshot);
    return findAmong(changes, snapshot);
  }

  /** What would undo the runs' standing changes, at today's addresses, whatever has been typed over them since. */
  inverseOf(...runs: readonly string[]): Edit[] {
    const steps: Reversal[] = [];
    for (const change of this.changes.get().toReversed())
      if (runs.includes(change.run) && change.state === "applied")
        unlessConflict(() => steps.push(stepFor(change, steps)));
    return editsOf(steps);
  }

  find(id: string): Change {
    const change = this.changes.get().find((other) => other.id === id);
    return change ?? refuse("That change is no longer in the journal, so it cannot be undone or redone.");
  }

  private async plan(changes: readonly Change[], way: "undo" | "redo", signal?: AbortSignal) {
    this.see(await this.workbook.read({ signal }));
    const steps: Reversal[] = [];
    for (const change of changes.map(({ id }) => this.find(id)))
      steps.push(
        stepFor(way === "redo" && change.state === "lost" ? await asUndone(change, this.workbook) : change, steps),
      );
    const edits = editsOf(steps);
    const now = await readTargets(this.workbook, edits, signal);
    let snapshot = now;
    const parts = steps.map((step) => {
      const own = requireSafe(snapshot, step);
      explaining(step.change, () => requirePossible(own));
      snapshot = own.after;
      return { change: step.change, own };
    });
    return { parts, transaction: (parts.length === 1 && parts[0]?.own) || new Transaction(now, edits) };
  }

  private recallFor(transaction: Transaction): Edit[] {
    const record = this.workbook.recordRemovals?.(transaction);
    return record === undefined ? [] : [{ kind: "recall", record }];
  }

  private async write(transaction: Transaction, run?: Author) {
    const after = await commit(this.workbook, transaction, run?.signal);
    this.sheetNames.update(after);
    const result = readBack(transaction, after);
    run?.work.add(result.written);
    this.moves.push(...movesIn(result.written.edits));
    this.onWritten?.(result.written);
    return result;
  }

  /** A batch that could not be unwound stays in the journal as far as it got, so that it can be undone later. */
  private async withPartOf(change: Change, { inverse }: UnwindError): Promise<Change[]> {
    const now = await previewTargets(this.workbook, inverse).catch(() => undefined);
    if (now) this.sheetNames.update(now);
    const record =
      now && recordOf({ before: now, after: now, edits: [], inverse }, fitting(now, inverse).transaction.inverse);
    return [...this.after(backwards(movesIn(inverse))), { ...change, ...record }];
  }

  private userMoved(moves: readonly Move[]): void {
    if (moves.length === 0) return;
    this.moves.push(...moves);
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
