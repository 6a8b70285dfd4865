import { describe, expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { smallModel } from "../support/harness.ts";
import { call, calls, concern, review, spawn, speakerOf, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const addMargin = calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]));

async function withModel(speakers) {
  const shell = commandLine();
  await shell.putWorkbook("in.xlsx", smallModel());
  return { shell, server: await shell.useModel(speakers) };
}

test.each(["anthropic", "ollama"])(
  "--provider %s and --context reach the model, and the end says how full it was",
  async (provider) => {
    const { shell, server } = await withModel(() => ({ text: "Hello." }));
    const { status, out } = await shell.run(
      "run",
      "in.xlsx",
      "Hi",
      "--provider",
      provider,
      "--context",
      "20000",
      "--json",
    );
    const events = out.trim().split("\n").map(JSON.parse);
    expect([status, events.at(-1).context]).toEqual([0, { used: expect.any(Number), size: 20_000 }]);
    expect(server.requests[0].max_tokens ?? server.requests[0].options.num_predict).toBe(5000);
  },
);

describe("caps", () => {
  const read = { ...calls(call("get_selection")), usage: { inputTokens: 100_000, outputTokens: 0 } };

  test.each([
    [["--spending-cap", "0.5"], 1, /no price for scripted.*--price.*--token-cap/],
    [["--spending-cap", "0.5", "--price", "3,15"], 2, /spent \$0\.60/],
    [["--token-cap", "250000"], 3, /used 300,000 tokens/],
  ])("%j pauses after %i", async (options, requests, message) => {
    const { shell, server } = await withModel({ main: read });
    const { status, progress } = await shell.run("run", "in.xlsx", "Go", ...options);
    expect([status, server.requests.length]).toEqual([1, requests]);
    expect(progress).toMatch(message);
  });

  test.each(["3", "3,", "3,15,1,1", "$3,$15"])("--price %s is a wrong call", async (price) => {
    const { shell, server } = await withModel({});
    expect((await shell.run("run", "in.xlsx", "Go", "--price", price)).status).toBe(2);
    expect(server.received).toEqual([]);
  });
});

describe("crossfoot run", () => {
  test("prints the summary and verdict, saves to --out, and leaves the input alone", async () => {
    const { shell } = await withModel({ main: [addMargin, "HELD BACK"], summary: "Added a margin.\u001b[2J" });
    const input = shell.bytes("in.xlsx");
    const { status, out, progress } = await shell.run(
      "run",
      "in.xlsx",
      "Add a margin",
      "--approve",
      "all",
      "--out",
      "out.xlsx",
    );
    expect(out).toMatch(/^Added a margin\.\\u001b\[2J\n\nVerdict: verified \(reviewed by scripted\)\n/);
    expect(progress).toContain("Verifying, round 1");
    expect(out + progress).not.toContain("HELD BACK");
    expect([status, valueIn(await shell.workbook("out.xlsx"), "Model!B5")]).toEqual([0, 0.4]);
    expect(shell.bytes("in.xlsx").equals(input)).toBe(true);
  });

  test.each([
    ["needs your judgment", review([concern("Model!B5", "Gross or net?", true)]), 0],
    ["problems remain", review([concern("Model!B5", "Wrong.")]), 1],
    ["not verified", "No JSON here.", 1],
  ])("ends in %s, and still writes --out", async (verdict, reviewer, expected) => {
    const { shell } = await withModel({ main: [addMargin], reviewer });
    const { status, out } = await shell.run("run", "in.xlsx", "Add a margin", "--approve", "all", "--out", "out.xlsx");
    expect(out).toContain(`Verdict: ${verdict}`);
    expect([status, valueIn(await shell.workbook("out.xlsx"), "Model!B5")]).toEqual([expected, 0.4]);
  });

  test.each([[[]], [["--approve", "none"]], [["--plan", "--approve", "all"]]])(
    "changes nothing with no terminal and %j",
    async (options) => {
      const { shell } = await withModel({ main: [addMargin, "I could not."] });
      const { status, out } = await shell.run("run", "in.xlsx", "Add a margin", "--out", "out.xlsx", ...options);
      expect([status, out, valueIn(await shell.workbook("out.xlsx"), "Model!B5")]).toEqual([0, "I could not.\n", null]);
    },
  );

  test("reports the error that a one-cell change makes, whatever the model says", async () => {
    const { shell } = await withModel({ main: [calls(write("Model!B2", [["=1/0"]])), "", "All fine."] });
    const { status, progress } = await shell.run("run", "in.xlsx", "Change it", "--approve", "all");
    expect(status).toBe(1);
    expect(progress).toContain("New error: #DIV/0! in Model!B2");
    expect(progress).toContain("The reply was empty. Trying again now.");
  });

  test("marks a direct agent's report as out of turns, and keeps its failure off standard output", async () => {
    const rushed = await withModel({ explore: [...Array(5).fill(calls(call("get_selection"))), "Half found."] });
    expect((await rushed.shell.run("run", "in.xlsx", "/explore it")).out).toMatch(
      /^Half found\.\s+Explore ran out of turns/,
    );
    const { shell } = await withModel({ explore: [{ status: 400 }] });
    expect(await shell.run("run", "in.xlsx", "/explore it")).toMatchObject({ status: 1, out: "" });
  });

  test("--json prints one event a line, with each sub-agent's cost, and no withheld text", async () => {
    const usage = { inputTokens: 100, outputTokens: 5 };
    const { shell, server } = await withModel({
      main: [calls(spawn(["builder", "Build"])), "HELD BACK"],
      builder: [
        { ...addMargin, usage },
        { text: "Built.", usage },
      ],
    });
    const { out } = await shell.run(
      "run",
      "in.xlsx",
      "Add a margin",
      "--approve",
      "all",
      "--json",
      "--subagent-model",
      "other",
    );
    const events = out
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events).toContainEqual(expect.objectContaining({ type: "card", proposer: "Builder", status: "applied" }));
    expect(events).toContainEqual(
      expect.objectContaining({
        type: "subagent",
        role: "builder",
        cost: expect.objectContaining({ inputTokens: 200, dollars: null }),
      }),
    );
    expect(events.slice(-2)).toMatchObject([
      { type: "summary", verdict: "verified", reviewedBy: "other" },
      { type: "end", status: 0 },
    ]);
    expect(out).not.toContain("HELD BACK");
    expect(server.requests.find((request) => speakerOf(request) === "builder").model).toBe("other");
  });

  test("fails with the cause when the endpoint does", async () => {
    const { shell } = await withModel(() => ({ status: 401 }));
    expect(await shell.run("run", "in.xlsx", "Hello")).toMatchObject({
      status: 1,
      out: "",
      progress: expect.stringMatching(/key/i),
    });
  });

  test("reads agents from .crossfoot and from no other tool's folder, and a bad one does not stop it", async () => {
    const { shell, server } = await withModel({ agent: "All covenants hold." });
    shell.put(".crossfoot/agents/covenants.md", "Check the covenants.");
    shell.put(".crossfoot/agents/explore.md", "Shadow a role.");
    shell.put(".claude/agents/coder.md", "Write code.");
    expect(await shell.run("run", "in.xlsx", "/covenants now")).toMatchObject({
      status: 0,
      out: "All covenants hold.\n",
      progress: expect.stringContaining("explore.md was skipped"),
    });
    expect((await shell.run("run", "in.xlsx", "/coder now")).status).toBe(1);
    expect(server.requests).toHaveLength(1);
  });
});

