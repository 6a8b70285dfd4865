import { graphOf } from "../../analysis/graph/graph.ts";
import { areaOf, areasOverlap } from "../../formula/address.ts";
import { type Calculation, sameValue } from "../../workbook/snapshot.ts";
import { following } from "../../workbook/uncalculated.ts";
import { absorb, type Frame, type Trace } from "../formulas/operand.ts";
import { NAME_ERROR } from "../values/coercion.ts";
import type { Group, Judge, Pass } from "./pass.ts";
import { agree, type Replay, type SavedResults } from "./saved-results.ts";
import type { Outcome, Slot } from "./slot.ts";

export const sameIteration = (a: Calculation, b: Calculation): boolean =>
  a.iterate === b.iterate && a.maxIterations === b.maxIterations && a.maxChange === b.maxChange;

/**
 * A saved result is replaced only by an evaluator that has reproduced it. Every decision is made
 * against the saved workbook, never the previous edit, so undoing an edit restores values and marks exactly.
 */
export class SavedResultJudge implements Judge {
  /** @param predicting a new formula's random number or time is one more thing that cannot be foretold */
  constructor(
    private readonly saved: SavedResults,
    private readonly predicting: boolean,
    readonly solvesTables: boolean,
  ) {}

  spreads = (): boolean => true;

  /** A formula that we cannot follow may read any of its precedents. */
  review(slot: Slot, frame: Frame): void {
    if (frame.problem === undefined && frame.foreign === undefined) return;
    const isWritten = slot.content !== slot.before;
    if (isWritten && !this.saved.replayOf(slot)) return;
    const { snapshot, scope } = frame.cells;
    for (const { area } of graphOf(isWritten ? this.saved.baseline.snapshot : snapshot).precedents(slot)) {
      if (scope.indexOf(area.sheet) >= 0 && !areasOverlap(area, areaOf(slot))) frame.cells.matrix(frame, area);
    }
  }

  decide({ members, looped, problem }: Group, pass: Pass): Outcome[] {
    const trace: Trace = { moved: false, differs: false, doubt: undefined };
    for (const { attempt } of members) if (attempt) absorb(trace, attempt);
    if (!trace.moved && !members.some(({ disturbed }) => disturbed)) {
      return members.map((slot) => ({ result: pass.present(slot), mark: slot.before?.uncalculated }));
    }
    const replays = members.map((slot) => this.saved.replayOf(slot));
    const isUnchanged = (replay: Replay | undefined, slot: Slot | undefined) => {
      if (!replay || !slot) return false;
      if (looped) return sameIteration(pass.overlay.snapshot.calculation, this.saved.baseline.snapshot.calculation);
      return slot.attempt?.volatile !== undefined || agree(slot.result, replay.reproduced, sameValue);
    };
    if (!trace.differs && replays.every((replay, index) => isUnchanged(replay, members[index])))
      return replays.flatMap((replay) => replay ?? []);

    const problems = members.map((slot, index) => this.problemOf(slot, replays[index]));
    const culprit = members.find((_, index) => problems[index] !== undefined);
    const shared = problem ?? (culprit ? following(culprit, problems.find(Boolean) ?? "") : trace.doubt);
    return members.map((slot, index) => {
      const [replay, mark] = [replays[index], problems[index] ?? shared];
      if (mark !== undefined) return { result: replay ? replay.result : pass.present(slot), mark };
      // Excel's last digits are kept where the change made no difference.
      const isSame = replay && replay.mark === undefined && !looped && isUnchanged(replay, slot);
      return { result: isSame ? replay.result : slot.result };
    });
  }

  private problemOf({ attempt }: Slot, replay: Replay | undefined): string | undefined {
    const foreign = replay && !agree(replay.result, NAME_ERROR, sameValue) ? attempt?.foreign : undefined;
    return (
      attempt?.problem ?? replay?.problem ?? foreign ?? (replay || this.predicting ? attempt?.volatile : undefined)
    );
  }
}
