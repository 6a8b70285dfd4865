import { atom } from "nanostores";
import { stalePlaces } from "../../agent/gate/staleness.ts";
import type { Run } from "../../agent/run.ts";
import { compareWith, type Earlier } from "../../agent/versions.ts";
import { messageOf } from "../../base/wording.ts";
import type { Change, CompareRequest, Comparison } from "../../compare/comparison.ts";
import { placeOf } from "../../compare/describe.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Runner } from "../chat/runner.ts";
import type { Baseline } from "../review/fixes.ts";

export type Progress =
  | { readonly state: "idle" }
  | { readonly state: "comparing"; readonly fraction: number }
  | { readonly state: "failed"; readonly reason: string };

export interface Result {
  readonly earlier: Earlier;
  readonly request: CompareRequest;
  readonly comparison: Comparison;
  readonly baseline: Baseline;
  /** The workbook has been edited since. */
  readonly outdated: boolean;
}

/** The Compare view, which needs no model. */
export class Versions {
  readonly progress = atom<Progress>({ state: "idle" });
  /** The last one stays while the next is made. */
  readonly result = atom<Result | undefined>();
  private stopper = new AbortController();
  private edits = 0;

  constructor(private readonly runner: Runner) {}

  compare = async (earlier: Earlier, request: CompareRequest = {}): Promise<void> => {
    this.stop();
    const [{ signal }, { session }] = [this.stopper, this.runner];
    const settle = (progress: Progress) => void (signal.aborted || this.progress.set(progress));
    const onProgress = (fraction: number) => settle({ state: "comparing", fraction });
    const [moves, edits] = [session.gate.moves.length, this.edits];
    onProgress(0);
    try {
      const { comparison, snapshot } = await compareWith(session, earlier, request, { signal, onProgress });
      signal.throwIfAborted();
      this.result.set({ earlier, request, comparison, baseline: { snapshot, moves }, outdated: this.edits > edits });
      settle({ state: "idle" });
    } catch (error) {
      settle({ state: "failed", reason: messageOf(error) });
    }
  };

  stop = (): void => {
    this.stopper.abort();
    this.stopper = new AbortController();
    this.progress.set({ state: "idle" });
  };

  /** Called when cells change. */
  outdate(): void {
    const result = this.result.get();
    this.edits++;
    if (result && !result.outdated) this.result.set({ ...result, outdated: true });
  }

  /** Puts an ordinary card in the chat, and compares again once it is applied. Needs `change.revert`. */
  revert = (change: Change): void => {
    const result = this.result.get();
    const text = "Wait for the run to end, or stop it, before reverting a change.";
    const whenBusy = () => this.runner.session.transcript.add("notice", { tone: "warning", text });
    if (result) this.runner.perform((run) => this.propose(run, change, result), whenBusy);
  };

  private async propose(run: Run, change: Change, { earlier, request, comparison, baseline }: Result): Promise<void> {
    const { gate, workbook, signal } = run;
    const edits = change.revert ?? [];
    const now = await workbook.read({ fresh: true, signal });
    const moved = stalePlaces(baseline.snapshot, now, edits, gate.moves.slice(baseline.moves));
    if (moved.length > 0)
      refuse(`${moved.join(", ")} changed after the comparison. Compare again before reverting that.`);
    const notes = [`Puts ${placeOf(change)} back as it was ${earlier ? "in" : "at"} ${comparison.old}.`];
    const { status } = await gate.propose({ edits, notes }, run, { name: "Compare" });
    if (status === "read-only") refuse("Plan mode makes no changes. Switch to Work to revert a change.");
    if (status === "unchanged") refuse("There is nothing to revert: the workbook already has this.");
    if (status !== "applied") return;
    this.runner.services.briefer.remark(`approved a change from the Compare view. ${notes.join(" ")}`);
    void this.compare(earlier, request);
  }
}
