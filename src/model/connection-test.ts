import { factsOf } from "./catalog.ts";
import type { ModelChoice } from "./choice.ts";
import { connect } from "./connect.ts";
import type { ModelFacts, ToolSpec } from "./model.ts";

export interface ConnectionReport {
  readonly callsTools: boolean;
  readonly facts: ModelFacts;
  /** The outcome, for the user. */
  readonly message: string;
}

const CONFIRM: ToolSpec = {
  name: "confirm_connection",
  description: "Confirms that the connection works.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};

/** Below this, the prompt and the tools leave too little room for a workbook. */
const SMALL_CONTEXT = 16_000;

/** Makes one small request, without retries, that asks for a tool call. Rejects with a ModelError. */
export async function testConnection(
  choice: ModelChoice,
  signal = new AbortController().signal,
): Promise<ConnectionReport> {
  const model = connect(choice, { retries: 0 });
  // The call is asked for in words, since several providers refuse a forced tool_choice.
  const reply = await model.ask({
    system: "This is a connection test. Answer only by calling the tool.",
    messages: [{ role: "user", text: `Call ${CONFIRM.name} with the word "ready".` }],
    tools: [CONFIRM],
    signal,
  });
  // Looked up afresh, since a local server knows its real context only once the model is loaded.
  const { facts } = await factsOf(choice, signal);
  const callsTools = reply.calls.some(({ name }) => name === CONFIRM.name);
  const outcome = callsTools
    ? `Connected. ${model.id} can call tools.`
    : `Connected, but ${model.id} did not call the test tool. Crossfoot needs a model that can: choose another, or turn on tool calling on the server.`;
  const isSmall = (facts.contextTokens ?? Infinity) < SMALL_CONTEXT;
  const warning = isSmall
    ? ` Its context of ${facts.contextTokens} tokens is too small for most work: 32768 or more is advised.`
    : "";
  return { callsTools, facts, message: outcome + warning };
}
