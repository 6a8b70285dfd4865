import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { browserStorage } from "../../src/assistant/storage/browser-storage.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { inserting } from "../support/line-edits.ts";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const addError = calls(write("Model!B5", [["=1/0", 2]]));
const titles = (app) => app.assistant.conversations.list.get().map(({ title }) => title);

const put = (storage, key, value) => storage.update([], () => new Map([[key, value]]));

/** What a reload would find: the storage as it is now, with nothing closed or flushed. */
async function frozenCopy(storage) {
  const copy = memoryStorage();
  for (const key of await storage.keys("")) await put(copy, key, structuredClone(await storage.get(key)));
  return copy;
}

test("conversations are kept in IndexedDB, and can be listed, resumed and deleted", async () => {
  const first = await harness({ main: ["One.", "Two."] }, { storage: browserStorage("listing") });
  await first.ask("First topic");
  await first.assistant.conversations.startNew();
  await first.ask("Second topic");
  await first.assistant.close();

  const app = await harness({}, { storage: browserStorage("listing") });
  const { conversations } = app.assistant;
  expect(titles(app)).toEqual(["Second topic", "First topic"]);
  expect(app.entries("reply")).toMatchObject([{ text: "Two." }]);
  await conversations.open(conversations.list.get()[1].id);
  await app.ask("More");
  expect(app.heardBy("main")).toMatch(/First topic\nOne\.\nMore$/);
  await conversations.delete(conversations.currentId.get());
  expect([titles(app), app.chat.entries.get()]).toEqual([["Second topic"], []]);
});

test("another workbook has conversations of its own", async () => {
  const app = await harness();
  await app.ask("Mine");
  await app.assistant.close();
  expect(
    titles(await harness({}, { storage: app.storage, snapshot: snapshotOf({ Other: { A1: [["Else"]] } }) })),
  ).toEqual([]);
});

test("a reload in mid-run marks the changes not verified, and Continue verifies them", async () => {
  const before = await harness({ main: [addError, calls(write("Model!A5", [["Ratio"]]))] }, { approveAll: false });
  before.chat.send({ text: "Add a ratio." });
  before.chat.decide((await before.waitingCard()).id, { kind: "approve" });
  await expect.poll(() => before.entries("card")[1]?.status).toBe("waiting");

  const app = await harness(
    {},
    { storage: await frozenCopy(before.storage), snapshot: await before.workbook.read(), approveAll: false },
  );
  expect(app.entries("card").map(({ status }) => status)).toEqual(["applied", "stopped"]);
  expect(app.verdict().kind).toBe("not-verified");
  app.chat.resume();
  app.chat.decide((await app.waitingCard()).id, { kind: "deny" });
  await app.chat.idle();
  expect(app.verdict().kind).toBe("problems-remain");
  await app.ask("/undo");
  expect(await app.value("Model!B5")).toBe(null);
});

test("after a close without saving, the journal's changes are lost and are not offered for undo", async () => {
  const edited = await harness({ main: [calls(write("Model!B2", [[1]]))] });
  await edited.ask("Change it.");
  await edited.assistant.close();
  const app = await harness({}, { storage: edited.storage });
  expect(app.assistant.changes.journal.get()).toMatchObject([{ state: "lost" }]);
  await app.ask("/undo");
  expect(app.entries("notice").at(-1).text).toBe("There is nothing to undo.");
});

test("a deleted conversation leaves no cell contents in storage, and the others keep their undo", async () => {
  const app = await harness({
    main: [calls(write("Model!A6", [["Kept"]])), "Done.", calls(write("Model!A2", [["Confidential", 987_654]]))],
  });
  const { conversations, changes } = app.assistant;
  await app.ask("First");
  await conversations.startNew();
  app.chat.setApproveAll(true);
  const attachments = [await app.assistant.attach({ name: "a.csv", bytes: Buffer.from("Secret\n1") })];
  app.chat.send({ text: "Second", attachments });
  await app.chat.idle();
  app.chat.editDraft({ text: "Confidential draft", attachments });
  const id = conversations.currentId.get();
  await conversations.delete(id);
  await app.workbook.enter([inserting("Model!1:1")]);
  await app.assistant.notes.saveMemory("Years run across.");
  const keys = await app.storage.keys("");
  expect(keys.filter((key) => key.includes(id))).toEqual([]);
  expect(JSON.stringify(await Promise.all(keys.map(app.storage.get)))).not.toMatch(/Confidential|987654/);
  await changes.undo(changes.journal.get()[0].id);
  expect([await app.value("Model!A7"), await app.value("Model!A3")]).toEqual([null, "Confidential"]);
});

test("a damaged record is set aside, and the rest opens", async () => {
  const first = await harness();
  await first.ask("Mine");
  await first.assistant.close();
  const [key] = await first.storage.keys("conversation:");
  await put(first.storage, key, { version: 2, data: "nonsense" });
  const app = await harness({}, { storage: first.storage });
  expect(app.assistant.storageProblem.get()).toContain("damaged");
  expect(await app.storage.get(`damaged:${key}`)).toEqual({ version: 2, data: "nonsense" });
  await app.ask("Again");
  expect(app.entries("reply")).toHaveLength(1);
});

test("what storage had no room for stays in the pane, and is stored once there is room", async () => {
  const storage = memoryStorage();
  let isFull = true;
  const update = (keys, change) =>
    storage.update(keys, (values) => {
      const writes = change(values);
      if (isFull && writes.size > 0) throw new DOMException("No.", "QuotaExceededError");
      return writes;
    });
  const app = await harness({}, { storage: { ...storage, update } });
  const { conversations, storageProblem } = app.assistant;
  await app.ask("First");
  await conversations.startNew();
  await conversations.open(conversations.list.get()[0].id);
  expect([app.entries("user").length, storageProblem.get()]).toEqual([1, expect.stringContaining("full")]);
  isFull = false;
  await conversations.startNew();
  expect(storageProblem.get()).toBeUndefined();
  expect((await harness({}, { storage })).assistant.conversations.list.get()).toMatchObject([{ title: "First" }]);
});

test.each([
  ["SecurityError", ["get", "update", "keys", "lock"], "Storage is blocked"],
  ["QuotaExceededError", ["update"], "Storage is full"],
])("a %s gives a notice and a working assistant", async (name, failing, notice) => {
  const refusals = Object.fromEntries(
    failing.map((method) => [method, () => Promise.reject(new DOMException("No.", name))]),
  );
  const app = await harness(
    { main: [calls(write("Model!B2", [[1]]))] },
    { storage: { ...memoryStorage(), ...refusals } },
  );
  await app.ask("Change it.");
  expect(await app.value("Model!B2")).toBe(1);
  expect(app.assistant.storageProblem.get()).toContain(notice);
});

test("every record carries a version, and a newer one is never overwritten", async () => {
  const storage = memoryStorage();
  const newer = { version: 99, data: { future: true } };
  await put(storage, "settings", newer);
  const app = await harness({ main: [calls(write("Model!B2", [[1]]))] }, { storage });
  await app.ask("Change it.");
  await app.assistant.close();
  expect(await storage.get("settings")).toBe(newer);
  expect(app.assistant.storageProblem.get()).toContain("newer Crossfoot");
  const others = (await storage.keys("")).filter((key) => key !== "settings");
  expect(await Promise.all(others.map(async (key) => (await storage.get(key)).version))).toEqual([2, 2, 2, 2, 2]);
});
