import { isObject, type JsonObject } from "../../base/json.ts";
import { Fault, type FaultKind, faultFrom } from "../fault.ts";
import { at, objectsAt, textAt } from "../json.ts";
import type { Answer, Listener } from "../protocol.ts";
import { addCallFragments, type DraftCall } from "./calls.ts";

const PROPER_ENDING = /^(stop|tool_calls|function_call|tool_use|end_turn|stop_sequence|eos|eos_token)$/i;
const BAD_ENDINGS: Readonly<Record<string, FaultKind>> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "filtered",
};

/** The field in which each kind of OpenRouter's reasoning details is streamed piecemeal. Encrypted ones come whole. */
const STREAMED_FIELD: Readonly<Record<string, string>> = { "reasoning.text": "text", "reasoning.summary": "summary" };

export async function readChat(events: AsyncIterable<unknown>, listener: Listener): Promise<Answer> {
  let text = "";
  let ending = "";
  let isBlank = false;
  const calls: DraftCall[] = [];
  const fields: JsonObject = {};
  for await (const event of events) {
    const usage = at(event, "usage");
    if (isObject(usage)) listener.onUsage(usage);
    const [choice] = objectsAt(event, "choices");
    if (choice?.error) throw faultFrom(choice.error);
    // A server that ignores `stream` sends the whole message at once.
    const delta = choice?.delta ?? choice?.message;
    const more = textOf(delta);
    // On this API, Ollama turns its error over a call that it cannot parse into a last chunk with nothing in it.
    isBlank =
      textAt(event, "system_fingerprint") === "fp_ollama" &&
      !more &&
      !at(delta, "tool_calls") &&
      !at(delta, "reasoning");
    text += more;
    if (more) listener.onText(text);
    addReasoning(fields, delta);
    addCallFragments(calls, objectsAt(delta, "tool_calls"));
    // A later "stop" does not undo a bad ending.
    if (!ending || PROPER_ENDING.test(ending)) ending = textAt(choice, "finish_reason") || ending;
  }
  if (!ending) throw new Fault(isBlank ? "bad-call" : "cut");
  const bad = BAD_ENDINGS[ending.toLowerCase()];
  if (!PROPER_ENDING.test(ending)) throw bad ? new Fault(bad) : new Fault("server", `the reply ended with "${ending}"`);
  return { text, calls, reasoning: reasoningOf(fields, calls) };
}

function textOf(delta: unknown): string {
  const parts = objectsAt(delta, "content").map((part) => textAt(part, "text"));
  return textAt(delta, "content") + parts.join("") + textAt(delta, "refusal");
}

/** Gathers one delta's reasoning into `fields`, under the names that it came by and must go back by. */
function addReasoning(fields: JsonObject, delta: unknown): void {
  for (const name of ["reasoning_content", "reasoning"]) {
    if (textAt(delta, name)) fields[name] = textAt(fields, name) + textAt(delta, name);
  }
  if (isObject(delta) && isObject(delta.extra_content)) fields.extra_content = delta.extra_content;
  const fragments = objectsAt(delta, "reasoning_details");
  if (fragments.length) fields.reasoning_details = fragments.reduce(withDetail, objectsAt(fields, "reasoning_details"));
}

/** Claude's signature covers a whole block of text, so a block sent back in fragments is refused. */
function withDetail(details: JsonObject[], fragment: JsonObject): JsonObject[] {
  const last = details.at(-1);
  const field = STREAMED_FIELD[textAt(fragment, "type")];
  const sameBlock = last && last.type === fragment.type && last.index === fragment.index;
  if (!field || !sameBlock || (last.signature && fragment[field])) return [...details, fragment];
  const given = Object.entries(fragment).filter(([, value]) => value !== null && value !== "");
  const merged = { ...last, ...Object.fromEntries(given), [field]: textAt(last, field) + textAt(fragment, field) };
  return [...details.slice(0, -1), merged];
}

function reasoningOf(fields: JsonObject, calls: readonly DraftCall[]): JsonObject | undefined {
  const { extra_content, ...others } = fields;
  const callFields = calls.map((call) => call.fields);
  // A signature that came beside the calls and not on one is the first call's.
  const belongsToCall = extra_content && calls.length > 0 && !callFields[0]?.extra_content;
  if (belongsToCall) callFields[0] = { extra_content };
  const message = belongsToCall ? others : fields;
  const isEmpty = [message, ...callFields].every((each) => Object.keys(each).length === 0);
  return isEmpty ? undefined : { message, calls: callFields };
}
