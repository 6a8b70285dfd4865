// Release 8c34bb8 wrote the fixtures in version-1/, and every later version must open them whole.
// They are never regenerated: when a stored format changes, migrate it.
import { modelNames } from "../../src/workbook/parts/anchors.ts";
import { addressesOf } from "../support/pins.ts";
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { openDB } from "idb";
import { expect, onTestFinished, test } from "vitest";
import { createAssistant } from "../../src/assistant/create.ts";
import { browserStorage } from "../../src/assistant/storage/browser-storage.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { connect } from "../../src/model/connect.ts";
import { until } from "../support/harness.ts";
import { startModelServer } from "../support/model-server.ts";
import { call, calls, script, textOf } from "../support/script.ts";
import { cellOf, snapshotOf, valueIn } from "../support/workbooks.ts";

const PLANNED = "Plan the tax rows.";
const COMPACTED = "Save checks and sensitivities.";
const FAULTY = "Add some ratios.";
const INTERRUPTED = "Add retained earnings.";
const INSERTION = "Insert rows 'Annual Model'!8:8";

const fixture = (name) => readFileSync(new URL(`version-1/${name}`, import.meta.url));

/** IndexedDB holds two things that JSON cannot, written as `{"$undefined": true}` and `{"$bytes": BASE64}`. */
function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(decode);
  if ("$undefined" in value) return undefined;
  if ("$bytes" in value) return new Uint8Array(Buffer.from(value.$bytes, "base64"));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item)]));
}

const records = decode(JSON.parse(fixture("records.json").toString()));
const storedEntries = (title) => records.find(({ value }) => value.data.entries?.[0].text === title).value.data.entries;
const PNG = storedEntries(PLANNED)[0].attachments[1].image.base64;

async function releasesDatabase(kept = () => true) {
  const partition = crypto.randomUUID();
  const database = await openDB(`${partition}crossfoot`, 1, { upgrade: (made) => made.createObjectStore("records") });
  for (const { key, value } of records.filter(kept)) await database.put("records", value, key);
  database.close();
  return partition;
}

/** Opens the workbook in a browser that has the release's database. The stored endpoint is never contacted. */
async function open(speakers = {}, { partition, bytes = fixture("workbook.xlsx"), name = "workbook.xlsx" } = {}) {
  const server = await startModelServer(script(speakers));
  onTestFinished(server.close);
  const workbook = await openLocalWorkbook(new Uint8Array(bytes), name);
  const assistant = await createAssistant({
    workbook,
    storage: browserStorage(partition ?? (await releasesDatabase())),
    marksWorkbook: true,
    examiner: createExaminer(),
    connect: (choice) => connect({ ...choice, baseUrl: server.baseUrl }),
  });
  onTestFinished(assistant.close);
  const { chat, changes, conversations, findings } = assistant;
  chat.setApproveAll(true);
  const idOf = (list, title) => list.get().find((item) => item.title === title).id;
  const tool = async (name, input = {}) => (await assistant.callTool({ name, arguments: JSON.stringify(input) })).text;
  return {
    assistant,
    workbook,
    server,
    tool,
    entries: (kind) => chat.entries.get().filter((entry) => entry.kind === kind),
    show: (title) => conversations.open(idOf(conversations.list, title)),
    undo: (title) => changes.undo(idOf(changes.journal, title)),
    redo: (title) => changes.redo(idOf(changes.journal, title)),
    value: async (address) => valueIn(await workbook.read(), address),
    cell: async (address) => cellOf(await workbook.read(), address),
    sheets: async () => (await workbook.read()).sheets.map(({ name }) => name),
    names: async () =>
      modelNames((await workbook.read()).names)
        .map(({ name, formula }) => `${name}${formula}`)
        .sort(),
    checks: async () => (await tool("run_checks")).split("\n"),
    async ask(text) {
      chat.send({ text });
      await chat.idle();
    },
    async scan() {
      findings.start();
      const scan = await until(findings.scan, (now) => now.state !== "scanning" && now);
      const places = (list) => list.map(({ rule, cells }) => `${rule} ${cells}`);
      return { open: places(scan.findings), dismissed: places(scan.dismissed) };
    },
  };
}