describe("crossfoot tool", () => {
  const words = (...list) => list.flatMap(({ name, arguments: input }) => [name, JSON.stringify(input)]);

  test("runs calls in order through one gate and journal", async () => {
    const { shell } = await withModel({});
    const list = words(
      write("Model!B2", [[200]]),
      write("Model!B3", [[1]]),
      call("undo"),
      call("inspect_workbook", { scope: "range", range: "Model!B4" }),
    );
    const { status, out } = await shell.run("tool", "in.xlsx", ...list, "--approve", "all", "--out", "in.xlsx");
    expect(out).toMatch(/=B2-B3.*140/);
    expect([status, valueIn(await shell.workbook("in.xlsx"), "Model!B4")]).toEqual([0, 140]);
  });

  test.each([
    ["a refusal", words(write("Model!B2", [[1]])), "Denied"],
    ["an unknown tool", ["nonsense", "{}"], "is not one of your tools"],
    [
      "what --approve all never covers",
      [...words(call("update_workbook_memory", { notes: "- x" })), "--approve", "all"],
      "its own approval",
    ],
  ])("exits with 1 on %s", async (_case, list, text) => {
    const { shell } = await withModel({});
    expect(await shell.run("tool", "in.xlsx", ...list)).toMatchObject({
      status: 1,
      out: expect.stringContaining(text),
    });
  });
});

test("a wrong call or an unreadable file exits with 2, and names the cause", async () => {
  const shell = commandLine();
  await shell.putWorkbook("in.xlsx", smallModel());
  shell.put("empty.xlsx", "");
  const cases = [
    [["frobnicate"], "unknown command"],
    [["run", "in.xlsx", "Hello"], "No model is named"],
    [["run", "in.xlsx", "Hello", "--approve", "maybe"], "ask, all, none"],
    [["tool", "in.xlsx", "undo"], "needs its JSON"],
    [["tool", "missing.xlsx", "undo", "{}"], "missing.xlsx"],
    [["tool", "empty.xlsx", "undo", "{}"], "empty.xlsx"],
    [["tool", "in.xlsx", "undo", "{}", "--out", "no/such/out.xlsx"], "folder does not exist"],
    [["tool", "in.xlsx", "undo", "{}", "--out", "out.csv"], "is saved as .xlsx"],
  ];
  for (const [list, cause] of cases)
    expect(await shell.run(...list)).toMatchObject({ status: 2, out: "", progress: expect.stringContaining(cause) });
  expect(await shell.run("--version")).toMatchObject({ status: 0, out: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});
