import { expect, onTestFinished, test } from "vitest";
import { standingNotice } from "../../src/agent/entries.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, until } from "../support/harness.ts";
import { reloadablePane } from "../support/resumable.ts";
import { call, calls, review, script, speakerOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells } from "../support/workbooks.ts";

const stall = { text: "Half an ans", fault: "stall" };
const raise = calls(write("Model!B2", [[110, 132]]));
const read = calls(call("get_selection"));

async function reloadable(speakers, options) {
  const pane = await reloadablePane(script(speakers), options);
  onTestFinished(pane.close);
  return pane;
}

async function stalled(app, text, requests) {
  app.chat.send({ text });
  await expect.poll(() => app.server.requests.length).toBe(requests);
}

async function stop({ chat }) {
  chat.stop();
  await chat.idle();
}

async function resume({ chat }) {
  chat.resume();
  await chat.idle();
}

test("a Builder that the user sent goes on in its own thread, and does not write again", async () => {
  const app = await harness({ builder: [raise, { status: 401 }, "Raised."] });
  await app.ask("/builder raise revenue by 10%");
  await resume(app);
  expect(app.heardBy("builder")).toContain("Applied");
  expect([app.entries("subagent")[0].ending, app.entries("card").length]).toEqual(["finished", 1]);
  expect(app.requestsOf("main")).toEqual([]);
});

test("the cap pauses a sub-agent without failing it, and each Continue gets further", async () => {
  const usage = { inputTokens: 1, outputTokens: 1, cost: 2 };
  const explore = [{ ...read, usage }, { ...read, usage }, "Found."];
  const app = await harness({ explore }, { settings: { spendingCap: 1 } });
  await app.ask("/explore revenue");
  expect(app.entries("subagent")).toMatchObject([{ ending: "stopped" }]);
  await resume(app);
  await resume(app);
  expect(app.entries("subagent")).toMatchObject([{ ending: "finished", report: "Found." }]);
  expect(app.server.requests).toHaveLength(3);
});

test("so it does with /init, whose draft then reaches its card", async () => {
  const usage = { inputTokens: 1, outputTokens: 1, cost: 2 };
  const explore = [{ ...read, usage }, "- Years run across."];
  const app = await harness({ explore }, { settings: { spendingCap: 1 } });
  await app.ask("/init");
  expect(standingNotice(app.chat.entries.get())).toMatchObject({ tone: "warning", resume: "continue" });
  app.chat.resume();
  await app.waitingCard();
  expect(app.server.requests).toHaveLength(2);
});

test("/init offers nothing to save when Explore gives no report", async () => {
  const app = await harness({ explore: read });
  await app.ask("/init");
  expect([app.entries("card"), app.entries("notice").at(-1).text]).toEqual([
    [],
    expect.stringContaining("nothing to save"),
  ]);
});

test.each(["/explore revenue", "/init"])("after a reload, %s goes on in its role", async (command) => {
  const pane = await reloadable({ explore: [stall, "Found."] });
  await stalled(pane.app, command, 1);
  const app = await pane.reload();
  app.chat.resume();
  await until(app.chat.entries, () => app.entries("subagent")[0].ending === "finished");
  expect(app.server.requests.map(speakerOf)).toEqual(["explore"]);
});

test("after a reload, the review of a plan goes on", async () => {
  const plan = calls(call("submit_plan", { title: "Tax", steps: ["Add tax"] }));
  const pane = await reloadable({ main: [plan], reviewer: [stall, review()] });
  await pane.app.ask("Plan it.");
  pane.app.chat.reviewPlan(pane.app.entries("plan")[0].id);
  await expect.poll(() => pane.app.server.requests.length).toBe(2);
  const app = await pane.reload();
  await resume(app);
  expect(app.server.requests.map(speakerOf)).toEqual(["reviewer"]);
  expect(app.entries("plan")[0].review).toBeDefined();
});

test("Continue still works after /cost and a reload", async () => {
  const pane = await reloadable({ main: [stall, "Hello."] });
  await stalled(pane.app, "Hello.", 1);
  await stop(pane.app);
  await pane.app.ask("/cost");
  await pane.app.assistant.conversations.flush();
  const app = await pane.reload();
  await resume(app);
  expect(app.entries("reply").at(-1).text).toBe("Hello.");
});

