import { expect, test } from "vitest";
import { modelKey } from "../../src/model/choice.ts";
import { call, calls, spawn, speakerOf } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const usage = { inputTokens: 100_000, outputTokens: 0 };
const read = { ...calls(call("get_selection")), usage };
const PRICED = { data: [{ id: "scripted", pricing: { prompt: "0.000003", completion: "0.000015" } }] };

const change = ({ assistant: { setup } }, changed) => setup.save({ ...setup.settings.get(), ...changed });
const lastNotice = (app) => app.entries("notice").at(-1);

async function resume({ chat }) {
  chat.resume();
  await chat.idle();
}

test("with no price, a cap pauses after the request that shows it, and Continue alone buys no more", async () => {
  const app = await harness({ main: read }, { settings: { spendingCap: 0.01 } });
  await app.ask("Go.");
  await resume(app);
  expect(app.server.requests).toHaveLength(1);
  expect(lastNotice(app)).toMatchObject({
    resume: "continue",
    unpriced: { id: "scripted", key: modelKey(app.server.choice) },
    text: expect.stringMatching(/no price for scripted.*--price.*--token-cap/),
  });
});

test("an endpoint whose replies never carry a cost is sent nothing", async () => {
  const app = await harness({ main: read }, { settings: { spendingCap: 1 } });
  await change(app, { model: { ...app.server.choice, provider: "deepseek" } });
  await app.ask("Go.");
  expect([app.server.requests.length, lastNotice(app).unpriced.id]).toEqual([0, "scripted"]);
});

test.each([
  ["a price", (key) => ({ stated: { [key]: { price: { input: 3, output: 15 } } } }), /spent \$0\.60.*cap of \$0\.50/],
  ["a cap in tokens", () => ({ tokenCap: 150_000 }), /used 200,000 tokens.*cap of 150,000/],
])("given %s, the run goes on as far as that allows", async (_, answer, reached) => {
  const app = await harness({ main: read }, { settings: { spendingCap: 0.5 } });
  await app.ask("Go.");
  await change(app, answer(lastNotice(app).unpriced.key));
  await resume(app);
  expect(app.server.requests).toHaveLength(3);
  expect(lastNotice(app).text).toMatch(reached);
});

test("a price entered for one address does not price the same id at another", async () => {
  const stated = { "scripted at http://localhost:11434/v1": { price: { input: 0, output: 0 } } };
  const app = await harness({ main: read }, { settings: { spendingCap: 1, stated } });
  await app.ask("Go.");
  expect(lastNotice(app).unpriced).toBeDefined();
});

test("a list that failed is asked for again, and its price covers the requests before it", async () => {
  const routes = { "/v1/models": { error: { code: 503, message: "Busy" } } };
  const mended = () => {
    routes["/v1/models"] = PRICED;
    return read;
  };
  const app = await harness({ main: mended }, { settings: { spendingCap: 0.5 }, server: { routes } });
  await app.ask("Go.");
  expect(app.server.requests).toHaveLength(2);
  expect(lastNotice(app).text).toContain("$0.60");
});

test("where the endpoint reports no usage, a cap goes by our own count", async () => {
  const app = await harness({ main: calls(call("get_selection")) }, { settings: { tokenCap: 1000 } });
  await app.ask("Go.");
  expect([app.server.requests.length, lastNotice(app).resume]).toEqual([1, "continue"]);
});

test("an unpriced Subagent model pauses a run whose own model is priced", async () => {
  const app = await harness(
    { main: { ...calls(spawn(["explore", "Find"])), usage }, explore: read },
    { settings: { spendingCap: 5 }, server: { routes: { "/v1/models": PRICED } } },
  );
  await change(app, { subagentModel: { ...app.server.choice, model: "second" } });
  await app.ask("Go.");
  expect(app.server.requests.map(speakerOf)).toEqual(["main", "explore"]);
  expect(lastNotice(app).unpriced.id).toBe("second");
});

test("compaction counts, and Continue does not pay for it again", async () => {
  const overflow = { status: 400, body: { error: { message: "This exceeds the context window." } } };
  const archivist = { text: "Notes.", usage };
  const app = await harness(
    { main: ["An answer.", overflow, "Another."], archivist },
    { settings: { tokenCap: 50_000 } },
  );
  await app.ask("One.");
  await app.ask("Two.");
  expect(lastNotice(app).text).toContain("100,000 tokens");
  await resume(app);
  expect(app.server.requests.map(speakerOf)).toEqual(["main", "main", "archivist", "main"]);
});