const checksWithProfitIn = (row) => [
  "Checks: 3 pass, 0 fail, 0 cannot be calculated.",
  `passes "Fees cover wages" [saved] =MIN('Annual Model'!B${row}:F${row})>0`,
  `passes "Tax follows the rate" [saved] =ABS('Annual Model'!B5-'Annual Model'!B4*Inputs!B2)<0.01`,
  `passes "Services earn 50" [saved] ='Annual Model'!F${row}=50`,
];

test("the settings are there", async () => {
  const { assistant } = await open();
  const endpoint = { provider: "custom", baseUrl: "https://models.invalid/v1", apiKey: "fake-key-for-fixtures" };
  expect(assistant.setup.settings.get()).toMatchObject({
    model: { ...endpoint, model: "fixture-large", effort: "high" },
    subagentModel: { ...endpoint, model: "fixture-small", effort: "low" },
    preferOwnModel: true,
    spendingCap: 2.5,
    turnLimit: 25,
  });
});

test("the workbook's agent and the profile's are there, and enabled", async () => {
  const { assistant } = await open();
  expect(assistant.agents.list.get()).toMatchObject([
    {
      name: "tax-review",
      scope: "workbook",
      state: "on",
      text: "---\nname: tax-review\ndescription: Reviews the tax rows.\nreadonly: true\n---\nCompare each tax row with the rate.\n",
    },
    {
      name: "units",
      scope: "profile",
      state: "on",
      text: "---\nname: units\ndescription: Checks the units.\ntools: Read\n---\nSay which rows mix units.\n",
    },
  ]);
});

test("the imported skill is there, with its resource", async () => {
  const { assistant, tool } = await open();
  const skill = await until(assistant.skills.list, (all) => all.find(({ source }) => source === "imported"));
  expect(skill).toMatchObject({ name: "house-style", description: "How our models look." });
  expect(await tool("load_skill", { name: "house-style" })).toContain("Inputs are blue.");
  expect(await tool("read_skill_resource", { name: "house-style", path: "references/colours.md" })).toContain(
    "Blue is #0000FF.",
  );
});

test("the memory reads back", async () => {
  const { assistant, tool } = await open();
  const memory = "## Conventions\n- Figures are in € thousands.\n- Costs are > 0 & subtracted.";
  expect(assistant.notes.memory.get()).toBe(memory);
  const read = await tool("read_workbook_memory");
  for (const line of memory.split("\n")) expect(read).toContain(line);
});

test("the conversations are listed newest first, and the last one is open", async () => {
  const { assistant, entries } = await open();
  expect(assistant.conversations.list.get().map(({ title }) => title)).toEqual([
    INTERRUPTED,
    FAULTY,
    COMPACTED,
    PLANNED,
  ]);
  expect(entries("user")).toMatchObject([{ text: INTERRUPTED }]);
});

test.each([
  [PLANNED, 44, "verified", "I added tax, net income and the dividend."],
  [COMPACTED, 33, "verified", "I saved three checks and two tables."],
  [FAULTY, 27, "problems-remain", "The ratio divides by zero."],
])("the conversation '%s' opens with all of its %i entries", async (title, count, kind, text) => {
  const app = await open();
  await app.show(title);
  const entries = app.assistant.chat.entries.get();
  expect(entries).toHaveLength(count);
  expect(app.entries("summary")).toMatchObject([{ text, verdict: { kind } }]);
  // Through JSON, so that a field which was stored as undefined may also be absent.
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const migrated = ({ examination, ...entry }) => {
    if (!examination) return entry;
    const { facts, ...rest } = examination;
    const findings = facts.map(({ cells, message, inherited }) => ({ cells, message, inherited }));
    return { ...entry, examination: { ...rest, findings } };
  };
  expect(plain(entries)).toMatchObject(plain(storedEntries(title).map(migrated)));
});

