import { raceSignal } from "race-signal";
import archivistPrompt from "../../playbooks/roles/archivist.md?raw";
import { type Message, ModelError } from "../model/model.ts";
import { CHARACTERS_PER_TOKEN, promptTokens, tokensIn } from "../model/tokens.ts";
import { addUsage } from "../model/usage.ts";
import { specOf } from "./arguments.ts";
import { type Bill, enterBill } from "./cost.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { messagesOf, sinceCompaction, toMessages } from "./messages.ts";
import { describeChecklist, describePlan } from "./plan.ts";
import type { Agent, Run } from "./run.ts";

const ASSUMED_CONTEXT_TOKENS = 128_000;
// Shares of the context: when to compact, how much recent work stays whole, and how much the archivist reads at once.
const FULL = 0.8;
const RECENT = 0.2;
const PER_READING = 0.5;

const NO_NOTES = "(No notes could be made of a part of it. Read the workbook again, or ask, in place of guessing.)";

function asText(message: Message): string {
  const calls =
    message.role === "assistant" ? message.calls.map((call) => `\ncalled ${call.name} ${call.arguments}`) : [];
  return `[${message.role}] ${message.text}${calls.join("")}`;
}

const contextOf = async ({ signal }: Run, { model }: Agent): Promise<number> =>
  (await raceSignal(model.facts(), signal)).contextTokens ?? ASSUMED_CONTEXT_TOKENS;

/** The provider's own count for the last request plus what came since, or failing that an estimate of it all. */
function tokensUsed(thread: readonly Entry[], agent: Agent): number {
  const index = thread.findLastIndex(({ kind }) => kind === "reply" || kind === "compaction");
  const last = thread[index];
  if (last?.kind === "reply" && last.usage) return last.usage.inputTokens + tokensIn(toMessages(thread.slice(index)));
  return promptTokens({ system: agent.system, tools: agent.tools.map(specOf), messages: messagesOf(thread) });
}

export async function compactIfFull(run: Run, agent: Agent): Promise<void> {
  const isFull = tokensUsed(run.transcript.thread(agent.thread), agent) > FULL * (await contextOf(run, agent));
  if (isFull) await compact(run, agent, { keepRecent: true, overflowed: false });
}

/** The index from which entries stay whole. It is never a call, so no result is parted from its reply. */
function recentStart(entries: readonly Entry[], tokens: number): number {
  let start = entries.length;
  for (let index = entries.length - 1; index > 0; index--) {
    if (!["user", "briefing", "reply"].includes(entries[index]?.kind ?? "")) continue;
    if (tokensIn(toMessages(entries.slice(index))) > tokens) break;
    start = index;
  }
  return start;
}

/** What the model has yet to answer stays whole, or it would never see the screenshots that it is asked about. */
function unreadStart(entries: readonly Entry[]): number {
  const answered = entries.findLastIndex(({ kind }) => kind === "reply");
  const start = entries.findIndex(({ kind }, index) => index > answered && (kind === "user" || kind === "briefing"));
  return start < 0 ? entries.length : start;
}

/** What must come through word for word: loaded skills, memory, the open plan, and the request being worked on. */
function keptWhole(thread: readonly Entry[], recent: readonly Entry[]): string[] {
  const older = thread.filter((entry) => !recent.includes(entry));
  const loaded = new Map(
    entriesOf(older, "call")
      .filter(({ lasting, outcome }) => lasting && outcome?.status === "done")
      .map(({ label, outcome }) => [label, outcome?.text ?? ""]),
  );
  const standing = new Map(
    entriesOf(older, "briefing").flatMap(({ topic, text }) =>
      topic && topic !== "cells" ? [[topic, text] as const] : [],
    ),
  );
  const plan = entriesOf(thread, "plan").findLast(({ status }) => status !== "superseded");
  const checklist = entriesOf(thread, "checklist").at(-1);
  const request = entriesOf(thread, "user").at(-1);
  return [
    ...standing.values(),
    ...loaded.values(),
    ...(plan ? [`The plan (${plan.status}):\n${describePlan(plan.plan)}`] : []),
    ...(checklist ? [`The checklist:\n${describeChecklist(checklist.checklist)}`] : []),
    ...(request && older.includes(request) ? [`The user's latest message:\n${request.text}`] : []),
  ];
}

/** Reads the text in as many pieces as it takes, each time with the notes so far. */
async function summarise(run: Run, agent: Agent, text: string, pieceTokens: number) {
  const size = Math.ceil(pieceTokens * CHARACTERS_PER_TOKEN);
  let notes = "";
  let bill: Bill = {};
  const pay = ({ usage, estimate }: Bill) => {
    bill = { usage: addUsage(bill.usage, usage), estimate: addUsage(bill.estimate, estimate) };
  };
  try {
    for (let start = 0; start < text.length; start += size) {
      const piece = `${notes && `Your notes so far:\n${notes}\n\n`}The conversation:\n${text.slice(start, start + size)}`;
      const reply = await agent.model.ask({
        system: archivistPrompt,
        messages: [{ role: "user", text: piece }],
        tools: [],
        signal: run.signal,
      });
      notes = reply.text.trim() || `${notes}\n${NO_NOTES}`.trim();
      pay(reply);
    }
  } catch (error) {
    if (error instanceof ModelError) pay(error);
    enterBill(run, agent, bill);
    throw error;
  }
  return { notes, ...bill };
}

/** Replaces the older part of a thread with the archivist's notes. False when there is too little to gain. */
export async function compact(
  run: Run,
  agent: Agent,
  { keepRecent, overflowed }: { keepRecent: boolean; overflowed: boolean },
): Promise<boolean> {
  const thread = run.transcript.thread(agent.thread);
  const { summary, entries } = sinceCompaction(thread);
  // After an overflow the stated size is wrong or unknown, and what was sent is the only bound there is.
  const context = Math.min(await contextOf(run, agent), overflowed ? tokensUsed(thread, agent) : Infinity);
  const start = Math.min(keepRecent ? recentStart(entries, RECENT * context) : entries.length, unreadStart(entries));
  const older = toMessages(entries.slice(0, start));
  if (older.every(({ role }) => role === "user") || (!overflowed && tokensIn(older) < RECENT * context)) {
    return overflowed && keepRecent && compact(run, agent, { keepRecent: false, overflowed });
  }
  run.transcript.setActivity(agent.thread, { doing: "compacting", draft: "" });
  try {
    const { notes, ...bill } = await summarise(
      run,
      agent,
      [summary ?? "", ...older.map(asText)].join("\n\n"),
      PER_READING * context,
    );
    const text = [
      `[Crossfoot] Notes that stand for the earlier part of this conversation:\n${notes}`,
      ...keptWhole(thread, entries.slice(start)),
    ];
    run.transcript.add(
      "compaction",
      { text: text.join("\n\n"), keepFrom: entries[start]?.id, model: agent.model.id, ...bill },
      agent.thread,
    );
  } finally {
    run.transcript.setActivity(agent.thread, undefined);
  }
  // Not between the pieces: notes that were broken off would be paid for again after each Continue.
  await run.checkSpending(agent.model, run.signal);
  return true;
}
