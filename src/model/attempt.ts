import { readChat } from "./chat/reply.ts";
import { chatRequest } from "./chat/request.ts";
import type { Endpoint } from "./choice.ts";
import type { Dialect } from "./dialect.ts";
import { historyFor, withUniqueIds } from "./history.ts";
import type { ModelRequest, Reply } from "./model.ts";
import type { Listener, Protocol } from "./protocol.ts";
import { readResponses } from "./responses/reply.ts";
import { responsesRequest } from "./responses/request.ts";
import { portableSchema } from "./schema.ts";
import { exchange } from "./transport.ts";

const PROTOCOLS: Readonly<Record<Dialect["api"], Protocol>> = {
  chat: { route: "chat/completions", request: chatRequest, read: readChat },
  responses: { route: "responses", request: responsesRequest, read: readResponses },
};

interface Attempt {
  readonly endpoint: Endpoint;
  readonly dialect: Dialect;
  readonly idleMs: number;
  readonly listener: Listener;
}

/** Asks once. Throws a Fault unless the reply arrives whole. */
export async function attempt(
  { system, messages, tools, signal }: ModelRequest,
  { endpoint, dialect, idleMs, listener }: Attempt,
): Promise<Pick<Reply, "text" | "calls" | "reasoning">> {
  const { route, request, read } = PROTOCOLS[dialect.api];
  const portable = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: portableSchema(parameters),
  }));
  const body = request({ system, messages: historyFor(messages, dialect), tools: portable }, dialect);
  const { text, calls, reasoning } = await read(exchange({ endpoint, route, body, signal }, idleMs), listener);
  return {
    text,
    calls: withUniqueIds(calls, messages),
    ...(reasoning && { reasoning: { madeBy: dialect.maker, data: reasoning } }),
  };
}