test("attachments, a question, a plan, a checklist and a card's effect are kept", async () => {
  const app = await open({ main: [calls(call("read_attachment", { name: "rates.csv" })), "Read."] });
  await app.show(PLANNED);
  expect(app.entries("user")[0]).toMatchObject({
    selection: "Model!A4:F4",
    attachments: [
      { kind: "table", name: "rates.csv" },
      { kind: "image", name: "sketch.png", image: { mediaType: "image/png", base64: PNG } },
    ],
  });
  expect(app.entries("question")).toMatchObject([{ question: "Which tax rate?", status: "answered", answer: "25%" }]);
  expect(app.entries("plan")).toMatchObject([
    { status: "promoted", plan: { title: "Add tax", steps: ["Add the inputs", "Add the tax rows"] } },
  ]);
  expect(app.entries("checklist").at(-1).checklist).toMatchObject([{ status: "done" }, { status: "done" }]);
  expect(app.entries("card")[4].effect.outputs).toMatchObject([{ label: "Net income, Year 5", after: "60" }]);
  await app.ask("Read the rates again.");
  expect(app.entries("call").at(-1).outcome.text).toContain("Österreich");
  expect(app.server.bodies[0]).toContain(`data:image/png;base64,${PNG}`);
});

test("pictures, a sub-agent's report, a compaction and a notice are kept", async () => {
  const app = await open();
  await app.show(COMPACTED);
  const pictures = [{ png: PNG }];
  expect(app.entries("call")[0]).toMatchObject({ label: "Screenshot 'Annual Model'!B2", outcome: { pictures } });
  expect(app.entries("round")).toMatchObject([{ pictures }]);
  expect(app.entries("briefing").flatMap((entry) => entry.pictures ?? [])).toMatchObject(pictures);
  expect(app.entries("subagent")[0]).toMatchObject({ ending: "finished", report: "Profit is in rows 4 and 12." });
  expect(app.entries("compaction")[0].text).toContain("Three checks and two tables were saved.");
  expect(app.entries("notice")[0].text).toContain("13,000 tokens in");
});

test("a round keeps its findings, on the one scale", async () => {
  const app = await open();
  await app.show(FAULTY);
  expect(app.entries("round")[0].examination.findings).toMatchObject([
    { rule: "error-value", cells: ["'Annual Model'!B14"], severity: "error", inherited: false },
    { rule: "embedded-constant", cells: ["'Annual Model'!B15"], severity: "warning", inherited: false },
    { rule: "embedded-constant", cells: ["'Annual Model'!B16"], severity: "note", inherited: false },
    { rule: "fragile-check", cells: ["'Annual Model'!B11:F11"], severity: "note", inherited: false },
    { rule: "typed-number", cells: ["'Annual Model'!D4"], severity: "note", inherited: true },
    { rule: "number-as-text", cells: ["'Annual Model'!D10"], severity: "note", inherited: true },
  ]);
});

test("the conversation that was saved in mid-run opens as stopped, and Continue verifies it", async () => {
  const app = await open();
  const { chat } = app.assistant;
  expect(chat.entries.get().slice(0, 9)).toMatchObject(
    storedEntries(INTERRUPTED).map(({ id, kind }) => ({ id, kind })),
  );
  expect(app.entries("card").map(({ status }) => status)).toEqual(["applied", "stopped"]);
  expect(app.entries("call").map(({ outcome }) => outcome.status)).toEqual(["done", "stopped"]);
  expect(app.entries("summary").at(-1).verdict.kind).toBe("not-verified");
  // The stored cap would pause the run, since the scripted endpoint gives no price.
  await app.assistant.setup.save({ ...app.assistant.setup.settings.get(), spendingCap: undefined });
  chat.resume();
  await chat.idle();
  expect(app.entries("summary").at(-1).verdict.kind).toBe("verified");
});

test.each([
  [PLANNED, [PLANNED, "The user answered: 25%", "Carry out the plan.", "I added tax, net income and the dividend."]],
  [COMPACTED, ["Three checks and two tables were saved.", "Which labels repeat?", "Two rows are called Profit."]],
  [FAULTY, [FAULTY, "Added.", "The ratio divides by zero."]],
  [INTERRUPTED, [INTERRUPTED, "'Annual Model'!8:8"]],
])("the conversation '%s' goes on, and the model gets its history", async (title, history) => {
  const app = await open({ main: ["Going on."] });
  await app.show(title);
  await app.ask("And now?");
  const heard = app.server.requests[0].messages.map(textOf).join("\n");
  for (const text of [...history, "And now?"]) expect(heard).toContain(text);
  expect(app.entries("reply").map(({ text }) => text)).toContain("Going on.");
  expect(app.assistant.storageProblem.get()).toBeUndefined();
});

