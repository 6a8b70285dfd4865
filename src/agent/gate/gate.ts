import { union } from "es-toolkit";
import type { ReadableAtom } from "nanostores";
import pLimit from "p-limit";
import type { Preview } from "../../analysis/preview/preview.ts";
import { messageOf, someOf } from "../../base/wording.ts";
import type { Examiner } from "../../checks/examiner.ts";
import { previewTargets, readTargets, wasReadBack } from "../../workbook/commit.ts";
import { changesBetween } from "../../workbook/diff/compare.ts";
import { differences, type Edit, valueEffect } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { backwards, type Move, movesIn } from "../../workbook/moves.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { validate } from "../../workbook/validate.ts";
import type { Workbook } from "../../workbook/workbook.ts";
import type { Change } from "../change.ts";
import type { CardEntry, Mode } from "../entries.ts";
import type { Proposal } from "../tool.ts";
import type { Transcript } from "../transcript.ts";
import { UnverifiedWork } from "../verification/work.ts";
import { type Answer, Approvals } from "./approvals.ts";
import type { Author, Journal } from "./journal.ts";
import { stalePlaces } from "./staleness.ts";
import type { Written } from "./written.ts";

export type GateResult =
  | { readonly status: "applied"; readonly written?: Written; readonly cautions?: readonly string[] }
  | { readonly status: "unchanged" | "read-only" }
  | { readonly status: "denied"; readonly reason?: string }
  | { readonly status: "stale"; readonly places: string };

export interface Proposer {
  /** As the card names it. */
  readonly name: string;
  /** The entries of the calls that the card settles. */
  readonly calls?: readonly string[];
}

/** As much of a run as the gate needs. */
type Requester = Author & { readonly transcript: Transcript; checkpoint(): Promise<void> };

interface Request extends Pick<Proposal, "notes"> {
  readonly transaction: Transaction;
  readonly preview: Preview;
  readonly undoes?: readonly string[];
  perform(now: Transaction, card: string): Promise<(Written & { readonly change?: string }) | undefined>;
}

/** Awaited before the workbook is read, so that the user moves nothing unnoticed while it loads. */
const cardContents = () => import("./card-contents.ts");

function changesNothing({ before, edits, after, moves }: Transaction): boolean {
  if (moves.length > 0 || edits.some(({ kind }) => kind === "group_lines")) return false;
  // Comparing the first row written spares most batches a comparison of the whole workbook.
  const first = edits.find((edit) => edit.kind === "set_cells");
  const row = first && { ...first, cells: first.cells.slice(0, 1) };
  if (row && differences(before, row).length > 0 && differences(after, row).length === 0) return false;
  return changesBetween(before, after).length === 0;
}

function doubtAbout({ after, mismatches }: Written): string | undefined {
  if (!wasReadBack(after)) return "Applied, but not read back: Excel would not answer.";
  return mismatches.length > 0 ? `Read back differently: ${someOf(mismatches)}.` : undefined;
}

/** The only way to a workbook's cells: preview, approve, apply, read back, journal. */
export class Gate {
  readonly approvals = new Approvals();
  private readonly cards = pLimit(1);
  private readonly writes = pLimit(1);

  readonly changes: ReadableAtom<readonly Change[]>;
  readonly moves: readonly Move[];

  constructor(
    private readonly workbook: Workbook,
    private readonly journal: Journal,
    private readonly examiner: Examiner,
    private readonly mode: ReadableAtom<Mode>,
  ) {
    this.changes = journal.changes;
    this.moves = journal.moves;
  }

  async propose({ edits, notes }: Proposal, run: Requester, proposer: Proposer): Promise<GateResult> {
    const { workbook, journal, mode } = this;
    if (mode.get() === "plan") return { status: "read-only" };
    const { previewEdits } = await cardContents();
    // With every sheet's rules, since any of them may reach the network through the cells that are written.
    const transaction = new Transaction(await previewTargets(workbook, edits, run.signal, true), edits);
    validate(transaction);
    const refusal = workbook.refusal(transaction);
    if (refusal) refuse(refusal);
    if (changesNothing(transaction)) return { status: "unchanged" };
    const preview = previewEdits(transaction);
    const perform = (now: Transaction, card: string) => journal.apply(now, preview.title, run, card);
    return this.request({ transaction, notes, preview, perform }, run, proposer);
  }

  async proposeUndo(changes: readonly Change[], run: Requester, proposer: Proposer): Promise<GateResult> {
    const { previewEdits } = await cardContents();
    const { transaction } = await this.writes(() => this.journal.planUndo(changes, run.signal));
    const title = changes.length === 1 ? `Undo: ${changes[0]?.title}` : `Undo ${changes.length} changes`;
    const preview = { ...previewEdits(transaction), title };
    return this.request(
      { transaction, preview, undoes: changes.map(({ id }) => id), perform: () => this.journal.undo(changes, run) },
      run,
      proposer,
    );
  }

  async proposeCalculation(run: Requester, proposer: Proposer): Promise<GateResult> {
    const { workbook } = this;
    const { previewEdits } = await cardContents();
    const transaction = new Transaction(await workbook.read({ signal: run.signal }), []);
    const preview = { ...previewEdits(transaction), title: "Recalculate now" };
    const notes = [
      "Calculation is manual, so results may be out of date and cannot be verified as they are. In Excel this recalculates every open workbook.",
    ];
    const perform = () => workbook.calculate(run.signal).then(() => undefined);
    return this.request({ transaction, notes, preview, perform }, run, proposer);
  }

  /** The changes of a run that the workbook no longer has. */
  missingOf(run: string, signal: AbortSignal): Promise<Change[]> {
    return this.writes(() => this.journal.missingOf(run, signal));
  }

