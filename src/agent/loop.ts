import type { ToolCall } from "../model/model.ts";
import { askModel } from "./ask-model.ts";
import { endedRun, enterCalls, resumeCalls, type SettledCall, settleCalls } from "./calls.ts";
import { type Entry, entriesOf, type ReplyEntry } from "./entries.ts";
import { detachPictures } from "./fitting.ts";
import { Halt } from "./halt.ts";
import type { Agent, Run } from "./run.ts";

/** Stop, a ModelError and a Halt are thrown. These are the other ways in which a loop ends. */
export type LoopEnd =
  | { readonly kind: "answered"; readonly reply: ReplyEntry }
  | { readonly kind: "handed-over" }
  | { readonly kind: "out-of-turns" };

const SAME_FAILURES_ALLOWED = 3;

const sized = (run: Run, { context }: ReplyEntry): Run => ({ ...run, contextTokens: context?.size });

/** Takes up a thread where an interruption left it. Undefined if the model has to be asked, as in any new one. */
async function resume(run: Run, agent: Agent): Promise<LoopEnd | undefined> {
  const { transcript, news } = run;
  const thread = transcript.thread(agent.thread);
  const callsOf = ({ id }: Entry) => entriesOf(thread, "call").filter(({ reply }) => reply === id);
  const last = thread.findLast(
    (entry) =>
      entry.kind === "user" || (entry.kind === "briefing" && !entry.topic) || (entry.kind === "reply" && !entry.failed),
  );
  const tell = (text: string) => transcript.add("briefing", { text: `[Crossfoot] ${text}` }, agent.thread);
  const isNews = news !== undefined && !entriesOf(thread, "briefing").some(({ text }) => text.endsWith(news));
  const own = last?.kind === "reply" && last.run === run.id ? last : undefined;
  const settled = own ? await resumeCalls(sized(run, own), agent, callsOf(own)) : [];
  run.signal.throwIfAborted();
  if (settled.some(endedRun)) return { kind: "handed-over" };
  if (isNews) tell(news);
  else if (own?.partial) tell("You were stopped in mid-reply. Go on from there.");
  else if (own?.text && settled.length === 0) return { kind: "answered", reply: own };
  return undefined;
}

/** Ask the model, settle its calls, repeat. */
export async function runLoop(run: Run, agent: Agent, maxTurns: number): Promise<LoopEnd> {
  const ended = await resume(run, agent);
  if (ended) return ended;
  const failures = new Map<string, number>();
  for (let turnsLeft = maxTurns - 1; turnsLeft >= 0; turnsLeft--) {
    run.signal.throwIfAborted();
    await run.checkSpending(agent.model, run.signal);
    agent.beforeTurn?.(turnsLeft);
    const { calls, ...fields } = await askModel(run, agent);
    const withheld = (agent.holdsText?.() ?? false) && mayReportResults(agent, fields.text, calls);
    const reply = run.transcript.add("reply", { ...fields, withheld }, agent.thread);
    // Pictures that the endpoint refused would be refused again with each request.
    if (reply.imagesDropped) detachPictures(run, agent);
    if (calls.length === 0) return { kind: "answered", reply };
    const skipped = agent.mustReport && turnsLeft === 0 ? "Not run: no turns were left." : undefined;
    const settled = await settleCalls(sized(run, reply), agent, enterCalls(run, agent, reply.id, calls), skipped);
    run.signal.throwIfAborted();
    if (settled.some(endedRun)) return { kind: "handed-over" };
    haltOnRepeats(failures, settled);
  }
  return { kind: "out-of-turns" };
}

/** All but a remark with no figure in it, beside a call that goes on with the work. */
function mayReportResults({ tools }: Agent, text: string, calls: readonly ToolCall[]): boolean {
  const called = tools.filter((tool) => calls.some(({ name }) => name === tool.name));
  const endsRun = called.some((tool) => tool.kind === "control" && tool.endsRun);
  return endsRun || called.every(({ kind }) => kind === "control") || /(?<![\p{L}\d$])\$?\d/u.test(text);
}

function haltOnRepeats(failures: Map<string, number>, settled: readonly SettledCall[]): void {
  const failed = settled.filter(({ outcome }) => outcome.status === "failed" || outcome.status === "refused");
  const byCall = new Map(
    failed.map((call) => [JSON.stringify([call.entry.call.name, call.entry.call.arguments]), call]),
  );
  for (const [key, { entry, outcome }] of byCall) {
    const count = (failures.get(key) ?? 0) + 1;
    failures.set(key, count);
    if (count >= SAME_FAILURES_ALLOWED)
      throw new Halt(`The model repeated the same failing ${entry.call.name} call ${count} times. ${outcome.text}`);
  }
}
