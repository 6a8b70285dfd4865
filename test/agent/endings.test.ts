import { describe, expect, test } from "vitest";
import { until } from "../support/harness.ts";
import { call, calls, spawn, speakerOf, textOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const addMargin = calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]));
const read = calls(call("get_selection"));
const never = { text: "Half an ans", fault: "stall" };

async function stopWhen(app, ready) {
  app.chat.send({ text: "Go." });
  await ready();
  app.chat.stop();
  await app.chat.idle();
}

const asked = (app, speaker) => () => expect.poll(() => app.requestsOf(speaker).length).toBeGreaterThan(0);

async function resume(app) {
  app.chat.resume();
  await app.chat.idle();
}

describe("Stop", () => {
  test("keeps the text so far, which never passes for an answer", async () => {
    const app = await harness({ main: [never, "Hello."] });
    await stopWhen(app, () => until(app.chat.activity, ({ main }) => main?.draft));
    expect(app.entries("reply")).toMatchObject([{ text: expect.stringMatching(/^Half/), partial: true }]);
    await resume(app);
    expect(app.entries("reply").at(-1)).toMatchObject({ text: "Hello." });
  });

  test("closes an open card and the calls behind it, and the conversation goes on", async () => {
    const app = await harness(
      { main: [calls(write("Model!B2", [[1]]), call("get_selection"))] },
      { approveAll: false },
    );
    await stopWhen(app, app.waitingCard);
    app.chat.decide(app.entries("card")[0].id, { kind: "approve" });
    await app.ask("Carry on.");
    expect(app.entries("card")[0].status).toBe("stopped");
    expect(await app.value("Model!B2")).toBe(100);
    expect(app.server.requests.at(-1).messages.map(({ role }) => role)).toEqual([
      "system",
      "user",
      "assistant",
      "tool",
      "tool",
      "user",
    ]);
  });

  test("ends a sub-agent, and a question", async () => {
    const app = await harness({
      main: [calls(spawn(["explore", "Find"])), calls(call("ask_user", { question: "Which?" }))],
      explore: never,
    });
    await stopWhen(app, asked(app, "explore"));
    await stopWhen(app, () => until(app.chat.entries, () => app.entries("question").length));
    expect([app.entries("subagent")[0].ending, app.entries("question")[0].status]).toEqual(["stopped", "stopped"]);
  });

  test("in mid-review leaves the work not verified, and Continue verifies it", async () => {
    const app = await harness({ main: [addMargin], reviewer: [never] });
    await stopWhen(app, asked(app, "reviewer"));
    expect(app.verdict()).toMatchObject({ kind: "not-verified", reason: expect.stringContaining("stopped") });
    await resume(app);
    expect(app.verdict().kind).toBe("verified");
  });

  test("is no way round verification: the next run that writes answers for the stopped one too", async () => {
    const app = await harness({
      main: [calls(write("Model!B5", [["=1/0", 2]])), never, calls(write("Model!A5", [["Ratio"]]))],
    });
    await stopWhen(app, () => expect.poll(() => app.requestsOf("main").length).toBe(2));
    await app.ask("Just label it.");
    expect(app.verdict().kind).toBe("problems-remain");
  });
});

test("a run pauses at its turn limit, not verified, and Continue finishes it", async () => {
  const app = await harness({ main: [addMargin, read, read] }, { settings: { turnLimit: 2 } });
  await app.ask("Go.");
  expect(app.verdict().kind).toBe("not-verified");
  expect(app.entries("notice")).toMatchObject([
    { resume: "continue", text: expect.stringContaining("limit of 2 turns") },
  ]);
  await resume(app);
  expect(app.verdict().kind).toBe("verified");
});

test("the spending cap counts sub-agents, and /cost shows each one's share", async () => {
  const usage = { inputTokens: 6000, outputTokens: 10, cachedTokens: 400, cost: 0.4 };
  const app = await harness(
    { main: [{ ...calls(spawn(["explore", "Find"])), usage }], explore: { ...read, usage } },
    { settings: { spendingCap: 1 } },
  );
  await app.ask("Go.");
  expect(app.server.requests.map(speakerOf)).toEqual(["main", "explore", "explore"]);
  expect(app.entries("notice")[0]).toMatchObject({ resume: "continue", text: expect.stringContaining("$1.20") });
  await app.ask("/cost");
  expect(app.entries("notice")[1].text).toMatch(/Explore .*: 12,000 tokens in \(800 cached\), 20 out, \$0\.80/);
});

test("an unknown price is shown as unknown", async () => {
  const app = await harness({ main: { text: "Hi.", usage: { inputTokens: 10, outputTokens: 2 } } });
  await app.ask("Hello.");
  await app.ask("/cost");
  expect(app.entries("notice")[0].text).toContain("price unknown");
});

test("Retry after a failure loses nothing and repeats nothing", async () => {
  const app = await harness({ main: [addMargin, { status: 402 }] });
  await app.ask("Add a margin.");
  expect(app.entries("notice")).toMatchObject([{ tone: "error", failure: "credit", resume: "retry" }]);
  await resume(app);
  expect(app.server.bodies[2].startsWith(app.server.bodies[1].slice(0, -"]}".length))).toBe(true);
  expect([app.entries("card").length, app.verdict().kind]).toEqual([1, "verified"]);
});

test("an empty reply is reported, and does not pass for an answer", async () => {
  const app = await harness({ main: { text: "" } });
  await app.ask("Hello.");
  expect(app.entries("notice")).toMatchObject([{ tone: "error", resume: "retry" }]);
});

describe("a bad call", () => {
  test.each([
    [{ name: "write_range", arguments: '{"range": ' }, "not valid JSON"],
    [call("write_range", { range: "Model!B2", cells: [1, 2] }), "cells.0"],
    [call("format_range", { range: "Model!B2", numberFormat: "0" }), "Did you mean number_format?"],
    [call("delete_everything"), "is not one of your tools"],
  ])("goes back to the model with the remedy: %j", async (bad, remedy) => {
    const app = await harness({ main: [calls(bad)] });
    await app.ask("Go.");
    expect(textOf(app.server.requests[1].messages.at(-1))).toContain(remedy);
  });

  test("that is repeated stops the run", async () => {
    const app = await harness({ main: calls(write("Nowhere!A1", [[1]])) });
    await app.ask("Go.");
    expect(app.server.requests).toHaveLength(3);
    expect(app.entries("notice")[0].text).toContain("same failing write_range call");
  });
});

test("a message typed in mid-run joins at the next step", async () => {
  const app = await harness({ main: [calls(write("Model!B2", [[1]]))] }, { approveAll: false });
  app.chat.send({ text: "Change revenue." });
  const card = await app.waitingCard();
  app.chat.send({ text: "And say it in French." });
  expect(app.chat.queued.get()).toHaveLength(1);
  app.chat.decide(card.id, { kind: "approve" });
  await app.chat.idle();
  expect(app.server.requests).toHaveLength(2);
  expect(textOf(app.server.requests[1].messages.at(-1))).toBe("And say it in French.");
});
