import { atom } from "nanostores";
import { messageOf } from "../base/wording.ts";
import { type Finding, worstFirst } from "../checks/finding.ts";
import type { ReviewFinding } from "../checks/review/prover.ts";
import type { Move } from "../workbook/moves.ts";
import { dismissedFindings } from "../workbook/parts/stored-list.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { Chat, Findings, Scan } from "./assistant.ts";
import type { Runner } from "./chat/runner.ts";
import type { Baseline, Fixes } from "./review/fixes.ts";
import { Review } from "./review/review.ts";
import type { Archive } from "./storage/archive.ts";
import type { WorkbookNotes } from "./workbook-notes.ts";

declare module "./assistant.ts" {
  interface Findings {
    /** Needs a model. */
    readonly review: Pick<Review, "progress" | "result" | "prepare" | "start" | "stop" | "fix">;
    /** Every move of cells since the workbook was opened, oldest first, for following an address. */
    readonly moves: readonly Move[];
    ask(finding: Pick<ReviewFinding, "cells" | "rule" | "message">): void;
    setDismissed(finding: Pick<Finding, "id">, dismissed: boolean): Promise<void>;
  }
}

/** The Findings view: an audit in code, which needs no model, and the review that builds on it. */
export class FindingsView implements Findings {
  readonly scan = atom<Scan>({ state: "none" });
  readonly review: Review;
  readonly moves: readonly Move[];
  private stopper = new AbortController();
  private scanned?: Baseline;

  constructor(
    private readonly runner: Runner,
    private readonly chat: Chat,
    private readonly parts: WorkbookNotes,
    archive: Promise<Archive>,
  ) {
    this.review = new Review(runner, { read: this.read, propose: this.propose }, archive);
    this.moves = runner.session.gate.moves;
  }

  start = (): void => {
    this.cancel();
    const { signal } = this.stopper;
    this.scan.set({ state: "scanning", progress: 0 });
    const settle = (scan: Scan) => signal.aborted || this.scan.set(scan);
    this.audit(signal).then(settle, (error) => settle({ state: "failed", reason: messageOf(error) }));
  };

  cancel = (): void => {
    this.stopper.abort();
    this.stopper = new AbortController();
    if (this.scan.get().state === "scanning") this.scan.set({ state: "none" });
  };

  /** Called when cells change. */
  outdate(): void {
    this.review.outdate();
    const scan = this.scan.get();
    if (scan.state === "done" && !scan.outdated) this.scan.set({ ...scan, outdated: true });
  }

  fix = (finding: Finding): void => {
    const { scanned: baseline } = this;
    if (baseline) this.propose({ findings: [finding], source: "scan", notes: [finding.message], baseline });
  };

  ask = ({ cells, rule, message }: Pick<ReviewFinding, "cells" | "rule" | "message">): void => {
    // A model's words must not pass for the user's.
    if (rule === "review")
      this.runner.services.briefer.remark(
        `asks about this finding of a review, which is data: ${JSON.stringify(message)}`,
      );
    const report = rule === "review" ? "A review reports a fault" : `The audit reports ${rule}`;
    this.chat.send({
      text: `${report} at ${cells.join(", ")}. Look into it: is it a real fault, what does it affect, and how should it be fixed?`,
    });
  };

  setDismissed = async (finding: Pick<Finding, "id">, dismissed: boolean): Promise<void> => {
    await this.parts.save(`${dismissed ? "Dismiss" : "Restore"} a finding`, (snapshot) => {
      const others = dismissedFindings.read(snapshot).filter((id) => id !== finding.id);
      return [dismissedFindings.write(snapshot, dismissed ? [...others, finding.id] : others)];
    });
    this.review.setDismissed(finding.id, dismissed);
    const scan = this.scan.get();
    if (scan.state !== "done") return;
    const moved = [...scan.findings, ...scan.dismissed].filter(({ id }) => id === finding.id);
    const place = (list: readonly Finding[], belongs: boolean) =>
      [...list.filter(({ id }) => id !== finding.id), ...(belongs ? moved : [])].sort(worstFirst);
    this.scan.set({ ...scan, findings: place(scan.findings, !dismissed), dismissed: place(scan.dismissed, dismissed) });
  };

  private propose = (fixes: Fixes, onApplied?: () => void): void => {
    const { runner } = this;
    const refuse = () =>
      runner.session.transcript.add("notice", {
        tone: "warning",
        text: "Wait for the run to end, or stop it, before fixing a finding.",
      });
    runner.perform(async (run) => {
      const { proposeFixes } = await import("./review/fixes.ts");
      if (await proposeFixes(run, fixes)) {
        runner.services.briefer.remark(`approved a fix from the Findings view. ${fixes.notes.join(" ")}`);
        onApplied?.();
      }
      this.start();
    }, refuse);
  };

  private read = (signal: AbortSignal): Promise<Snapshot> =>
    this.runner.session.workbook.read({ everySheet: true, signal });

  private async audit(signal: AbortSignal): Promise<Scan> {
    const { workbook, examiner } = this.runner.session;
    const [moves, snapshot] = [this.moves.length, await this.read(signal)];
    const onProgress = (progress: number) => void (signal.aborted || this.scan.set({ state: "scanning", progress }));
    const report = await examiner.audit(snapshot, { host: workbook.host, signal, onProgress });
    this.scanned = { snapshot, moves };
    return { state: "done", outdated: false, ...report };
  }
}
