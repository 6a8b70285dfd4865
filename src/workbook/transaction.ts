import { applyAll, Step } from "./apply.ts";
import { diff } from "./diff/diff.ts";
import { type Edit, kindOf } from "./edit.ts";
import { isMove, type Move, movesIn } from "./moves.ts";
import type { Snapshot } from "./snapshot.ts";

/** The opposites, newest first, and then whatever a diff still finds. */
function invertStep(step: Step): Edit[] {
  const { before, edits } = step;
  const opposites = edits.toReversed().flatMap((edit) => kindOf(edit).opposite(before, edit));
  if (edits.every((edit) => kindOf(edit).isUndoneByOpposite?.(before, edit))) return opposites;
  return [...opposites, ...diff(applyAll(step.after, opposites), before)];
}

/**
 * A batch of edits on one read of a workbook, as ProseMirror's Transform. Every stage from validation to the journal is
 * handed the same one, and each thing about it is worked out once, when it is first asked for.
 */
export class Transaction {
  readonly moves: readonly Move[];
  readonly #steps: Step[] = [];
  #taken = 0;
  #aligned: Snapshot | undefined;
  #inverse: readonly Edit[] | undefined;

  constructor(
    readonly before: Snapshot,
    readonly edits: readonly Edit[],
  ) {
    this.moves = movesIn(edits);
  }

  /** No step is applied until the next is asked for, so that each can be validated first. */
  *steps(): Generator<Step> {
    for (let index = 0; index < this.#steps.length || this.#taken < this.edits.length; index++) {
      yield this.#steps[index] ?? this.#nextStep();
    }
  }

  #nextStep(): Step {
    const step = new Step(this.#steps.at(-1)?.after ?? this.before, this.edits, this.#taken);
    this.#steps.push(step);
    this.#taken += step.edits.length;
    return step;
  }

  /** Each edit, with the snapshot before its step. */
  *[Symbol.iterator](): Generator<[before: Snapshot, edit: Edit]> {
    for (const { before, edits } of this.steps()) for (const edit of edits) yield [before, edit];
  }

  /** Not recalculated. */
  get after(): Snapshot {
    return [...this.steps()].at(-1)?.after ?? this.before;
  }

  /** `before`, with its old values, at the addresses that the edits leave. */
  get aligned(): Snapshot {
    this.#aligned ??= this.only(isMove);
    return this.#aligned;
  }

  /** The snapshot after some of the edits alone. It shares the steps that come before the first one left out. */
  only(isWanted: (edit: Edit, before: Snapshot) => boolean): Snapshot {
    let [snapshot, isShared] = [this.before, true];
    for (const step of this.steps()) {
      const wanted = step.edits.filter((edit) => isWanted(edit, step.before));
      isShared &&= wanted.length === step.edits.length;
      snapshot = isShared ? step.after : applyAll(snapshot, wanted);
    }
    return snapshot;
  }

  /** The edits that undo it, newest first. `before` has to be read as `readTargets` reads it. */
  get inverse(): readonly Edit[] {
    this.#inverse ??= [...this.steps()].reverse().flatMap(invertStep);
    return this.#inverse;
  }

  /** The same edits on another read. */
  on(snapshot: Snapshot): Transaction {
    return snapshot === this.before ? this : new Transaction(snapshot, this.edits);
  }
}

export const invertAll = (before: Snapshot, edits: readonly Edit[]): readonly Edit[] =>
  new Transaction(before, edits).inverse;
