import OpenAI, { APIError } from "openai";
import { Stream } from "openai/core/streaming";
import type { JsonObject } from "../base/json.ts";
import { readChat } from "./chat/reply.ts";
import { chatRequest } from "./chat/request.ts";
import { faultFrom } from "./fault.ts";
import type { Protocol } from "./protocol.ts";
import { readResponses } from "./responses/reply.ts";
import { responsesRequest } from "./responses/request.ts";
import { jsonOf, type Line } from "./transport.ts";

/** The events of the reply's stream, or its one JSON body from a server that does not stream. */
async function* send(body: JsonObject, { fetch, signal }: Line): AsyncGenerator<unknown> {
  const client = new OpenAI({
    // The SDK demands an address and a key, and the line uses neither. Its watchdog does the timing.
    baseURL: "http://unused.invalid",
    apiKey: "unused",
    fetch,
    timeout: 2 ** 31 - 1,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: "off",
  });
  const response = await client.post("/", { body, signal }).asResponse();
  if (response.headers.get("content-type")?.includes("json")) return yield await jsonOf(response);
  try {
    yield* Stream.fromSSEResponse(response, new AbortController(), client);
  } catch (error) {
    throw error instanceof APIError ? faultFrom(error.error) : error;
  }
}

export const askChat: Protocol = (prompt, dialect, line, listener) =>
  readChat(send(chatRequest(prompt, dialect), line), listener);

export const askResponses: Protocol = (prompt, dialect, line, listener) =>
  readResponses(send(responsesRequest(prompt, dialect), line), listener);
