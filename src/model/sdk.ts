import OpenAI, { APIConnectionError, APIError } from "openai";
import { Stream } from "openai/core/streaming";
import { type JsonObject, parseJson } from "../base/json.ts";
import type { Endpoint } from "./choice.ts";
import { headersFor, routeUrl } from "./endpoint.ts";
import { Fault, faultFrom } from "./fault.ts";
import { at } from "./json.ts";
import { diagnose } from "./reachability.ts";

export interface Call {
  readonly endpoint: Endpoint;
  readonly route: string;
  /** Absent for a GET. */
  readonly body?: JsonObject;
  readonly signal: AbortSignal;
  /** Called for any bytes, keep-alive comments included. */
  readonly onLife: () => void;
}

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` field, and several providers have none. */
  protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
    return new APIError(status, { error: body ?? text }, undefined, headers);
  }
}

/** Makes one request, and yields the events of its stream, or its one JSON body. Throws Faults. */
export async function* send({ endpoint, route, body, signal, onLife }: Call): AsyncGenerator<unknown> {
  const url = routeUrl(endpoint, route);
  const headers = headersFor(endpoint);
  const client = new Client({
    // The SDK demands a key, and adds headers of its own and from the environment. Ours replace them all.
    apiKey: "unused",
    fetch: (_, init) => fetch(url, { ...init, headers, redirect: "manual" }),
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: "off",
  });
  try {
    const response = await client.request({ method: body ? "post" : "get", path: url.href, body, signal }).asResponse();
    onLife();
    yield* read(response, client, onLife);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof APIConnectionError) throw await diagnose(url, headers, error.cause, signal);
    throw asFault(error);
  }
  // The SDK ends an aborted stream as though it were complete.
  signal.throwIfAborted();
}

async function* read(response: Response, client: Client, onLife: () => void): AsyncGenerator<unknown> {
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      onLife();
      controller.enqueue(bytes);
    },
  });
  const watched = new Response(response.body?.pipeThrough(watch) ?? "");
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("html")) throw new Fault("not-an-api", "it sent a web page");
  if (!type.includes("json")) return yield* Stream.fromSSEResponse(watched, new AbortController(), client);
  const whole = parseJson(await watched.text());
  if (at(whole, "error")) throw faultFrom(whole);
  yield whole;
}

function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof SyntaxError) return new Fault("cut", "part of it was not JSON");
  if (!(error instanceof APIError)) return new Fault("cut");
  if (error.status === undefined) return faultFrom(error.error);
  // A browser hides a redirect behind status 0.
  return faultFrom(at(error.error, "error"), error.status || 302, error.headers);
}
