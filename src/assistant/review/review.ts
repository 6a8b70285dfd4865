import { atom } from "nanostores";
import type { Run } from "../../agent/run.ts";
import { messageOf } from "../../base/wording.ts";
import type { ReviewFinding } from "../../checks/review/prover.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Runner } from "../chat/runner.ts";
import type { Archive } from "../storage/archive.ts";
import { coalesce } from "../storage/coalesce.ts";
import type { ReviewPlan } from "./conduct.ts";
import type { Baseline, Fixes } from "./fixes.ts";
import type { Estimate, ReviewReport } from "./report.ts";
import { type Reviewed, reopened, reviewed, reviewSchema } from "./stored-review.ts";

/** The review that is being prepared or run, if any. */
export type ReviewStage =
  | { readonly stage: "idle" | "estimating" | "proving" }
  | { readonly stage: "ready"; readonly estimate: Estimate }
  | { readonly stage: "reading"; readonly finished: number; readonly sections: number }
  | { readonly stage: "failed"; readonly reason: string };

export interface ReviewResult {
  readonly report: ReviewReport;
  readonly outdated: boolean;
}

/** What a review shares with the scan. */
interface Scanner {
  read(signal: AbortSignal): Promise<Snapshot>;
  propose(fixes: Fixes, onApplied: () => void): void;
}

/** A review of the whole workbook: models read, and code proves. Its working parts load when one is first asked for. */
export class Review {
  readonly progress = atom<ReviewStage>({ stage: "idle" });
  /** The last review, which stays until the next has ended. */
  readonly result = atom<ReviewResult | undefined>(undefined);
  private stopper = new AbortController();
  private planned?: ReviewPlan;
  private baseline?: Baseline;
  private reviewed?: Reviewed;
  private changes = 0;

  constructor(
    private readonly runner: Runner,
    private readonly scanner: Scanner,
    private readonly archive: Promise<Archive>,
  ) {}

  /** Takes up the stored review, which a reload or another pane left, or drops one that has been deleted. */
  load = coalesce(async (): Promise<void> => {
    const [archive, { runner }, shown] = [await this.archive, this, this.result.get()];
    const stored = await archive.records.read(archive.key("review"), reviewSchema);
    const [moves, changes] = [runner.session.gate.moves.length, this.changes];
    const snapshot = stored && (await runner.session.workbook.read());
    if (this.result.get()?.report !== shown?.report) return;
    this.reviewed = stored;
    this.baseline = snapshot && { moves, snapshot };
    const result = stored && snapshot && reopened(stored, snapshot);
    this.result.set(result && { ...result, outdated: result.outdated || changes !== this.changes });
  });

  /** Audits and divides the workbook, and ends in an estimate. No model is asked anything. */
  prepare = async (): Promise<void> => {
    if (this.isRunning) return;
    const { signal } = this.restart();
    this.progress.set({ stage: "estimating" });
    const next = await this.plan(signal).then(
      ({ plan }): ReviewStage => ({ stage: "ready", estimate: plan.estimate }),
      (error): ReviewStage => ({ stage: "failed", reason: messageOf(error) }),
    );
    if (!signal.aborted) this.progress.set(next);
  };

  /** Runs the review that was estimated. */
  start = (): void => {
    const [{ runner }, ready] = [this, this.progress.get()];
    if (ready.stage !== "ready" || runner.running.get()) return;
    const { signal } = this.restart();
    this.progress.set({ stage: "reading", finished: 0, sections: ready.estimate.sections });
    const review = async (run: Run) => {
      try {
        const { readSections, conclude } = await import("./conduct.ts");
        // The workbook, or the choice of model, may have changed while the estimate stood.
        const { plan, baseline, changes } = await this.plan(run.signal);
        let finished = 0;
        const readings = await readSections(run, plan, () =>
          this.progress.set({ stage: "reading", finished: ++finished, sections: plan.tasks.length }),
        );
        this.progress.set({ stage: "proving" });
        const report = await conclude(run, plan, readings, signal);
        this.baseline = baseline;
        this.reviewed = reviewed(run.id, baseline.snapshot, report);
        await this.keep({ report, outdated: changes !== this.changes });
        this.progress.set({ stage: "idle" });
        run.transcript.add("notice", { tone: "info", text: "The review is in Findings. It changed nothing." });
      } catch (error) {
        const isStopped = signal.aborted || error === run.signal.reason;
        this.progress.set(isStopped ? { stage: "idle" } : { stage: "failed", reason: messageOf(error) });
        throw error;
      } finally {
        this.planned = undefined;
      }
    };
    runner.perform(review, () => this.progress.set(ready));
  };

  /** While models read, what they have finished is kept and proved. At any other stage the review is dropped. */
  stop = (): void => {
    if (this.isRunning) this.runner.stop();
    if (this.progress.get().stage === "reading") return;
    this.restart();
    if (!this.isRunning) this.progress.set({ stage: "idle" });
  };

  /** Puts the fixes on one card, which shows their joint effect. */
  fix = (findings: readonly ReviewFinding[]): void => {
    const { baseline } = this;
    const chosen = findings.filter(({ edits }) => edits);
    if (!baseline || chosen.length === 0) return;
    const notes = [
      `Fixes from the review, tried together on a copy: ${chosen.flatMap(({ cells }) => cells).join(", ")}.`,
    ];
    const fixed = new Set<string | undefined>(chosen.map(({ id }) => id));
    this.scanner.propose({ findings: chosen, source: "review", notes, baseline }, () =>
      this.revise(({ findings: open }) => ({
        findings: open.filter(({ id, causedBy }) => !fixed.has(id) && !fixed.has(causedBy)),
      })),
    );
  };

  /** Follows a dismissal that has been saved. */
  setDismissed(id: string, isDismissed: boolean): void {
    const { findings = [], dismissed = [] } = this.result.get()?.report ?? {};
    const moved = (isDismissed ? findings : dismissed).filter((finding) => finding.id === id);
    const place = (list: readonly ReviewFinding[], belongs: boolean) =>
      belongs ? [...list, ...moved] : list.filter((finding) => finding.id !== id);
    if (moved.length > 0)
      this.revise(() => ({ findings: place(findings, !isDismissed), dismissed: place(dismissed, isDismissed) }));
  }

  /** Called when cells change. */
  outdate(): void {
    this.changes++;
    const result = this.result.get();
    if (result && !result.outdated) this.result.set({ ...result, outdated: true });
  }

  private get isRunning(): boolean {
    return ["reading", "proving"].includes(this.progress.get().stage);
  }

  /** The joint effect was that of other findings, so it goes. */
  private revise(change: (report: ReviewReport) => Partial<ReviewReport>): void {
    const result = this.result.get();
    if (result) void this.keep({ ...result, report: { ...result.report, ...change(result.report), joint: undefined } });
  }

  private async keep(result: ReviewResult): Promise<void> {
    this.result.set(result);
    const archive = await this.archive;
    return archive.records.write(new Map([[archive.key("review"), { ...this.reviewed, report: result.report }]]));
  }

  private restart(): AbortController {
    this.stopper.abort();
    this.stopper = new AbortController();
    return this.stopper;
  }

  private async plan(signal: AbortSignal) {
    const { runner, changes } = this;
    const [{ planReview }, { roster }] = await Promise.all([import("./conduct.ts"), runner.engine()]);
    const baseline = { moves: runner.session.gate.moves.length, snapshot: await this.scanner.read(signal) };
    const plan = await planReview(runner.session, roster, baseline.snapshot, signal, this.planned);
    this.planned = plan;
    return { plan, baseline, changes };
  }
}
