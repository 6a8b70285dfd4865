import { strToU8 } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { standingNotice } from "../../src/agent/entries.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, until } from "../support/harness.ts";
import { reloadablePane } from "../support/resumable.ts";
import { calls, script, write } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";

const stall = { text: "Half an ans", fault: "stall" };
const said = (app) => app.entries("user").map(({ text }) => text);
const titles = (app) => app.assistant.conversations.list.get().map(({ title }) => title);
const journal = (app) => app.assistant.changes.journal.get().map(({ state, title }) => `${state}: ${title}`);
const free = (app) => until(app.chat.running, (running) => !running);

async function panesWith(speakers = {}, options = {}) {
  const panes = await reloadablePane(script(speakers), options);
  onTestFinished(panes.close);
  return panes;
}

describe.each([
  ["hear each other", (storage) => storage],
  ["have yet to hear", (storage) => ({ ...storage, channel: () => ({ post() {}, close() {} }) })],
])("two panes that %s", (hearing, wired) => {
  async function onTwoWorkbooks() {
    const panes = await panesWith();
    const open = async (name) =>
      (
        await panes.open({
          storage: wired(panes.storage),
          workbook: await localWorkbook(snapshotOf({ [name]: { A1: name } })),
        })
      ).assistant;
    const [a, b] = [await open("A"), await open("B")];
    return { a, b, readers: async () => [...(hearing === "hear each other" ? [a, b] : []), await open("C")] };
  }
  const agent = (name) => ({ name: `${name}.md`, text: `---\nname: ${name}\ndescription: Helps.\n---\nHelp.` });
  const skill = (name, body = "Do.") => [
    { path: `${name}.md`, bytes: strToU8(`---\ndescription: Helps.\n---\n${body}`) },
  ];
  const imported = ({ skills }) => skills.list.get().filter(({ source }) => source === "imported");

  test("keep each other's settings, agents and skills", async () => {
    const { a, b, readers } = await onTwoWorkbooks();
    const change = async ({ setup, agents, skills }, name, settings) => {
      await setup.save({ ...setup.settings.get(), ...settings });
      await agents.save(agent(name), "profile");
      await skills.import(skill(name));
    };
    await Promise.all([change(a, "one", { spendingCap: 2 }), change(b, "two", { turnLimit: 7 })]);
    const names = (list) => list.map(({ name }) => name).sort();
    for (const reader of await readers()) {
      await expect.poll(() => reader.setup.settings.get()).toMatchObject({ spendingCap: 2, turnLimit: 7 });
      await expect.poll(() => names(reader.agents.list.get())).toEqual(["one", "two"]);
      await expect.poll(() => names(imported(reader))).toEqual(["one", "two"]);
    }
  });

  test("bring back nothing that the other has removed, and replace nothing unasked", async () => {
    const { a, b, readers } = await onTwoWorkbooks();
    await a.agents.save(agent("one"), "profile");
    await b.agents.save(agent("two"), "profile");
    await a.agents.delete(a.agents.list.get()[0]);
    await b.agents.save(agent("three"), "profile");
    await b.skills.load();
    await a.skills.import(skill("lease", "First."));
    expect(await b.skills.import(skill("lease", "Second."))).toEqual(["lease"]);
    const reader = (await readers()).at(-1);
    expect(reader.agents.list.get().map(({ name }) => name)).toEqual(["two", "three"]);
    await expect.poll(() => imported(reader)).toMatchObject([{ body: "First." }]);
  });

  test("lose no message of a conversation that both have open", async () => {
    const panes = await panesWith();
    await panes.app.ask("One");
    const [a, b] = [
      await panes.open({ storage: wired(panes.storage) }),
      await panes.open({ storage: wired(panes.storage) }),
    ];
    for (const [app, text] of [
      [a, "Two"],
      [b, "Three"],
      [a, "/cost"],
      [b, "Four"],
    ]) {
      await free(app);
      await app.ask(text);
    }
    expect(b.heardBy("main")).toMatch(/One.*Two.*Three.*Four/s);
    const last = await panes.open();
    expect([said(last), last.entries("notice").length]).toEqual([["One", "Two", "Three", "Four"], 1]);
  });
});

