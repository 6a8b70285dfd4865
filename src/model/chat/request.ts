import { isObject, type JsonObject } from "../../base/json.ts";
import { BREAKPOINT, breakpointsIn, cacheKeyField } from "../caching.ts";
import type { Dialect } from "../dialect.ts";
import { type AssistantMessage, withImagesAfterResults } from "../history.ts";
import { at, objectsAt } from "../json.ts";
import { dataUrl, type Image, type Message } from "../model.ts";
import type { Prompt } from "../protocol.ts";

/** Gemini's documented stand-in, for calls that another model made. */
const FOREIGN_SIGNATURE = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

/** Puts the messages last, so that each request of a run begins with the bytes of the one before. */
export function chatRequest({ system, messages, tools }: Prompt, dialect: Dialect): JsonObject {
  const { model, effort, effortField, capField, cap } = dialect;
  const marks = dialect.caching === "breakpoints";
  const marked = new Set(marks ? breakpointsIn(messages) : []);
  const content = (text: string, images: readonly Image[], isMarked: boolean) =>
    marks || images.length > 0
      ? [
          { type: "text", text, ...(isMarked && BREAKPOINT) },
          ...images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image) } })),
        ]
      : text;
  const written = (message: Message): JsonObject => {
    if (message.role === "assistant") return assistant(message, dialect);
    const { role, text, images = [] } = message;
    return message.role === "user"
      ? { role, content: content(text, images, marked.has(message)) }
      : { role, tool_call_id: message.callId, content: content(text, [], marked.has(message)) };
  };
  return {
    model,
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
    ...(capField && { [capField]: cap }),
    ...(effort && (effortField === "reasoning" ? { reasoning: { effort } } : { reasoning_effort: effort })),
    ...dialect.extra,
    // At the root, it marks the end of the conversation.
    ...(marks && BREAKPOINT),
    ...cacheKeyField(system, dialect),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    messages: [
      { role: "system", content: content(system, [], marks) },
      ...withImagesAfterResults(messages, dialect).map(written),
    ],
  };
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
