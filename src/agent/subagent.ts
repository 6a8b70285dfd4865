import { raceSignal } from "race-signal";
import subagentPrompt from "../../playbooks/subagent.md?raw";
import { paginate } from "../analysis/reading/pages.ts";
import { messageOf } from "../base/wording.ts";
import { describeFindings } from "../checks/describe-findings.ts";
import type { Model } from "../model/model.ts";
import type { ImageAttachment } from "./attachment.ts";
import { entriesOf, type SubagentEnding, type SubagentEntry } from "./entries.ts";
import { describeIfSmall } from "./excerpts.ts";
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
  /** What ended it, if it failed. */
  readonly error?: unknown;
}

export function enterSubagent(
  run: Run,
  { role, model, task, maxTurns = DEFAULT_TURNS, name = role.title, parent }: Assignment,
): SubagentEntry {
  const turns = Math.min(MOST_TURNS, Math.max(1, Math.floor(maxTurns)));
  return run.transcript.add("subagent", { role: role.name, name, task, model: model.id, maxTurns: turns, parent });
}

/** Runs a sub-agent in a thread of its own, from its brief alone. Never throws: every ending is a Report. */
export async function runSubagent(run: Run, assignment: Assignment): Promise<Report> {
  const entry = enterSubagent(run, assignment);
  const report = await work(run, assignment, entry).catch((error): Report => {
    if (run.signal.aborted) return { ending: "stopped", text: "The user stopped it before it reported." };
    return { ending: "failed", text: messageOf(error), error };
  });
  run.transcript.update(entry, { ending: report.ending, report: report.text, withheld: assignment.holdsReport?.() });
  return report;
}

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
    beforeTurn(turnsLeft) {
      if (turnsLeft === 0)
        tell(
          "This is your last turn, and no further call will run. Give your report now, and say what you did not reach.",
        );
    },
  };
  let end = await runLoop(run, agent, maxTurns);
  const complaint = end.kind === "answered" && role.checkReport?.(end.reply.text);
  if (complaint && end.kind === "answered" && end.turnsLeft > 0) {
    tell(complaint);
    end = await runLoop(run, agent, end.turnsLeft);
  }
  if (end.kind === "answered") return { ending: end.turnsLeft > 0 ? "finished" : "out-of-turns", text: end.reply.text };
  const lastWords = entriesOf(run.transcript.thread(thread), "reply").at(-1)?.text;
  return { ending: "out-of-turns", text: lastWords || "It used all its turns and gave no report." };
}
