import { describe, expect, test } from "vitest";
import { parseAgentFile } from "../../src/assistant/library/agent-file.ts";
import { READ_SET, WORKBOOK_TOOLS } from "../../src/tools/registry.ts";
import { smallModel } from "../support/harness.ts";
import { calls, spawn } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const file = (header, name = "checker.md", body = "Check the debt.") => ({
  name,
  text: `---\n${header}\n---\n${body}\n`,
});
const names = (tools) => tools.map(({ name }) => name);
const toolsOf = (header) => names(parseAgentFile(file(header)).role.tools);

describe("an agent file", () => {
  test("is read with a BOM, CRLF, comments, unknown keys and a colon in its description", () => {
    const text =
      "\uFEFF---\r\n# mine\r\nname: debt-check # short\r\ndescription: Use when: debt changes\r\ncolor: red\r\n---\r\nCheck it.\r\n";
    expect(parseAgentFile({ name: "x.md", text })).toMatchObject({
      warnings: [],
      role: { name: "debt-check", description: "Use when: debt changes", prompt: "Check it." },
    });
  });

  test("may have spaces after its fences", () => {
    const { role } = parseAgentFile({ name: "x.md", text: "--- \nname: debt\n---\t\nCheck it." });
    expect(role).toMatchObject({ name: "debt", prompt: "Check it." });
  });

  test("takes its name from the file, and needs no frontmatter", () => {
    expect(parseAgentFile({ name: "Debt Check.md", text: "Check it." }).role).toMatchObject({
      name: "debt-check",
      prompt: "Check it.",
    });
  });

  test.each(["explore", "builder", "code", "archivist", "help", "plan", "test"])("cannot take the name %s", (name) => {
    expect(parseAgentFile(file(`name: ${name}`))).toEqual({
      name,
      warnings: [expect.stringContaining(`Rename it, for example to "my-${name}"`)],
    });
  });

  test.each([
    file("name: Bad_Name"),
    file("tools: [Read"),
    file("- a list"),
    file("name: ok", "x.md", ""),
    { name: "x.md", text: "---\nname: open" },
  ])("is skipped with a warning when it is bad: %j", (bad) => {
    const { role, warnings } = parseAgentFile(bad);
    expect([role, warnings]).toEqual([undefined, [expect.stringContaining("was skipped")]]);
  });

  test("gets the tools that it lists, as a list or a string, in any case", () => {
    expect(toolsOf("tools: GLOB, Write_Range\nreadonly: true")).toEqual(["inspect_workbook", "write_range"]);
    expect(toolsOf("tools:\n  - grep\n  - Edit")).toEqual([
      "inspect_workbook",
      "trace_dependencies",
      "write_range",
      "format_range",
    ]);
    expect(toolsOf("tools: []")).toEqual([]);
    expect(toolsOf("readonly: true")).toEqual(names(READ_SET));
    expect(toolsOf("description: All")).toEqual(names(WORKBOOK_TOOLS));
  });

  const READERS = names(WORKBOOK_TOOLS.filter(({ kind }) => kind !== "propose"));

  test.each([
    'tools: "*"',
    "tools: *",
    "tools:\n  - *",
    "disallowedTools: Bash(git push:*), mcp__x",
    "permissionMode: default",
  ])("has every tool with %j", (header) => {
    const { role, warnings } = parseAgentFile(file(header));
    expect([names(role.tools), warnings]).toEqual([names(WORKBOOK_TOOLS), []]);
  });

  test.each([
    ["disallowedTools: Write, Edit", 0],
    ['tools: "*"\ndisallowed-tools: [Edit(docs/*)]', 0],
    ["permissionMode: plan", 0],
    ["description: <example>never closed\npermissionMode: plan", 0],
    ["permissionMode: careful", 1],
    ["disallowedTools: wirte_range", 1],
    ["disallowedTools: { write: true }", 1],
    ["permission:\n  edit: deny", 1],
  ])("cannot write with %j", (header, warned) => {
    const { role, warnings } = parseAgentFile(file(header));
    expect([names(role.tools), warnings.length]).toEqual([READERS, warned]);
  });

  test("loses what it denies, even if it lists it", () => {
    expect(toolsOf("tools: Grep, Edit\ndisallowedTools: format_range, trace_*")).toEqual([
      "inspect_workbook",
      "write_range",
    ]);
    expect(toolsOf('tools: "*"\nreadonly: true')).toEqual(names(READ_SET));
    expect(toolsOf("readOnly: always")).toEqual(names(READ_SET));
    expect(toolsOf('disallowedTools: "*"')).toEqual([]);
  });

  const EXAMPLE =
    '<example>\nContext: The debt changed.\nuser: "Check it"\nassistant: "I will: now"\nnote: #1\n</example>';

  test.each([
    "Checks #REF errors",
    '"Quoted" at first: then not',
    "[beta] Checks it",
    `Use it for debt.\n\nExamples:\n${Array(8).fill(EXAMPLE).join("\n\n")}`,
    'Use it.\nContext: a loan\nuser: "Check"',
  ])("has its whole description: %#", (description) => {
    const { role, warnings } = parseAgentFile(file(`description: ${description}\ncolor: red\ntools: Glob`));
    expect([role.description, names(role.tools), warnings]).toEqual([
      description.replace(/\s+/g, " "),
      ["inspect_workbook"],
      [],
    ]);
  });

  test.each(['"A: b" # why', "'A: b'", ">-\n  A:\n  b", "\n  A: b", "A: b\n# why"])(
    "reads the description %j as YAML does",
    (given) => {
      expect(parseAgentFile(file(`description: ${given}\nmodel: big`)).role).toMatchObject({
        description: "A: b",
        model: "big",
      });
    },
  );

  test("never gets a way to delegate, whatever it asks for", () => {
    const { role, warnings } = parseAgentFile(file("tools: spawn_subagent, Task, Bash, Glob"));
    expect(names(role.tools)).toEqual(["inspect_workbook"]);
    expect(warnings).toHaveLength(3);
  });

  test.each([
    ["model: inherit", { model: undefined, effort: undefined }],
    ["model: big-1[effort=high]", { model: "big-1", effort: "high" }],
    ["model: lab/big-1\neffort: low", { model: "lab/big-1", effort: "low" }],
  ])("understands %s", (header, expected) => {
    expect(parseAgentFile(file(header)).role).toMatchObject(expected);
  });
});

