import { noop } from "es-toolkit";
import { atom, computed } from "nanostores";
import { spendingCheck } from "../../agent/cost.ts";
import { hasRound, standingNotice } from "../../agent/entries.ts";
import { noticeOf } from "../../agent/interruption.ts";
import type { Run, Session } from "../../agent/run.ts";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import { UnverifiedWork } from "../../agent/verification/work.ts";
import type { ToolCall } from "../../model/model.ts";
import type { Draft } from "../assistant.ts";
import type { Engine, Services } from "../engine/engine.ts";
import { enterDraft } from "./inbox.ts";
import { type Request, requestFor, requestOf } from "./request.ts";

/** All that it takes to start a request, or to take it up again. */
interface Task extends Pick<Run, "id" | "work"> {
  readonly request: Request;
}

/** `body` is false if it was interrupted. */
export interface Job extends Pick<Run, "id" | "work"> {
  body(run: Run): Promise<boolean>;
}

/** Panes take turns to run a conversation. */
export interface Turns {
  /** Waits for this pane's turn, and catches up with the others. False if one of them is running. */
  take(): Promise<boolean>;
  /** Stores what the turn did, and ends it. */
  end(): Promise<void>;
  stopElsewhere(): void;
}

/** Runs one thing at a time in the open conversation. The pane needs it before the engine has loaded. */
export class Runner {
  readonly here = atom(false);
  readonly elsewhere = atom(false);
  readonly running = computed([this.here, this.elsewhere], (here, elsewhere) => here || elsewhere);
  /** The id of the run that is under way in this pane. */
  current?: string;
  /** What a message or a command sets going. */
  jobFor = (draft: Draft): Job => this.requestJob(draft);
  private stopper = new AbortController();
  private turn: Promise<unknown> = Promise.resolve();
  private loaded?: Engine;
  /** The last request, if it did not finish. */
  private interrupted?: Task;

  constructor(
    readonly session: Session,
    readonly services: Services,
    private readonly turns: () => Turns,
  ) {}

  stop = (): void => {
    this.stopHere();
    if (this.elsewhere.get()) this.turns().stopElsewhere();
  };

  stopHere(): void {
    this.stopper.abort();
  }

  idle = async (): Promise<void> => {
    for (let awaited: unknown; awaited !== this.turn; await awaited) awaited = this.turn;
  };

  async engine(): Promise<Engine> {
    const [{ Engine }] = await Promise.all([import("../engine/engine.ts"), this.services.skills.load()]);
    this.loaded ??= new Engine(this.session, this.services);
    return this.loaded;
  }

  /** Starts now, or is queued behind the run that is under way, in this pane or another. */
  send(draft: Draft): void {
    this.launch(
      () => this.jobFor(draft),
      () => this.services.inbox.add(draft),
    );
  }

  sendQueued(): void {
    if (this.services.inbox.due.length > 0) this.launch(() => this.nextQueued());
  }

  /**
   * Starts what `begin` gives, which is asked once the pane has caught up with the others.
   * @param otherwise called instead if something is running
   */
  launch(begin: () => Job | undefined, otherwise: () => void = noop): void {
    if (this.running.get()) {
      otherwise();
      return;
    }
    this.stopper = new AbortController();
    this.turn = this.takeTurn(this.turn, begin, otherwise);
    this.here.set(true);
  }

  /** A request that a model works on, and that ends in verification if it changes enough. */
  requestJob(draft: Draft, id: string = newId(), afterEntering: (run: Run) => void = noop): Job {
    const { interrupted } = this;
    const task = { id, request: requestFor(draft), work: this.newWork(interrupted?.work) };
    // Work that was stopped in its verification was finished, so it is verified whatever is asked next.
    if (interrupted && hasRound(this.session.transcript.entries.get(), interrupted.id)) task.work.takeOverEarlier();
    const body = (run: Run) => {
      enterDraft(run.transcript, draft);
      afterEntering(run);
      return this.work(run, task);
    };
    return { ...task, body };
  }

  /** A request that comes from a click, and has no message. */
  clickJob(request: Request, id: string = newId()): Job {
    const work = this.interrupted?.id === id ? this.interrupted.work : this.session.gate.workOf(id);
    return { id, work, body: (run) => this.work(run, { id, request, work }) };
  }

  /** Something that needs no main agent, and is not verified. */
  actionJob(action: (run: Run) => Promise<void>, id: string = newId()): Job {
    const body = (run: Run) =>
      action(run).then(
        () => true,
        (error) => !run.transcript.add("notice", { ...noticeOf(error, run.signal), resume: undefined }),
      );
    return { id, work: this.newWork(), body };
  }

  perform(action: (run: Run) => Promise<void>, otherwise?: () => void): void {
    this.launch(() => this.actionJob(action), otherwise);
  }

  verify = (id: string): void => this.launch(() => this.clickJob({ kind: "verify" }, id));

  resume = (): void =>
    this.launch(() => {
      const { interrupted } = this;
      if (interrupted) this.services.inbox.setHeld(false);
      return interrupted && { ...interrupted, body: (run) => this.work(run, interrupted, true) };
    });

  /** Calls made one after another share a run, as a model's do. */
  async callTool(
    call: Omit<ToolCall, "id">,
    attachments: Draft["attachments"] = [],
    followsFailure = false,
  ): Promise<Outcome> {
    const engine = await this.engine();
    const outcomes: Outcome[] = [];
    const action = async (run: Run) => {
      if (attachments.length > 0) enterDraft(run.transcript, { text: "", attachments });
      outcomes.push(...(await engine.callTool(run, call, followsFailure)));
    };
    this.launch(() => this.actionJob(action, this.session.transcript.latestRun || newId()));
    await this.idle();
    return outcomes[0] ?? { status: "failed", text: `Error: ${call.name} did not run.` };
  }

  /** Finds what Continue would take up, in a transcript that came from storage. */
  findInterrupted(id = standingNotice(this.session.transcript.entries.get())?.run): Task | undefined {
    const { transcript, gate } = this.session;
    const request = id === undefined ? undefined : requestOf(transcript.entries.get(), id);
    this.interrupted = id !== undefined && request ? { id, request, work: gate.workOf(id) } : undefined;
    return this.interrupted;
  }

  private newWork(earlier?: UnverifiedWork): UnverifiedWork {
    return new UnverifiedWork(this.session.gate.moves, earlier);
  }

  private nextQueued(): Job | undefined {
    const next = this.services.inbox.takeNext();
    return next && this.jobFor(next);
  }

  private async takeTurn(last: Promise<unknown>, begin: () => Job | undefined, otherwise: () => void): Promise<void> {
    await last;
    const turns = this.turns();
    const isOurs = await turns.take();
    if (!isOurs) otherwise();
    let job = isOurs ? (begin() ?? this.nextQueued()) : undefined;
    while (job) {
      if (!(await this.run(job)) || this.stopper.signal.aborted) this.services.inbox.setHeld(true);
      this.stopper = new AbortController();
      job = this.nextQueued();
    }
    this.current = undefined;
    this.here.set(false);
    if (isOurs) await turns.end();
  }

  private run({ id, work, body }: Job): Promise<boolean> {
    const { stopper, session, services } = this;
    const transcript = session.transcript.forRun(id);
    const checkSpending = spendingCheck(transcript, () => services.setup.settings.get());
    const interrupt = (cause: unknown) => stopper.abort(cause);
    this.current = id;
    session.openings.notice(transcript.entries.get(), id, () => session.workbook.read());
    return body({ ...session, id, work, transcript, checkSpending, signal: stopper.signal, interrupt });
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