test("every change in the journal is offered", async () => {
  const { assistant } = await open();
  expect(assistant.changes.journal.get().map(({ state, title }) => `${state}: ${title}`)).toEqual([
    "applied: Save the agent tax-review",
    "applied: Edit the workbook's memory",
    "applied: Rename the sheet Model to 'Annual Model'",
    "applied: Add the sheet Inputs",
    "applied: Write 6 cells in Inputs!A1:B3",
    "applied: Define TaxRate as =Inputs!$B$2",
    "applied: Write 18 cells in 'Annual Model'!A5:F7",
    "applied: Format Inputs!B2:B3",
    "applied: Update the workbook's assertions",
    "applied: Write 9 cells in Inputs!A6:B10",
    "applied: Write 9 cells in Inputs!A13:C16",
    "applied: Pin 'Annual Model'!F6",
    "applied: Pin 'Annual Model'!F12",
    "undone: Write 7 cells in 'Annual Model'!A3:D16",
    "undone: Format 'Annual Model'!A1:F1",
    "undone: Add the sheet Scratch",
    "undone: Rename the sheet Inputs to Drivers",
    "undone: Define Payout as =Inputs!$B$3",
    "applied: Dismiss a finding",
    "applied: Dismiss a finding",
    `applied: ${INSERTION}`,
  ]);
});

test("the applied changes undo back to the first model, and redo", async () => {
  const app = await open();
  const { changes, notes, agents } = app.assistant;
  const applied = changes.journal.get().filter(({ state }) => state === "applied");
  for (const { id } of applied.toReversed()) await changes.undo(id);
  expect(await app.sheets()).toEqual(["Model"]);
  expect([await app.value("Model!A5"), await app.value("Model!F12")]).toEqual([null, 50]);
  expect([await app.names(), addressesOf(notes.pins.get()), notes.memory.get()]).toEqual([[], [], ""]);
  expect(await app.checks()).toEqual(["The workbook has no check cells and no saved checks, so nothing was tested."]);
  await expect.poll(() => agents.list.get().map(({ name }) => name)).toEqual(["units"]);

  for (const { id } of applied) await changes.redo(id);
  expect(await app.sheets()).toEqual(["Annual Model", "Inputs"]);
  expect(await app.cell("'Annual Model'!F5")).toMatchObject({ formula: "=F4*Inputs!$B$2", value: 20 });
  expect(await app.cell("Inputs!B2")).toMatchObject({ value: 0.25, style: { numberFormat: "0%" } });
  expect(await app.names()).toEqual(["TaxRate=Inputs!$B$2"]);
  expect(addressesOf(notes.pins.get())).toEqual(["'Annual Model'!F6", "'Annual Model'!F13"]);
  expect(await app.checks()).toEqual(checksWithProfitIn(13));
});

test("the undone changes redo, below the row that was inserted since", async () => {
  const app = await open();
  const { changes } = app.assistant;
  for (const { id } of changes.journal.get().filter(({ state }) => state === "undone")) await changes.redo(id);
  expect(await app.cell("'Annual Model'!B15")).toMatchObject({ formula: "=B13/0" });
  expect(await app.value("'Annual Model'!D3")).toBe(85);
  expect(await app.cell("'Annual Model'!A1")).toMatchObject({ style: { bold: true } });
  expect(await app.sheets()).toEqual(["Annual Model", "Drivers", "Scratch"]);
  expect(await app.names()).toEqual(["Payout=Drivers!$B$3", "TaxRate=Drivers!$B$2"]);
});

test("the checks and pins are on their cells, and follow the inserted row out and in again", async () => {
  const app = await open();
  const expectProfitIn = async (row) => {
    expect(await app.checks()).toEqual(checksWithProfitIn(row));
    expect(addressesOf(app.assistant.notes.pins.get())).toEqual(["'Annual Model'!F6", `'Annual Model'!F${row}`]);
    expect([await app.value("'Annual Model'!F6"), await app.value(`'Annual Model'!F${row}`)]).toEqual([60, 50]);
  };
  await expectProfitIn(13);
  await app.undo(INSERTION);
  await expectProfitIn(12);
  await app.redo(INSERTION);
  await expectProfitIn(13);
});

