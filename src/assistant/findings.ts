import { atom } from "nanostores";
import { stalePlaces } from "../agent/gate/staleness.ts";
import { messageOf } from "../base/wording.ts";
import { type Finding, worstFirst } from "../checks/finding.ts";
import { WHOLE_SHEET } from "../formula/rect.ts";
import { refuse } from "../workbook/errors.ts";
import { dismissedFindings } from "../workbook/parts/stored-list.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { Chat, Findings, Scan } from "./assistant.ts";
import type { Runner } from "./chat/runner.ts";
import type { WorkbookNotes } from "./workbook-notes.ts";

/** Formats cost far more to read than values, so only sheets up to this many cells have theirs scanned. */
const MOST_CELLS_WITH_FORMATS = 20_000;

function smallSheets({ sheets }: Snapshot) {
  const cellCount = (rows: Snapshot["sheets"][number]["rows"]) =>
    [...rows.values()].reduce((sum, row) => sum + row.size, 0);
  return sheets
    .filter(({ rows }) => cellCount(rows) <= MOST_CELLS_WITH_FORMATS)
    .map(({ name }) => ({ sheet: name, ...WHOLE_SHEET }));
}

/** The Findings view: an audit in code, which needs no model. */
export class FindingsView implements Findings {
  readonly scan = atom<Scan>({ state: "none" });
  private stopper = new AbortController();
  private scanned?: Snapshot;

  constructor(
    private readonly runner: Runner,
    private readonly chat: Chat,
    private readonly parts: WorkbookNotes,
  ) {}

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
    const scan = this.scan.get();
    if (scan.state === "done" && !scan.outdated) this.scan.set({ ...scan, outdated: true });
  }

  fix = ({ edits = [], message }: Finding): void => {
    const { runner, scanned } = this;
    if (runner.running.get())
      return void runner.session.transcript.add("notice", {
        tone: "warning",
        text: "Wait for the run to end, or stop it, before fixing a finding.",
      });
    runner.perform(async (run) => {
      const { gate, workbook, signal } = run;
      const moved = scanned ? stalePlaces(scanned, await workbook.read({ fresh: true, signal }), edits, []) : [];
      if (moved.length > 0) refuse(`${moved.join(", ")} changed after the scan. Scan again before fixing it.`);
      const result = await gate.propose({ edits, notes: [message] }, run, { name: "Audit" });
      if (result.status === "read-only") refuse("Plan mode makes no changes. Switch to Work to fix a finding.");
      if (result.status === "applied")
        runner.services.briefer.remark(`approved the audit's fix for this finding: ${message}`);
      this.start();
    });
  };

  ask = ({ cells, rule }: Finding): void =>
    void this.chat.send({
      text: `The audit reports ${rule} at ${cells.join(", ")}. Look into it: is it a real fault, what does it affect, and how should it be fixed?`,
    });

  setDismissed = async (finding: Finding, dismissed: boolean): Promise<void> => {
    await this.parts.save(`${dismissed ? "Dismiss" : "Restore"} a finding`, (snapshot) => {
      const others = dismissedFindings.read(snapshot).filter((id) => id !== finding.id);
      return [dismissedFindings.write(snapshot, dismissed ? [...others, finding.id] : others)];
    });
    const scan = this.scan.get();
    if (scan.state !== "done") return;
    const place = (list: readonly Finding[], belongs: boolean) =>
      [...list.filter(({ id }) => id !== finding.id), ...(belongs ? [finding] : [])].sort(worstFirst);
    this.scan.set({ ...scan, findings: place(scan.findings, !dismissed), dismissed: place(scan.dismissed, dismissed) });
  };

  private async audit(signal: AbortSignal): Promise<Scan> {
    const { workbook, examiner } = this.runner.session;
    const snapshot = await workbook.read({ formats: smallSheets(await workbook.read({ signal })), signal });
    const onProgress = (progress: number) => void (signal.aborted || this.scan.set({ state: "scanning", progress }));
    const report = await examiner.audit(snapshot, { host: workbook.host, signal, onProgress });
    this.scanned = snapshot;
    return { state: "done", outdated: false, ...report };
  }
}
