import { omit } from "es-toolkit";
import { isObject, type JsonObject } from "../../base/json.ts";
import { Fault, faultFrom } from "../fault.ts";
import { at, objectsAt, textAt } from "../json.ts";
import type { Answer, Listener } from "../protocol.ts";

export async function readResponses(events: AsyncIterable<unknown>, listener: Listener): Promise<Answer> {
  let draft = "";
  const items: JsonObject[] = [];
  for await (const event of events) {
    const usage = at(event, "response.usage");
    if (isObject(usage)) listener.onUsage(usage);
    switch (textAt(event, "type")) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        draft += textAt(event, "delta");
        listener.onText(draft);
        break;
      case "response.output_item.done":
        items.push(...[at(event, "item")].filter(isObject));
        break;
      case "response.completed":
        return answerOf(items.length ? items : objectsAt(event, "response.output"), draft);
      case "response.incomplete":
        throw new Fault(
          textAt(event, "response.incomplete_details.reason") === "content_filter" ? "filtered" : "length",
        );
      case "response.failed":
        throw faultFrom(at(event, "response.error"));
      case "error":
        throw faultFrom(event);
    }
  }
  throw new Fault("cut");
}

function answerOf(items: readonly JsonObject[], draft: string): Answer {
  const calls = items
    .filter(({ type }) => type === "function_call")
    .map((item) => ({ id: textAt(item, "call_id"), name: textAt(item, "name"), arguments: textAt(item, "arguments") }));
  // Without its encrypted content, a reasoning item refers to something that the provider did not keep.
  const thoughts = items.filter(({ type }) => type === "reasoning");
  const replayable = thoughts.length > 0 && thoughts.every((item) => item.encrypted_content);
  // An id would refer to the reasoning that is left out. The phase must go back even so.
  const output = replayable
    ? items
    : items.filter((item) => !thoughts.includes(item)).map((item) => omit(item, ["id"]));
  const isKept = replayable || items.some(({ phase }) => phase);
  return { text: textOfItems(items) || draft, calls, reasoning: isKept ? { output } : undefined };
}

/** Commentary on the way to an answer is no part of it. */
export function textOfItems(items: readonly JsonObject[]): string {
  const messages = items.filter(({ type }) => type === "message");
  const answers = messages.filter(({ phase }) => phase !== "commentary");
  return (answers.length > 0 ? answers : messages)
    .map((item) => objectsAt(item, "content").map((part) => textAt(part, "text") + textAt(part, "refusal")))
    .map((parts) => parts.join(""))
    .join("\n\n");
}