describe("one conversation in two panes", () => {
  /** The first pane is left waiting on a card. */
  async function waiting(speakers = { main: [calls(write("Model!B2", [[1]]))] }) {
    const panes = await panesWith(speakers, { approveAll: false });
    const a = panes.app;
    a.chat.send({ text: "Change it." });
    const card = await a.waitingCard();
    await a.assistant.conversations.flush();
    return { panes, a, b: await panes.open(), approve: () => a.chat.decide(card.id, { kind: "approve" }) };
  }

  test("runs in one at a time, though both send at once", async () => {
    let [running, most] = [0, 0];
    const main = async () => {
      most = Math.max(most, ++running);
      await new Promise(setImmediate);
      running--;
      return "Done.";
    };
    const panes = await panesWith({ main });
    const a = panes.app;
    await a.ask("Start");
    const b = await panes.open();
    a.chat.send({ text: "From A" });
    b.chat.send({ text: "From B" });
    for (const app of [a, b]) {
      await expect
        .poll(() => [said(app).sort(), app.chat.running.get()])
        .toEqual([["From A", "From B", "Start"], false]);
      expect(app.chat.queued.get()).toEqual([]);
    }
    expect(most).toBe(1);
  });

  test("the second follows the run, cannot approve it, and its message joins it", async () => {
    const { a, b, approve } = await waiting();
    expect([b.chat.elsewhere.get(), b.entries("notice"), b.entries("card")[0].status]).toEqual([true, [], "waiting"]);
    b.chat.decide(b.entries("card")[0].id, { kind: "approve" });
    b.chat.send({ text: "In French." });
    await until(a.chat.queued, (queue) => queue.length);
    expect(await a.value("Model!B2")).toBe(100);
    approve();
    await free(b);
    expect([said(b), b.server.requests]).toEqual([["Change it.", "In French."], []]);
    expect(b.chat.entries.get()).toEqual(a.chat.entries.get());
    await b.assistant.changes.undo(b.entries("card")[0].change);
    await expect.poll(() => journal(a)).toEqual([expect.stringMatching(/^undone/)]);
  });

  test("the second shows the reply as it streams", async () => {
    const panes = await panesWith({ main: [stall] });
    panes.app.chat.send({ text: "Tell me." });
    await expect.poll(() => panes.app.server.requests).toHaveLength(1);
    const b = await panes.open();
    await expect.poll(() => b.chat.activity.get().main?.draft).toBe(stall.text);
  });

  test.each([
    ["stops the run", ({ b }) => b.chat.stop()],
    ["outlives the first", ({ panes, a }) => panes.unload(a)],
  ])("the second %s, and goes on with it", async (_, interrupt) => {
    const started = await waiting();
    const { b } = started;
    interrupt(started);
    await free(b);
    expect(standingNotice(b.chat.entries.get()).resume).toBe("continue");
    b.chat.resume();
    b.chat.decide((await b.waitingCard()).id, { kind: "approve" });
    await b.chat.idle();
    expect([await b.value("Model!B2"), journal(b).length, b.server.requests.length]).toEqual([1, 1, 1]);
  });

  test("Continue in both at once goes on once", async () => {
    const panes = await panesWith({ main: [{ status: 401 }] });
    const a = panes.app;
    await a.ask("Hello.");
    const b = await panes.open();
    for (const app of [a, b]) app.chat.resume();
    await Promise.all([a.chat.idle(), b.chat.idle()]);
    expect(a.server.requests.length + b.server.requests.length).toBe(2);
  });

  test("leaving it in the second does not stop it", async () => {
    const { a, b, approve } = await waiting();
    await b.assistant.conversations.startNew();
    await b.ask("Another topic");
    approve();
    await a.chat.idle();
    expect([await a.value("Model!B2"), said(a), said(b)]).toEqual([1, ["Change it."], ["Another topic"]]);
    await expect.poll(() => titles(b)).toEqual(["Change it.", "Another topic"]);
  });

  test("deleting it in the second stops it in the first, which keeps its draft and does not bring it back", async () => {
    const { panes, a, b } = await waiting();
    a.chat.editDraft({ text: "Half typed" });
    const id = b.assistant.conversations.currentId.get();
    await b.assistant.conversations.delete(id);
    await expect.poll(() => titles(b)).toEqual(["Draft: Half typed"]);
    expect([a.chat.entries.get(), a.chat.draft.get().text]).toEqual([[], "Half typed"]);
    expect((await panes.storage.keys("")).filter((key) => key.includes(id))).toEqual([]);
  });
});

test("two tabs on copies of one file each keep their own undo", async () => {
  const panes = await panesWith();
  const [a, b] = [panes.app, await panes.open({ workbook: await localWorkbook(smallModel()) })];
  await b.tool("write_range", { range: "Model!B3", cells: [[2]] });
  await a.tool("edit_structure", { action: "insert_rows", range: "Model!1:1" });
  await expect.poll(() => journal(b).map((line) => line.split(":")[0])).toEqual(["applied", "lost"]);
  expect(journal(a).map((line) => line.split(":")[0])).toEqual(["lost", "applied"]);
  await b.assistant.changes.undo(b.assistant.changes.journal.get()[0].id);
  await a.assistant.changes.undo(a.assistant.changes.journal.get()[1].id);
  for (const app of [a, b]) expect([await app.value("Model!A1"), await app.value("Model!B3")]).toEqual(["Line", 60]);
});
