import { isObject, type JsonObject } from "../../base/json.ts";
import type { Dialect } from "../dialect.ts";
import { type AssistantMessage, imagesOf } from "../history.ts";
import { at, objectsAt } from "../json.ts";
import { dataUrl, type Image, type Message } from "../model.ts";
import type { Prompt } from "../protocol.ts";

/** Gemini's documented stand-in, for calls that another model made. */
const FOREIGN_SIGNATURE = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

export function chatRequest({ system, messages, tools }: Prompt, dialect: Dialect): JsonObject {
  const { model, chatEffort = dialect.effort, effortField, capField, cap } = dialect;
  const effort = chatEffort === "omitted" ? undefined : chatEffort;
  return {
    model,
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
    ...(capField && { [capField]: cap }),
    ...(effort && { [effortField]: effortField === "reasoning" ? { effort } : effort }),
    ...dialect.extra,
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    messages: [{ role: "system", content: system }, ...chatMessages(messages, dialect)],
  };
}

function chatMessages(messages: readonly Message[], dialect: Dialect): JsonObject[] {
  const written: JsonObject[] = [];
  const addUser = (content: unknown) => {
    if (dialect.needsTurnAfterTools && written.at(-1)?.role === "tool") {
      written.push(assistant({ role: "assistant", text: "I have the results.", calls: [] }, dialect));
    }
    written.push({ role: "user", content });
  };
  // Only a user message may hold images, and it must wait until every call has its result.
  let waiting: JsonObject[] = [];
  for (const [index, message] of messages.entries()) {
    const images = imagesOf(message);
    if (message.role === "assistant") written.push(assistant(message, dialect));
    else if (message.role === "user") addUser(images.length ? parts(message.text, images) : message.text);
    else {
      written.push({ role: "tool", tool_call_id: message.callId, content: message.text });
      if (images.length) waiting.push(...parts(`From the result of tool call ${message.callId}:`, images));
    }
    if (waiting.length && messages[index + 1]?.role !== "tool") {
      addUser(waiting);
      waiting = [];
    }
  }
  return written;
}

function parts(text: string, images: readonly Image[]): JsonObject[] {
  return [
    { type: "text", text },
    ...images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image) } })),
  ];
}

function assistant({ text, calls, reasoning }: AssistantMessage, dialect: Dialect): JsonObject {
  const fields = at(reasoning?.data, "message");
  const callFields = objectsAt(reasoning?.data, "calls");
  const toolCalls = calls.map((call, index) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: call.arguments },
    ...(dialect.needsSignature && index === 0 && FOREIGN_SIGNATURE),
    ...callFields[index],
  }));
  return {
    role: "assistant",
    content: text.trim() ? text : null,
    ...(dialect.needsReasoningContent && { reasoning_content: "" }),
    ...(isObject(fields) && fields),
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  };
}
