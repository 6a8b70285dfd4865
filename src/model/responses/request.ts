import type { JsonObject } from "../../base/json.ts";
import { cacheKeyField } from "../caching.ts";
import type { Dialect } from "../dialect.ts";
import { type AssistantMessage, imagesOf } from "../history.ts";
import { objectsAt } from "../json.ts";
import { dataUrl, type Message } from "../model.ts";
import type { Prompt } from "../protocol.ts";
import { textOfItems } from "./reply.ts";

export function responsesRequest({ system, messages, tools }: Prompt, dialect: Dialect): JsonObject {
  const { model, effort, capField, cap } = dialect;
  return {
    model,
    stream: true,
    // The provider keeps nothing, so its reasoning has to travel with the conversation.
    store: false,
    ...(dialect.replaysReasoning && { include: ["reasoning.encrypted_content"] }),
    ...(capField && { max_output_tokens: cap }),
    ...(effort && { reasoning: { effort } }),
    ...cacheKeyField(system, dialect),
    // Strict mode, the default here, would make every optional argument required.
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", ...tool, strict: false })) }),
    instructions: system,
    input: messages.flatMap(itemsOf),
  };
}

function itemsOf(message: Message): JsonObject[] {
  if (message.role === "assistant") return assistantItems(message);
  const images = imagesOf(message).map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "auto" }));
  const content = images.length ? [{ type: "input_text", text: message.text }, ...images] : message.text;
  if (message.role === "user") return [{ role: "user", content }];
  return [{ type: "function_call_output", call_id: message.callId, output: content }];
}

/** A reasoning item must be followed by the item that it led to, so the output goes back in its order or not at all. */
function assistantItems({ text, calls, reasoning }: AssistantMessage): JsonObject[] {
  const callItems = calls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call }));
  const output = objectsAt(reasoning?.data, "output");
  const madeCalls = output.filter(({ type }) => type === "function_call");
  if (output.length && textOfItems(output) === text && madeCalls.length === calls.length) {
    return output.map((item) => ({ ...item, ...callItems[madeCalls.indexOf(item)] }));
  }
  const phase = output.findLast(({ type }) => type === "message")?.phase;
  return [...(text.trim() ? [{ role: "assistant", content: text, phase }] : []), ...callItems];
}
