import { type ChatRequest, Ollama, type Message as OllamaMessage } from "ollama/browser";
import type { Effort } from "./choice.ts";
import type { Dialect } from "./dialect.ts";
import { Fault, faultFrom } from "./fault.ts";
import { withImagesAfterResults } from "./history.ts";
import { textAt } from "./json.ts";
import type { Message, ToolCall } from "./model.ts";
import type { Prompt, Protocol } from "./protocol.ts";

/** The server has the last two fields, and the SDK's types do not yet. */
type Request = ChatRequest & { stream: true; truncate: false; shift: false };

const THINK: Readonly<Record<Effort, ChatRequest["think"]>> = {
  none: false,
  minimal: "low",
  low: "low",
  medium: "medium",
  high: "high",
  xhigh: "high",
  max: "high",
};

function ollamaRequest({ system, messages, tools }: Prompt, dialect: Dialect): Request {
  const { model, effort, context, cap } = dialect;
  const names = new Map(
    messages
      .flatMap((message) => (message.role === "assistant" ? message.calls : []))
      .map(({ id, name }) => [id, name]),
  );
  const written = (message: Message): OllamaMessage => {
    const { role, text: content } = message;
    if (message.role === "tool") return { role, content, tool_name: names.get(message.callId) };
    if (message.role === "user") return { role, content, images: message.images?.map(({ base64 }) => base64) };
    const calls = message.calls.map((call) => ({
      function: { name: call.name, arguments: JSON.parse(call.arguments) },
    }));
    const thinking = textAt(message.reasoning?.data, "thinking") || undefined;
    return { role, content, thinking, tool_calls: calls.length > 0 ? calls : undefined };
  };
  return {
    model,
    stream: true,
    // Left to itself, Ollama drops what does not fit, both of the prompt and while it writes.
    truncate: false,
    shift: false,
    options: { num_ctx: context, num_predict: cap },
    think: effort && THINK[effort],
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
    messages: [{ role: "system", content: system }, ...withImagesAfterResults(messages, dialect).map(written)],
  };
}

/** The SDK throws the server's error in mid-stream as a plain Error, as it does its own for a stream that just ends. */
function faultOf(error: unknown): unknown {
  const isServers =
    error instanceof Error && error.name === "Error" && !error.message.startsWith("Did not receive done");
  return isServers && !(error instanceof Fault) ? faultFrom(error.message) : error;
}

export const askOllama: Protocol = async (prompt, dialect, { fetch }, listener) => {
  const parts = await new Ollama({ fetch }).chat(ollamaRequest(prompt, dialect));
  let [text, thinking] = ["", ""];
  const calls: ToolCall[] = [];
  try {
    for await (const part of parts) {
      const { content = "", thinking: thought = "", tool_calls: made } = part.message ?? {};
      text += content;
      thinking += thought;
      if (content) listener.onText(text);
      for (const { function: call } of made ?? [])
        calls.push({ id: "", name: call.name, arguments: JSON.stringify(call.arguments ?? {}) });
      if (!part.done) continue;
      listener.onUsage({ input_tokens: part.prompt_eval_count, output_tokens: part.eval_count ?? 0 });
      if (part.done_reason !== "stop") throw new Fault(part.done_reason === "length" ? "length" : "cut");
    }
  } catch (error) {
    throw faultOf(error);
  }
  return { text, calls, reasoning: thinking ? { thinking } : undefined };
};
