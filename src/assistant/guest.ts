import { z } from "zod";
import type { Attachment } from "../agent/attachment.ts";
import { enterCalls, settleCalls } from "../agent/calls.ts";
import { controlsFor, MAIN_AGENT_NAME } from "../agent/controls.ts";
import { type Concern, MAIN_THREAD } from "../agent/entries.ts";
import { bulleted, describeConcern } from "../agent/review.ts";
import type { Caller, Run } from "../agent/run.ts";
import { controlTool, type Outcome, type Tool } from "../agent/tool.ts";
import { newId } from "../agent/transcript.ts";
import { NOT_REVIEWED, verifyInCode } from "../agent/verification/code-only.ts";
import { isEmpty, netChangeOf, UnverifiedWork } from "../agent/verification/work.ts";
import type { ToolCall } from "../model/model.ts";
import { WORKBOOK_TOOLS } from "../tools/registry.ts";
import { undo } from "../tools/undo.ts";
import { enterDraft } from "./chat/inbox.ts";
import type { Runner } from "./chat/runner.ts";

const VERIFY = {
  name: "verify",
  description:
    "Checks in code the changes made since it was last called, and returns screenshots of them for you to read. Call it before you report work as done.",
  input: z.object({}),
  label: () => "Verify the changes",
};

/** Another program's agent, using our tools. What it does between two calls of `verify` is one run. */
export class Guest {
  /** It plans, asks and delegates by its own means. */
  readonly tools: readonly Tool[] = [...WORKBOOK_TOOLS, undo, controlTool({ ...VERIFY, control: () => this.verify() })];
  private stretch: Pick<Run, "id" | "work">;
  private run?: Run;
  /** What the last `verify` left unfixed. */
  private problems: readonly Concern[] = [];

  constructor(
    private readonly runner: Runner,
    attachments: readonly Attachment[],
  ) {
    this.stretch = this.newStretch();
    if (attachments.length > 0) enterDraft(runner.session.transcript, { text: "", attachments });
  }

  /** One at a time. */
  async call(call: Omit<ToolCall, "id">): Promise<Outcome> {
    const { roster } = await this.runner.engine();
    let outcome: Outcome = { status: "failed", text: `Error: ${call.name} did not run.` };
    const action = async (run: Run) => {
      this.run = run;
      const caller: Caller = {
        thread: MAIN_THREAD,
        name: MAIN_AGENT_NAME,
        tools: this.tools,
        controlsFor: (id) => controlsFor(run, roster, id),
      };
      const [settled] = await settleCalls(run, caller, enterCalls(run, caller, "", [{ ...call, id: newId() }]));
      outcome = settled?.outcome ?? outcome;
    };
    this.runner.launch(() => ({ ...this.runner.actionJob(action), ...this.stretch }));
    await this.runner.idle();
    return outcome;
  }

  private newStretch(unsound?: UnverifiedWork): Guest["stretch"] {
    return { id: newId(), work: new UnverifiedWork(this.runner.session.gate.moves, unsound) };
  }

  private async verify(): Promise<Outcome> {
    const { run } = this;
    if (!run || run.work.writes === 0) {
      const standing = bulleted(`Problems remain. ${NOT_REVIEWED}`, this.problems.map(describeConcern));
      return { status: "done", text: ["Nothing has changed since the last check.", ...standing].join("\n\n") };
    }
    const { problems, ...result } = isEmpty((await netChangeOf(run)).change)
      ? { text: "The changes were all undone, so there is nothing to check.", problems: [] }
      : await verifyInCode(run);
    this.problems = problems;
    // Faulty work is checked again with its fixes, or its faults would pass for inherited ones.
    this.stretch = this.newStretch(problems.length > 0 ? run.work : undefined);
    return { status: "done", ...result };
  }
}
