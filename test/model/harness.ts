import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { connect } from "../../src/model/connect.ts";
import { startModelServer } from "../support/model-server.ts";

export const KEY = "sk-test-0123456789/abcdef";
export const IMAGE = { mediaType: "image/png", base64: "AAAA" };
export const TOOL = { name: "read", description: "Reads.", parameters: { type: "object", properties: {} } };

export const user = (text, images?) => ({ role: "user", text, images });
export const assistant = ({ text = "", calls = [], reasoning }) => ({ role: "assistant", text, calls, reasoning });
export const result = (callId, images?) => ({ role: "tool", callId, text: "done", images });
export const call = (id, args = "{}") => ({ id, name: "read", arguments: args });
export const refusal = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });

/** The conversation after `reply`, with each of its calls answered. */
export const after = (reply) => [user("Go"), assistant(reply), ...reply.calls.map(({ id }) => result(id))];

/** A model on a local server. A script that is a list repeats its last step. */
export async function modelOn(script, { routes, policy, ...choice } = {}) {
  const respond = typeof script === "function" ? script : (_, index) => script[Math.min(index, script.length - 1)];
  const server = await startModelServer(respond, { routes });
  onTestFinished(server.close);
  const chosen = { ...server.choice, apiKey: KEY, ...choice };
  const model = connect(chosen, { backoffMs: 1, ...policy });
  const retries = [];
  const drafts = [];
  const ask = (messages = [user("Go")], more = {}) =>
    model.ask({
      system: "System",
      messages,
      tools: [TOOL],
      signal: new AbortController().signal,
      onRetry: (retry) => retries.push(retry),
      onText: (text) => drafts.push(text),
      ...more,
    });
  const failure = (...args) => ask(...args).then(unexpected, (error) => error);
  return { ...server, choice: chosen, model, ask, failure, retries, drafts };
}

function unexpected(reply) {
  throw new Error(`Expected a failure, but got ${JSON.stringify(reply)}`);
}

/** A whole reply in the Responses API. */
export const responded = (items, usage?) => ({
  events: [
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { usage } },
  ],
});
export const outputText = (text) => ({ type: "message", role: "assistant", content: [{ type: "output_text", text }] });

/** A server for what the scripted one cannot do. */
export async function rawServer(onPost, onOther = (response) => response.writeHead(404).end()) {
  const server = createServer((request, response) => (request.method === "POST" ? onPost : onOther)(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}
