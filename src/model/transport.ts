import { type JsonObject, parseJson } from "../base/json.ts";
import type { Endpoint } from "./choice.ts";
import { headersFor, routeUrl } from "./endpoint.ts";
import { Fault, faultFrom } from "./fault.ts";
import { at } from "./json.ts";
import { untimed } from "./node-timeouts.ts";
import { diagnose } from "./reachability.ts";

/**
 * What an SDK is given. Its `fetch` takes only the method and the body, so no address, key or header that an SDK finds
 * in the environment can leave.
 */
export interface Line {
  readonly fetch: (ignored: unknown, init?: RequestInit) => Promise<Response>;
  readonly signal: AbortSignal;
}

interface Call {
  readonly endpoint: Endpoint;
  readonly route: string;
  readonly signal: AbortSignal;
  readonly idleMs: number;
}

/** One HTTP request, with our address and headers. `onLife` is called for any bytes, keep-alive comments included. */
async function send({ endpoint, route, signal, idleMs }: Call, { method, body }: RequestInit, onLife: () => void) {
  const url = routeUrl(endpoint, route);
  const headers = headersFor(endpoint, route);
  const init = { method, body, headers, signal, redirect: "manual", ...untimed(idleMs) } as const;
  const response = await fetch(url, init).catch(async (error) => {
    signal.throwIfAborted();
    throw await diagnose(url, headers, error, signal);
  });
  onLife();
  if (!response.ok) {
    const text = await response.text();
    // A browser hides a redirect behind status 0.
    throw faultFrom(parseJson(text) ?? text, response.status || 302, response.headers);
  }
  if (response.headers.get("content-type")?.includes("html")) throw new Fault("not-an-api", "it sent a web page");
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      onLife();
      controller.enqueue(bytes);
    },
  });
  return new Response(response.body?.pipeThrough(watch) ?? "", { headers: response.headers });
}

/** Lends a line for one request, under an idle watchdog. Throws a Fault, or the signal's reason once stopped. */
export async function exchange<Result>(call: Call, use: (line: Line) => Promise<Result>): Promise<Result> {
  call.signal.throwIfAborted();
  const request = new AbortController();
  const { signal } = request;
  const stop = () => request.abort(call.signal.reason);
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  const onLife = () => {
    clearTimeout(watchdog);
    if (signal.aborted) return;
    const silence = new Fault("stalled", `nothing for ${call.idleMs / 1000} seconds`);
    watchdog = setTimeout(() => request.abort(silence), call.idleMs);
  };
  // Kept here, since each SDK wraps what its fetch throws in a way of its own.
  let refusal: unknown;
  const fetch: Line["fetch"] = (_, init = {}) =>
    send({ ...call, signal }, init, onLife).catch((error) => {
      refusal = error;
      throw error;
    });
  call.signal.addEventListener("abort", stop);
  onLife();
  try {
    const result = await use({ fetch, signal });
    // The SDKs end an aborted stream as though it were complete.
    signal.throwIfAborted();
    return result;
  } catch (thrown) {
    signal.throwIfAborted();
    const error = refusal ?? thrown;
    if (error instanceof Fault) throw error;
    throw new Fault("cut", error instanceof SyntaxError ? "part of it was not JSON" : "");
  } finally {
    clearTimeout(watchdog);
    call.signal.removeEventListener("abort", stop);
    // Closes the connection when the reader leaves early, so that the provider stops generating.
    request.abort();
  }
}

/** A body that is one JSON value. Some servers put an error in it, with status 200. */
export async function jsonOf(response: Response): Promise<unknown> {
  const whole = parseJson(await response.text());
  if (at(whole, "error")) throw faultFrom(whole);
  return whole;
}

export const fetchJson = (call: Call, body?: JsonObject): Promise<unknown> =>
  exchange(call, async ({ fetch }) => jsonOf(await fetch("", body && { method: "POST", body: JSON.stringify(body) })));