test("a user's agent is offered to the model by its description, and runs by its slash command", async () => {
  const app = await harness({ main: [calls(spawn(["checker", "Go"]))] });
  await app.assistant.agents.save(file("description: Checks covenants\ntools: Glob"), "profile");
  await app.ask("Check it.");
  await app.ask("/checker again");
  expect(JSON.stringify(app.requestsOf("main")[0].tools)).toContain("checker: Checks covenants");
  expect(app.requestsOf("agent").map(({ tools }) => tools.length)).toEqual([1, 1]);
});

test("a model that the catalogue lacks warns and inherits", async () => {
  const app = await harness({}, { server: { routes: { "/v1/models": { data: [{ id: "listed" }] } } } });
  await app.assistant.agents.save(file("model: listed", "one.md"), "profile");
  await app.assistant.agents.save(file("model: unlisted", "two.md"), "profile");
  await app.ask("/one go");
  await app.ask("/two go");
  expect(app.requestsOf("agent").map(({ model }) => model)).toEqual(["listed", app.server.choice.model]);
  expect(app.entries("notice")).toMatchObject([{ tone: "warning", text: expect.stringContaining("unlisted") }]);
});

test("a workbook's agent stays off until it is enabled, then wins its name, and is off again once it changes", async () => {
  const carrying = (body) => ({ ...smallModel(), parts: { "agents/checker.md": body, "agents/broken.md": "---\n[" } });
  const app = await harness({}, { snapshot: carrying("FROM THE FILE") });
  const { agents } = app.assistant;
  const states = (of) => of.list.get().map(({ name, scope, state }) => `${name} ${scope} ${state}`);
  await agents.save(file("description: Mine"), "profile");
  await app.ask("/checker go");
  expect(states(agents)).toEqual(["checker workbook off", "broken workbook skipped", "checker profile on"]);
  expect(app.heardBy("agent")).not.toContain("FROM THE FILE");

  await agents.setEnabled(agents.list.get()[0], true);
  await app.ask("/checker go");
  expect(app.heardBy("agent")).toContain("FROM THE FILE");

  const reopened = await harness({}, { snapshot: carrying("FROM THE FILE"), storage: app.storage });
  const tampered = await harness({}, { snapshot: carrying("FROM THE FILE, and more"), storage: app.storage });
  expect(states(reopened.assistant.agents)).toEqual([
    "checker workbook on",
    "broken workbook skipped",
    "checker profile shadowed",
  ]);
  expect(states(tampered.assistant.agents)[0]).toBe("checker workbook off");
});

test("an agent can be moved into the workbook, edited and deleted", async () => {
  const app = await harness();
  const { agents } = app.assistant;
  await agents.save(file("description: One"), "profile");
  await expect(agents.save(file("description: Twin"), "profile")).rejects.toThrow("already an agent named checker");
  await agents.save(file("name: renamed"), "workbook", agents.list.get()[0]);
  expect(agents.list.get()).toMatchObject([{ name: "renamed", scope: "workbook", state: "on" }]);
  expect(Object.keys((await app.workbook.read()).parts)).toEqual(["agents/renamed.md"]);
  await agents.delete(agents.list.get()[0]);
  expect([agents.list.get(), (await app.workbook.read()).parts]).toEqual([[], {}]);
});

test("an agent that is off stays off when it is edited, and its command says so", async () => {
  const parts = { "agents/checker.md": "Theirs.", "agents/other.md": "---\nname: second\n---\nTheirs too." };
  const app = await harness({}, { snapshot: { ...smallModel(), parts } });
  const { agents } = app.assistant;
  await agents.save(file("description: Edited"), "workbook", agents.list.get()[0]);
  expect(agents.list.get().find(({ name }) => name === "checker")).toMatchObject({
    description: "Edited",
    state: "off",
  });
  await app.ask("/checker go");
  expect(app.entries("notice").at(-1).text).toMatch(/is off.*Settings/);
  await expect(agents.save(file("name: other"), "workbook")).rejects.toThrow("keeps the agent second as other.md");
});