test("a check reads the second of the two rows called Profit", async () => {
  const app = await open();
  await app.tool("write_range", { range: "'Annual Model'!F2", cells: [[200]] });
  expect(await app.tool("run_checks")).toContain('passes "Services earn 50"');
  await app.tool("write_range", { range: "'Annual Model'!F11", cells: [[95]] });
  expect(await app.tool("run_checks")).toContain('FAILS "Services earn 50"');
});

test("the dismissed findings stay dismissed", async () => {
  const app = await open();
  expect(await app.scan()).toEqual({
    open: [],
    dismissed: ["typed-number 'Annual Model'!D4", "number-as-text 'Annual Model'!D11"],
  });
});

test("the sensitivities are current, and become outdated when an input changes", async () => {
  const app = await open();
  const doubts = async () => (await app.checks()).filter((line) => line.includes("sensitivity"));
  expect([await app.value("Inputs!B8"), await app.value("Inputs!C16")]).toEqual([64, expect.closeTo(33.6)]);
  expect(await doubts()).toEqual([]);
  await app.tool("write_range", { range: "'Annual Model'!F2", cells: [[200]] });
  expect(await doubts()).toEqual([
    expect.stringContaining("Inputs!A6:B10 is outdated"),
    expect.stringContaining("Inputs!A13:C16 is outdated"),
  ]);
});

test("opening and reading change nothing in the workbook, and report no storage problem", async () => {
  const app = await open();
  for (const title of [PLANNED, COMPACTED, FAULTY, INTERRUPTED]) await app.show(title);
  await until(app.assistant.skills.list, (all) => all.length > 0);
  for (const name of ["inspect_workbook", "read_workbook_memory", "run_checks"]) await app.tool(name);
  await app.scan();
  await app.assistant.close();
  expect(app.assistant.storageProblem.get()).toBeUndefined();
  expect(app.workbook.hasUnsavedChanges).toBe(false);
  const untouched = await openLocalWorkbook(new Uint8Array(fixture("workbook.xlsx")), "workbook.xlsx");
  expect(await app.workbook.read()).toEqual(await untouched.read());
});

test("what was filed under the file's name moves to its identity, and follows a download", async () => {
  const partition = await releasesDatabase();
  const first = await open({}, { partition });
  await first.undo(INSERTION);
  await first.assistant.close();
  expect((await browserStorage(partition).keys("")).filter((key) => key.includes("workbook.xlsx"))).toEqual([]);
  const app = await open({}, { partition, bytes: await first.workbook.save(), name: "workbook (1).xlsx" });
  expect(app.assistant.conversations.list.get()).toHaveLength(4);
  await app.show(PLANNED);
  expect(app.entries("user")[0].attachments[1].image.base64).toBe(PNG);
  await app.redo(INSERTION);
  expect(await app.checks()).toEqual(checksWithProfitIn(13));
});

test("an unrelated file of the same name sees none of it, and leaves it for the right one", async () => {
  const partition = await releasesDatabase();
  const bytes = await (await localWorkbook(snapshotOf({ Model: { A1: [["Rent", 900]] } }))).save();
  const { assistant } = await open({}, { partition, bytes });
  expect([assistant.conversations.list.get(), assistant.changes.journal.get()]).toEqual([[], []]);
  expect((await open({}, { partition })).assistant.conversations.list.get()).toHaveLength(4);
});

test("with no journal to say whose they are, conversations are listed and none is opened", async () => {
  const partition = await releasesDatabase(({ key }) => !key.startsWith("journal:"));
  const { assistant } = await open({}, { partition });
  expect([assistant.conversations.list.get().length, assistant.chat.entries.get()]).toEqual([4, []]);
});

test("deleting its conversations leaves only the user's own changes in the journal", async () => {
  const { conversations, changes } = (await open()).assistant;
  for (const { id } of conversations.list.get()) await conversations.delete(id);
  expect(changes.journal.get().map(({ run }) => run)).toEqual(Array(6).fill(""));
});
