import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { textOf } from "./script.ts";

const TOKENS_PER_IMAGE = 1_200;
const TOKENS_FOR_REPLY = 1_000;

export const imagesIn = ({ content }) =>
  Array.isArray(content) ? content.flatMap((part) => part.image_url?.url ?? []) : [];

export const tokensOfRequest = ({ tools = [], messages }) =>
  messages.reduce(
    (sum, message) =>
      sum +
      countTokens(textOf(message) + JSON.stringify(message.tool_calls ?? "")) +
      imagesIn(message).length * TOKENS_PER_IMAGE,
    countTokens(JSON.stringify(tools)),
  );

/** A `respond` that counts with a real tokenizer, and refuses as llama.cpp does whatever leaves no room for a reply. */
export function withinContext(context, respond, density = 1) {
  const limited = async (request) => {
    const inputTokens = Math.round(density * tokensOfRequest(request));
    if (inputTokens + TOKENS_FOR_REPLY <= context) {
      limited.taken.push(request);
      return { ...(await respond(request)), usage: { inputTokens, outputTokens: 10 } };
    }
    limited.refusals++;
    const message = `request (${inputTokens} tokens) exceeds the available context size (${context} tokens)`;
    return { status: 400, body: { error: { message } } };
  };
  return Object.assign(limited, { refusals: 0, taken: [] });
}
