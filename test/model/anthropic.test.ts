import { expect, test } from "vitest";
import { anthropicEvents } from "../support/native-streams.ts";
import { after, assistant, call, IMAGE, KEY, modelOn, result, TOOL, user } from "./harness.ts";

const ANTHROPIC = { provider: "anthropic" };
const DONE = { text: "Done" };
const MARK = { cache_control: { type: "ephemeral" } };
const thought = (signature) => ({ type: "thinking", thinking: "Let me think.", signature });
const USE = { type: "tool_use", id: "toolu_1", name: "read", input: { range: "A1" } };
const refused = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });
const unmarked = (value) =>
  JSON.parse(JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner)));

test("a request goes to the Messages API with breakpoints, and cached tokens are counted and priced", async () => {
  const usage = {
    input_tokens: 100,
    cache_read_input_tokens: 8000,
    cache_creation_input_tokens: 1000,
    output_tokens: 50,
  };
  const events = anthropicEvents([{ type: "text", text: "Looking" }, USE], "tool_use", usage);
  const price = { input: 4, output: 20, cachedInput: 0.4 };
  const { ask, requests, received, drafts } = await modelOn([{ events }], { ...ANTHROPIC, effort: "high", price });
  expect(await ask()).toMatchObject({
    text: "Looking",
    calls: [call("toolu_1", '{"range":"A1"}')],
    usage: { inputTokens: 9100, cachedTokens: 8000, outputTokens: 50, cost: expect.closeTo(0.0096, 9) },
  });
  expect([received.at(-1).path, drafts]).toEqual(["/v1/messages", ["Loo", "Looking"]]);
  expect(requests[0]).toEqual({
    model: "scripted",
    stream: true,
    max_tokens: 64_000,
    thinking: { type: "adaptive" },
    output_config: { effort: "high" },
    tools: [{ name: "read", description: "Reads.", input_schema: TOOL.parameters }],
    system: [{ type: "text", text: "System", ...MARK }],
    messages: [{ role: "user", content: [{ type: "text", text: "Go", ...MARK }] }],
  });
});

test("thinking goes back whole and in its place, after being stored, and even if the text was changed", async () => {
  const blocks = [thought("S1"), { type: "text", text: "One" }, { type: "redacted_thinking", data: "R" }, USE];
  const { ask, requests } = await modelOn([{ events: anthropicEvents(blocks, "tool_use") }, DONE], ANTHROPIC);
  const reply = JSON.parse(JSON.stringify(await ask()));
  await ask(after(reply));
  await ask(after({ ...reply, text: "Two" }));
  expect(requests[1].messages[1].content).toEqual(blocks);
  expect(requests[2].messages[1].content).toEqual([blocks[0], blocks[2], { type: "text", text: "Two" }, USE]);
});

test("thinking that an edit has outdated is left out, and later thinking is still sent", async () => {
  const stale = refused(400, "invalid_request_error", "messages.1.content.0: Invalid `signature` in `thinking` block");
  const thinks = (signature, id) => ({ events: anthropicEvents([thought(signature), { ...USE, id }], "tool_use") });
  const { ask, bodies } = await modelOn([thinks("OLD", "a"), stale, thinks("NEW", "b"), DONE], ANTHROPIC);
  const messages = after(await ask());
  await ask([...messages, assistant(await ask(messages)), result("b")]);
  expect([bodies.length, bodies[3].includes("OLD"), bodies[3].includes("NEW")]).toEqual([4, false, true]);
});

test("results share one turn, with their images inside, and another model's ids are made acceptable", async () => {
  const { ask, requests } = await modelOn([DONE], ANTHROPIC);
  await ask([
    user("Go"),
    assistant({ calls: [call("a.b:0"), call("c")] }),
    result("a.b:0", [IMAGE]),
    result("c"),
    user("Also"),
  ]);
  const done = { type: "text", text: "done" };
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
  expect(requests[0].messages[1].content.map(({ id }) => id)).toEqual(["a_b_0", "c"]);
  expect(unmarked(requests[0].messages.slice(2))).toEqual([
    {
      role: "user",
      content: [
        { type: "tool_result", tool_use_id: "a_b_0", content: [done, image] },
        { type: "tool_result", tool_use_id: "c", content: [done] },
        { type: "text", text: "Also" },
      ],
    },
  ]);
});

test("a model that takes no effort gets a thinking budget, within a cap that it takes", async () => {
  const respond = ({ thinking, max_tokens }) => {
    if (max_tokens > 32_000)
      return refused(400, "invalid_request_error", "max_tokens: 64000 > 32000, which is the maximum allowed");
    return thinking.type === "adaptive"
      ? refused(400, "invalid_request_error", "adaptive thinking is not supported on this model")
      : DONE;
  };
  const { ask, requests } = await modelOn(respond, { ...ANTHROPIC, effort: "max" });
  await ask();
  expect(requests.at(-1)).toMatchObject({ max_tokens: 32_000, thinking: { type: "enabled", budget_tokens: 16_000 } });
  expect(requests.at(-1)).not.toHaveProperty("output_config");
});

const called = (reason) => anthropicEvents([USE], reason);
const overloaded = `event: error\ndata: ${JSON.stringify(refused(0, "overloaded_error", "Overloaded").body)}\n\n`;

test.each([
  ["the output limit", { events: called("max_tokens") }, "length"],
  ["the end of the context", { events: called("model_context_window_exceeded") }, "overflow"],
  ["a refusal", { events: called("refusal") }, "refused"],
  ["a stream that just ends", { events: called("tool_use").slice(0, -1) }, "cut"],
  ["an error in mid-stream", { events: [...called("tool_use").slice(0, -2), overloaded] }, "server"],
  ["a bad key", refused(401, "authentication_error", "invalid x-api-key"), "key"],
  ["an unknown model", refused(404, "not_found_error", "model: scripted"), "unknown-model"],
  [
    "a long prompt",
    refused(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
    "overflow",
  ],
])("%s yields no call", async (_, step, failure) => {
  expect((await (await modelOn([step], ANTHROPIC)).failure()).failure).toBe(failure);
});

test("Stop ends a stream", async () => {
  const stop = new AbortController();
  const events = anthropicEvents([{ type: "text", text: "Some" }], "end_turn").slice(0, -2);
  const { failure } = await modelOn([{ events, fault: "stall" }], ANTHROPIC);
  expect(await failure(undefined, { signal: stop.signal, onText: () => stop.abort("stopped") })).toBe("stopped");
});

test("a gateway with only Chat Completions is still reached", async () => {
  const { ask, received } = await modelOn(({ system }) => (system ? { status: 404 } : DONE), ANTHROPIC);
  expect((await ask()).text).toBe("Done");
  expect(received.at(-1)).toMatchObject({ path: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } });
});
