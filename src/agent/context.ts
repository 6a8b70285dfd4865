import { clamp } from "es-toolkit";
import { raceSignal } from "race-signal";
import { REPLY_SHARE } from "../model/dialect.ts";
import type { Prompt } from "../model/protocol.ts";
import { portableTools } from "../model/schema.ts";
import { tokensIn, tokensOf } from "../model/tokens.ts";
import { specOf } from "./arguments.ts";
import { entriesOf } from "./entries.ts";
import { messagesOf } from "./messages.ts";
import type { Agent, Run } from "./run.ts";

const ASSUMED_CONTEXT = 128_000;
/** However small the context, this much is tried. The endpoint then says whether it fits. */
const LEAST_ROOM = 2_000;
/** No tokenizer is denser than this many times our estimate. */
const DENSEST = 3;
/** Claude refuses large images in a request with more, and Azure any more than 50. */
const MOST_PICTURES = 20;
/** The share of the room that one turn's results or one briefing may always take. */
const NEWS_SHARE = 0.5;

/** How an agent's context stands. Sizes are in tokens as we estimate them. */
export interface Context {
  /** As the endpoint or the user gave it. */
  readonly stated: number | undefined;
  /** The whole prompt. */
  readonly estimated: number;
  readonly isFull: boolean;
  readonly size: number;
  /** What is left for the conversation, beside the system prompt, the tools and the reply. */
  readonly room: number;
  /** What the model can always be given at once. */
  readonly forNews: number;
  readonly mostPictures: number;
}

export const promptOf = ({ transcript }: Run, { system, tools, thread }: Agent): Prompt => ({
  system,
  tools: tools.map(specOf),
  messages: messagesOf(transcript.thread(thread)),
});

const counted = new WeakMap<Agent["tools"], number>();

/** Writing the schemas out is most of the work of sizing a request, and they do not change within a run. */
function toolTokens(tools: Agent["tools"]): number {
  const tokens = counted.get(tools) ?? tokensOf(JSON.stringify(portableTools(tools.map(specOf))));
  counted.set(tools, tokens);
  return tokens;
}

/** @param overflowed the prompt was refused, so whatever size is stated, the context holds no more than it */
export async function contextOf(run: Run, agent: Agent, overflowed = false): Promise<Context> {
  const { contextTokens: stated, maxImages = Infinity } = await raceSignal(agent.model.facts(), run.signal);
  const thread = run.transcript.thread(agent.thread);
  const fixed = tokensOf(agent.system) + toolTokens(agent.tools);
  const estimated = fixed + tokensIn(messagesOf(thread));
  // The endpoint's last count shows how its tokenizer compares with our estimate.
  const last = entriesOf(thread, "reply").findLast(
    ({ context, model }) => context && model === agent.model.id,
  )?.context;
  const density = last ? clamp(last.used / last.estimated, 1, DENSEST) : 1;
  const used = last && estimated >= last.estimated ? last.used / density + estimated - last.estimated : estimated;
  const size = Math.min((stated ?? ASSUMED_CONTEXT) / density, overflowed ? estimated : Infinity);
  const room = Math.max(LEAST_ROOM, (1 - REPLY_SHARE) * size - fixed);
  const mostPictures = Math.min(MOST_PICTURES, maxImages);
  return { stated, estimated, isFull: used > fixed + room, size, room, forNews: NEWS_SHARE * room, mostPictures };
}
