import { getEventListeners, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "es-toolkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { Fault } from "../../src/model/fault.ts";
import { RETRY_POLICY, waitBeforeRetry } from "../../src/model/retry.ts";
import { chunk } from "../support/model-server.ts";
import { KEY, modelOn, rawServer, refusal } from "./harness.ts";

const DONE = { text: "Done" };
const limited = (headers) => ({ ...refusal(429, "Slow down"), headers });

test.each([
  [refusal(401, "Incorrect API key"), "key", /refused the key.*OPENAI_API_KEY/],
  [{ status: 400, body: [{ error: { code: 400, message: "API key not valid." } }] }, "key", /API key not valid/],
  [refusal(403, "Not in your region"), "key", /denied access/],
  [refusal(402, "Insufficient Balance"), "credit", /Add credit/],
  [refusal(429, "You exceeded your quota", { type: "insufficient_quota" }), "credit", /Add credit/],
  [refusal(429, "Empty", { code: "credit_balance_exhausted" }), "credit", /Add credit/],
  [refusal(400, "Your credit balance is too low"), "credit", /Add credit/],
  [refusal(404, "The model `scripted` does not exist"), "unknown-model", /no model "scripted"/],
  [refusal(404, "Not here", { code: "DeploymentNotFound" }), "unknown-model", /Check the spelling/],
  [refusal(400, "scripted is not a valid model ID"), "unknown-model", /Check the spelling/],
  [{ status: 404, body: "404 page not found" }, "unreachable", /ends in \/v1/],
  [
    { status: 400, body: { message: '"auto" tool choice requires --enable-auto-tool-choice' } },
    "refused",
    /--tool-call-parser/,
  ],
  [
    refusal(400, "Unsupported value: 'minimal'", { param: "reasoning_effort" }),
    "refused",
    /'minimal' \(reasoning_effort\)/,
  ],
  [refusal(400, "Provider returned error", { metadata: { raw: "The real cause" } }), "refused", /The real cause/],
  [refusal(400, "Failed", { metadata: { error_type: "context_length_exceeded" } }), "overflow", /too long/],
  ...[
    "Your input exceeds the context window of this model",
    "This endpoint's maximum context length is 8192 tokens",
    "prompt is too long: 210000 tokens",
    "The input token count (2000000) exceeds the maximum",
    "the request exceeds the available context size",
    "tokens to keep is greater than the context length",
    "Context size has been exceeded.",
    "the model is loaded with context length of only 4096 tokens",
    "the prompt is longer than the context length currently available",
    "the input length exceeds the context length",
  ].map((message) => [refusal(400, message), "overflow", /too long/]),
  [refusal(500, "Context size has been exceeded."), "overflow", /too long/],
  [
    refusal(429, "Request too large for gpt on tokens per min (TPM): Limit 30000, Requested 41000."),
    "overflow",
    /usage tier/,
  ],
  [
    refusal(429, "Quota exceeded", { details: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }),
    "rate-limit",
    /day's quota/,
  ],
  [limited({ "retry-after": "3600" }), "rate-limit", /wait of 60 minutes/],
])("%j is %s, at once", async (step, failure, message) => {
  const server = await modelOn([step]);
  const error = await server.failure();
  expect(error).toMatchObject({ failure, message: expect.stringMatching(message) });
  expect(error.message).toContain(server.baseUrl);
  expect(server.requests).toHaveLength(1);
});

test("a local server that is not running says how to start it", async () => {
  const server = await modelOn([DONE], { provider: "ollama" });
  await server.close();
  expect(await server.failure()).toMatchObject({
    failure: "unreachable",
    message: expect.stringContaining("ollama serve"),
  });
  expect(server.retries).toEqual([]);
});

test.each(["", "localhost:1/v1", "ftp://127.0.0.1/v1", "http://me:secret@127.0.0.1/v1"])(
  "the address %j is refused",
  async (baseUrl) => {
    const { message } = await (await modelOn([DONE], { baseUrl })).failure();
    expect(message).toContain("address is not usable");
    expect(message).not.toContain("secret");
  },
);

test("a redirect is not followed", async () => {
  const elsewhere = await modelOn([DONE]);
  const server = await modelOn([{ status: 307, headers: { location: `${elsewhere.baseUrl}/chat/completions` } }]);
  expect((await server.failure()).message).toContain("redirects");
  expect(elsewhere.received).toEqual([]);
});

describe("keys", () => {
  test.each(["sk-one two", "sk-one\ntwo", "sk-ключ", "sk-one\u200btwo"])(
    "%j is refused before any request",
    async (apiKey) => {
      const server = await modelOn([DONE], { apiKey });
      const { failure, message } = await server.failure();
      expect([failure, server.received]).toEqual(["key", []]);
      expect(message).toMatch(/^The key holds a space/);
      expect(message).not.toContain("sk-");
    },
  );

  test.each([
    refusal(401, `Bad key ${KEY}`),
    refusal(401, "Bad key sk-test-0*******cdef"),
    refusal(400, `${"x".repeat(283)} ${KEY}`),
    { status: 500, body: `GET /?key=${encodeURIComponent(KEY)}` },
    { events: [{ error: { message: `Bearer ${KEY}` } }] },
  ])("an echoed key is not shown (%#)", async (step) => {
    const server = await modelOn([step]);
    const error = await server.failure();
    expect(error.message).toContain("[key]");
    expect(JSON.stringify([error, error.stack, server.retries])).not.toContain("sk-test");
  });
});

describe("retries", () => {
  test.each([408, 409, 500, 503, 529])("%i is retried with a growing wait, four times", async (status) => {
    const server = await modelOn([refusal(status, "Busy")], { policy: { backoffMs: 4 } });
    expect((await server.failure()).failure).toBe("server");
    expect(server.retries.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
    for (const [index, { waitMs }] of server.retries.entries()) expect(waitMs).toBeGreaterThanOrEqual(3 * 2 ** index);
  });

  test("Retry-After is waited out", async () => {
    const times = [];
    const { ask, retries } = await modelOn((_, index) => {
      times.push(performance.now());
      return index ? DONE : limited({ "retry-after-ms": "150", "retry-after": "9" });
    });
    await ask();
    expect(retries).toEqual([{ attempt: 1, waitMs: 150, reason: "The endpoint is limiting requests" }]);
    expect(times[1] - times[0]).toBeGreaterThan(140);
  });

  test.each([
    ["seconds", () => "90"],
    ["a date", () => new Date(Date.now() + 90_000).toUTCString()],
  ])("Retry-After in %s is announced, and Stop ends the wait", async (_, header) => {
    const stop = new AbortController();
    const { failure } = await modelOn(() => limited({ "retry-after": header() }));
    const { waitMs } = await failure(undefined, { signal: stop.signal, onRetry: (retry) => stop.abort(retry) });
    expect(waitMs).toBeGreaterThan(60_000);
    expect(waitMs).toBeLessThanOrEqual(90_000);
  });

  test("a rate limit that names no wait is tried for over a minute", async () => {
    const waits = [];
    const fault = new Fault("rate-limit");
    for (let wait = 0; wait !== undefined; wait = waitBeforeRetry(fault, waits.length - 1, RETRY_POLICY))
      waits.push(wait);
    expect(sum(waits)).toBeGreaterThan(60_000);
    const server = await modelOn([limited({})]);
    expect([(await server.failure()).failure, server.retries.length]).toEqual(["rate-limit", waits.length - 1]);
  });

  test.each([
    [{ status: 429, body: [{ error: { code: 429, message: "Quota exceeded. Please retry in 41.35s." } }] }, 41_350],
    [refusal(429, "Exhausted", { details: [{ retryDelay: "41s" }] }), 41_000],
    [refusal(429, "Please retry after 60 seconds."), 60_000],
    [refusal(429, "Please try again in 1m30s. Visit the page."), 90_000],
    [refusal(429, "Please try again in 820ms."), 820],
    [refusal(429, "Busy", { availability: { retry_after: 12 } }), 12_000],
    [{ events: [{ error: { code: "rate_limit_exceeded", message: "Please try again in 6.2s." } }] }, 6200],
    [
      {
        ...refusal(402, "Insufficient credits", { metadata: { reason: "in_flight_budget_exhausted" } }),
        headers: { "retry-after": "120" },
      },
      120_000,
    ],
  ])("%j asks for a wait of %i ms", async (step, expected) => {
    const stop = new AbortController();
    const { failure } = await modelOn([step]);
    expect((await failure(undefined, { signal: stop.signal, onRetry: (retry) => stop.abort(retry) })).waitMs).toBe(
      expected,
    );
  });

  test("credit for a shorter reply gets one, and credit for none is a failure", async () => {
    const afford = (tokens) => refusal(402, `You requested up to 64000 tokens, but can only afford ${tokens}.`);
    const { ask, failure, requests } = await modelOn([afford(9000), DONE, afford(12)], { provider: "openrouter" });
    await ask();
    expect((await failure()).failure).toBe("credit");
    expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([64_000, 9000, 64_000]);
  });

  test("a connection dropped before any answer is retried", async () => {
    const server = await modelOn([], { baseUrl: await rawServer((response) => response.destroy()) });
    expect((await server.failure()).failure).toBe("cut");
    expect(server.retries).toHaveLength(4);
  });
});

describe("the watchdog", () => {
  test("takes comments for life", async () => {
    const baseUrl = await rawServer(async (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (let beat = 0; beat < 100; beat++) await sleep(20, response.write(": waiting\n\n"));
      response.end(`data: ${JSON.stringify(chunk({ content: "Late" }, "stop"))}\n\n`);
    });
    const { ask } = await modelOn([], { baseUrl, policy: { idleMs: 1000, retries: 0 } });
    expect(await ask()).toMatchObject({ text: "Late", calls: [] });
  });

  test("outlasts Node's own limit on silence for a local server, and for no other", async () => {
    let release;
    const timedOut = new Promise((resolve) => {
      release = resolve;
    });
    let arrive;
    const arrived = new Promise((resolve) => {
      arrive = resolve;
    });
    const baseUrl = await rawServer(async (response) => {
      arrive();
      await timedOut;
      response.end(`data: ${JSON.stringify(chunk({ content: "Late" }, "stop"))}\n\n`);
    });
    await fetch(baseUrl);
    const symbol = Symbol.for("undici.globalDispatcher.1");
    const usual = globalThis[symbol];
    globalThis[symbol] = new usual.constructor({ headersTimeout: 1 });
    onTestFinished(() => {
      globalThis[symbol] = usual;
    });
    const [local, hosted] = await Promise.all(
      ["lmstudio", "gemini"].map((provider) => modelOn([], { baseUrl, provider, policy: { retries: 0 } })),
    );
    const reply = local.ask();
    await arrived;
    expect((await hosted.failure()).message).toContain("HEADERS_TIMEOUT");
    release();
    expect((await reply).text).toBe("Late");
  });

  test.each([
    ["no headers", () => {}],
    ["half an error", (response) => response.writeHead(500).write("{")],
  ])("ends a request that gets %s", async (_, respond) => {
    const server = await modelOn([], { baseUrl: await rawServer(respond), policy: { idleMs: 100, retries: 0 } });
    expect((await server.failure()).message).toContain("went silent");
  });
});

describe("Stop", () => {
  test("in mid-stream rejects with its reason and hangs up", async () => {
    let closed;
    const baseUrl = await rawServer((response) => {
      closed = once(response, "close");
      response.write(`data: ${JSON.stringify(chunk({ content: "All of it" }, "stop"))}\n\n`);
    });
    const stop = new AbortController();
    const { failure } = await modelOn([], { baseUrl });
    expect(await failure(undefined, { signal: stop.signal, onText: () => stop.abort("stopped") })).toBe("stopped");
    await closed;
  });

  test("beforehand sends nothing", async () => {
    const { failure, received } = await modelOn([DONE]);
    expect(await failure(undefined, { signal: AbortSignal.abort("stopped") })).toBe("stopped");
    expect(received).toEqual([]);
  });

  test("leaves no listener on a signal that outlives the request", async () => {
    const { signal } = new AbortController();
    await (await modelOn([refusal(500, "Busy"), DONE])).ask(undefined, { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});
