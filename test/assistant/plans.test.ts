import { expect, test } from "vitest";
import { until } from "../support/harness.ts";
import { call, calls, concern, review, spawn, speakerOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const plan = (title = "Add a margin") =>
  call("submit_plan", { title, summary: "Profit over revenue.", steps: ["Write row 5", "Format it"] });
const addMargin = write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]);

async function press(app, button) {
  app.chat[button](app.entries("plan").at(-1).id);
  await app.chat.idle();
}

test("Plan mode is read-only for the agent and its Builder, even under Approve all", async () => {
  const app = await harness({
    main: [calls(addMargin, call("undo"), spawn(["builder", "Write it"]))],
    builder: [calls(addMargin)],
  });
  const before = await app.workbook.read();
  await app.ask("/plan");
  await app.ask("Add a margin.");
  expect(app.heardBy("builder")).toContain("Not applied: this is Plan mode");
  expect(await app.workbook.read()).toBe(before);
  expect(app.entries("card")).toEqual([]);
});

test("the agent can enter Plan mode, and cannot write or leave once it has", async () => {
  const app = await harness({
    main: [calls(call("enter_plan_mode"), addMargin), calls(call("exit_plan_mode"), call("undo")), "/work"],
  });
  await app.ask("Rework it.");
  expect(app.chat.mode.get()).toBe("plan");
  expect(await app.value("Model!B5")).toBe(null);
});

test("switching to Plan mode while a card is open keeps it from being applied", async () => {
  const app = await harness({ main: [calls(addMargin)] }, { approveAll: false });
  app.chat.send({ text: "Add a margin." });
  const card = await app.waitingCard();
  app.chat.setMode("plan");
  app.chat.decide(card.id, { kind: "approve" });
  await app.chat.idle();
  expect(await app.value("Model!B5")).toBe(null);
  expect(app.entries("card")).toMatchObject([{ status: "stopped", detail: expect.stringContaining("now Plan") }]);
});

test("submit_plan is taken once, and ends the run", async () => {
  const app = await harness({ main: calls(plan("First"), plan("Second")) });
  app.chat.setMode("plan");
  await app.ask("Plan it.");
  expect(app.server.requests).toHaveLength(1);
  expect(app.entries("plan")).toMatchObject([{ plan: { title: "First" }, status: "open" }]);
});

test("a plan is reviewed, revised and promoted, and its steps become the checklist", async () => {
  const progress = call("update_checklist", {
    steps: [
      { text: "Write row 5", status: "done" },
      { text: "Format it", status: "blocked" },
    ],
  });
  const app = await harness({
    main: [calls(plan()), calls(plan("Revised")), calls(addMargin, progress)],
    reviewer: [review([concern("Model!A5", "Say which margin.")])],
  });
  app.chat.setMode("plan");
  await app.ask("Add a margin row.");
  await press(app, "reviewPlan");
  expect(app.heardBy("reviewer")).toMatch(/Add a margin row\..*1\. Write row 5/s);
  expect(app.entries("plan")[0].review.concerns).toMatchObject([{ issue: "Say which margin." }]);
  await press(app, "revisePlan");
  expect(app.heardBy("main")).toContain("Say which margin.");
  await press(app, "promotePlan");
  expect(app.entries("plan").map(({ status }) => status)).toEqual(["superseded", "promoted"]);
  expect(app.entries("checklist").map(({ checklist }) => checklist.map(({ status }) => status))).toEqual([
    ["pending", "pending"],
    ["done", "blocked"],
  ]);
  expect(app.heardBy("reviewer")).toContain("The plan that they approved:\nRevised");
  expect([app.chat.mode.get(), app.verdict().kind]).toEqual(["work", "verified"]);
});

test("a plan review with no valid report says so", async () => {
  const app = await harness({ main: [calls(plan())], reviewer: "Fine by me." });
  await app.ask("Plan it.");
  await press(app, "reviewPlan");
  expect(app.entries("plan")[0]).toMatchObject({
    status: "open",
    review: undefined,
    reviewProblem: "The Reviewer gave no valid report.",
  });
});

test("/plan with a task runs the plan role, and shows its report as a plan", async () => {
  const app = await harness({
    plan: "# Add tax\n\nA flat rate.\n\n1. Put the rate in B7\n   as an input.\n2) Fill row 5",
  });
  await app.ask("/plan add tax");
  expect(app.server.requests.map(speakerOf)).toEqual(["plan"]);
  expect(app.entries("plan")[0].plan).toEqual({
    title: "Add tax",
    summary: "A flat rate.",
    steps: ["Put the rate in B7 as an input.", "Fill row 5"],
  });
});

test("a question waits on a card for its answer", async () => {
  const app = await harness({
    main: [calls(call("ask_user", { question: "Which margin?", options: ["Gross", "Net"] }))],
  });
  app.chat.send({ text: "Add a margin." });
  const question = await until(app.chat.entries, () => app.entries("question")[0]);
  app.chat.answer(question.id, "Net");
  await app.chat.idle();
  expect(app.heardBy("main")).toContain("The user answered: Net");
});
