import { expect, test } from "vitest";
import { connect } from "../../src/model/connect.ts";
import { chunk } from "../support/model-server.ts";
import { ollamaLines } from "../support/native-streams.ts";
import { assistant, IMAGE, modelOn, result, TOOL, user } from "./harness.ts";

const DONE = { text: "Done" };
const END = { done: true, done_reason: "stop", prompt_eval_count: 300, eval_count: 7 };
const CALL = { function: { name: "read", arguments: { range: "A1" } } };
const TOO_LONG = { status: 400, body: { error: "the input length exceeds the context length" } };

const routesOf = ({ trained = 131_072, parameters = "", loaded = [] } = {}) => ({
  "/api/version": { version: "0.24.0" },
  "/api/ps": { models: loaded },
  "/api/show": { capabilities: ["tools", "vision"], parameters, model_info: { "llama.context_length": trained } },
});
const ollama = (script, more = {}) => modelOn(script, { provider: "ollama", routes: routesOf(), ...more });
const contexts = (requests) => requests.map(({ options }) => options.num_ctx);

test.each([
  ["its preset's /v1 address", "ollama", "/v1"],
  ["its bare address", "ollama", ""],
  ["a custom endpoint's /v1 address", "custom", "/v1"],
])("named by %s, it is asked on its own API for a context, and forbidden to cut", async (_, provider, ending) => {
  const { choice, requests, received } = await ollama([DONE], { provider, effort: "none" });
  const model = connect({ ...choice, baseUrl: choice.baseUrl.replace("/v1", ending) });
  await model.ask({ system: "System", messages: [user("Go")], tools: [TOOL], signal: new AbortController().signal });
  expect(received.at(-1).path).toBe("/api/chat");
  expect(requests[0]).toEqual({
    model: "scripted",
    stream: true,
    truncate: false,
    shift: false,
    think: false,
    options: { num_ctx: 32_768, num_predict: 8192 },
    tools: [{ type: "function", function: TOOL }],
    messages: [
      { role: "system", content: "System" },
      { role: "user", content: "Go" },
    ],
  });
});

test("another server with a version is not taken for Ollama", async () => {
  const { ask, received } = await modelOn([DONE], { routes: { "/api/version": { version: "0.6.0" } } });
  await ask();
  expect(received.at(-1).path).toBe("/v1/chat/completions");
});

test.each([
  ["what the model can hold", { trained: 8192 }, undefined, 8192],
  ["a larger one in the Modelfile", { parameters: "top_k 1\nnum_ctx   65536" }, undefined, 65_536],
  [
    "more than a small one that is loaded",
    { loaded: [{ name: "scripted:latest", context_length: 4096 }] },
    undefined,
    32_768,
  ],
  ["a larger one that is loaded", { loaded: [{ name: "scripted", context_length: 50_000 }] }, undefined, 50_000],
  ["what the user set", {}, 16_000, 16_000],
  ["no more than the model holds, whatever the user set", { trained: 8192 }, 16_000, 8192],
])("the context is %s", async (_, server, contextTokens, expected) => {
  const { ask, model, requests } = await ollama([DONE], { routes: routesOf(server), contextTokens });
  await ask();
  expect([contexts(requests), (await model.facts()).contextTokens]).toEqual([[expected], expected]);
});

test("a request that needs more gets more, up to what the model holds, and is then refused plainly", async () => {
  const grown = await ollama(({ options }) => (options.num_ctx < 60_000 ? TOO_LONG : DONE));
  await grown.ask();
  await grown.ask();
  expect(contexts(grown.requests)).toEqual([32_768, 65_536, 65_536]);
  const full = await ollama([TOO_LONG], { routes: routesOf({ trained: 40_000 }) });
  expect((await full.failure()).message).toMatch(/too long for scripted.*all that the model/);
  expect(contexts(full.requests)).toEqual([32_768, 40_000]);
});

test("a context that the user set is not raised", async () => {
  const { failure, requests } = await ollama([TOO_LONG], { contextTokens: 16_000 });
  expect([(await failure()).failure, contexts(requests)]).toEqual(["overflow", [16_000]]);
});

test("a machine with too little memory gets half the context, and then a plain message", async () => {
  const starved = {
    status: 500,
    body: { error: "model requires more system memory (9 GiB) than is available (8 GiB)" },
  };
  const { ask } = await ollama(({ options }) => (options.num_ctx > 20_000 ? starved : DONE));
  expect((await ask()).warnings[0]).toContain("half the context");
  const { failure, requests } = await ollama([starved]);
  expect((await failure()).message).toContain("too little memory");
  expect(contexts(requests)).toEqual([32_768, 16_384]);
});

test("thinking, calls, results and images go back in its own form", async () => {
  const events = ollamaLines(
    { message: { thinking: "Hm" } },
    { message: { content: "On", tool_calls: [CALL, CALL] } },
    END,
  );
  const { ask, requests } = await ollama([{ events }, DONE]);
  const reply = await ask();
  expect(reply).toMatchObject({ text: "On", usage: { inputTokens: 300, outputTokens: 7 } });
  const [first, second] = reply.calls;
  await ask([user("Go"), assistant(reply), result(first.id, [IMAGE]), result(second.id)]);
  expect(requests[1].messages.slice(2)).toEqual([
    { role: "assistant", content: "On", thinking: "Hm", tool_calls: [CALL, CALL] },
    { role: "tool", content: "done", tool_name: "read" },
    { role: "tool", content: "done", tool_name: "read" },
    { role: "user", content: expect.any(String), images: ["AAAA"] },
  ]);
});

test("a model that cannot think is asked without an effort, and the user is told", async () => {
  const refused = { status: 400, body: { error: '"scripted" does not support thinking' } };
  const { ask } = await ollama(({ think }) => (think ? refused : DONE), { effort: "high" });
  expect((await ask()).warnings[0]).toContain("no reasoning effort");
});

const begun = { message: { tool_calls: [CALL] } };

test.each([
  [
    "a call that it cannot parse",
    { events: ollamaLines(begun, { error: "error parsing tool call: raw='{'" }) },
    "bad-call",
    1,
  ],
  ["the output limit", { events: ollamaLines(begun, { ...END, done_reason: "length" }) }, "length", 1],
  ["a stream that just ends", { events: ollamaLines(begun) }, "cut", 5],
  ["a broken connection", { events: ollamaLines(begun), fault: "cut" }, "cut", 5],
  ["a model that is not there", { status: 404, body: { error: "model 'scripted' not found" } }, "unknown-model", 1],
  ["a model without tools", { status: 400, body: { error: "scripted does not support tools" } }, "refused", 1],
])("%s yields no call", async (_, step, failure, attempts) => {
  const server = await ollama([step]);
  expect([(await server.failure()).failure, server.requests.length]).toEqual([failure, attempts]);
});

test("behind a proxy that has only /v1, an unreadable call is still told from a broken connection", async () => {
  const events = [{ ...chunk({ content: "" }), system_fingerprint: "fp_ollama" }];
  const { failure } = await modelOn(({ options }) => (options ? { status: 404 } : { events }), { provider: "ollama" });
  expect((await failure()).message).toContain("wrote a tool call");
});
