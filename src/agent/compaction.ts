import { sumBy } from "es-toolkit";
import archivistPrompt from "../../playbooks/roles/archivist.md?raw";
import { type Message, ModelError } from "../model/model.ts";
import { tokensIn, tokensOf } from "../model/tokens.ts";
import { addUsage } from "../model/usage.ts";
import { type Context, contextOf } from "./context.ts";
import { type Bill, enterBill } from "./cost.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { detachPictures, fitUnread, picturesIn, sliceOf, startOf } from "./fitting.ts";
import { lastAnswered, sinceCompaction, textSentOf, toMessages } from "./messages.ts";
import { describeChecklist, describePlan } from "./plan.ts";
import type { Agent, Run } from "./run.ts";
import type { Activity } from "./transcript.ts";

/** Shares of the room: recent work that stays whole, skills that stay loaded, and the notes. */
const SHARES = { recent: 0.25, skills: 0.3, notes: 0.2 };
/** The share of the whole context that the archivist reads at once. It has no tools. */
const PER_READING = 0.5;
const MOST_WORDS = 2_000;

const NO_NOTES = "(No notes could be made of a part of it. Read the workbook again, or ask, in place of guessing.)";

function asText(message: Message): string {
  const calls =
    message.role === "assistant" ? message.calls.map((call) => `\ncalled ${call.name} ${call.arguments}`) : [];
  return `[${message.role}] ${message.text}${calls.join("")}`;
}

/** Does the least that makes the next request fit: cuts what is too long to read, drops old pictures, compacts. */
export async function makeRoom(run: Run, agent: Agent): Promise<Context> {
  let context = await contextOf(run, agent);
  const before = run.transcript.entries.get();
  fitUnread(run, agent, context);
  if (context.isFull || picturesIn(run.transcript.thread(agent.thread)) > context.mostPictures)
    detachPictures(run, agent);
  if (run.transcript.entries.get() !== before) context = await contextOf(run, agent);
  const compacted = context.isFull && (await compact(run, agent, context, { keepRecent: true, atAnyGain: false }));
  return compacted ? contextOf(run, agent) : context;
}

/** After an overflow. Undefined if there was nothing left to take out. */
export async function makeMoreRoom(run: Run, agent: Agent, keepRecent: boolean): Promise<Context | undefined> {
  const refused = await contextOf(run, agent, true);
  fitUnread(run, agent, refused);
  detachPictures(run, agent);
  const compacted =
    (keepRecent && (await compact(run, agent, refused, { keepRecent, atAnyGain: true }))) ||
    (await compact(run, agent, refused, { keepRecent: false, atAnyGain: true }));
  const now = await contextOf(run, agent);
  return compacted || now.estimated < refused.estimated ? now : undefined;
}

/** The index from which entries stay whole. It is never a call, so no result is parted from its reply. */
function recentStart(entries: readonly Entry[], room: number): number {
  const answered = lastAnswered(entries);
  let [start, tokens] = [entries.length, 0];
  for (let index = entries.length - 1; index > 0; index--) {
    const entry = entries[index];
    if (!entry || !["user", "briefing", "reply"].includes(entry.kind)) continue;
    const results = entries.filter((other) => other.kind === "call" && other.reply === entry.id);
    const turn = toMessages([entry, ...results]);
    tokens += tokensIn(turn);
    // Unread results are already cut to size, and without them the model would only ask again.
    const counted = index >= answered ? tokensIn(turn.filter(({ role }) => role === "assistant")) : tokens;
    if (counted > SHARES.recent * room) break;
    start = index;
  }
  return start;
}

/** What the model has yet to answer stays whole, or it would never see the screenshots that it is asked about. */
function unreadStart(entries: readonly Entry[]): number {
  const answered = lastAnswered(entries);
  const start = entries.findIndex(({ kind }, index) => index > answered && (kind === "user" || kind === "briefing"));
  return start < 0 ? entries.length : start;
}

/** The newest that fit. The others are named. */
function loadedSkills(older: readonly Entry[], tokens: number): string[] {
  const loaded = entriesOf(older, "call").filter(({ lasting, outcome }) => lasting && outcome?.status === "done");
  const latest = [...new Map(loaded.map((entry) => [entry.label, entry])).values()];
  return latest.map((entry, index) =>
    sumBy(latest.slice(index), (later) => tokensOf(textSentOf(later))) <= tokens
      ? textSentOf(entry)
      : `${entry.label}: no longer in your context. Load it again if you need it.`,
  );
}

