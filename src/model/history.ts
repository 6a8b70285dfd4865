import { isObject, parseJson } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import type { Image, Message, ToolCall } from "./model.ts";

export type AssistantMessage = Extract<Message, { role: "assistant" }>;

const NO_IMAGE = "[An image was left out here, because this model does not take images.]";

export function imagesOf(message: Message): readonly Image[] {
  return message.role === "assistant" ? [] : (message.images ?? []);
}

/** The conversation without what this model would refuse or misread, in either API. */
export function historyFor(messages: readonly Message[], dialect: Dialect): Message[] {
  const kept = messages.flatMap((message): Message[] => {
    if (message.role === "assistant") {
      return message.text.trim() || message.calls.length ? [assistantFor(message, dialect)] : [];
    }
    if (dialect.images || !message.images?.length) return [{ ...message, text: message.text || "(empty)" }];
    return [{ ...message, text: `${message.text}\n${NO_IMAGE}`, images: [] }];
  });
  // llama.cpp and Claude would carry on writing a trailing assistant message instead of answering it.
  return kept.flatMap((message, index): Message[] => {
    const unanswered = message.role === "assistant" && (kept[index + 1]?.role ?? "assistant") === "assistant";
    return unanswered ? [message, { role: "user", text: "Continue." }] : [message];
  });
}

function assistantFor(message: AssistantMessage, dialect: Dialect): AssistantMessage {
  const isOwn = dialect.replaysReasoning && message.reasoning?.madeBy === dialect.maker;
  return { ...message, calls: message.calls.map(replayable), reasoning: isOwn ? message.reasoning : undefined };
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
