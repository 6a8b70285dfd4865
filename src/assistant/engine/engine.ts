import type { ReadableAtom } from "nanostores";
import mainPrompt from "../../../playbooks/main.md?raw";
import { enterCalls, settleCalls } from "../../agent/calls.ts";
import type { Change } from "../../agent/change.ts";
import { answerRequest, conduct, type Job } from "../../agent/conduct.ts";
import { controlsFor, MAIN_AGENT_NAME } from "../../agent/controls.ts";
import type { Staff } from "../../agent/delegation.ts";
import { MAIN_THREAD, type PlanEntry } from "../../agent/entries.ts";
import { messagesOf } from "../../agent/messages.ts";
import type { Questions } from "../../agent/questions.ts";
import type { Agent, Caller, Run } from "../../agent/run.ts";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import type { Verification } from "../../agent/verification/round.ts";
import type { UnverifiedWork } from "../../agent/verification/work.ts";
import type { ToolCall } from "../../model/model.ts";
import type { Setup } from "../assistant.ts";
import type { Request } from "../chat/request.ts";
import type { Surroundings } from "../chat/surroundings.ts";
import type { AgentLibrary } from "../library/agents.ts";
import { VERIFYING_REVIEWER } from "../library/roles.ts";
import { agentJob, initJob, planJob } from "./direct-agents.ts";
import { mainTools } from "./main-tools.ts";
import { type Connect, Models } from "./models.ts";
import { reviewPlan } from "./plan-review.ts";
import { staffOf } from "./staff.ts";

export interface EngineParts {
  readonly setup: Setup;
  readonly agents: AgentLibrary;
  readonly changes: ReadableAtom<readonly Change[]>;
  readonly questions: Questions;
  readonly surroundings: Surroundings;
  readonly connect?: Connect;
  readonly skipsVerification?: boolean;
  warn(text: string): void;
  /** Brings in the messages that were typed in mid-run. */
  takeQueued(): void;
}

const isVerifying = ({ transcript }: Run): boolean =>
  transcript.entries.get().some(({ kind, run }) => kind === "round" && run === transcript.run);

/** All that needs a model or a tool. It is loaded with the first request, so that the pane opens without it. */
export class Engine {
  private readonly models: Models;
  private readonly staff: Staff;

  constructor(private readonly parts: EngineParts) {
    this.models = new Models(parts.setup, parts.warn, parts.connect);
    this.staff = staffOf(parts.agents, this.models);
  }

  /** Starts a request, or takes up one that was interrupted. False if it is interrupted now. */
  work(run: Run, request: Request, work: UnverifiedWork): Promise<boolean> {
    return conduct(run, work, () => this.prepare(run, work), this.jobFor(run, request));
  }

  reviewPlan(run: Run, entry: PlanEntry): Promise<void> {
    return reviewPlan(run, this.staff, entry);
  }

  async callTool(run: Run, call: Omit<ToolCall, "id">): Promise<Outcome[]> {
    const caller = this.mainCaller(run);
    const settled = await settleCalls(run, caller, enterCalls(run, caller, "", [{ ...call, id: newId() }]));
    return settled.map(({ outcome }) => outcome);
  }

  private jobFor(run: Run, request: Request): Job {
    if (isVerifying(run)) return async () => undefined;
    if (messagesOf(run.transcript.thread(MAIN_THREAD)).at(-1)?.role === "assistant") {
      run.transcript.add("briefing", { text: "[Crossfoot] The user asks you to continue." });
    }
    switch (request.kind) {
      case "answer":
        return answerRequest;
      case "init":
        return initJob(this.staff);
      case "plan":
        return planJob(this.staff, request.task);
      case "agent":
        return agentJob(this.staff, request.role, request.task);
    }
  }

  private async prepare(run: Run, work: UnverifiedWork): Promise<Verification> {
    const { setup, surroundings, skipsVerification: skipped } = this.parts;
    const agent = this.mainAgent(run, work);
    surroundings.tellWorkbook(await run.workbook.read({ signal: run.signal }));
    const reviewer = { role: VERIFYING_REVIEWER, model: await this.staff.modelFor(VERIFYING_REVIEWER) };
    return { run, agent, work, reviewer, turnLimit: setup.settings.get().turnLimit, skipped };
  }

  private mainCaller(run: Run): Caller {
    const { staff } = this;
    return {
      thread: MAIN_THREAD,
      name: MAIN_AGENT_NAME,
      tools: mainTools(run.mode.get(), staff.roles()),
      controlsFor: (callId) => controlsFor(run, { ...this.parts, staff }, callId),
    };
  }

  private mainAgent(run: Run, work: UnverifiedWork): Agent {
    return {
      ...this.mainCaller(run),
      model: this.models.primary(),
      system: mainPrompt,
      holdsText: () => work.writes > 0,
      beforeTurn: () => {
        this.parts.surroundings.tellNews();
        // What is being verified is the request as it stood, so a new message waits for a run of its own.
        if (!isVerifying(run)) this.parts.takeQueued();
      },
    };
  }
}
