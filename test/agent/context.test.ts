import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { smallModel } from "../support/harness.ts";
import { call, calls, script, speakerOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const imageCount = (body) => body.split("data:image/png").length - 1;

function expectPairs({ messages }) {
  const called = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(messages.filter(({ role }) => role === "tool").map(({ tool_call_id }) => tool_call_id)).toEqual(called);
}

test("each request of a 20-turn run begins with the bytes of the one before", async () => {
  const turn = (index) =>
    index % 3 === 0
      ? calls(write(`Model!A${index + 6}`, [[`Note ${index}`]]))
      : calls(call("inspect_workbook", { scope: "sheet", sheet: "Model" }));
  const app = await harness({ main: Array.from({ length: 19 }, (_, index) => turn(index)) });
  await app.ask("Work.");
  const bodies = app.server.bodies.filter((body) => speakerOf(JSON.parse(body)) !== "reviewer");
  expect(bodies.length).toBe(21);
  for (const [index, body] of bodies.slice(1).entries())
    expect(body.startsWith(bodies[index].slice(0, -"]}".length))).toBe(true);
});

test("the system prompt and the tool definitions stay under 6,000 tokens", async () => {
  const app = await harness();
  await app.ask("Hello.");
  const [{ messages, tools }] = app.server.requests;
  expect(countTokens(messages[0].content + JSON.stringify(tools))).toBeLessThan(6000);
});

test("old screenshots leave the context seldom, and all at once", async () => {
  const app = await harness({ main: Array.from({ length: 22 }, () => calls(call("screenshot", { range: "Model" }))) });
  await app.ask("Look.");
  await app.ask("Something else.");
  expect(app.server.bodies.map(imageCount)).toEqual([...Array(21).keys(), 1, 2, 2]);
  expect(app.heardBy("main")).toContain("No longer attached: screenshot of Model!A1:C4");
});

test.each([
  ["the output limit", { ...calls(write("Model!A9", [["Cut"]])), fault: "length" }, "smaller parts", "length"],
  ["an unreadable call", { events: [{ error: "error parsing tool call" }] }, "could not read a tool call", "bad-call"],
])("after %s the model is told, and goes on, twice in a row at most", async (_, cut, told, failure) => {
  const app = await harness({ main: [cut, cut, calls(write("Model!A6", [["Part"]])), "Done.", cut, cut, cut] });
  await app.ask("Write.");
  expect([await app.value("Model!A6"), await app.cell("Model!A9")]).toEqual(["Part", undefined]);
  expect(app.heardBy("main")).toContain(told);
  await app.ask("More.");
  expect(app.entries("notice").at(-1)).toMatchObject({ failure, resume: "retry" });
  expect(app.requestsOf("main")).toHaveLength(7);
});

test("an archivist that gives no notes is not taken to mean that nothing happened", async () => {
  const overflow = { status: 400, body: { error: { message: "This exceeds the context window." } } };
  const app = await harness({ main: ["An answer.", overflow, "Another."], archivist: "" });
  await app.ask("One.");
  await app.ask("Two.");
  expect(app.heardBy("main")).toContain("No notes could be made");
});

test("compaction goes by the model's context size, and keeps skills, memory, the plan and call pairs", async () => {
  const filler = (index) => ({ text: `Thought ${index}. ${"padding ".repeat(1500)}`, ...calls(call("get_selection")) });
  const plan = calls(call("submit_plan", { title: "The open plan", steps: ["Add the tax row"] }));
  const main = [
    calls(call("load_skill", { name: "verification" })),
    plan,
    ...Array.from({ length: 12 }, (_, index) => filler(index)),
  ];
  const routes = { "/v1/models": { data: [{ id: "small", context_length: 24_000 }] } };
  const app = await harness(
    { main, archivist: "THE NOTES" },
    { snapshot: { ...smallModel(), parts: { memory: "- Figures are in euros." } }, server: { routes } },
  );
  await app.assistant.setup.save({
    ...app.assistant.setup.settings.get(),
    model: { ...app.server.choice, model: "small" },
  });
  await app.ask("Plan tax.");
  await app.ask("Think it over once more.");
  expect(app.entries("compaction").length).toBeGreaterThan(0);
  const heard = app.heardBy("main");
  for (const kept of [
    "THE NOTES",
    "Structural integrity",
    "Figures are in euros.",
    "Add the tax row",
    "Think it over once more.",
    "Thought 11.",
    "Plan mode is on",
  ])
    expect(heard).toContain(kept);
  expect(heard).not.toContain("Thought 0.");
  for (const request of app.requestsOf("main")) expectPairs(request);
});

test("a context overflow compacts and retries", async () => {
  const overflow = { status: 400, body: { error: { message: "This model's maximum context length is 8192 tokens." } } };
  const scripted = script({ main: [{ text: "LONG ".repeat(3000), ...calls(call("get_selection")) }, "Answered."] });
  const app = await harness((request) =>
    speakerOf(request) === "main" && JSON.stringify(request).includes("LONG LONG") ? overflow : scripted(request),
  );
  await app.ask("The question.");
  expect(app.entries("reply").at(-1).text).toBe("Answered.");
  expect(app.heardBy("main")).toContain("The question.");
  expect(app.entries("notice")).toEqual([]);
});
