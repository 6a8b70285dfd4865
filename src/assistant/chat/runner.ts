import { atom } from "nanostores";
import { entriesOf } from "../../agent/entries.ts";
import type { Journal } from "../../agent/gate/journal.ts";
import { noticeOf } from "../../agent/interruption.ts";
import { Questions } from "../../agent/questions.ts";
import type { Run, Session } from "../../agent/run.ts";
import { spendingCheck } from "../../agent/spending.ts";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import { unverified } from "../../agent/verification/verdict.ts";
import { UnverifiedWork } from "../../agent/verification/work.ts";
import type { ToolCall } from "../../model/model.ts";
import type { Draft, Skills } from "../assistant.ts";
import type { Engine, EngineParts } from "../engine/engine.ts";
import type { StoredConversation } from "../storage/archive.ts";
import { afterReload } from "../storage/interrupted.ts";
import { parseCommand } from "./command-list.ts";
import { ANSWER, type Request } from "./request.ts";
import { Surroundings } from "./surroundings.ts";

interface Needs extends Pick<EngineParts, "setup" | "agents" | "connect" | "skipsVerification"> {
  readonly journal: Journal;
  readonly skills: Skills;
}

interface Unfinished {
  readonly run: string;
  readonly request: Request;
  readonly work: UnverifiedWork;
}

/** Runs one thing at a time in the open conversation. */
export class Runner {
  readonly running = atom(false);
  readonly queued = atom<readonly Draft[]>([]);
  readonly questions: Questions;
  readonly surroundings: Surroundings;
  /** Called when a run ends of itself, so that a queued message can go. */
  onFinished = (): void => undefined;
  private stopper = new AbortController();
  private current: Promise<void> = Promise.resolve();
  private loaded?: Engine;
  /** The last request, if it did not finish. */
  private interrupted?: Unfinished;

  constructor(
    readonly session: Session,
    private readonly needs: Needs,
  ) {
    this.questions = new Questions(session.transcript);
    this.surroundings = new Surroundings(session);
  }

  stop = (): void => this.stopper.abort();

  idle = async (): Promise<void> => {
    while (this.running.get()) await this.current;
  };

  async engine(): Promise<Engine> {
    const { questions, surroundings, needs } = this;
    const [{ Engine }] = await Promise.all([import("../engine/engine.ts"), needs.skills.load()]);
    this.loaded ??= new Engine({
      ...needs,
      questions,
      surroundings,
      changes: needs.journal.changes,
      warn: (text) => this.session.transcript.add("notice", { tone: "warning", text }),
      takeQueued: () => this.takeQueued(),
    });
    return this.loaded;
  }

  /** Starts a request that a model works on, and that ends in verification if it changes enough. */
  request(draft: Draft, request: Request = ANSWER, run: string = newId()): void {
    this.launch(run, (started) => {
      this.enter(draft);
      return this.work(started, { run, request, work: new UnverifiedWork() });
    });
  }

  resume = (): void => {
    const { interrupted } = this;
    if (!interrupted || this.running.get()) return;
    this.interrupted = undefined;
    this.launch(interrupted.run, (run) => this.work(run, interrupted));
  };

  /** Starts something that needs no main agent. */
  errand(errand: (run: Run) => Promise<void>, id: string = newId()): void {
    this.launch(id, async (run) => {
      try {
        await errand(run);
        return true;
      } catch (error) {
        run.transcript.add("notice", { ...noticeOf(error, run.signal), resume: undefined });
        return false;
      }
    });
  }

  /** Calls made one after another share a run, as a model's do. */
  async callTool(call: Omit<ToolCall, "id">, attachments: Draft["attachments"] = []): Promise<Outcome> {
    if (attachments.length > 0) this.enter({ text: "", attachments });
    const engine = await this.engine();
    const outcomes: Outcome[] = [];
    this.errand(
      async (run) => void outcomes.push(...(await engine.callTool(run, call))),
      this.session.transcript.run || newId(),
    );
    await this.idle();
    return outcomes[0] ?? { status: "failed", text: `Error: ${call.name} did not run.` };
  }

  /** Opens a stored conversation, or a new one. Nothing may be running. */
  load(stored: StoredConversation | undefined): void {
    const { transcript, mode, gate } = this.session;
    gate.approvals.setApproveAll(false);
    mode.set(stored?.mode ?? "work");
    transcript.entries.set(stored?.entries.map(afterReload) ?? []);
    transcript.run = stored?.entries.at(-1)?.run ?? "";
    const work = new UnverifiedWork();
    for (const { run, state, result, inverse } of this.needs.journal.changes.get()) {
      if (run === transcript.run && state === "applied") work.add({ edits: result, inverse });
    }
    if (stored?.running) {
      const verdict = unverified("The pane was reloaded before these changes were verified.");
      if (work.writes > 0) transcript.add("summary", { text: "", verdict });
      transcript.add("notice", { tone: "warning", text: "The pane was reloaded in mid-run.", resume: "continue" });
    }
    const isResumable = entriesOf(transcript.entries.get().slice(-1), "notice").some(({ resume }) => resume);
    this.interrupted = isResumable ? { run: transcript.run, request: ANSWER, work } : undefined;
  }

  private launch(id: string, body: (run: Run) => Promise<boolean>): void {
    const { session, needs } = this;
    this.stopper = new AbortController();
    session.transcript.run = id;
    this.running.set(true);
    const checkSpending = spendingCheck(session.transcript, () => needs.setup.settings.get().spendingCap);
    this.current = body({ ...session, signal: this.stopper.signal, checkSpending }).then((finished) => {
      this.running.set(false);
      if (finished) this.onFinished();
    });
  }

  private async work(run: Run, unfinished: Unfinished): Promise<boolean> {
    const { request, work } = unfinished;
    const { lastWritten, lastMoved } = this.needs.journal;
    const unsubscribe = lastWritten.listen(() => {
      const written = lastWritten.get();
      if (written) work.add(written);
      if (!this.interrupted || work.writes === 0) return;
      // Building on an interrupted run's changes brings them into this verification.
      work.carryOver(this.interrupted.work);
      this.interrupted = undefined;
    });
    const unfollow = lastMoved.listen(() => work.follow(lastMoved.get()));
    const finished = await this.engine().then(
      (engine) => engine.work(run, request, work),
      (error) => void run.transcript.add("notice", noticeOf(error, run.signal)),
    );
    unsubscribe();
    unfollow();
    if (finished) return true;
    if (this.interrupted) work.carryOver(this.interrupted.work);
    this.interrupted = unfinished;
    return false;
  }

  private enter({ text, selection, attachments }: Draft): void {
    this.session.transcript.add("user", { text, selection, attachments });
  }

  /** Messages join the run. Commands wait for it to end. */
  private takeQueued(): void {
    const messages = this.queued.get().filter(({ text }) => !parseCommand(text));
    if (messages.length > 0) this.queued.set(this.queued.get().filter((draft) => !messages.includes(draft)));
    for (const message of messages) this.enter(message);
  }
}
