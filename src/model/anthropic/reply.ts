import Anthropic, { APIError } from "@anthropic-ai/sdk";
import type { Message, StopReason } from "@anthropic-ai/sdk/resources/messages";
import { Fault, type FaultKind, faultFrom } from "../fault.ts";
import type { Answer, Protocol } from "../protocol.ts";
import { anthropicRequest, textOfBlocks } from "./request.ts";

/** Null for a proper ending. */
const ENDINGS: Readonly<Record<StopReason, FaultKind | null>> = {
  end_turn: null,
  stop_sequence: null,
  tool_use: null,
  max_tokens: "length",
  model_context_window_exceeded: "overflow",
  refusal: "filtered",
  schema_enforcement_failed: "bad-call",
  pause_turn: "cut",
};

export const askAnthropic: Protocol = async (prompt, dialect, { fetch, signal }, listener) => {
  const client = new Anthropic({
    // With these given, the SDK looks for no profile or credentials. The line uses neither, and does the timing.
    baseURL: "http://unused.invalid",
    apiKey: "unused",
    fetch,
    streamIdleTimeout: null,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: "off",
    openTelemetry: false,
  });
  const stream = client.messages
    .stream(anthropicRequest(prompt, dialect), { signal })
    .on("streamEvent", (_, { usage }) => listener.onUsage(usage))
    .on("text", () => listener.onText(textOfBlocks(stream.currentMessage?.content ?? [])));
  const message = await stream.finalMessage().catch((error) => {
    throw error instanceof APIError && error.error ? faultFrom(error.error) : error;
  });
  return answerOf(message);
};

function answerOf({ content, stop_reason: reason }: Message): Answer {
  const ending = reason ? ENDINGS[reason] : "cut";
  if (ending !== null) throw ending ? new Fault(ending) : new Fault("server", `the reply ended with "${reason}"`);
  const calls = content
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
  const hasThought = content.some(({ type }) => type === "thinking" || type === "redacted_thinking");
  return { text: textOfBlocks(content), calls, reasoning: hasThought ? { content } : undefined };
}
