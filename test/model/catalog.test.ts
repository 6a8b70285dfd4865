import { describe, expect, test } from "vitest";
import { mainPrompt } from "../../src/assistant/engine/main-prompt.ts";
import { listModels } from "../../src/model/catalog.ts";
import { testConnection } from "../../src/model/connection-test.ts";
import { PROVIDERS, providerFor } from "../../src/model/providers.ts";
import { addUsage } from "../../src/model/usage.ts";
import { chunk } from "../support/model-server.ts";
import { modelOn, rawServer, refusal } from "./harness.ts";

const list = (entry = {}) => ({ "/v1/models": { data: [{ id: "scripted", ...entry }] } });
const PRICED = list({ pricing: { prompt: "0.000003", completion: "0.000015", input_cache_read: "0.0000003" } });

test.each([
  ["openai", list(), {}],
  ["gemini", list({ id: "models/scripted" }), {}],
  ["custom", list({ max_model_len: 4096 }), { contextTokens: 4096 }],
  ["openrouter", PRICED, { price: { input: 3, output: 15, cachedInput: 0.3 } }],
  ["openrouter", list({ pricing: { prompt: "0", completion: "0" } }), { price: { input: 0, output: 0 } }],
  ["openrouter", list({ pricing: { prompt: "-1", completion: "-1" } }), {}],
  [
    "openrouter",
    list({
      context_length: 9000,
      architecture: { input_modalities: ["text", "image"] },
      top_provider: { max_completion_tokens: null },
    }),
    { vision: true, contextTokens: 9000 },
  ],
  [
    "anthropic",
    list({ max_input_tokens: 9000, max_tokens: 800, capabilities: { image_input: { supported: true } } }),
    { vision: true, contextTokens: 9000, maxOutputTokens: 800 },
  ],
  [
    "ollama",
    { ...list(), "/api/show": { capabilities: ["tools"], model_info: { "llama.context_length": 9000 } } },
    { vision: false, contextTokens: 9000, mostContextTokens: 9000 },
  ],
  ["ollama", list(), { contextTokens: 32_768 }],
  [
    "lmstudio",
    {
      ...list(),
      "/api/v1/models": {
        models: [
          {
            key: "scripted",
            max_context_length: 99_000,
            loaded_instances: [{ config: { context_length: 9000 } }],
            capabilities: { vision: true },
          },
        ],
      },
    },
    { vision: true, contextTokens: 9000 },
  ],
  [
    "llamacpp",
    { ...list(), "/props": { modalities: { vision: false }, default_generation_settings: { n_ctx: 9000 } } },
    { vision: false, contextTokens: 9000 },
  ],
])("%s's metadata is read (%#)", async (provider, routes, facts) => {
  const { choice, model } = await modelOn([], { provider, routes });
  expect(await listModels(choice)).toEqual([{ id: "scripted", ...facts }]);
  expect(await model.facts()).toEqual({ id: "scripted", ...facts });
});

test("an endpoint without a list has no models to offer, and one that is down says so", async () => {
  const { choice, close, model } = await modelOn([]);
  expect(await listModels(choice)).toEqual([]);
  await close();
  await expect(listModels(choice)).rejects.toMatchObject({ name: "ModelError", failure: "unreachable" });
  expect(await model.facts()).toEqual({ id: "scripted" });
});

test("Azure's list, which is not of the user's deployments, is not offered", async () => {
  const { choice, received } = await modelOn([], { provider: "azure", routes: list() });
  expect([await listModels(choice), received]).toEqual([[], []]);
});

test("llama.cpp is recognised on any port", async () => {
  const routes = { ...list({ owned_by: "llamacpp" }), "/props": { default_generation_settings: { n_ctx: 9000 } } };
  expect((await (await modelOn([], { routes })).model.facts()).contextTokens).toBe(9000);
});

test("facts missed while the endpoint was failing are looked up again", async () => {
  const routes = {};
  const { failure, model } = await modelOn([refusal(401, "No")], { routes });
  await failure();
  Object.assign(routes, PRICED);
  expect((await model.facts()).price.input).toBe(3);
});

test("a list that does not come in time is asked for again before a cap goes without a price", async () => {
  let lists = 0;
  const baseUrl = await rawServer(
    undefined,
    (response) => lists++ > 0 && response.end(JSON.stringify(PRICED["/v1/models"])),
  );
  const { model } = await modelOn([], { provider: "deepseek", baseUrl });
  expect((await model.facts()).price).toBeUndefined();
  expect([await model.isPriced(new AbortController().signal), (await model.facts()).price.input]).toEqual([true, 3]);
});

