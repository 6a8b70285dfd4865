import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { ModelChoice } from "../../src/model/choice.ts";
import { NATIVE_STREAMS } from "./native-streams.ts";

/** What the scripted model does with one request. */
export interface Scripted {
  text?: string;
  /** Arguments given as a string are sent as they are, valid JSON or not. */
  calls?: { name: string; arguments?: unknown }[];
  usage?: { inputTokens: number; outputTokens: number; cachedTokens?: number; cost?: number };
  /** Strikes after the text and the calls have been streamed, in place of a proper ending. */
  fault?: "cut" | "stall" | "error" | "length";
  /** The ending waits for this, so that a test can look at a reply in mid-stream. */
  hold?: Promise<unknown>;
  /** Answers with this HTTP status, `body` and `headers`, and no stream. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** The stream's exact events, for speaking as one provider does. A string is written as it is. */
  events?: unknown[];
}

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

interface Options {
  /** JSON answers by path, such as `/v1/models`. Any other path but the model's own is 404. */
  routes?: Record<string, unknown>;
  /** The headers that a preflight allows: all by default. False sends no CORS headers. */
  cors?: false | string[];
}

export const chunk = (delta, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** A scripted model on loopback. `respond` gets the request's parsed body and its number, from 0. */
export async function startModelServer(
  respond: (request, index: number) => Scripted | Promise<Scripted>,
  { routes = {}, cors }: Options = {},
) {
  const requests = [];
  const bodies: string[] = [];
  const received: Received[] = [];

  const server = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    received.push({ method, path: url, headers, body });
    if (cors !== false) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", cors ?? headers["access-control-request-headers"] ?? "");
      response.setHeader("access-control-expose-headers", "retry-after, retry-after-ms");
    }
    if (method === "OPTIONS") return response.writeHead(204).end();
    const path = url.replace(/\?.*/, "");
    if (path in routes) return answer(response, { status: 200, body: routes[path] });
    if (method !== "POST" || !/\/(chat\/completions|responses|messages|api\/chat)$/.test(path))
      return answer(response, { status: 404 });

    bodies.push(body);
    const index = requests.push(JSON.parse(body)) - 1;
    try {
      const script = await respond(requests[index], index);
      const native = NATIVE_STREAMS[path.split("/").at(-1)];
      const events = script.events ?? native?.(script, index);
      await (script.status ? answer(response, script) : stream(response, { ...script, events }, index));
    } catch (error) {
      // A 400 is not retried, so a broken script fails its test at once, with the reason.
      answer(response, { status: 400, body: { error: { message: `The test's script failed: ${error}` } } });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const choice: ModelChoice = { provider: "custom", baseUrl, apiKey: "", model: "scripted" };
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { baseUrl, choice, requests, bodies, received, close };
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function answer(response: ServerResponse, { status = 200, body = "", headers }: Scripted) {
  if (response.headersSent) return response.destroy();
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(asText(body));
}

async function stream(response: ServerResponse, script: Scripted, index: number) {
  const send = (events: unknown[]) => {
    const lines = events.map((event) => (typeof event === "string" ? event : `data: ${JSON.stringify(event)}\n\n`));
    return new Promise((resolve) => response.write(lines.join(""), resolve));
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  await send(script.events ?? content(script, index));
  await script.hold;
  if (script.fault === "stall") return;
  if (script.fault === "cut") return response.destroy();
  if (!script.events) await send(ending(script));
  response.end();
}

function content({ text = "", calls = [] }: Scripted, request: number) {
  const words = text.match(/\s*\S+\s*|\s+/g) ?? [];
  const fragments = calls.flatMap((call, index) => {
    const json = asText(call.arguments ?? {});
    const half = Math.floor(json.length / 2);
    const start = { name: call.name, arguments: json.slice(0, half) };
    return [
      { index, id: `call_${request}_${index}`, type: "function", function: start },
      { index, function: { arguments: json.slice(half) } },
    ];
  });
  return [
    chunk({ role: "assistant", content: "" }),
    ...words.map((word) => chunk({ content: word })),
    ...fragments.map((fragment) => chunk({ tool_calls: [fragment] })),
  ];
}

function ending({ calls, usage, fault }: Scripted) {
  if (fault === "error") return [{ ...chunk({}, "error"), error: { code: 502, message: "The upstream went away" } }];
  const counts = usage && {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cachedTokens ?? 0 },
    cost: usage.cost,
  };
  const finish = fault ?? (calls?.length ? "tool_calls" : "stop");
  return [chunk({}, finish), ...(counts ? [{ choices: [], usage: counts }] : []), "data: [DONE]\n\n"];
}
