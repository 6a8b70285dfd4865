import type { ReadableAtom } from "nanostores";
import mainPrompt from "../../../playbooks/main.md?raw";
import { enterCalls, SKIPPED_WRITE, settleCalls, writes } from "../../agent/calls.ts";
import type { Change } from "../../agent/change.ts";
import { answerRequest, completeRun, type Job } from "../../agent/complete.ts";
import { controlsFor, MAIN_AGENT_NAME } from "../../agent/controls.ts";
import type { Roster } from "../../agent/delegation.ts";
import { entriesOf, hasRound, MAIN_THREAD } from "../../agent/entries.ts";
import { describeIfSmall } from "../../agent/excerpts.ts";
import type { Agent, Caller, Run, Session } from "../../agent/run.ts";
import type { Outcome, WorkbookTool } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import type { Verification } from "../../agent/verification/round.ts";
import type { ToolCall } from "../../model/model.ts";
import { mainTools } from "../../tools/registry.ts";
import type { Setup, Skills } from "../assistant.ts";
import type { Briefer } from "../chat/briefer.ts";
import type { Inbox } from "../chat/inbox.ts";
import type { Request } from "../chat/request.ts";
import type { Connectors } from "../connectors/connectors.ts";
import { externalTools } from "../connectors/external-tools.ts";
import type { AgentLibrary } from "../library/agents.ts";
import { VERIFYING_REVIEWER } from "../library/roles.ts";
import { agentJob, initJob, planJob } from "./direct-agents.ts";
import { type Connect, Models, rosterOf } from "./models.ts";
import { reviewPlan } from "./plan-review.ts";

/** What a run draws on besides its session. None of it needs a model or a tool to be loaded. */
export interface Services {
  readonly setup: Setup;
  readonly agents: AgentLibrary;
  readonly skills: Skills;
  /** The main agent's, besides those that are built in. */
  readonly addedTools: ReadableAtom<readonly WorkbookTool[]>;
  connectors(): Promise<Connectors> | undefined;
  readonly briefer: Briefer;
  readonly inbox: Inbox;
  readonly connect?: Connect;
  readonly skipsVerification?: boolean;
}

const isVerifying = ({ id, transcript }: Run): boolean => hasRound(transcript.entries.get(), id);

/** Those that the agent undid itself are no news to it. */
async function missingOf({ id, gate, transcript, signal }: Run): Promise<Change[]> {
  const undone = entriesOf(transcript.entries.get(), "card").flatMap(
    ({ undoes, status }) => (status === "applied" && undoes) || [],
  );
  return (await gate.missingOf(id, signal)).filter((change) => !undone.includes(change.id));
}

/** All that needs a model or a tool. It is loaded with the first request, so that the pane opens without it. */
export class Engine {
  private readonly models: Models;
  readonly roster: Roster;

  constructor(
    { transcript }: Session,
    private readonly services: Services,
  ) {
    const warn = (text: string) => transcript.add("notice", { tone: "warning", text });
    this.models = new Models(services.setup, warn, services.connect);
    this.roster = rosterOf(services.agents, this.models);
  }

  /** Starts a request, or takes up one that was interrupted. False if it is interrupted now. */
  async work(run: Run, request: Request, isResumed: boolean): Promise<boolean> {
    // A read that fails here fails again in the run, which reports it.
    const missing = isResumed ? await missingOf(run).catch(() => []) : [];
    const informed = { ...run, news: isResumed ? this.services.briefer.takeNews(missing) : undefined };
    const isFinished = isVerifying(run) && missing.length === 0;
    return completeRun(
      informed,
      () => this.prepare(informed),
      isFinished ? async () => undefined : this.jobFor(request),
    );
  }

  async callTool(run: Run, call: Omit<ToolCall, "id">, followsFailure: boolean): Promise<Outcome[]> {
    const caller = await this.mainCaller(run);
    const pending = enterCalls(run, caller, "", [{ ...call, id: newId() }]);
    const skipped = followsFailure && pending.some(writes) ? SKIPPED_WRITE.text : undefined;
    const settled = await settleCalls(run, caller, pending, skipped);
    return settled.map(({ outcome }) => outcome);
  }

  private jobFor(request: Request): Job {
    switch (request.kind) {
      case "review-plan":
        return ({ run }) => reviewPlan(run, this.roster, request.plan);
      case "verify":
        return async () => undefined;
      case "answer":
        return answerRequest;
      case "init":
        return initJob(this.roster);
      case "plan":
        return planJob(this.roster, request.task);
      case "agent":
        return agentJob(this.roster, request.role, request.task);
    }
  }

  private async prepare(run: Run): Promise<Verification> {
    const { setup, briefer, skipsVerification: skipped } = this.services;
    const agent = await this.mainAgent(run);
    const snapshot = await run.workbook.read({ signal: run.signal });
    briefer.tellWorkbook(run, snapshot, describeIfSmall(snapshot));
    const reviewer = { role: VERIFYING_REVIEWER, model: await this.roster.modelFor(VERIFYING_REVIEWER) };
    return { run, agent, reviewer, turnLimit: setup.settings.get().turnLimit, skipped };
  }

  private async mainCaller(run: Run): Promise<Caller> {
    const { roster, services } = this;
    const connectors = await services.connectors();
    const added = [...services.addedTools.get(), ...(connectors ? externalTools(connectors) : [])];
    return {
      thread: MAIN_THREAD,
      name: MAIN_AGENT_NAME,
      tools: mainTools(run.mode.get(), roster.roles(), added),
      controlsFor: (callId) => controlsFor(run, roster, callId),
    };
  }

  private async mainAgent(run: Run): Promise<Agent> {
    return {
      ...(await this.mainCaller(run)),
      model: this.models.primary(),
      system: mainPrompt,
      holdsText: () => run.work.writes > 0,
      beforeTurn: () => {
        this.services.briefer.tellNews(run);
        // What is being verified is the request as it stood, so a new message waits for a run of its own.
        if (!isVerifying(run)) this.services.inbox.joinRun(run.transcript);
      },
    };
  }
}
