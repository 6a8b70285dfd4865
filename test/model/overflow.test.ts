import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { mainPrompt } from "../../src/assistant/engine/main-prompt.ts";
import { leastTokens, tokensOf } from "../../src/model/tokens.ts";
import { assistant, modelOn, refusal, user } from "./harness.ts";

const counting = (inputTokens) => ({ text: "Done", usage: { inputTokens, outputTokens: 1 } });
const rows = (line) => Array.from({ length: 300 }, (_, row) => line(row + 1)).join("\n");
const TEXTS = {
  prose: mainPrompt().system,
  formulas: rows((row) => `C${row}:H${row} =IF(B${row}>0,SUM(Inputs!$B$4:B${row})*(1+$C$2),0) → ${row * 1234.567}`),
  figures: rows((row) => `${row} | ${row * 7919} | ${(row / 7).toFixed(4)} | 2027-03-${row % 28}`),
  german: rows(() => "Die Umsatzerlöse abzüglich der Herstellungskosten ergeben das Bruttoergebnis."),
  japanese: rows(() => "売上高から売上原価を差し引いたものが売上総利益です。"),
};

test.each(Object.entries(TEXTS))(
  "for %s, a real tokenizer counts near our estimate, and above our least",
  (_, text) => {
    const counted = countTokens(text);
    expect(tokensOf(text) / counted).toBeGreaterThan(0.75);
    expect(tokensOf(text) / counted).toBeLessThan(1.35);
    expect(leastTokens({ system: text, tools: [], messages: [] })).toBeLessThan(counted);
  },
);

test.each([512, 1000, 2048, 4096])("a server that counts %i tokens of a long request has cut it", async (count) => {
  const { failure, model } = await modelOn([counting(count)]);
  const error = await failure([user(TEXTS.prose)], mainPrompt());
  expect(error).toMatchObject({ failure: "overflow", usage: { inputTokens: count } });
  expect(error.message).toMatch(new RegExp(`read only ${count} of about \\d+ tokens.*context of 16000`));
  expect(error.message).not.toContain("new conversation");
  expect((await model.facts()).contextTokens).toBe(count);
});

test.each([0, 1, 4500])("a count of %i is no sign of a cut", async (count) => {
  const { ask } = await modelOn([counting(count)]);
  expect((await ask([user("hi")], mainPrompt())).text).toBe("Done");
});

test("the size that an overflow names is kept, until a request shows that it has been raised", async () => {
  const overflow = refusal(
    400,
    "request (9016 tokens) exceeds the available context size (8192 tokens), try increasing it",
  );
  const { ask, failure, model } = await modelOn([overflow, counting(9016)]);
  expect((await failure([user("Go"), assistant({ text: "Gone" }), user("On")])).message).toContain("new conversation");
  expect((await model.facts()).contextTokens).toBe(8192);
  await ask();
  expect((await model.facts()).contextTokens).toBeUndefined();
});

test("that size is also given up once the server lists another", async () => {
  const props = { default_generation_settings: { n_ctx: 8192 } };
  const overflow = refusal(400, "request (9016 tokens) exceeds the available context size (8192 tokens)");
  const { failure, model } = await modelOn([overflow], { provider: "llamacpp", routes: { "/props": props } });
  await failure();
  props.default_generation_settings.n_ctx = 32_768;
  expect((await model.facts()).contextTokens).toBe(32_768);
});

test.each([
  refusal(429, "Request too large for gpt on tokens per min (TPM): Limit 30000, Requested 64050."),
  refusal(400, "This endpoint's maximum context length is 30000 tokens. However, you requested about 64050 tokens"),
])("a request that only its cap puts over a limit gets a smaller cap (%#)", async (refused) => {
  const { ask, requests } = await modelOn(({ max_tokens }) => (max_tokens > 29_000 ? refused : counting(1)), {
    provider: "openrouter",
  });
  await ask();
  await ask();
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([64_000, 7500, 7500]);
});

test("a request that cannot fit a known context is not sent", async () => {
  const { failure, requests } = await modelOn([counting(1)], { contextTokens: 2048 });
  expect([(await failure(undefined, mainPrompt())).failure, requests]).toEqual(["overflow", []]);
});

test("a reply that runs into the end of the context is an overflow", async () => {
  const { failure } = await modelOn([{ ...counting(15_900), fault: "length" }], { contextTokens: 16_000 });
  expect((await failure()).failure).toBe("overflow");
});

test.each([
  ["a reply", { text: "Done" }, 8192, "Done"],
  ["an empty reply", { text: "" }, 4096, "overflow"],
  ["an empty body", { events: [] }, 4096, "overflow"],
])("LM Studio's context is read again once %s has loaded the model", async (_, step, loaded, outcome) => {
  const listed = { key: "scripted", max_context_length: 262_144, loaded_instances: [] };
  const load = () => {
    listed.loaded_instances = [{ config: { context_length: loaded } }];
    return step;
  };
  const { ask, model } = await modelOn(load, {
    provider: "lmstudio",
    routes: { "/api/v1/models": { models: [listed] } },
  });
  const ended = await ask(undefined, mainPrompt()).catch((error) => error);
  expect([ended.text ?? ended.failure, (await model.facts()).contextTokens]).toEqual([outcome, loaded]);
});
