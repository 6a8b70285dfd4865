import { afterEach, describe, expect, test, vi } from "vitest";
import { PROVIDER_IDS } from "../../src/model/choice.ts";
import { connect } from "../../src/model/connect.ts";
import { chunk } from "../support/model-server.ts";
import { assistant, call, IMAGE, KEY, modelOn, refusal, responded, result, user } from "./harness.ts";

const DONE = { text: "Done" };
const PICTURED = [user("Go"), assistant({ calls: [call("a"), call("b")] }), result("a", [IMAGE]), result("b")];
const roles = ({ messages }) => messages.map(({ role }) => role).join(" ");
const hasImage = (request) => JSON.stringify(request).includes("image_url");

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["custom", "any", { reasoning_effort: "low" }],
  ["azure", "any", { reasoning_effort: "low", max_completion_tokens: 32_000 }],
  ["anthropic", "any", { reasoning_effort: "low", max_tokens: 32_000 }],
  ["ollama", "any", { reasoning_effort: "low", max_tokens: 32_000 }],
  ["openrouter", "maker/any", { reasoning: { effort: "low" }, max_tokens: 32_000, session_id: expect.any(String) }],
  [
    "openrouter",
    "anthropic/claude-any",
    {
      reasoning: { effort: "low" },
      max_tokens: 32_000,
      session_id: expect.any(String),
      cache_control: { type: "ephemeral" },
    },
  ],
])("%s with %s gets these settings and no others", async (provider, model, expected) => {
  const { ask, requests } = await modelOn([DONE], { provider, model, effort: "low" });
  await ask();
  const { messages: _, tools: __, ...settings } = requests[0];
  expect(settings).toEqual({ model, stream: true, stream_options: { include_usage: true }, ...expected });
});

test("no effort and no empty tool list are sent", async () => {
  const { ask, requests } = await modelOn([DONE]);
  await ask(undefined, { tools: [] });
  expect(Object.keys(requests[0])).toEqual(["model", "stream", "stream_options", "messages"]);
});

test.each([
  [{ top_provider: { max_completion_tokens: 4096 } }, 4096],
  [{ context_length: 32_000 }, 8000],
])("the cap fits a model with %j", async (entry, cap) => {
  const routes = { "/v1/models": { data: [{ id: "scripted", ...entry }] } };
  const { ask, requests } = await modelOn([DONE], { provider: "openrouter", routes });
  await ask();
  expect(requests[0].max_tokens).toBe(cap);
});

test.each([
  ["max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
  ["max_tokens", "max_tokens: 32000 > 8192, which is the maximum allowed"],
  ["stream_options", "Extra inputs are not permitted: stream_options"],
])("a refused %s is given up for good", async (field, message) => {
  const { ask, requests } = await modelOn((request) => (request[field] ? refusal(400, message) : DONE), {
    provider: "anthropic",
  });
  await ask();
  await ask();
  expect(requests.map((request) => field in request)).toEqual([true, false, false]);
});

describe("headers", () => {
  const NODE_OWN = /^(host|connection|accept.*|sec-fetch-mode|user-agent|content-length)$/;
  const sent = ({ headers }) => Object.fromEntries(Object.entries(headers).filter(([name]) => !NODE_OWN.test(name)));

  test.each([
    ["gemini", {}],
    ["ollama", {}],
    ["openrouter", { "x-openrouter-title": "Crossfoot" }],
    [
      "anthropic",
      { "x-api-key": KEY, "anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true" },
    ],
  ])("%s gets only those that it needs, and a pasted key is trimmed", async (provider, own) => {
    const { ask, received } = await modelOn([DONE], { provider, apiKey: ` ${KEY}\n` });
    await ask();
    for (const request of received) {
      expect(sent(request)).toEqual({ "content-type": "application/json", authorization: `Bearer ${KEY}`, ...own });
    }
  });

  test("nothing comes from the environment", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-ambient: 1");
    const { ask, received } = await modelOn([DONE], { apiKey: "" });
    await ask();
    expect(received.map(sent)).toEqual(Array(2).fill({ "content-type": "application/json" }));
  });
});

test.each([
  ["/", "/v1/chat/completions"],
  ["/chat/completions ", "/v1/chat/completions"],
  ["?api-version=preview", "/v1/chat/completions?api-version=preview"],
])("a base URL that ends in %j works", async (ending, path) => {
  const { choice, received } = await modelOn([DONE]);
  const request = { system: "", messages: [user("Go")], tools: [], signal: new AbortController().signal };
  await connect({ ...choice, baseUrl: choice.baseUrl + ending }).ask(request);
  expect(received.at(-1).path).toBe(path);
});

