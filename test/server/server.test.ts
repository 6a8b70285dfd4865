import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { isPortBusy, startServer } from "../../src/cli/server/server.ts";
import { listModels } from "../../src/model/catalog.ts";
import { findIncludedModel } from "../../src/model/included.ts";
import { KEY, modelOn, rawServer, refusal } from "../model/harness.ts";

const root = mkdtempSync(join(tmpdir(), "crossfoot-site-"));
const siteFolder = join(root, "site");
for (const file of ["site/pane/index.html", "site/workbench/index.html", "site/icons/16.png", "outside.txt"]) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), file);
}
afterAll(() => rmSync(root, { recursive: true }));

async function serving(environment = {}) {
  const server = await startServer({ port: 0, siteFolder, environment });
  onTestFinished(server.close);
  const { port } = new URL(server.url);
  /** Unlike fetch, this sends the path and the headers as they are given, with the token unless they replace it. */
  async function send(path, given = {}, method = "GET") {
    const headers = { authorization: `Bearer ${server.token}`, ...given };
    const [response] = await once(
      request({ host: "127.0.0.1", port, path, method, headers }).end(method === "POST" ? "{}" : ""),
      "response",
    );
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { ...server, port: Number(port), send };
}

/** The pane's view of an included model whose upstream is at `baseUrl`. */
async function included(baseUrl, policy = {}, more = {}) {
  const server = await serving({ CROSSFOOT_MODEL: "house", OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: KEY, ...more });
  return { server, ...(await modelOn([], { ...(await findIncludedModel(server.url, () => server.token)), policy })) };
}

const CHAT = "/included/v1/chat/completions";

describe("the site", () => {
  test("opens on the workbench, and serves the pane afresh and icons for keeps", async () => {
    const { url, send } = await serving();
    expect(await (await fetch(url)).text()).toBe("site/workbench/index.html");
    expect(await send("/pane/index.html?_host_Info=Excel")).toMatchObject({
      body: "site/pane/index.html",
      headers: { "cache-control": "no-cache" },
    });
    expect(await send("/icons/16.png", { origin: "https://excel.example" })).toMatchObject({
      status: 200,
      headers: { "cache-control": "public, max-age=86400" },
    });
  });

  test.each(["/../outside.txt", "/%2e%2e/outside.txt", "/%", "/missing"])("has nothing at %s", async (path) => {
    expect((await (await serving()).send(path)).status).toBe(404);
  });

  test("reports a busy port", async () => {
    const { port } = await serving();
    await expect(startServer({ port, siteFolder, environment: {} })).rejects.toSatisfy(isPortBusy);
  });

  test("has no included model without CROSSFOOT_MODEL", async () => {
    const upstream = await modelOn([{ text: "Hello" }]);
    const { url, send } = await serving({ OPENAI_BASE_URL: upstream.baseUrl, OPENAI_API_KEY: KEY });
    expect(await findIncludedModel(url, () => "")).toBeUndefined();
    expect((await send(CHAT, {}, "POST")).status).toBe(404);
    expect(upstream.received).toEqual([]);
  });
});

describe("the included model", () => {
  test("is found to be Ollama through the relay, and is asked on its own API", async () => {
    const routes = {
      "/api/version": { version: "0.24.0" },
      "/api/ps": { models: [] },
      "/api/show": { capabilities: ["tools"], model_info: { "llama.context_length": 20_000 } },
    };
    const upstream = await modelOn([{ text: "Hello" }], { routes });
    const { ask, model } = await included(upstream.baseUrl);
    expect([(await ask()).text, await model.facts()]).toMatchObject([
      "Hello",
      { vision: false, contextTokens: 20_000 },
    ]);
    expect(upstream.requests[0]).toMatchObject({ truncate: false, options: { num_ctx: 20_000 } });
  });

  test("reaches Anthropic with the server's key in its own header, and without the launch token", async () => {
    const upstream = await modelOn([{ text: "Hello" }]);
    const { server, ask } = await included(upstream.baseUrl, {}, { CROSSFOOT_PROVIDER: "anthropic" });
    expect((await ask()).text).toBe("Hello");
    expect(upstream.received.at(-1)).toMatchObject({ path: "/v1/messages", headers: { "x-api-key": KEY } });
    expect(JSON.stringify(upstream.received)).not.toContain(server.token);
  });

  test("needs no set-up, and gets the server's key and none of the browser's headers", async () => {
    const upstream = await modelOn([{ text: "Hé ✓" }], { routes: { "/v1/models": { data: [{ id: "house" }] } } });
    const { server, choice, ask } = await included(upstream.baseUrl);
    expect(choice).toEqual({
      provider: "custom",
      model: "house",
      baseUrl: `${server.url}/included/v1`,
      apiKey: server.token,
    });
    expect((await ask()).text).toBe("Hé ✓");
    expect(await listModels(choice)).toEqual([{ id: "house" }]);
    await server.send("/included/v1/responses?to=elsewhere", { cookie: "a=1" }, "POST");
    expect(upstream.received.at(-1)).toMatchObject({
      path: "/v1/responses",
      headers: { authorization: `Bearer ${KEY}` },
    });
    expect(upstream.received.at(-1).headers).not.toHaveProperty("cookie");
  });

  test.each([
    [CHAT, { host: "rebound.example" }, "POST", 403],
    ["/included/model", { host: "localhost.rebound.example" }, "GET", 403],
    [CHAT, { origin: "https://other.example" }, "POST", 403],
    [CHAT, { origin: "http://127.0.0.1:1" }, "POST", 403],
    [CHAT, { origin: "null" }, "POST", 403],
    ["/included/v1/models", { "sec-fetch-site": "cross-site" }, "GET", 403],
    [CHAT, { authorization: "" }, "POST", 403],
    [CHAT, { authorization: "Bearer of-another-launch" }, "POST", 403],
    ["/included/v1/models", { authorization: "" }, "GET", 403],
    ["/included/api/chat", { authorization: "" }, "POST", 403],
    ["/included/api/pull", {}, "POST", 404],
    ["/included/v1/files", {}, "GET", 404],
    ["/included/v1/models/../files", {}, "GET", 404],
    ["/included/v1/models", {}, "DELETE", 404],
  ])("does not relay %s with %j by %s", async (path, headers, method, status) => {
    const upstream = await modelOn([{ text: "Hello" }]);
    const { server } = await included(upstream.baseUrl);
    expect((await server.send(path, headers, method)).status).toBe(status);
    expect(upstream.received).toEqual([]);
  });

  test.each([200, 401])("never passes on its key, even split across packets of a %i", async (status) => {
    const { server } = await included(
      await rawServer(async (response) => {
        response.writeHead(status, { "x-echo": KEY }).write(`data: ${KEY.slice(0, 9)}`);
        await sleep(30);
        response.end(`${KEY.slice(9)}\n\n`);
      }),
    );
    const answer = await server.send(CHAT, {}, "POST");
    expect(answer).toMatchObject({ status, body: "data: [key]\n\n" });
    expect(JSON.stringify([answer, await server.send("/included/model")])).not.toContain("sk-test");
  });

  test("gives its token for a ticket, once, and for nothing else", async () => {
    const { server } = await included((await modelOn([])).baseUrl);
    const { search } = new URL(server.ticketUrl());
    for (const path of ["/", "/?ticket=", "/?ticket=wrong", "/included/model", "/pane/index.html", CHAT])
      expect(JSON.stringify(await server.send(path, { authorization: "" }))).not.toContain(server.token);
    expect((await server.send(`/${search}`)).headers.location).toBe(`/workbench/?token=${server.token}`);
    expect((await server.send(`/${search}`)).status).toBe(403);
    expect((await serving()).token).not.toBe(server.token);
  });

  test("tells a page with no token what to do, and takes the token that it gets later", async () => {
    const { server } = await included((await modelOn([])).baseUrl);
    let token = "";
    const choice = await findIncludedModel(server.url, () => token);
    expect((await (await modelOn([], choice)).failure()).message).toContain("Open the address that the server printed");
    token = server.token;
    expect(choice.apiKey).toBe(server.token);
  });

  test("follows no redirect, and hands none on", async () => {
    const elsewhere = await modelOn([{ text: "Hello" }]);
    const upstream = await modelOn([{ status: 307, headers: { location: `${elsewhere.baseUrl}/chat/completions` } }]);
    const { server, failure } = await included(upstream.baseUrl);
    expect((await failure()).message).toMatch(/redirects.*OPENAI_BASE_URL/);
    expect((await server.send(CHAT, {}, "POST")).headers).not.toHaveProperty("location");
    expect(elsewhere.received).toEqual([]);
  });

  test("passes on Retry-After, a cut, a bad key and an upstream that is down", async () => {
    const limited = { ...refusal(429, "Wait"), headers: { "retry-after-ms": "25" } };
    const upstream = await modelOn([limited, { text: "Half", fault: "cut" }, refusal(401, "No")]);
    const { failure, retries } = await included(upstream.baseUrl);
    expect((await failure()).message).toMatch(/refused the key.*OPENAI_API_KEY and restart/);
    expect(retries).toMatchObject([{ waitMs: 25 }, { reason: expect.stringContaining("broke off") }]);
    await upstream.close();
    expect(await failure()).toMatchObject({
      failure: "unreachable",
      message: expect.stringContaining("included model"),
    });
  });

  test("streams as it goes, and hangs up on the upstream at Stop", async () => {
    let closed;
    const { failure } = await included(
      await rawServer((response) => {
        closed = once(response, "close");
        response.write('data: {"choices":[{"delta":{"content":"First"}}]}\n\n');
      }),
    );
    const stop = new AbortController();
    expect(await failure(undefined, { signal: stop.signal, onText: (draft) => stop.abort(draft) })).toBe("First");
    await closed;
  });

  test.each([
    [{}, /Set OPENAI_BASE_URL/],
    [{ OPENAI_BASE_URL: "localhost:1" }, /address is not usable.*OPENAI_BASE_URL/],
    [{ OPENAI_BASE_URL: "http://127.0.0.1:1", OPENAI_API_KEY: "two words" }, /key holds a space.*OPENAI_API_KEY/],
  ])("refuses to start with %j", async (environment, message) => {
    await expect(serving({ CROSSFOOT_MODEL: "house", ...environment })).rejects.toThrow(message);
  });
});