test("an address names its provider", () => {
  for (const [id, { baseUrl }] of Object.entries(PROVIDERS)) expect(providerFor(baseUrl)).toBe(baseUrl ? id : "custom");
  expect(providerFor("https://acme.openai.azure.com/openai/v1/")).toBe("azure");
  expect(providerFor("https://api.openai.com.example/v1")).toBe("custom");
});

describe("cost", () => {
  const tokens = { inputTokens: 1000, cachedTokens: 400, outputTokens: 100 };
  const counts = { prompt_tokens: 1000, completion_tokens: 100 };

  test.each([
    ["is unknown without a price", {}, tokens, undefined],
    ["follows the listed price", PRICED, tokens, expect.closeTo(0.00342, 9)],
    ["is the endpoint's own figure where it gives one", PRICED, { ...tokens, cost: 0.5 }, 0.5],
  ])("%s", async (_, routes, usage, cost) => {
    const { ask } = await modelOn([{ text: "Done", usage }], { routes });
    expect((await ask()).usage).toEqual({ ...tokens, cost });
  });

  test.each([
    [{ ...counts, prompt_cache_hit_tokens: 64 }, { cachedTokens: 64 }],
    [{ ...counts, total_tokens: 1500 }, { outputTokens: 500 }],
    [{ ...counts, cost: 1, is_byok: true, cost_details: { upstream_inference_cost: 20 } }, { cost: 21 }],
  ])("%j is read, once however often it is sent", async (usage, expected) => {
    const { ask } = await modelOn([
      {
        events: [
          { ...chunk({ content: "A" }), usage },
          { ...chunk({}, "stop"), usage },
        ],
      },
    ]);
    expect((await ask()).usage).toMatchObject({ inputTokens: 1000, ...expected });
  });

  test("includes attempts that failed", async () => {
    const usage = { ...tokens, cost: 1 };
    const { ask, failure } = await modelOn([
      { usage },
      { text: "Done", usage },
      { text: "Long", fault: "length", usage },
    ]);
    expect((await ask()).usage).toMatchObject({ inputTokens: 2000, cost: 2 });
    expect((await failure()).usage).toEqual(usage);
  });

  test("of a sum is unknown if a part's is", () => {
    expect(addUsage({ ...tokens, cost: 1 }, tokens)).toStrictEqual({
      inputTokens: 2000,
      cachedTokens: 800,
      outputTokens: 200,
    });
  });
});

describe("the connection test", () => {
  const confirm = (colour) => ({ calls: [{ name: "confirm_connection", arguments: { colour } }] });
  const tested = ({ choice }) => testConnection(choice, mainPrompt());

  test("sends the real tools and an image, forces no call, and reports context, vision and price", async () => {
    const routes = list({ ...PRICED["/v1/models"].data[0], context_length: 32_000 });
    const server = await modelOn([confirm("Green")], { routes });
    expect(await tested(server)).toEqual({
      isFit: true,
      message: "Connected. scripted can call tools.",
      details: [expect.stringContaining("32,000 tokens"), "Vision: yes.", expect.stringContaining("$3 in and $15 out")],
    });
    expect(server.bodies[0]).toMatch(/"write_range".*data:image\/png/);
    expect(server.requests[0]).not.toHaveProperty("tool_choice");
  });

  test.each([
    ["refuses the image", [refusal(400, "image input is not supported"), confirm("none")], "Vision: no."],
    ["ignores the image", [confirm("none")], "Vision: not shown."],
  ])("tells of a model that %s, and of what is not stated", async (_, script, vision) => {
    const { details } = await tested(await modelOn(script));
    expect(details).toEqual(
      ["Context: not stated", vision, "Price: not stated"].map((text) => expect.stringContaining(text)),
    );
  });

  test("warns of a model that only talks, and of a small context", async () => {
    const report = await tested(await modelOn([{ text: "ready" }], { routes: list({ context_length: 8192 }) }));
    expect(report).toMatchObject({ isFit: false, message: expect.stringContaining("did not call") });
    expect(report.details[0]).toMatch(/8,192 tokens.*too small/);
  });

  test("fails without keeping the user waiting", async () => {
    const server = await modelOn([refusal(503, "Busy")]);
    await expect(tested(server)).rejects.toMatchObject({ failure: "server" });
    expect(server.requests).toHaveLength(1);
  });
});
