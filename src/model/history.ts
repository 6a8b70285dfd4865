import { isObject, parseJson } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import type { Image, Message, ToolCall } from "./model.ts";

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

const NO_IMAGE = "[An image was left out here, because the endpoint would not take it.]";

export function imagesOf(message: Message): readonly Image[] {
  return message.role === "assistant" ? [] : (message.images ?? []);
}

export const countImages = (messages: readonly Message[]): number => messages.flatMap(imagesOf).length;

/** What has come since the model last spoke. */
export const unreadOf = (messages: readonly Message[]): readonly Message[] =>
  messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);

/** The conversation without what this model would refuse or misread, in any API. The oldest images go first. */
export function historyFor(messages: readonly Message[], dialect: Dialect): Message[] {
  let excess = countImages(messages) - (dialect.images ? (dialect.mostImages ?? Infinity) : 0);
  const kept = messages.flatMap((message): Message[] => {
    if (message.role === "assistant") {
      return message.text.trim() || message.calls.length ? [assistantFor(message, dialect)] : [];
    }
    const { text, images = [] } = message;
    if (excess <= 0 || images.length === 0) return [{ ...message, text: text.trim() ? text : "(empty)" }];
    const taken = images.slice(excess);
    excess -= images.length;
    return [{ ...message, text: `${text}\n${NO_IMAGE}`, images: taken }];
  });
  // llama.cpp and Claude would carry on writing a trailing assistant message instead of answering it.
  return kept.flatMap((message, index): Message[] => {
    const unanswered = message.role === "assistant" && (kept[index + 1]?.role ?? "assistant") === "assistant";
    return unanswered ? [message, { role: "user", text: "Continue." }] : [message];
  });
}

function assistantFor(message: AssistantMessage, dialect: Dialect): AssistantMessage {
  const { reasoning } = message;
  const isTaken =
    dialect.replaysReasoning && reasoning?.madeBy === dialect.maker && !dialect.staleReasoning?.has(reasoning);
  return { ...message, calls: message.calls.map(replayable), reasoning: isTaken ? reasoning : undefined };
}

/** For the APIs in which only a user message may hold images. That must wait until every call has its result. */
export function withImagesAfterResults(messages: readonly Message[], dialect: Dialect): Message[] {
  const written: Message[] = [];
  const add = (message: Message) => {
    if (dialect.needsTurnAfterTools && message.role === "user" && written.at(-1)?.role === "tool")
      written.push({ role: "assistant", text: "I have the results.", calls: [] });
    written.push(message);
  };
  let waiting: Extract<Message, { role: "tool" }>[] = [];
  for (const [index, message] of messages.entries()) {
    add(message);
    if (message.role === "tool" && message.images?.length) waiting.push(message);
    if (waiting.length === 0 || messages[index + 1]?.role === "tool") continue;
    const text = `From the result of tool call ${waiting.map(({ callId }) => callId).join(", then ")}:`;
    add({ role: "user", text, images: waiting.flatMap(imagesOf) });
    waiting = [];
  }
  return written;
}

/** Servers that parse past calls fail the whole request over one that is not a JSON object. */
function replayable(call: ToolCall): ToolCall {
  const name = call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
  if (isObject(parseJson(call.arguments))) return { ...call, name };
  return { ...call, name, arguments: JSON.stringify({ invalid_json: call.arguments }) };
}

/** Gives each call an id that the conversation has not used, since some servers send none or start again each turn. */
export function withUniqueIds(calls: readonly ToolCall[], earlier: readonly Message[]): ToolCall[] {
  const used = new Set(
    earlier.flatMap((message) => (message.role === "assistant" ? message.calls : [])).map(({ id }) => id),
  );
  return calls.map((call) => {
    const id = call.id && !used.has(call.id) ? call.id : inventId();
    used.add(id);
    return { id, name: call.name, arguments: call.arguments.trim() ? call.arguments : "{}" };
  });
}

/** Nine letters and digits, the only form that Mistral accepts. */
function inventId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(9)), (byte) => (byte % 36).toString(36)).join("");
}