/** What must come through word for word: loaded skills, memory, the open plan, and the request being worked on. */
function keptWhole(thread: readonly Entry[], recent: readonly Entry[], room: number): string[] {
  const older = thread.filter((entry) => !recent.includes(entry));
  const standing = new Map(
    entriesOf(older, "briefing").flatMap((entry) =>
      entry.topic && entry.topic !== "cells" ? [[entry.topic, textSentOf(entry)] as const] : [],
    ),
  );
  const plan = entriesOf(thread, "plan").findLast(({ status }) => status !== "superseded");
  const checklist = entriesOf(thread, "checklist").at(-1);
  const request = entriesOf(thread, "user").at(-1);
  const asked = thread.findLast((entry) => entry.kind === "user" || (entry.kind === "briefing" && entry.key));
  return [
    ...standing.values(),
    ...loadedSkills(older, SHARES.skills * room),
    ...(plan ? [`The plan (${plan.status}):\n${describePlan(plan.plan)}`] : []),
    ...(checklist ? [`The checklist:\n${describeChecklist(checklist.checklist)}`] : []),
    ...(request && older.includes(request) ? [`The user's latest message:\n${request.text}`] : []),
    ...(asked?.kind === "briefing" && older.includes(asked) ? [textSentOf(asked)] : []),
  ];
}

/** Reads the text in as many pieces as it takes, each time with the notes so far. */
async function summarise(run: Run, agent: Agent, text: string, { size: context, room }: Context) {
  const size = Math.ceil((PER_READING * context * text.length) / tokensOf(text));
  const words = Math.min(MOST_WORDS, Math.round((SHARES.notes * room) / 2));
  const show = (retry?: Activity["retry"]) =>
    run.transcript.setActivity(agent.thread, { doing: "compacting", draft: "", retry });
  let notes = "";
  let bill: Bill = {};
  const pay = ({ usage, estimate }: Bill) => {
    bill = { usage: addUsage(bill.usage, usage), estimate: addUsage(bill.estimate, estimate) };
  };
  try {
    for (let start = 0; start < text.length; start += size) {
      show();
      const piece = sliceOf(text, start, start + size);
      const reply = await agent.model.ask({
        system: `${archivistPrompt.trim()} Use at most ${words} words.`,
        messages: [{ role: "user", text: `${notes && `Your notes so far:\n${notes}\n\n`}The conversation:\n${piece}` }],
        tools: [],
        signal: run.signal,
        onRetry: (retry) => show({ ...retry, since: Date.now() }),
      });
      notes = startOf(reply.text.trim(), SHARES.notes * room) || `${notes}\n${NO_NOTES}`.trim();
      pay(reply);
    }
  } catch (error) {
    if (error instanceof ModelError) pay(error);
    enterBill(run, agent, bill);
    throw error;
  } finally {
    run.transcript.setActivity(agent.thread, undefined);
  }
  return { notes, ...bill };
}

/** Replaces the older part of a thread with the archivist's notes. False when there is too little to gain. */
async function compact(
  run: Run,
  agent: Agent,
  context: Context,
  { keepRecent, atAnyGain }: { keepRecent: boolean; atAnyGain: boolean },
): Promise<boolean> {
  const thread = run.transcript.thread(agent.thread);
  const { summary, entries } = sinceCompaction(thread);
  const start = Math.min(keepRecent ? recentStart(entries, context.room) : entries.length, unreadStart(entries));
  const older = toMessages(entries.slice(0, start));
  if (older.every(({ role }) => role === "user")) return false;
  if (!atAnyGain && tokensIn(older) < SHARES.notes * context.room) return false;
  const { notes, ...bill } = await summarise(run, agent, [summary ?? "", ...older.map(asText)].join("\n\n"), context);
  const text = [
    `[Crossfoot] Notes that stand for the earlier part of this conversation:\n${notes}`,
    ...keptWhole(thread, entries.slice(start), context.room),
  ].join("\n\n");
  run.transcript.add(
    "compaction",
    { text, keepFrom: entries[start]?.id, model: agent.model.id, ...bill },
    agent.thread,
  );
  // Not between the pieces: notes that were broken off would be paid for again after each Continue.
  await run.checkSpending(agent.model, run.signal);
  return true;
}
