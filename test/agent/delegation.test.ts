import { describe, expect, test } from "vitest";
import { call, calls, script, spawn, speakerOf, textOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const READ_SET = [
  "inspect_workbook",
  "get_selection",
  "screenshot",
  "trace_dependencies",
  "find_skill",
  "load_skill",
  "read_skill_resource",
  "read_workbook_memory",
];
const offered = ({ tools }) => tools.map((tool) => tool.function.name);
const keepReading = calls(call("get_selection"));

describe("roles", () => {
  test.each([
    ["explore", READ_SET],
    ["audit", READ_SET],
    ["reviewer", READ_SET],
    ["plan", READ_SET],
    ["oracle", READ_SET],
    ["builder", [...READ_SET, "write_range", "format_range", "create_sheet"]],
  ])("%s is offered exactly its tools, and cannot delegate", async (role, tools) => {
    const app = await harness({
      main: [calls(spawn([role, "Go"]))],
      [role]: [calls(spawn(["explore", "Nested"]), call("undo"))],
    });
    await app.ask("Send it.");
    expect(offered(app.requestsOf(role)[0])).toEqual(tools);
    expect(app.entries("subagent")).toHaveLength(1);
    expect(app.heardBy(role)).toContain("spawn_subagent is not one of your tools");
  });

  test("a read role that calls a write tool changes nothing", async () => {
    const app = await harness({ main: [calls(spawn(["explore", "Go"]))], explore: [calls(write("Model!B2", [[0]]))] });
    await app.ask("Look.");
    expect(await app.value("Model!B2")).toBe(100);
    expect(app.entries("card")).toEqual([]);
  });

  test("the archivist cannot be dispatched", async () => {
    const app = await harness({ main: [calls(spawn(["archivist", "Go"]))] });
    await app.ask("Send it.");
    await app.ask("/archivist go");
    expect(app.requestsOf("archivist")).toEqual([]);
    expect(app.heardBy("main")).toContain('There is no role "archivist"');
  });

  test("Audit starts with the findings of the scan", async () => {
    const app = await harness({}, { snapshot: snapshotOf({ Model: { A1: ["Ratio", "=1/0"] } }) });
    await app.ask("/audit everything");
    expect(app.heardBy("audit")).toMatch(/Model!B1.*#DIV\/0!/s);
  });
});

test("a child gets only its brief, and an Explore across nine sheets adds only its report to the parent", async () => {
  const names = Array.from({ length: 9 }, (_, index) => `Sheet${index + 1}`);
  const snapshot = snapshotOf(Object.fromEntries(names.map((name) => [name, { A1: [`Content of ${name}`, 1] }])));
  const app = await harness(
    {
      main: [{ text: "PARENT THOUGHT", ...calls(spawn(["explore", "Find the cap"])) }],
      explore: [
        { text: "CHILD THOUGHT", calls: names.map((sheet) => call("inspect_workbook", { scope: "sheet", sheet })) },
        "It is in Sheet9!B1.",
      ],
    },
    { snapshot },
  );
  await app.ask("PRIVATE REQUEST");
  expect(app.heardBy("explore")).toContain("Content of Sheet9");
  expect(app.heardBy("explore")).not.toMatch(/PRIVATE|PARENT/);
  const [first, second] = app.requestsOf("main");
  expect(second.messages.slice(first.messages.length).map(textOf)).toEqual([
    "PARENT THOUGHT",
    "## Explore: finished\nIt is in Sheet9!B1.",
  ]);
});

test("three tasks run at once, and a fourth comes back to be sent again", async () => {
  let release;
  const together = new Promise((resolve) => {
    release = resolve;
  });
  let started = 0;
  const explore = async () => {
    if (++started === 3) release();
    await together;
    return "Found.";
  };
  const app = await harness({
    main: [calls(spawn(...["a", "b", "c", "the fourth"].map((task) => ["explore", task])))],
    explore,
  });
  await app.ask("Search.");
  expect(app.entries("subagent").map(({ ending }) => ending)).toEqual(["finished", "finished", "finished", "not-run"]);
  expect(app.heardBy("main")).toMatch(/Explore 4: not run\n.*again.*the fourth/);
});

test.each([
  [undefined, 6],
  [2, 2],
  [500, 20],
  [0, 1],
])("max_turns %s gives %s turns, whatever the parent has", async (asked, turns) => {
  const app = await harness(
    { main: [calls(spawn(["explore", "Go", asked]))], explore: keepReading },
    { settings: { turnLimit: 3 } },
  );
  await app.ask("Search.");
  expect(app.requestsOf("explore")).toHaveLength(turns);
  expect(app.heardBy("explore")).toContain("This is your last turn");
  expect(app.heardBy("main")).toContain("Explore: out of turns");
});

test("one child's failure leaves the others running", async () => {
  const app = await harness({
    main: [calls(spawn(["oracle", "Advise"], ["explore", "Find"]))],
    oracle: { status: 401 },
    explore: [keepReading, "Found."],
  });
  await app.ask("Both.");
  expect(app.entries("subagent").map(({ ending }) => ending)).toEqual(["failed", "finished"]);
});

test("a Builder's report names every call of a shared card", async () => {
  const builder = [calls(call("create_sheet", { name: "New" }), write("New!A1", [[1]])), "Built."];
  const app = await harness({ main: [calls(spawn(["builder", "Build"]))], builder });
  await app.ask("Build.");
  expect(app.entries("call")[0].outcome.text).toMatch(/Its cards: .*sheet New, Write New!A1 \(applied\)/);
});

test("a Builder's report is set beside what really became of its cards", async () => {
  const app = await harness(
    { main: [calls(spawn(["builder", "Build"]))], builder: [calls(write("Model!B2", [[1]])), "It is all built."] },
    { approveAll: false },
  );
  app.chat.send({ text: "Build." });
  app.chat.decide((await app.waitingCard()).id, { kind: "deny" });
  await app.chat.idle();
  expect(app.heardBy("main")).toContain("Its cards: Write Model!B2 (denied)");
});

describe("a slash command", () => {
  test("dispatches with no call to the main model, and the report joins the conversation", async () => {
    const app = await harness({ explore: "It is in Model!B2." });
    await app.ask("/explore where is revenue");
    expect(app.server.requests.map(speakerOf)).toEqual(["explore"]);
    await app.ask("Thanks. And costs?");
    expect(app.heardBy("main")).toContain("It is in Model!B2.");
  });

  test("has a Builder's work verified, under its alias too", async () => {
    const app = await harness({ builder: [calls(write("Model!B5", [["=1/0", 2]]))] });
    await app.ask("/code add a row");
    expect(app.verdict().kind).toBe("problems-remain");
  });

  test("holds a Builder's report back for the summary, unless the change was trivial", async () => {
    const app = await harness({ builder: [calls(write("Model!B5", [[1, 2]])), "All correct."] });
    const shown = [];
    app.chat.entries.listen(() =>
      shown.push(...app.entries("subagent").filter(({ report, withheld }) => report === "All correct." && !withheld)),
    );
    await app.ask("/builder add a row");
    expect([shown, app.entries("summary").length]).toEqual([[], 1]);
    const trivial = await harness({ builder: [calls(write("Model!B5", [[1]])), "Set it."] });
    await trivial.ask("/builder set a cell");
    expect(trivial.entries("subagent")).toMatchObject([{ report: "Set it.", withheld: false }]);
  });

  test("can be retried when the endpoint fails", async () => {
    const app = await harness({ explore: [{ status: 401 }, "Found."] });
    await app.ask("/explore revenue");
    expect(app.entries("notice")).toMatchObject([{ resume: "retry", failure: "key" }]);
    app.chat.resume();
    await app.chat.idle();
    expect(app.entries("subagent").map(({ ending }) => ending)).toEqual(["finished"]);
  });

  test("that is unknown suggests the nearest, and asks no model", async () => {
    const app = await harness();
    await app.ask("/explor revenue");
    expect(app.entries("notice")[0].text).toContain("Did you mean /explore?");
    expect(app.server.requests).toEqual([]);
  });
});

describe("the Subagent model", () => {
  const build = {
    main: [calls(spawn(["builder", "Build"]))],
    builder: [calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]))],
  };
  const modelsUsed = (app) =>
    Object.fromEntries(app.server.requests.map((request) => [speakerOf(request), request.model]));

  test("runs the children and the review, on its own endpoint, and the verdict names it", async () => {
    const other = await harness(script(build));
    const app = await harness(build, { settings: { subagentModel: { ...other.server.choice, model: "other-lab" } } });
    await app.ask("Build.");
    expect(modelsUsed(other)).toEqual({ builder: "other-lab", reviewer: "other-lab" });
    expect(Object.keys(modelsUsed(app))).toEqual(["main", "look"]);
    expect(app.verdict().reviewedBy).toBe("other-lab");
  });

  test("is ignored on the included model", async () => {
    const deployment = await harness(build);
    const includedModel = { ...deployment.server.choice, model: "included" };
    const app = await harness({}, { includedModel, settings: { subagentModel: { ...includedModel, model: "other" } } });
    await app.ask("Build.");
    expect(new Set(Object.values(modelsUsed(deployment)))).toEqual(new Set(["included"]));
  });
});
