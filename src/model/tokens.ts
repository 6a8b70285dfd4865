import type { Message, Reply, Usage } from "./model.ts";
import type { Prompt } from "./protocol.ts";

/** Formulas and figures take more tokens than prose does, so this errs on the high side for most requests. */
export const CHARACTERS_PER_TOKEN = 3;
export const TOKENS_PER_IMAGE = 1_500;

const lengthOf = ({ text, calls = [] }: Pick<Reply, "text"> & Partial<Pick<Reply, "calls">>): number =>
  calls.reduce((sum, call) => sum + call.name.length + call.arguments.length, text.length);

/** An estimate, for when the endpoint has given no count. */
export function tokensIn(messages: readonly Message[]): number {
  const images = messages.flatMap((message) => ("images" in message ? (message.images ?? []) : [])).length;
  return (
    messages.reduce((sum, message) => sum + lengthOf(message), 0) / CHARACTERS_PER_TOKEN + images * TOKENS_PER_IMAGE
  );
}

export const promptTokens = ({ system, tools, messages }: Prompt): number =>
  (system.length + JSON.stringify(tools).length) / CHARACTERS_PER_TOKEN + tokensIn(messages);

export const estimateUsage = (prompt: Prompt, reply: Pick<Reply, "text" | "calls">): Usage => ({
  inputTokens: Math.ceil(promptTokens(prompt)),
  cachedTokens: 0,
  outputTokens: Math.ceil(lengthOf(reply) / CHARACTERS_PER_TOKEN),
});
