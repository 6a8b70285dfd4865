import { raceSignal } from "race-signal";
import subagentPrompt from "../../playbooks/subagent.md?raw";
import { paginate } from "../analysis/reading/pages.ts";
import { messageOf } from "../base/wording.ts";
import { describeFindings } from "../checks/describe-findings.ts";
import type { Model } from "../model/model.ts";
import type { ImageAttachment } from "./attachment.ts";
import { entriesOf, type SubagentEnding, type SubagentEntry } from "./entries.ts";
import { describeIfSmall } from "./excerpts.ts";
import { Pause } from "./halt.ts";
import { runLoop } from "./loop.ts";
import { describeSheets } from "./orientation.ts";
import { DEFAULT_TURNS, MOST_TURNS, type Role } from "./role.ts";
import type { Agent, Run } from "./run.ts";

export interface Assignment {
  readonly role: Role;
  readonly model: Model;
  readonly task: string;
  readonly images?: readonly ImageAttachment[];
  readonly maxTurns?: number;
  readonly name?: string;
  readonly parent?: string;
  holdsReport?(): boolean;
}

export interface Report {
  readonly ending: SubagentEnding;
  readonly text: string;
  /** What ended it, if it failed or was paused. */
  readonly error?: unknown;
}

export function enterSubagent(
  run: Run,
  { role, model, task, maxTurns = DEFAULT_TURNS, name = role.title, parent }: Assignment,
): SubagentEntry {
  const turns = Math.min(MOST_TURNS, Math.max(1, Math.floor(maxTurns)));
  return run.transcript.add("subagent", { role: role.name, name, task, model: model.id, maxTurns: turns, parent });
}

/** Runs a sub-agent in a thread of its own, from its brief alone, or from where it was interrupted. Never throws: every ending is a Report. */
export async function runSubagent(run: Run, assignment: Assignment): Promise<Report> {
  const { role, parent, name = role.title } = assignment;
  const earlier = entriesOf(run.transcript.entries.get(), "subagent").find(
    (other) => other.run === run.id && other.parent === parent && other.name === name,
  );
  const reported = earlier?.ending && { ending: earlier.ending, text: earlier.report ?? "" };
  if (reported && hasReported(reported)) return reported;
  if (earlier) run.transcript.update(earlier, { ending: undefined, report: undefined, model: assignment.model.id });
  const entry = earlier ?? enterSubagent(run, assignment);
  const report = await work(run, assignment, entry).catch((error): Report => {
    if (run.signal.aborted) return { ending: "stopped", text: "It was stopped before it reported." };
    if (error instanceof Pause) return { ending: "stopped", text: `Paused. ${error.message}`, error };
    return { ending: "failed", text: messageOf(error), error };
  });
  run.transcript.update(entry, { ending: report.ending, report: report.text, withheld: assignment.holdsReport?.() });
  return report;
}

export const NO_REPORT = "It used all its turns and gave no report.";

export const hasReported = ({ ending }: Report): boolean => ending === "finished" || ending === "out-of-turns";

async function briefFor(run: Run, { role, task }: Assignment, turns: number): Promise<string> {
  const { workbook, examiner, signal } = run;
  const snapshot = await workbook.read({ signal });
  const facts = [describeSheets(snapshot)];
  const cells = describeIfSmall(snapshot);
  if (cells) facts.push(cells);
  if (role.getsFindings) {
    const findings = await raceSignal(examiner.audit(snapshot, { host: workbook.host, signal }), signal);
    facts.push(`[Crossfoot] The audit's findings:\n${paginate(describeFindings(findings))}`);
  }
  const writes = role.tools.some(({ kind }) => kind === "propose");
  if (writes && run.mode.get() === "plan") facts.push("[Crossfoot] This is Plan mode, so every write will be refused.");
  return [
    `Your task:\n${task}`,
    ...facts,
    `[Crossfoot] You have ${turns} turns, the last of which is for your report.`,
  ].join("\n\n");
}

async function work(run: Run, assignment: Assignment, { id: thread, name, maxTurns }: SubagentEntry): Promise<Report> {
  const { role, model } = assignment;
  const tell = (text: string) => run.transcript.add("briefing", { text: `[Crossfoot] ${text}` }, thread);
  const turnsLeft = () =>
    maxTurns -
    entriesOf(run.transcript.thread(thread), "reply").filter(({ partial, failed }) => !partial && !failed).length;
  if (run.transcript.thread(thread).length === 0)
    run.transcript.add(
      "briefing",
      { text: await briefFor(run, assignment, maxTurns), topic: "brief", attachments: assignment.images },
      thread,
    );
  const agent: Agent = {
    thread,
    name,
    model,
    system: `${role.prompt.trim()}\n\n${subagentPrompt}`,
    tools: role.tools,
    mustReport: true,
    beforeTurn(left) {
      if (left === 0)
        tell(
          "This is your last turn, and no further call will run. Give your report now, and say what you did not reach.",
        );
    },
  };
  let end = await runLoop(run, agent, turnsLeft());
  const complaint = end.kind === "answered" && role.checkReport?.(end.reply.text);
  const hasComplained = entriesOf(run.transcript.thread(thread), "briefing").some(({ key }) => key === "complaint");
  if (complaint && !hasComplained && turnsLeft() > 0) {
    run.transcript.add("briefing", { text: `[Crossfoot] ${complaint}`, key: "complaint" }, thread);
    end = await runLoop(run, agent, turnsLeft());
  }
  if (end.kind === "answered") return { ending: turnsLeft() > 0 ? "finished" : "out-of-turns", text: end.reply.text };
  const lastWords = entriesOf(run.transcript.thread(thread), "reply").at(-1)?.text;
  return { ending: "out-of-turns", text: lastWords || NO_REPORT };
}
