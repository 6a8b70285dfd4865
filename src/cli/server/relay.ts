import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { compact } from "es-toolkit";
import { idleMsFor } from "../../model/access.ts";
import type { ModelChoice } from "../../model/choice.ts";
import { headersFor, listRoute, ROUTES, routeUrl } from "../../model/endpoint.ts";
import { RELAY_PATH, UPSTREAM_UNREACHABLE } from "../../model/included.ts";
import { DETAIL_ROUTES } from "../../model/local-servers.ts";
import { untimed } from "../../model/node-timeouts.ts";
import { whyNodeFailed } from "../../model/reachability.ts";
import { errorWithoutKey, withoutKey } from "../../model/secrets.ts";
import { sendError } from "./respond.ts";

/** Nothing else of the upstream's is passed on: not its cookies, its CORS headers or a redirect's target. */
const PASSED_BACK = ["content-type", "retry-after", "retry-after-ms"];

/** The upstream's address is built from these alone, never from the request. */
function routeFor({ method, url = "" }: IncomingMessage, upstream: ModelChoice): string | undefined {
  const { show, ...readable } = DETAIL_ROUTES;
  const allowed =
    method === "POST"
      ? [...Object.values(ROUTES), show]
      : method === "GET"
        ? [listRoute(upstream), ...Object.values(readable)]
        : [];
  const path = url.replace(/\?.*/, "");
  return compact(allowed).find(
    (route) => routeUrl({ baseUrl: `http://localhost${RELAY_PATH}` }, route).pathname === path,
  );
}

/** Passes a model request to the upstream with the server's key, and streams the answer back without it. */
export async function relay(request: IncomingMessage, response: ServerResponse, upstream: ModelChoice): Promise<void> {
  const route = routeFor(request, upstream);
  if (!route) return sendError(response, 404, "This route is not relayed.");
  const url = routeUrl(upstream, route);
  const left = new AbortController();
  response.on("close", () => left.abort());
  const body = request.method === "POST" ? new Uint8Array(await buffer(request)) : undefined;

  let answer: Response;
  try {
    const headers = headersFor(upstream, route);
    const patience = untimed(idleMsFor(upstream));
    answer = await fetch(url, {
      method: request.method,
      headers,
      body,
      redirect: "manual",
      signal: left.signal,
      ...patience,
    });
  } catch (error) {
    const { kind, message } = whyNodeFailed(url, error);
    return sendError(response, 502, `${url.origin}: ${message}`, kind === "cut" ? undefined : UPSTREAM_UNREACHABLE);
  }

  const hide = (text: string) => (answer.ok ? withoutKey : errorWithoutKey)(text, upstream.apiKey);
  for (const name of PASSED_BACK) {
    const value = answer.headers.get(name);
    if (value) response.setHeader(name, withoutKey(value, upstream.apiKey));
  }
  // The upstream's answer is data, and must not run as a page of this origin.
  response
    .writeHead(answer.status, { "cache-control": "no-store", "content-security-policy": "sandbox" })
    .flushHeaders();
  await pipeline(byLines(answer, hide), response);
}

/** Holds back an unfinished line, so that a key split between two packets is still found. */
async function* byLines({ body }: Response, rewrite: (lines: string) => string): AsyncGenerator<string> {
  let pending = "";
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    pending += text;
    const end = pending.lastIndexOf("\n") + 1;
    yield rewrite(pending.slice(0, end));
    pending = pending.slice(end);
  }
  yield rewrite(pending);
}
