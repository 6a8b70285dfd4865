import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startServer } from "../../src/cli/server/server.ts";
import { KEY, rawServer, refusal } from "../model/harness.ts";
import { launchBrowser } from "../support/browser.ts";
import { startModelServer } from "../support/model-server.ts";

const PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; connect-src 'self' http://127.0.0.1:*">
<script type="module" src="/page.js"></script><body>`;
const SCRIPT = `import { connect } from "/connect.js";
import { findIncludedModel } from "/included.js";
Object.assign(window, { connect, findIncludedModel });`;

const siteFolder = mkdtempSync(join(tmpdir(), "crossfoot-client-"));
let browser;
let site;
let page;

beforeAll(async () => {
  const entry = ["src/model/connect.ts", "src/model/included.ts"];
  const lib = { entry, formats: ["es"], fileName: (_, name) => `${name}.js` };
  await build({ configFile: false, logLevel: "error", publicDir: false, build: { outDir: siteFolder, lib } });
  writeFileSync(join(siteFolder, "page.html"), PAGE);
  writeFileSync(join(siteFolder, "page.js"), SCRIPT);
  site = await startServer({ port: 0, siteFolder, environment: {} });
  browser = await launchBrowser();
  page = await browser.newPage();
  // While any route is set, Playwright answers preflights itself. The page's own policy keeps it on loopback.
  await page.context().unrouteAll();
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
  rmSync(siteFolder, { recursive: true });
});

async function endpoint(respond, options?) {
  const server = await startModelServer(respond, options);
  onTestFinished(server.close);
  return server;
}

/** Asks from a page at `origin`. Without a choice, it asks the included model. */
async function ask(choice, origin = site.url, token = "") {
  await page.goto(`${origin}/page.html#${token}`);
  return page.evaluate(async (given) => {
    const waits = [];
    const outcome = await window
      .connect(given ?? (await window.findIncludedModel(location.origin, () => location.hash.slice(1))), {
        backoffMs: 1,
      })
      .ask({
        system: "System",
        messages: [{ role: "user", text: "Go" }],
        tools: [],
        signal: new AbortController().signal,
        onRetry: ({ waitMs }) => waits.push(waitMs),
      })
      .catch(({ failure, message }) => ({ failure, message }));
    return { ...outcome, waits, frames: window.length };
  }, choice);
}

const hello = () => ({ text: "Hello" });
const PLAIN = ["authorization", "content-type"];

test.each([
  ["gemini", PLAIN],
  ["ollama", PLAIN],
  ["openrouter", [...PLAIN, "x-openrouter-title"]],
  ["anthropic", ["content-type", "x-api-key", "anthropic-version", "anthropic-dangerous-direct-browser-access"]],
])("%s passes a preflight that allows only its own headers", async (provider, cors) => {
  const { choice, received } = await endpoint(hello, { cors });
  expect(await ask({ ...choice, provider, apiKey: KEY })).toMatchObject({ text: "Hello" });
  const preflight = received.findLast(({ method }) => method === "OPTIONS");
  expect(preflight.headers["access-control-request-headers"].split(",")).toEqual(cors.toSorted());
});

test.each([
  ["ollama", false, "OLLAMA_ORIGINS to http://localhost:"],
  ["lmstudio", false, "--cors"],
  ["custom", ["content-type"], "Allow that origin"],
])("%s with CORS %j is told from a server that is down", async (provider, cors, fix) => {
  const { choice, close } = await endpoint(hello, { cors });
  const chosen = { ...choice, provider, apiKey: KEY };
  expect(await ask(chosen)).toEqual({
    failure: "cross-origin",
    message: expect.stringContaining(fix),
    waits: [],
    frames: 0,
  });
  await close();
  expect(await ask(chosen)).toMatchObject({
    failure: "unreachable",
    message: expect.stringContaining("Nothing is answering"),
  });
});

test("an exposed Retry-After is honoured, a cut is retried, and a bad key points to Settings", async () => {
  const script = [
    { ...refusal(429, "Wait"), headers: { "retry-after": "0.05" } },
    { text: "Half", fault: "cut" },
    refusal(401, "No"),
  ];
  const { choice } = await endpoint((_, index) => script[index]);
  expect(await ask(choice)).toMatchObject({
    failure: "key",
    message: expect.stringContaining("in Settings"),
    waits: [50, 1],
  });
});

test("a dropped connection is not mistaken for CORS", async () => {
  const allow = { "access-control-allow-origin": "*", "access-control-allow-headers": "*" };
  const baseUrl = await rawServer(
    (response) => response.destroy(),
    (response) => response.writeHead(200, allow).end(),
  );
  expect((await ask({ provider: "custom", baseUrl, apiKey: "", model: "any" })).failure).toBe("cut");
});

test("no redirect is followed, not even while finding out what went wrong", async () => {
  const elsewhere = await endpoint(hello);
  const headers = { location: `${elsewhere.baseUrl}/chat/completions` };
  const { choice } = await endpoint(() => ({ status: 307, headers }));
  expect((await ask(choice)).message).toContain("redirects");
  const redirect = (response) => response.writeHead(307, headers).end();
  expect((await ask({ ...choice, baseUrl: await rawServer(redirect, redirect) })).failure).toBe("unreachable");
  expect(elsewhere.received).toEqual([]);
});

test("the included model reaches a server without CORS, for Crossfoot's own page alone", async () => {
  const upstream = await endpoint(hello, { cors: false });
  const environment = { CROSSFOOT_MODEL: "house", OPENAI_BASE_URL: upstream.baseUrl, OPENAI_API_KEY: KEY };
  const relay = await startServer({ port: 0, siteFolder, environment });
  onTestFinished(relay.close);
  expect((await ask(undefined, relay.url, relay.token)).text).toBe("Hello");

  await page.goto(`${site.url}/page.html`);
  const route = `${relay.url.replace("localhost", "127.0.0.1")}/included/v1/chat/completions`;
  await page.evaluate((url) => fetch(url, { method: "POST", mode: "no-cors", body: "{}" }).then(() => {}), route);
  expect(upstream.requests).toHaveLength(1);
});
