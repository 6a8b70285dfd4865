import { compact } from "es-toolkit";
import { digest } from "../base/hash.ts";
import type { JsonObject } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import { imagesOf } from "./history.ts";
import type { Message } from "./model.ts";

export const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

/**
 * The messages to end with a breakpoint, besides the system prompt and the last: Claude takes four. It finds only what
 * was written at an earlier one, at most 20 blocks back. So one is as far as this request agrees with the last, however
 * much came since, and one is before the oldest image, which is where they will part when images are dropped.
 */
export function breakpointsIn(messages: readonly Message[]): Message[] {
  const before = (index: number) => messages.slice(0, Math.max(index, 0)).findLast(({ role }) => role !== "assistant");
  const edited = messages.findIndex((message) => "edited" in message);
  return compact([
    before(messages.findIndex((message, index) => index > 0 && imagesOf(message).length > 0)),
    before(edited >= 0 ? edited : messages.findLastIndex(({ role }) => role === "assistant")),
  ]);
}

/** Sends the requests of one role to the machine that holds their prefix. It says nothing of the user or the workbook. */
export const cacheKeyField = (system: string, { caching }: Dialect): JsonObject =>
  caching === "key" ? { prompt_cache_key: `crossfoot-${digest([system])}` } : {};
