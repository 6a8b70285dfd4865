import { expect, test } from "vitest";
import {
  after,
  assistant,
  call,
  IMAGE,
  modelOn,
  outputText,
  refusal,
  responded,
  result,
  TOOL,
  user,
} from "./harness.ts";

const OPENAI = { provider: "openai" };
const THOUGHT = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "E" };
const CALL = { type: "function_call", id: "fc_1", call_id: "c1", name: "read", arguments: '{"a":1}' };
const DONE = responded([outputText("Done")]);

test("OpenAI is asked on the Responses API, with flat tools and nothing stored", async () => {
  const deltas = ["Do", "ne"].map(
    (delta) => `event: x\ndata: ${JSON.stringify({ type: "response.output_text.delta", delta })}\n\n`,
  );
  const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 7 };
  const events = [...deltas, ...responded([outputText("Done"), CALL], usage).events];
  const { ask, requests, received, drafts } = await modelOn([{ events }], { ...OPENAI, effort: "high" });
  expect(await ask()).toEqual({
    text: "Done",
    calls: [call("c1", '{"a":1}')],
    usage: { inputTokens: 100, cachedTokens: 60, outputTokens: 7 },
    promptTokens: expect.any(Number),
    imagesDropped: false,
  });
  expect(drafts).toEqual(["Do", "Done"]);
  expect(received.at(-1).path).toBe("/v1/responses");
  expect(requests[0]).toEqual({
    model: "scripted",
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    max_output_tokens: 64_000,
    prompt_cache_key: expect.any(String),
    reasoning: { effort: "high" },
    tools: [{ type: "function", ...TOOL, strict: false }],
    instructions: "System",
    input: [{ role: "user", content: "Go" }],
  });
});

test("reasoning items go back in their order, before what they led to", async () => {
  const output = [THOUGHT, outputText("Looking"), { ...THOUGHT, id: "rs_2" }, CALL];
  const { ask, requests } = await modelOn([responded(output), DONE], OPENAI);
  await ask(after(await ask()));
  expect(requests[1].input.slice(1)).toEqual([
    ...output,
    { type: "function_call_output", call_id: "c1", output: "done" },
  ]);
});

test("a message that was changed since goes back as it now stands, without its reasoning", async () => {
  const { ask, requests } = await modelOn([responded([THOUGHT, outputText("Withheld")]), DONE], OPENAI);
  await ask([user("Go"), assistant({ ...(await ask()), text: "Shorter" }), user("On")]);
  expect(requests[1].input.map(({ content }) => content)).toEqual(["Go", "Shorter", "On"]);
});

test("images travel inside the tool's result", async () => {
  const { ask, requests } = await modelOn([DONE], OPENAI);
  await ask([user("Go"), assistant({ calls: [call("a")] }), result("a", [IMAGE])]);
  expect(requests[0].input.at(-1).output).toEqual([
    { type: "input_text", text: "done" },
    { type: "input_image", image_url: "data:image/png;base64,AAAA", detail: "auto" },
  ]);
});

test("a model without reasoning is not asked for it twice", async () => {
  const refused = refusal(400, "Encrypted content is not supported with this model.", { param: "include" });
  const { ask, requests } = await modelOn(({ include }) => (include ? refused : DONE), OPENAI);
  await ask();
  await ask();
  expect(requests).toHaveLength(3);
});

test.each([
  [[], "cut"],
  [[{ type: "response.incomplete", response: { incomplete_details: { reason: "max_output_tokens" } } }], "length"],
  [[{ type: "response.incomplete", response: { incomplete_details: { reason: "content_filter" } } }], "refused"],
  [[{ type: "response.failed", response: { error: { code: "server_error", message: "Oops" } } }], "server"],
  [
    [{ type: "response.failed", response: { error: { code: "context_length_exceeded", message: "Long" } } }],
    "overflow",
  ],
  [[{ type: "error", code: "rate_limit_exceeded", message: "Slow down" }], "rate-limit"],
  [[{ type: "error", error: { type: "insufficient_quota", message: "Pay" } }], "credit"],
])("a finished call followed by %j is a failure", async (ending, failure) => {
  const server = await modelOn([{ events: [{ type: "response.output_item.done", item: CALL }, ...ending] }], OPENAI);
  expect((await server.failure()).failure).toBe(failure);
});

const USE_RESPONSES = refusal(400, "Function tools with reasoning_effort are not supported. Use /v1/responses.", {
  param: "reasoning_effort",
});
const NO_ROUTE = refusal(404, "Resource not found");
const NOT_FOR_MODEL = refusal(400, "The operation does not work with the specified model.", {
  code: "OperationNotSupported",
});
const effortsOf = (requests) => requests.map((request) => request.reasoning_effort ?? request.reasoning);

test("Azure starts on the Responses API with the user's effort, and with no cap to charge against its quota", async () => {
  const { ask, requests, received } = await modelOn([DONE], { provider: "azure", effort: "high" });
  await ask();
  expect(received.map(({ path }) => path)).toEqual(["/v1/responses"]);
  expect(requests[0].reasoning).toEqual({ effort: "high" });
  expect(JSON.stringify(requests[0])).not.toMatch(/max_\w*tokens/);
});

test.each([NO_ROUTE, NOT_FOR_MODEL])(
  "Azure falls back to Chat Completions, once, after $body.error.message",
  async (refused) => {
    const { ask, requests } = await modelOn(({ input }) => (input ? refused : { text: "Done" }), {
      provider: "azure",
      effort: "high",
    });
    await ask();
    await ask();
    expect(effortsOf(requests)).toEqual([{ effort: "high" }, "high", "high"]);
    expect(JSON.stringify(requests)).not.toMatch(/max_\w*tokens/);
  },
);

test.each([USE_RESPONSES, NOT_FOR_MODEL])(
  "a gateway is tried on the Responses API before reasoning is given up (%#)",
  async (refused) => {
    const respond = ({ input, reasoning_effort }) =>
      input ? DONE : reasoning_effort === "none" ? { text: "Dull" } : refused;
    const { ask, requests } = await modelOn(respond, { effort: "high" });
    expect(await ask()).not.toHaveProperty("warnings");
    await ask();
    expect(effortsOf(requests)).toEqual(["high", { effort: "high" }, { effort: "high" }]);
  },
);

test.each([
  [undefined, /setting is left out/],
  ["none", /reasoning turned off/],
])("one without it gets the effort %s that it takes, and the user is warned once", async (taken, warning) => {
  const respond = ({ input, reasoning_effort }) =>
    input ? NO_ROUTE : reasoning_effort === taken ? { text: "Done" } : USE_RESPONSES;
  const { ask } = await modelOn(respond, { effort: "high" });
  expect((await ask()).warnings).toEqual([expect.stringMatching(warning)]);
  expect(await ask()).not.toHaveProperty("warnings");
});

test("commentary is no part of the answer, and each phase goes back though there was no reasoning", async () => {
  const output = [
    { ...outputText("Let me see."), phase: "commentary" },
    { ...outputText("It is 4."), phase: "final_answer" },
  ];
  const { ask, requests } = await modelOn([responded(output.map((item) => ({ ...item, id: "msg" }))), DONE], OPENAI);
  const reply = await ask();
  await ask([user("Go"), assistant(reply), user("On")]);
  expect([reply.text, requests[1].input.slice(1, -1)]).toEqual(["It is 4.", output]);
});