describe("history", () => {
  test("a call with invalid arguments or name goes back as valid ones", async () => {
    const { ask, requests } = await modelOn([DONE], { provider: "ollama" });
    await ask([user("Go"), assistant({ calls: [{ id: "a", name: "my.tool", arguments: '{"a":' }] }), result("a")]);
    const { name, arguments: args } = requests[0].messages[2].tool_calls[0].function;
    expect([name, JSON.parse(args)]).toEqual(["my_tool", { invalid_json: '{"a":' }]);
  });

  test("an empty assistant turn is left out, and a trailing one is not left to be continued", async () => {
    const { ask, requests } = await modelOn([DONE], { provider: "llamacpp" });
    await ask([user("Go"), assistant({ text: " " }), user("Well?"), assistant({ text: "Yes" })]);
    expect(roles(requests[0])).toBe("system user user assistant user");
  });
});

describe("images", () => {
  test("follow all the tool results, in a user message", async () => {
    const { ask, requests } = await modelOn([DONE]);
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
    expect(roles(requests[0])).toBe("system user assistant tool tool user");
    expect(requests[0].messages.at(-1).content).toEqual([
      { type: "text", text: "From the result of tool call a:" },
      { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
    ]);
  });

  test.each([
    ["mistral-large", 1],
    ["house-model", 2],
  ])("wait for an assistant turn on a Mistral backend named %s", async (model, attempts) => {
    const refused = refusal(400, "Unexpected role 'user' after role 'tool'");
    const { ask, requests } = await modelOn((request) => (roles(request).includes("tool user") ? refused : DONE), {
      model,
    });
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
    expect(requests).toHaveLength(attempts);
  });

  test.each([
    refusal(400, "unknown variant `image_url`, expected `text`"),
    refusal(404, "No endpoints found that support image input"),
    refusal(500, "image input is not supported - hint: you may need to provide the mmproj"),
    refusal(500, "this model is missing data required for vision"),
    refusal(422, "content must be a string"),
  ])("are dropped for good after $body.error.message", async (refused) => {
    const { ask, model, requests } = await modelOn((request) => (hasImage(request) ? refused : DONE));
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect((await ask()).imagesDropped).toBe(false);
    expect(requests.map(hasImage)).toEqual([true, false, false, false]);
    expect(requests[1].messages[3].content).toContain("image was left out");
    expect((await model.facts()).vision).toBe(false);
  });

  test("are not blamed for a refusal that outlives them, nor the model for one large image", async () => {
    const large = refusal(400, "image exceeds 5 MB maximum");
    const { ask, failure } = await modelOn([refusal(400, "No"), refusal(400, "No"), large, DONE]);
    expect((await failure(PICTURED)).failure).toBe("refused");
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
  });

  test("are never sent to a model listed without vision", async () => {
    const routes = { "/v1/models": { data: [{ id: "scripted", architecture: { input_modalities: ["text"] } }] } };
    const { ask, requests } = await modelOn([DONE], { routes });
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect(requests.map(hasImage)).toEqual([false]);
  });
});

test.each(PROVIDER_IDS)("%s: each request of 20 begins with the bytes of the one before", async (provider) => {
  const respond = (request, turn) => {
    const made = { name: "read", arguments: turn % 4 ? `{"turn": ${turn}}` : "{broken" };
    if (request.input)
      return responded([
        { type: "reasoning", encrypted_content: "E" },
        { type: "function_call", ...made },
      ]);
    return { events: [chunk({ reasoning_content: `Turn ${turn}`, tool_calls: [{ function: made }] }, "stop")] };
  };
  const { ask, bodies } = await modelOn(respond, { provider, model: "anthropic/claude-any" });
  const messages = [user("Go")];
  for (let turn = 0; turn < 20; turn++) {
    const reply = await ask(messages);
    messages.push(assistant(reply), result(reply.calls[0].id, turn % 3 ? [] : [IMAGE]));
    if (turn % 6 === 0) messages.push(user("Also"));
  }
  expect(bodies).toHaveLength(20);
  for (let turn = 1; turn < 20; turn++) {
    const before = bodies[turn - 1].slice(0, -"]}".length);
    expect(bodies[turn].slice(0, before.length)).toBe(before);
  }
});
