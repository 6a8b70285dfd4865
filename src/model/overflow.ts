import { type Dialect, REPLY_SHARE } from "./dialect.ts";
import { Fault } from "./fault.ts";
import { countImages } from "./history.ts";
import type { Usage } from "./model.ts";
import type { Prompt } from "./protocol.ts";
import { leastTokens, promptTokens, TOKENS_PER_IMAGE } from "./tokens.ts";

/** No server runs with a smaller context, so a count below this is a placeholder, and no sign of a cut. */
const LEAST_COUNT = 256;
/** How far below our own figures an honest count can be. */
const MARGIN = 0.8;

const isPowerOfTwo = (count: number): boolean => Number.isInteger(Math.log2(count));

export const countIn = (usage: Usage | undefined): number | undefined =>
  usage && usage.inputTokens >= LEAST_COUNT ? usage.inputTokens : undefined;

/** Some servers answer a prompt that cannot fit with a cut, or with nothing. So it is not sent. */
export function checkFits(tokens: number, context = Infinity, margin = MARGIN): void {
  if (margin * tokens > context) throw new Fault("overflow", `about ${tokens} tokens, for a context of ${context}`);
}

/**
 * Throws if the server read only part of the prompt. It then counts fewer tokens than the prompt has words, or
 * exactly its context, which is a power of two unless we chose it.
 */
export function checkWhole(prompt: Prompt, usage: Usage | undefined, { api, context }: Dialect): void {
  const count = countIn(usage);
  if (count === undefined) return;
  // Without the images, whose tokens differ tenfold between models.
  const sent = promptTokens(prompt) - countImages(prompt.messages) * TOKENS_PER_IMAGE;
  const isBrimful = api === "ollama" ? count >= (context ?? Infinity) : isPowerOfTwo(count) && count < MARGIN * sent;
  if (isBrimful || count < MARGIN * leastTokens(prompt))
    throw new Fault("overflow", `the server read only ${count} of about ${sent} tokens`, { limit: count });
}

/** A reply that ran into the end of the context is not mended by asking for a shorter one. */
export function withCause(fault: Fault, usage: Usage | undefined, { context = Infinity }: Dialect): Fault {
  const isCramped = fault.kind === "length" && (countIn(usage) ?? 0) > (1 - REPLY_SHARE) * context;
  return isCramped ? new Fault("overflow", "no room was left for the reply") : fault;
}
