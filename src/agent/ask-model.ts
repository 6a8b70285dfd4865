import { raceSignal } from "race-signal";
import { ModelError, type ModelFailure, type Reply } from "../model/model.ts";
import { makeMoreRoom, makeRoom } from "./compaction.ts";
import { type Context, promptOf } from "./context.ts";
import { enterBill } from "./cost.ts";
import type { ReplyEntry, Stamp } from "./entries.ts";
import { unreadIn } from "./fitting.ts";
import type { Agent, Run } from "./run.ts";
import type { Activity } from "./transcript.ts";

type Turn = Omit<ReplyEntry, keyof Stamp | "kind" | "withheld"> & Pick<Reply, "calls">;

/** How often in one turn the request is made smaller, and how often the model is asked to try again. */
const SECOND_CHANCES = 2;

/** The failures that the model itself can mend: what it is told, and what the user sees meanwhile. */
const OWN_FAULTS: Partial<Record<ModelFailure, { readonly told: string; readonly shown: string }>> = {
  length: {
    told: "Your last reply reached the output limit, so none of it was used and none of its calls ran. Think less, and go on in smaller parts: one modest call a reply, a formula with fill in place of rows of cells, and short text.",
    shown: "The reply reached the output limit, so the model is asked to go on in smaller parts",
  },
  "bad-call": {
    told: "The server could not read a tool call in your last reply, so none of it was used. Send it again as one smaller call, with valid JSON for its arguments.",
    shown: "The model wrote a call that could not be read, so it is asked again",
  },
};

/** Gets one reply, within the model's context and its output limit. */
export async function askModel(run: Run, agent: Agent): Promise<Turn> {
  let context = await makeRoom(run, agent);
  let [overflows, slips] = [0, 0];
  let retry: Activity["retry"];
  for (;;) {
    try {
      return turnOf(run, agent, context, await ask(run, agent, retry));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      enterBill(run, agent, error);
      const own = OWN_FAULTS[error.failure];
      if (own ? ++slips > SECOND_CHANCES : error.failure !== "overflow" || ++overflows > SECOND_CHANCES) throw error;
      if (own) run.transcript.add("briefing", { text: `[Crossfoot] ${own.told}` }, agent.thread);
      retry = own && { attempt: slips, waitMs: 0, reason: own.shown, since: Date.now() };
      await run.checkSpending(agent.model, run.signal);
      const next = await (own ? makeRoom(run, agent) : makeMoreRoom(run, agent, overflows === 1));
      if (!next) throw error;
      context = next;
    }
  }
}

function turnOf({ transcript }: Run, { model, thread }: Agent, context: Context, reply: Reply): Turn {
  const { warnings = [], promptTokens: used, imagesDropped, ...said } = reply;
  for (const text of warnings) transcript.add("notice", { tone: "warning", text: `${model.id}: ${text}` });
  const isUnseen = imagesDropped || unreadIn(transcript.thread(thread)).some(({ detached }) => detached);
  return {
    ...said,
    model: model.id,
    imagesDropped: isUnseen || undefined,
    context: { used, estimated: context.estimated, size: context.stated },
  };
}

async function ask(run: Run, agent: Agent, firstRetry: Activity["retry"]): Promise<Reply> {
  const { transcript, signal } = run;
  const { thread, model } = agent;
  const holding = agent.holdsText?.() ?? false;
  let open = true;
  const show = (draft: string, retry?: Activity["retry"]) =>
    open && transcript.setActivity(thread, { doing: "answering", draft, retry });
  show("", firstRetry);
  try {
    const reply = model.ask({
      ...promptOf(run, agent),
      signal,
      onText: (text) => show(holding ? "" : text),
      onRetry: (retry) => show("", { ...retry, since: Date.now() }),
    });
    return await raceSignal(reply, signal);
  } catch (error) {
    const text = transcript.activity.get()[thread]?.draft;
    if (signal.aborted && text)
      transcript.add("reply", { text, withheld: false, partial: true, model: model.id }, thread);
    throw error;
  } finally {
    open = false;
    transcript.setActivity(thread, undefined);
  }
}