  inverseOf(runs: readonly string[]): Edit[] {
    return this.journal.inverseOf(...runs);
  }

  /** A run's work, as far as the journal still has it. */
  workOf(run: string): UnverifiedWork {
    const [work, inverse] = [new UnverifiedWork(this.moves), this.journal.inverseOf(run)];
    work.add({ edits: backwards(movesIn(inverse)), inverse });
    return work;
  }

  /** For the user's own click, which is its approval: undo, redo, or a note saved in the workbook. */
  asUser<Result>(write: (journal: Journal) => Promise<Result>): Promise<Result> {
    return this.writes(() => write(this.journal));
  }

  private async request(request: Request, run: Requester, proposer: Proposer): Promise<GateResult> {
    const { transcript, signal } = run;
    const { transaction, notes = [], preview } = request;
    const movesBefore = this.moves.length;
    const { requireUnlocked, warningsFor } = await cardContents();
    await requireUnlocked(transaction, this.examiner, signal);
    const warnings = warningsFor(this.workbook, transaction, request.undoes !== undefined);
    const card = transcript.add("card", {
      proposer: proposer.name,
      calls: proposer.calls,
      undoes: request.undoes,
      preview,
      notes: [...notes, ...((!request.undoes && this.workbook.remarks?.(transaction)) || [])],
      warnings,
      status: "queued",
    });
    try {
      const result = await this.cards(() => this.takeTurn(card, request, movesBefore, run));
      if (result.status === "stale")
        transcript.update(card, {
          status: "stale",
          detail: `${result.places.replace(/^the /, "The ")} changed after this was proposed.`,
        });
      if (result.status === "denied") transcript.update(card, { status: "denied", detail: result.reason });
      if (result.status === "read-only")
        transcript.update(card, {
          status: "stopped",
          detail: "The mode is now Plan, which makes no changes. Switch to Work and ask again.",
        });
      return result;
    } catch (error) {
      transcript.update(
        card,
        error === signal.reason ? { status: "stopped" } : { status: "failed", detail: messageOf(error) },
      );
      throw error;
    }
  }

  private async takeTurn(card: CardEntry, request: Request, movesBefore: number, run: Requester): Promise<GateResult> {
    const { workbook, mode } = this;
    const { transcript, signal } = run;
    const { before, edits } = request.transaction;
    const look = async (read = previewTargets) => {
      const now = request.transaction.on(await read(workbook, edits, signal));
      signal.throwIfAborted();
      const places = someOf(stalePlaces(before, now.before, edits, this.moves.slice(movesBefore)));
      const obstacle: GateResult | undefined =
        mode.get() === "plan" ? { status: "read-only" } : places ? { status: "stale", places } : undefined;
      return { now, obstacle };
    };
    const { cautionsFor, networkRisks, requireUnlocked } = await cardContents();
    const first = await look();
    if (first.obstacle) return first.obstacle;
    // Judged on the workbook as the cards before this one have left it.
    await requireUnlocked(first.now, this.examiner, signal);
    const cautions = await cautionsFor(first.now, this.examiner, signal);
    const later = first.now === request.transaction ? [] : networkRisks(first.now);
    const reasons = { cautions, warnings: union(card.warnings, later) };
    transcript.update(card, reasons);
    let shown = first.now;
    const show = (now: Transaction) => {
      shown = now;
      void this.showEffect(card, now, run, () => shown === now);
    };
    show(first.now);
    const isStale = async () => {
      const { now, obstacle } = await look();
      // The user has changed other cells, which the effect may rest on.
      if (!obstacle && now.before !== shown.before) show(now);
      return obstacle !== undefined;
    };
    const answer = await this.ask({ ...card, ...reasons }, isStale, run);
    if (answer.kind === "denied") return { status: "denied", reason: answer.reason };
    return this.writes(async () => {
      // Events miss some edits, so the targets are read once more.
      const { now, obstacle } = await look(readTargets);
      if (obstacle || answer.kind === "stale") return obstacle ?? { status: "stale", places: "Its cells" };
      // The user may have locked something while the card was open.
      await requireUnlocked(now, this.examiner, signal);
      transcript.update(card, { status: "applying", approval: { by: answer.by, at: Date.now() } });
      // Stored first, so that after a reload the run knows of this write and does not make it again.
      await run.checkpoint();
      const written = await request.perform(now, card.id);
      transcript.update(card, { status: "applied", change: written?.change, detail: written && doubtAbout(written) });
      return { status: "applied", written, cautions: answer.by === "approve-all" ? cautions : undefined };
    });
  }

  private async ask(
    card: CardEntry,
    isStale: () => Promise<boolean>,
    { transcript, signal }: Requester,
  ): Promise<Answer> {
    if (this.approvals.covers(card)) return { kind: "approved", by: "approve-all" };
    const unsubscribe = this.workbook.subscribe(async ({ kind }) => {
      // A read that fails here is made again before any write.
      if (kind === "changed" && (await isStale().catch(() => false))) this.approvals.withdraw(card.id);
    });
    const answer = this.approvals.ask(card, signal);
    transcript.update(card, { status: "waiting" });
    return answer.finally(unsubscribe);
  }

  private async showEffect(
    card: CardEntry,
    { before, edits }: Transaction,
    { transcript, signal }: Requester,
    isLatest: () => boolean,
  ): Promise<void> {
    if (edits.every((edit) => valueEffect(before, edit) === "none")) return;
    transcript.update(card, { effect: { state: "working" } });
    const effect = await this.examiner.effect(before, edits, { signal }).then(
      (found) => ({ state: "ready", ...found }) as const,
      (error) => ({ state: "unavailable", reason: signal.aborted ? "Stopped." : messageOf(error) }) as const,
    );
    if (isLatest()) transcript.update(card, { effect });
  }
}
