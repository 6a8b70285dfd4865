import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Connectors } from "../../src/assistant/connectors/connectors.ts";
import { CONNECTORS_PATH, localServerReach } from "../../src/assistant/connectors/local-server.ts";
import { Records } from "../../src/assistant/storage/records.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { startServer } from "../../src/cli/server/server.ts";
import { loopback, mockConnector, signInService } from "../support/connectors.ts";

const { signal } = new AbortController();

/** A program of the older protocol, which notes its process id in the file that it is given. */
const PROGRAM = `
require("fs").writeFileSync(process.argv[1], String(process.pid));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = (body) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
  if (params?.name === "crash") process.exit(1);
  console.log("a line of its log");
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "p", version: "1" } },
    "tools/list": { tools: ["crash", "huge", "fine"].map((name) => ({ name, inputSchema: { type: "object" } })) },
    "tools/call": { content: [{ type: "text", text: "x".repeat(params?.name === "huge" ? 11e6 : 1) }] },
  }[method];
  if (id !== undefined) reply(result ? { result } : { error: { code: -32601, message: "Unknown" } });
});`;

async function serving() {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const server = await startServer({ port: 0, siteFolder: folder, environment: {} });
  onTestFinished(server.close);
  async function post(path, body, given = {}) {
    const headers = { authorization: `Bearer ${server.token}`, ...given };
    const options = { host: "127.0.0.1", port: new URL(server.url).port, method: "POST", headers };
    const sent = request({ ...options, path: CONNECTORS_PATH + path }).end(JSON.stringify(body));
    const [response] = await once(sent, "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const pidFile = join(folder, "pid");
  const program = { command: process.execPath, args: ["-e", PROGRAM, pidFile] };
  return { ...server, post, pidFile, program, reach: localServerReach(server.url, () => server.token) };
}

test("no other page can add a server, start a program or have a request relayed", async () => {
  const { post, program, pidFile } = await serving();
  const mock = await loopback(() => new Response("Hello"));
  const idOf = async (server) => JSON.parse((await post("", server)).body).id;
  const relayed = { url: mock.origin, method: "GET", headers: [] };
  const asks = [
    ["", program],
    [`/${await idOf(program)}`, {}],
    [`/${await idOf({ url: mock.origin })}`, relayed],
  ];
  const strangers = [
    { authorization: "" },
    { authorization: "Bearer guess" },
    { origin: "https://other.example" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { host: "other.example" },
  ];
  for (const headers of strangers) for (const ask of asks) expect((await post(...ask, headers)).status).toBe(403);
  expect((await post("/never-added", relayed)).status).toBe(404);
  expect([existsSync(pidFile), mock.requests]).toEqual([false, []]);

  expect((await post(...asks[2])).body).toBe("Hello");
  expect((await post(...asks[1])).status).toBe(200);
  expect(existsSync(pidFile)).toBe(true);
});

test("the relay reaches the added server and the sign-in endpoints that it names, and nothing else", async () => {
  const { reach, token } = await serving();
  const [service, bystander] = [await signInService(), await loopback(() => new Response("Private"))];
  const mock = await mockConnector({}, { service });
  const relay = await reach.relay({ url: mock.url });
  expect((await relay(mock.url, { method: "POST", body: "{}" })).status).toBe(401);
  expect((await relay(`${service.origin}/register`, { method: "POST", body: "{}" })).status).toBe(200);
  for (const url of [bystander.origin, `${service.origin}/users`])
    await expect(relay(url)).rejects.toThrow("nothing is relayed there");

  const headers = { location: bystander.origin, "set-cookie": "a=b" };
  const leading = await loopback(() => new Response("", { status: 307, headers }));
  const answer = await (await reach.relay({ url: leading.origin }))(leading.origin);
  expect([answer.status, answer.headers.has("set-cookie")]).toEqual([307, false]);
  expect(bystander.requests).toEqual([]);
  expect(JSON.stringify([mock.requests, service.requests, leading.requests])).not.toContain(token);
});

test("a program that crashes or floods costs that call only, and ends with the server", async () => {
  const { reach, program, pidFile, close } = await serving();
  const connectors = await Connectors.open(new Records(memoryStorage()), reach);
  const id = await connectors.save("books", program);
  await connectors.refresh(id, signal);
  const [crash, huge, fine] = connectors.list.get()[0].tools.map((tool) => tool.id);
  await connectors.setOn(id, [crash, huge, fine], true);
  const use = (tool) => connectors.call(id, tool, {}, signal);
  await expect(use(crash)).rejects.toThrow("The connector books stopped before it answered");
  await expect(use(huge)).rejects.toThrow("The connector books sent a reply of over 10 MB");
  expect((await use(fine)).status).toBe("done");
  await close();
  expect(() => process.kill(Number(readFileSync(pidFile, "utf8")), 0)).toThrow("ESRCH");
  await expect(use(fine)).rejects.toThrow("is a program, so it needs Crossfoot's local server");
});
