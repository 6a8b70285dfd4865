import { isObject, type JsonObject } from "../../base/json.ts";
import { objectsAt, textAt } from "../json.ts";

/** The field in which each kind of OpenRouter's reasoning details is streamed piecemeal. Encrypted ones come whole. */
const STREAMED_FIELD: Readonly<Record<string, string>> = { "reasoning.text": "text", "reasoning.summary": "summary" };

/** Gathers one delta's reasoning into `fields`, under the names that it came by and must go back by. */
export function addReasoning(fields: JsonObject, delta: unknown): void {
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
