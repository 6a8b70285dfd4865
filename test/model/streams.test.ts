import { describe, expect, test } from "vitest";
import { chunk } from "../support/model-server.ts";
import { after, modelOn } from "./harness.ts";

const calls = (...fragments) => chunk({ tool_calls: fragments });
const piece = (name, args, more = {}) => ({ ...more, function: { name, arguments: args } });
const STOP = chunk({}, "stop");
const READ = ["read", '{"a":1}'];
const FIND = ["find", '{"b":2}'];

describe("tool calls, each ending in stop", () => {
  test.each([
    [
      "OpenAI: interleaved by index",
      [
        calls(piece("read", '{"a"', { index: 0, id: "x" })),
        calls(piece("find", '{"b"', { index: 1, id: "y" })),
        calls(piece(undefined, ":1}", { index: 0 })),
        calls(piece(undefined, ":2}", { index: 1 })),
      ],
      [READ, FIND],
    ],
    [
      "Gemini: no index",
      [calls(piece(...READ, { id: "x" })), calls(piece("find", '{"b"', { id: "y" })), calls(piece(null, ":2}"))],
      [READ, FIND],
    ],
    ["Gemini: empty ids", [calls(piece(...READ, { id: "" })), calls(piece(...READ, { id: "" }))], [READ, READ]],
    [
      "Ollama: all at index 0",
      [calls(piece(...READ, { index: 0, id: "x" })), calls(piece(...FIND, { index: 0, id: "y" }))],
      [READ, FIND],
    ],
    [
      "all at index 0, without ids",
      [calls(piece(...READ, { index: 0 })), calls(piece(...FIND, { index: 0 }))],
      [READ, FIND],
    ],
    [
      "one id for two calls",
      [calls(piece(...READ, { index: 0, id: "x" }), piece(...FIND, { index: 1, id: "x" }))],
      [READ, FIND],
    ],
    [
      "LM Studio: a name in pieces",
      [
        calls(piece("re", "", { index: 0, id: "x" })),
        calls(piece("ad", "", { index: 0 })),
        calls(piece(null, READ[1], { index: 0 })),
      ],
      [READ],
    ],
    [
      "the name and id repeated with every fragment",
      ['{"a"', ":1}", ""].map((args) => calls(piece("read", args, { index: 0, id: "x" }))),
      [READ],
    ],
    [
      "a fragment at an unknown index",
      [calls(piece("read", '{"a"', { index: 0, id: "x" })), calls(piece(null, ":1}", { index: 7 }))],
      [READ],
    ],
    [
      "no arguments",
      [calls(piece("undo", ""), piece("redo", undefined))],
      [
        ["undo", "{}"],
        ["redo", "{}"],
      ],
    ],
    ["arguments as an object", [calls(piece("read", { a: 1 }))], [READ]],
    [
      "invalid JSON, kept for the loop to refuse",
      [calls(piece("read", "{a")), calls(piece(...FIND))],
      [["read", "{a"], FIND],
    ],
  ])("%s", async (_, events, expected) => {
    const { ask } = await modelOn([{ events: [...events, STOP] }]);
    const reply = await ask();
    expect(reply.calls.map((call) => [call.name, call.arguments])).toEqual(expected);
    expect(new Set(reply.calls.map(({ id }) => id).filter(Boolean)).size).toBe(expected.length);
  });
});

test("a server that starts its ids again each turn still gives unique ones", async () => {
  const { ask } = await modelOn([{ events: [calls(piece(...READ, { id: "call_0" })), STOP] }]);
  const first = await ask();
  expect(first.calls[0].id).toBe("call_0");
  expect((await ask(after(first))).calls[0].id).toMatch(/^[a-z0-9]{9}$/);
});

test("Azure: chunks without choices or without a delta", async () => {
  const filter = { choices: [{ index: 0, finish_reason: null, content_filter_results: {} }] };
  const events = [
    { choices: [], prompt_filter_results: [] },
    chunk({ content: "In " }),
    filter,
    chunk({ content: "bursts" }),
    STOP,
    filter,
  ];
  const { ask, drafts } = await modelOn([{ events }], { provider: "custom" });
  expect((await ask()).text).toBe("In bursts");
  expect(drafts).toEqual(["In ", "In bursts"]);
});

test("LM Studio: a call that it could not parse is text, and runs nothing", async () => {
  const text = '<tool_call>{"name": "read"</tool_call>';
  const { ask } = await modelOn([{ text }], { provider: "lmstudio" });
  expect(await ask()).toMatchObject({ text, calls: [] });
});

test("a server that ignores `stream` is understood", async () => {
  const message = { content: [{ type: "text", text: "Whole" }], tool_calls: [piece(...READ, { id: "x" })] };
  const { ask } = await modelOn([{ status: 200, body: { choices: [{ message, finish_reason: "tool_calls" }] } }]);
  expect(await ask()).toMatchObject({ text: "Whole", calls: [{ id: "x", name: "read" }] });
});

describe("a reply that is not whole never becomes a Reply", () => {
  const partial = { text: "Half", calls: [{ name: "write" }] };
  const begun = calls(piece(...READ, { id: "x" }));
  test.each([
    ["a broken connection", { ...partial, fault: "cut" }, "cut", 5],
    ["a stall", { ...partial, fault: "stall" }, "cut", 3],
    ["OpenRouter's late error", { ...partial, fault: "error" }, "server", 5],
    ["the output limit", { ...partial, fault: "length" }, "length", 1],
    ["a clean close without a finish", { events: [begun, "data: [DONE]\n\n"] }, "cut", 5],
    ["half an event", { events: [begun, 'data: {"choices":[{"del\n\n', STOP] }, "cut", 5],
    ["a stop after the output limit", { events: [begun, chunk({}, "length"), STOP] }, "length", 1],
    ["an error after the finish", { events: [begun, STOP, { error: { message: "Late" } }] }, "server", 5],
    ["a finish of error alone", { events: [begun, chunk({}, "error")] }, "server", 5],
    ["an unknown finish", { events: [begun, chunk({}, "insufficient_system_resource")] }, "server", 5],
    ["the content filter", { events: [begun, chunk({}, "content_filter")] }, "refused", 1],
    ["a 200 that holds an error", { status: 200, body: { error: { code: 402, message: "Pay" } } }, "credit", 1],
    [
      "a 200 that is a web page",
      { status: 200, body: "<html>", headers: { "content-type": "text/html" } },
      "unreachable",
      1,
    ],
    ["a 200 that is plain text", { status: 200, body: "OK", headers: { "content-type": "text/plain" } }, "cut", 5],
  ])("%s", async (_, step, failure, attempts) => {
    const server = await modelOn([step], { policy: step.fault === "stall" ? { idleMs: 400 } : {} });
    expect(await server.failure()).toMatchObject({ name: "ModelError", failure });
    expect(server.retries).toHaveLength(attempts - 1);
  });
});

test("a retry starts from nothing", async () => {
  const { ask, drafts } = await modelOn([
    { text: "Wrong", calls: [{ name: "write" }], fault: "error" },
    { text: "Right" },
  ]);
  expect(await ask()).toMatchObject({ text: "Right", calls: [] });
  expect(drafts).toEqual(["Wrong", "", "Right"]);
});

test("an empty reply is asked for once more, and then believed", async () => {
  const { ask, requests } = await modelOn([{}, { text: "Here" }, {}]);
  expect((await ask()).text).toBe("Here");
  expect(await ask()).toMatchObject({ text: "", calls: [] });
  expect(requests).toHaveLength(4);
});