test.each([
  ["a Reviewer that was refused", { reviewer: [{ status: 401 }] }, ["look", "reviewer", "reviewer"]],
  [
    "a Reviewer that met a rate limit",
    { reviewer: [{ status: 429, headers: { "retry-after": "3600" } }] },
    ["look", "reviewer", "reviewer"],
  ],
  ["a summary that failed", { look: [{ status: 401 }] }, ["look", "look", "reviewer"]],
])("%s is retried alone, with one round and one verdict", async (_, speakers, asked) => {
  const app = await harness({ main: [raise], ...speakers });
  await app.ask("Raise revenue to 110 and 132.");
  expect(standingNotice(app.chat.entries.get()).resume).toBe("retry");
  await resume(app);
  expect(app.server.requests.map(speakerOf)).toEqual(["main", "main", ...asked]);
  const shown = app.entries("summary").filter(({ superseded }) => !superseded);
  expect([app.entries("round").length, shown.map(({ verdict }) => verdict.kind)]).toEqual([1, ["verified"]]);
});

test.each([
  ["undoes it", (app) => app.assistant.changes.undo(app.entries("card")[0].change)],
  ["sends /undo", (app) => app.ask("/undo")],
  ["types the old figures back", (app) => app.workbook.enter([setCells("Model!B2", [[100, 120]])])],
])("the model is told that its change is gone when the user %s", async (_, revert) => {
  const app = await harness({ main: [raise], reviewer: [stall] });
  await stalled(app, "Raise it.", 4);
  await stop(app);
  await revert(app);
  await resume(app);
  expect(JSON.stringify(app.server.requests.at(-1))).toMatch(/no longer has these changes.*Write 2 cells/);
  expect(app.entries("summary").map(({ verdict }) => verdict.kind)).not.toContain("verified");
});

test("so it is when the workbook is reopened unsaved, whatever is asked next", async () => {
  const first = await reloadable({ main: [raise] });
  await first.app.ask("Raise it.");
  await first.app.assistant.conversations.flush();
  const { app } = await reloadable({}, { storage: first.storage, workbook: await localWorkbook(smallModel()) });
  await app.ask("Is it done?");
  expect(app.heardBy("main")).toMatch(/no longer has these changes.*Write 2 cells/);
});

test("a card that Stop closed comes back with no new request, unless the user has edited since", async () => {
  const app = await harness({ main: [raise, "I will read again."] }, { approveAll: false });
  app.chat.send({ text: "Raise it." });
  await app.waitingCard();
  await stop(app);
  app.chat.resume();
  await app.waitingCard();
  expect(app.server.requests).toHaveLength(1);
  await stop(app);
  await app.workbook.enter([setCells("Model!B2", [[105]])]);
  app.chat.setApproveAll(true);
  await resume(app);
  expect([await app.value("Model!B2"), app.heardBy("main")]).toEqual([105, expect.stringContaining("edited Model!B2")]);
});

test("what is typed while a question waits is its answer", async () => {
  const app = await harness({ main: [calls(call("ask_user", { question: "Which year?" }))] });
  app.chat.send({ text: "Go." });
  await until(app.chat.entries, () => app.entries("question").length);
  await app.ask("The second.");
  expect([app.entries("question")[0].answer, app.chat.queued.get()]).toEqual(["The second.", []]);
});

test.each([
  ["a misspelt insertion", call("edit_structure", { action: "insert_rowz", range: "Model!3:3" })],
  ["an insertion on no sheet", call("edit_structure", { action: "insert_rows", range: "Modell!3:3" })],
  ["a read", call("inspect_workbook", { scope: "sheet", sheet: "Nowhere" })],
])("once %s fails, the later writes of its message are skipped", async (_, failing) => {
  const app = await harness({
    main: [
      calls(write("Model!A9", [["Kept"]]), failing, write("Model!A3", [["Rent"]]), call("get_selection"), call("undo")),
    ],
  });
  await app.ask("Add rent.");
  expect(app.entries("call").map(({ outcome }) => outcome.status)).toEqual([
    "done",
    "failed",
    "stopped",
    "done",
    "stopped",
  ]);
  expect([await app.value("Model!A9"), await app.value("Model!A3")]).toEqual(["Kept", "Costs"]);
  expect(app.heardBy("main")).toContain("because an earlier call failed");
});
