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

const ROUTED = { reasoning: { effort: "low" }, max_tokens: 64_000, session_id: expect.any(String), transforms: [] };

test.each([
  ["custom", "any", { reasoning_effort: "low" }],
  ["deepseek", "any", { reasoning_effort: "low", max_tokens: 64_000 }],
  ["openrouter", "maker/any", ROUTED],
  ["openrouter", "anthropic/claude-any", { ...ROUTED, cache_control: { type: "ephemeral" } }],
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
  [{ context_length: 200_000 }, 64_000],
])("the cap fits a model with %j", async (entry, cap) => {
  const routes = { "/v1/models": { data: [{ id: "scripted", ...entry }] } };
  const { ask, requests } = await modelOn([DONE], { provider: "openrouter", routes });
  await ask();
  expect(requests[0].max_tokens).toBe(cap);
});

test.each([
  ["max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
  ["max_tokens", "max_tokens is not supported"],
  ["stream_options", "Extra inputs are not permitted: stream_options"],
])("a refused %s is given up for good", async (field, message) => {
  const { ask, requests } = await modelOn((request) => (request[field] ? refusal(400, message) : DONE), {
    provider: "deepseek",
  });
  await ask();
  await ask();
  expect(requests.map((request) => field in request)).toEqual([true, false, false]);
});

test("a cap above the model's limit is lowered to the limit that the refusal names", async () => {
  const refused = refusal(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]");
  const { ask, requests } = await modelOn(({ max_tokens }) => (max_tokens > 8192 ? refused : DONE), {
    provider: "deepseek",
  });
  await ask();
  await ask();
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([64_000, 8192, 8192]);
});

test("OpenRouter is told not to compress the prompt of a model that it would compress it for", async () => {
  const routes = { "/v1/models": { data: [{ id: "scripted", context_length: 8192 }] } };
  const { ask, requests } = await modelOn([DONE], { provider: "openrouter", routes });
  await ask();
  expect(requests[0]).toMatchObject({ transforms: [], plugins: [{ id: "context-compression", enabled: false }] });
});

describe("headers", () => {
  const BEARER = { authorization: `Bearer ${KEY}` };
  const NODE_OWN = /^(host|connection|accept.*|sec-fetch-mode|user-agent|content-length)$/;
  const sent = ({ headers }) => Object.fromEntries(Object.entries(headers).filter(([name]) => !NODE_OWN.test(name)));

  test.each([
    ["gemini", BEARER],
    ["ollama", BEARER],
    ["openrouter", { ...BEARER, "x-openrouter-title": "Crossfoot" }],
    [
      "anthropic",
      { "x-api-key": KEY, "anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true" },
    ],
  ])("%s gets only those that it needs, and a pasted key is trimmed", async (provider, own) => {
    const { ask, received } = await modelOn([DONE], { provider, apiKey: ` ${KEY}\n` });
    await ask();
    for (const request of received) {
      expect(sent(request)).toEqual({ "content-type": "application/json", ...own });
    }
  });

  test.each(["custom", "openai", "anthropic", "ollama"])("%s gets nothing from the environment", async (provider) => {
    const elsewhere = await modelOn([DONE]);
    for (const maker of ["OPENAI", "ANTHROPIC", "OLLAMA"]) {
      for (const name of ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "PROFILE"])
        vi.stubEnv(`${maker}_${name}`, "ambient");
      for (const name of ["BASE_URL", "HOST"]) vi.stubEnv(`${maker}_${name}`, elsewhere.baseUrl);
      vi.stubEnv(`${maker}_CUSTOM_HEADERS`, "x-ambient: 1");
    }
    const { ask, received } = await modelOn([DONE], { provider, apiKey: "" });
    expect((await ask()).text).toBe("Done");
    expect(JSON.stringify(received)).not.toMatch(/ambient|authorization|x-api-key|stainless/i);
    expect(elsewhere.received).toEqual([]);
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
    const { ask, requests } = await modelOn([DONE]);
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
    const [no, large] = [refusal(400, "No"), refusal(400, "image exceeds 5 MB maximum")];
    const { ask, failure } = await modelOn([no, no, no, large, DONE]);
    expect((await failure(PICTURED)).failure).toBe("refused");
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
  });

  test("get through a passing refusal that gives no cause", async () => {
    const { ask } = await modelOn([refusal(400, "Provider returned error"), DONE]);
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
  });

  test.each([
    ["that gives no cause", [], "content must be a string"],
    ["once the model has taken one", [DONE], "Invalid image data"],
  ])("are left out of that request alone after a refusal %s", async (_, earlier, words) => {
    const { ask, model } = await modelOn([...earlier, refusal(400, words), refusal(400, words), DONE]);
    if (earlier.length > 0) await ask(PICTURED);
    expect((await ask(PICTURED)).imagesDropped).toBe(true);
    expect((await ask(PICTURED)).imagesDropped).toBe(false);
    expect((await model.facts()).vision).toBeUndefined();
  });

  test.each([
    ["At most 5 image(s) may be provided in one request.", 5],
    ["Exceeded maximum number of images (6) allowed in the request.", 6],
    ["Too many images", 4],
  ])("are sent in smaller numbers after %j", async (words, most) => {
    const count = (request) => JSON.stringify(request).split("data:image").length - 1;
    const { ask, model, requests } = await modelOn((request) => (count(request) > most ? refusal(400, words) : DONE));
    const reply = await ask([
      user("Old", Array(6).fill(IMAGE)),
      assistant({ text: "Seen" }),
      user("New", [IMAGE, IMAGE]),
    ]);
    expect([reply.imagesDropped, requests.map(count)]).toEqual([false, [8, most]]);
    expect(await model.facts()).toEqual({ id: "scripted", maxImages: most });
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
    if (!request.stream_options) return { calls: [{ name: "read", arguments: { turn } }] };
    return { events: [chunk({ reasoning_content: `Turn ${turn}`, tool_calls: [{ function: made }] }, "stop")] };
  };
  const { ask, bodies: marked } = await modelOn(respond, { provider, model: "anthropic/claude-any" });
  const messages = [user("Go")];
  for (let turn = 0; turn < 20; turn++) {
    const reply = await ask(messages);
    messages.push(assistant(reply), result(reply.calls[0].id, turn % 3 ? [] : [IMAGE]));
    if (turn % 6 === 0) messages.push(user("Also"));
  }
  // A breakpoint is no part of what is cached, and Anthropic's SDK puts `stream` last.
  const bodies = marked.map((body) => body.replace(/,"cache_control":{"type":"ephemeral"}|,"stream":true/g, ""));
  expect(bodies).toHaveLength(20);
  for (let turn = 1; turn < 20; turn++) {
    const before = bodies[turn - 1].replace(/[\]}]+$/, "");
    expect(bodies[turn].slice(0, before.length)).toBe(before);
  }
});
