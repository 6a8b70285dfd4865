import { parseJson } from "../base/json.ts";
import type { ModelChoice, StatedFacts } from "./choice.ts";
import { connect } from "./connect.ts";
import { textAt } from "./json.ts";
import { LEAST_CONTEXT, type ModelFacts, type Reply, type ToolSpec } from "./model.ts";
import type { Prompt } from "./protocol.ts";

export interface ConnectionReport {
  /** It called a tool, and its context is not known to be too small. */
  readonly isFit: boolean;
  /** The outcome, for the user. */
  readonly message: string;
  /** On context, vision and price, and whatever had to be given up. */
  readonly details: readonly string[];
}

const CONFIRM: ToolSpec = {
  name: "confirm_connection",
  description: "Confirms that the connection works.",
  parameters: { type: "object", properties: { colour: { type: "string" } }, required: ["colour"] },
};

const GREEN_SQUARE = {
  mediaType: "image/png",
  base64:
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAIAAAAlC+aJAAAATElEQVR42u3PQQkAAAgAseufwqhG8C0MVmA1/SYgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgcFlT0gCXrcLQywAAAABJRU5ErkJggg==",
};

const count = (tokens: number): string => tokens.toLocaleString("en-US");

function describeContext({ contextTokens }: ModelFacts, { promptTokens }: Reply): string {
  const taken = `The instructions, the tools and the test image took about ${count(promptTokens)}.`;
  if (contextTokens === undefined)
    return `Context: not stated. ${taken} Enter its size if that is under 128,000 tokens.`;
  const warning =
    contextTokens < LEAST_CONTEXT ? ` That is too small for most work, which needs ${count(LEAST_CONTEXT)}.` : "";
  return `Context: ${count(contextTokens)} tokens.${warning} ${taken}`;
}

function describeVision({ imagesDropped }: Reply, colour: string): string {
  if (imagesDropped) return "Vision: no. It will check its work from the cells' displayed text.";
  return /green/i.test(colour)
    ? "Vision: yes."
    : "Vision: not shown. The endpoint took a test image, but the model did not name its colour.";
}

function describePrice({ price }: ModelFacts, { usage }: Reply): string {
  if (price) return `Price: $${price.input} in and $${price.output} out, per million tokens.`;
  return usage?.cost === undefined
    ? "Price: not stated. A spending cap needs you to enter it."
    : "Price: given with each reply.";
}

/**
 * Makes one request, without retries, with a run's own prompt and tools and an image, since an endpoint can refuse any
 * of those. Rejects with a ModelError.
 */
export async function testConnection(
  choice: ModelChoice & StatedFacts,
  { system, tools }: Omit<Prompt, "messages">,
  signal = new AbortController().signal,
): Promise<ConnectionReport> {
  const model = connect(choice, { retries: 0 });
  // The call is asked for in words, since several providers refuse a forced tool_choice.
  const text = `This is a connection test. Call ${CONFIRM.name}, and no other tool, with the colour of this image in English, or "none" if you see no image.`;
  const reply = await model.ask({
    system,
    messages: [{ role: "user", text, images: [GREEN_SQUARE] }],
    tools: [CONFIRM, ...tools],
    signal,
  });
  const facts = await model.facts();
  const call = reply.calls.find(({ name }) => name === CONFIRM.name);
  const colour = call ? textAt(parseJson(call.arguments), "colour") : reply.text;
  const callsTools = reply.calls.length > 0;
  return {
    isFit: callsTools && (facts.contextTokens ?? Infinity) >= LEAST_CONTEXT,
    message: callsTools
      ? `Connected. ${model.id} can call tools.`
      : `Connected, but ${model.id} did not call the test tool. Crossfoot needs a model that can: choose another, or turn on tool calling on the server.`,
    details: [
      describeContext(facts, reply),
      describeVision(reply, colour),
      describePrice(facts, reply),
      ...(reply.warnings ?? []),
    ],
  };
}
