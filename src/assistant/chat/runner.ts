import mainPrompt from "../../../playbooks/main.md?raw";
import { enterCalls, settleCalls } from "../../agent/calls.ts";
import { answerRequest, conduct, type Job, noticeOf } from "../../agent/conduct.ts";
import { controlsFor, MAIN_AGENT_NAME } from "../../agent/controls.ts";
import type { Staff } from "../../agent/delegation.ts";
import { entriesOf, MAIN_THREAD } from "../../agent/entries.ts";
import type { Journal } from "../../agent/gate/journal.ts";
import { messagesOf } from "../../agent/messages.ts";
import { Questions } from "../../agent/questions.ts";
import type { Agent, Caller, Run, Session } from "../../agent/run.ts";
import { spendingCheck } from "../../agent/spending.ts";
import { createStore } from "../../agent/store.ts";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import { unverified } from "../../agent/verification/verdict.ts";
import { UnverifiedWork } from "../../agent/verification/work.ts";
import type { ToolCall } from "../../model/model.ts";
import type { Draft, Setup } from "../assistant.ts";
import { VERIFYING_REVIEWER } from "../library/roles.ts";
import type { Models } from "../models.ts";
import type { StoredConversation } from "../storage/archive.ts";
import { afterReload } from "../storage/interrupted.ts";
import { parseCommand } from "./command-list.ts";
import { mainTools } from "./main-tools.ts";
import { Surroundings } from "./surroundings.ts";

interface Needs {
  readonly journal: Journal;
  readonly setup: Setup;
  readonly models: Models;
  readonly staff: Staff;
  readonly skipsVerification?: boolean;
}

const isVerifying = ({ transcript }: Session): boolean =>
  transcript.entries.get().some(({ kind, run }) => kind === "round" && run === transcript.run);

/** Runs one request at a time in the open conversation. */
export class Runner {
  readonly running = createStore(false);
  readonly queued = createStore<readonly Draft[]>([]);
  readonly questions: Questions;
  readonly surroundings: Surroundings;
  /** Called when a run ends of itself, so that a queued message can go. */
  onFinished = (): void => undefined;
  private stopper = new AbortController();
  private current: Promise<void> = Promise.resolve();
  /** The last run, if it did not finish. */
  private interrupted?: { readonly run: string; readonly work: UnverifiedWork; readonly job: Job };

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

  /** Starts a request that a model works on, and that ends in verification if it changes enough. */
  request(draft: Draft, job: Job = answerRequest, run: string = newId()): void {
    this.launch(run, async (started) => {
      const { text, selection, attachments } = draft;
      started.transcript.add("user", { text, selection, attachments });
      return this.work(started, job, new UnverifiedWork());
    });
  }

  /** Starts something that needs no main agent. */
  errand(errand: (run: Run) => Promise<void>): void {
    this.launch(newId(), (run) =>
      errand(run).then(
        () => true,
        (error) => {
          run.transcript.add("notice", { ...noticeOf(error, run), resume: undefined });
          return false;
        },
      ),
    );
  }

  /** Calls made one after another share a run, as a model's do. */
  callTool(call: Omit<ToolCall, "id">, attachments: Draft["attachments"] = []): Promise<Outcome> {
    if (attachments.length > 0) this.session.transcript.add("user", { text: "", attachments });
    return new Promise((resolve) =>
      this.launch(this.session.transcript.run || newId(), async (run) => {
        const caller = this.mainCaller(run);
        for (const { outcome } of await settleCalls(
          run,
          caller,
          enterCalls(run, caller, "", [{ ...call, id: newId() }]),
        ))
          resolve(outcome);
        return true;
      }),
    );
  }

  resume = (): void => {
    const { interrupted } = this;
    if (!interrupted || this.running.get()) return;
    this.interrupted = undefined;
    this.launch(interrupted.run, (run) => {
      const wasVerifying = isVerifying(run);
      if (!wasVerifying && messagesOf(run.transcript.thread(MAIN_THREAD)).at(-1)?.role === "assistant") {
        run.transcript.add("briefing", { text: "[Crossfoot] The user asks you to continue." });
      }
      return this.work(run, wasVerifying ? async () => undefined : interrupted.job, interrupted.work);
    });
  };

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
      if (work.writes > 0)
        transcript.add("summary", {
          text: "",
          verdict: unverified("The pane was reloaded before these changes were verified."),
        });
      transcript.add("notice", { tone: "warning", text: "The pane was reloaded in mid-run.", resume: "continue" });
    }
    const isResumable = entriesOf(transcript.entries.get().slice(-1), "notice").some(({ resume }) => resume);
    this.interrupted = isResumable ? { run: transcript.run, work, job: answerRequest } : undefined;
  }

  private launch(id: string, body: (run: Run) => Promise<boolean>): void {
    this.stopper = new AbortController();
    this.session.transcript.run = id;
    this.running.set(true);
    const checkSpending = spendingCheck(this.session.transcript, () => this.needs.setup.settings.get().spendingCap);
    const run = { ...this.session, signal: this.stopper.signal, checkSpending };
    this.current = body(run).then((finished) => {
      this.running.set(false);
      if (finished) this.onFinished();
    });
  }

  private async work(run: Run, job: Job, work: UnverifiedWork): Promise<boolean> {
    const { journal, setup, staff, skipsVerification } = this.needs;
    const unsubscribe = journal.lastWritten.subscribe(() => {
      const written = journal.lastWritten.get();
      if (written) work.add(written);
      // Building on an interrupted run's changes brings them into this verification.
      if (this.interrupted && work.writes > 0) work.carryOver(this.interrupted.work);
      if (work.writes > 0) this.interrupted = undefined;
    });
    const finished = await conduct(
      run,
      work,
      async () => {
        const agent = this.mainAgent(run, work);
        this.surroundings.tellWorkbook(await run.workbook.read({ signal: run.signal }));
        const reviewer = { role: VERIFYING_REVIEWER, model: await staff.modelFor(VERIFYING_REVIEWER) };
        return { run, agent, work, reviewer, turnLimit: setup.settings.get().turnLimit, skipped: skipsVerification };
      },
      job,
    );
    unsubscribe();
    if (!finished) this.interrupted = { run: run.transcript.run, work, job };
    return finished;
  }

  private mainCaller(run: Run): Caller {
    const { journal, staff } = this.needs;
    const parts = { staff, questions: this.questions, changes: journal.changes };
    const tools = mainTools(run.mode.get(), staff.roles);
    return {
      thread: MAIN_THREAD,
      name: MAIN_AGENT_NAME,
      tools,
      controlsFor: (callId) => controlsFor(run, parts, callId),
    };
  }

  private mainAgent(run: Run, work: UnverifiedWork): Agent {
    return {
      ...this.mainCaller(run),
      model: this.needs.models.primary(),
      system: mainPrompt,
      holdsText: () => work.writes > 0,
      beforeTurn: () => {
        this.surroundings.tellNews();
        if (!isVerifying(run)) this.takeQueued();
      },
    };
  }

  /** Messages join the run, unless it is being verified. Commands wait for it to end. */
  private takeQueued(): void {
    const messages = this.queued.get().filter(({ text }) => !parseCommand(text));
    if (messages.length === 0) return;
    this.queued.set(this.queued.get().filter((draft) => !messages.includes(draft)));
    for (const { text, selection, attachments } of messages)
      this.session.transcript.add("user", { text, selection, attachments });
  }
}
