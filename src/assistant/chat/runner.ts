import { atom } from "nanostores";
import { spendingCheck } from "../../agent/cost.ts";
import { entriesOf, hasRound, standingNotice } from "../../agent/entries.ts";
import { noticeOf } from "../../agent/interruption.ts";
import type { Run, Session } from "../../agent/run.ts";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import { unverified } from "../../agent/verification/verdict.ts";
import { UnverifiedWork } from "../../agent/verification/work.ts";
import type { ToolCall } from "../../model/model.ts";
import type { Draft } from "../assistant.ts";
import type { Engine, Services } from "../engine/engine.ts";
import type { StoredConversation } from "../storage/archive.ts";
import { afterReload } from "../storage/interrupted.ts";
import { enterDraft } from "./inbox.ts";
import { type Request, requestFor, requestOf } from "./request.ts";

/** All that it takes to start a request, or to take it up again. */
interface Task extends Pick<Run, "id" | "work"> {
  readonly request: Request;
}

/** Runs one thing at a time in the open conversation. The pane needs it before the engine has loaded. */
export class Runner {
  readonly running = atom(false);
  private stopper = new AbortController();
  private current: Promise<void> = Promise.resolve();
  private loaded?: Engine;
  /** The last request, if it did not finish. */
  private interrupted?: Task;

  constructor(
    readonly session: Session,
    readonly services: Services,
  ) {}

  stop = (): void => this.stopper.abort();

  idle = async (): Promise<void> => {
    while (this.running.get()) await this.current;
  };

  async engine(): Promise<Engine> {
    const [{ Engine }] = await Promise.all([import("../engine/engine.ts"), this.services.skills.load()]);
    this.loaded ??= new Engine(this.session, this.services);
    return this.loaded;
  }

  /** Starts now, or once the runs before it have ended of themselves. */
  whenFree(draft: Draft, start: () => void): void {
    if (this.running.get()) this.services.inbox.add(draft, start);
    else start();
  }

  /** Starts a request that a model works on, and that ends in verification if it changes enough. */
  request(draft: Draft, id: string = newId()): void {
    const { interrupted } = this;
    const task = { id, request: requestFor(draft), work: this.newWork(interrupted?.work) };
    // Work that was stopped in its verification was finished, so it is verified whatever is asked next.
    if (interrupted && hasRound(this.session.transcript.entries.get(), interrupted.id)) task.work.takeOverEarlier();
    this.launch(task, (run) => {
      enterDraft(run.transcript, draft);
      return this.work(run, task);
    });
  }

  /** Starts a request that comes from a click, and has no message. */
  start(request: Request, id: string = newId()): void {
    if (this.running.get()) return;
    const task = {
      id,
      request,
      work: this.interrupted?.id === id ? this.interrupted.work : this.session.gate.workOf(id),
    };
    this.launch(task, (run) => this.work(run, task));
  }

  verify = (id: string): void => this.start({ kind: "verify" }, id);

  resume = (): void => {
    const { interrupted } = this;
    if (interrupted && !this.running.get()) this.launch(interrupted, (run) => this.work(run, interrupted, true));
  };

  /** Starts something that needs no main agent, and is not verified. */
  perform(action: (run: Run) => Promise<void>, id: string = newId()): void {
    this.launch({ id, work: this.newWork() }, async (run) => {
      try {
        await action(run);
        return true;
      } catch (error) {
        run.transcript.add("notice", { ...noticeOf(error, run.signal), resume: undefined });
        return false;
      }
    });
  }

  /** Calls made one after another share a run, as a model's do. */
  async callTool(
    call: Omit<ToolCall, "id">,
    attachments: Draft["attachments"] = [],
    followsFailure = false,
  ): Promise<Outcome> {
    const engine = await this.engine();
    const outcomes: Outcome[] = [];
    this.perform(async (run) => {
      if (attachments.length > 0) enterDraft(run.transcript, { text: "", attachments });
      outcomes.push(...(await engine.callTool(run, call, followsFailure)));
    }, this.session.transcript.latestRun || newId());
    await this.idle();
    return outcomes[0] ?? { status: "failed", text: `Error: ${call.name} did not run.` };
  }

  /** Opens a stored conversation, or a new one. Nothing may be running. */
  load(stored: StoredConversation | undefined): void {
    const { transcript, mode, gate } = this.session;
    gate.approvals.setApproveAll(false);
    mode.set(stored?.mode ?? "work");
    transcript.entries.set(afterReload(stored?.entries ?? [], gate.changes.get()));
    const id = stored?.running ? transcript.latestRun : standingNotice(transcript.entries.get())?.run;
    const request = id === undefined ? undefined : requestOf(transcript.entries.get(), id);
    this.interrupted = id !== undefined && request ? { id, request, work: gate.workOf(id) } : undefined;
    if (!stored?.running) return;
    const verdict = unverified("The pane was reloaded before these changes were verified.");
    const hasSummary = entriesOf(transcript.entries.get(), "summary").some(
      ({ run, superseded }) => run === id && !superseded,
    );
    if (this.interrupted?.work.writes && !hasSummary) transcript.add("summary", { text: "", verdict });
    transcript.add("notice", {
      tone: "warning",
      text: "The pane was reloaded in mid-run.",
      resume: request && "continue",
    });
  }

  private newWork(earlier?: UnverifiedWork): UnverifiedWork {
    return new UnverifiedWork(this.session.gate.moves, earlier);
  }

  private launch({ id, work }: Pick<Run, "id" | "work">, body: (run: Run) => Promise<boolean>): void {
    const { setup, inbox } = this.services;
    const transcript = this.session.transcript.forRun(id);
    const checkSpending = spendingCheck(transcript, () => setup.settings.get());
    const stopper = new AbortController();
    this.stopper = stopper;
    this.running.set(true);
    const run = {
      ...this.session,
      id,
      work,
      transcript,
      checkSpending,
      signal: stopper.signal,
      interrupt: (cause: unknown) => stopper.abort(cause),
    };
    this.current = body(run).then((finished) => {
      this.running.set(false);
      if (finished) inbox.startNext();
    });
  }

  private async work(run: Run, task: Task, isResumed = false): Promise<boolean> {
    const finished = await this.engine().then(
      (engine) => engine.work(run, task.request, isResumed),
      (error) => void run.transcript.add("notice", noticeOf(error, run.signal)),
    );
    if (!finished) {
      run.work.takeOverEarlier();
      this.interrupted = task;
    } else if (task.id === this.interrupted?.id || run.work.hasTakenOver) this.interrupted = undefined;
    return finished === true;
  }
}
