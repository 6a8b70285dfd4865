import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { browserStorage, memoryStorage } from "../../src/assistant/storage/storage.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel } from "../support/harness.ts";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const addError = calls(write("Model!B5", [["=1/0", 2]]));
const titles = (app) => app.assistant.conversations.list.get().map(({ title }) => title);

/** What a reload would find: the storage as it is now, with nothing closed or flushed. */
async function frozenCopy(storage) {
  const copy = memoryStorage();
  for (const key of await storage.keys("")) await copy.set(key, structuredClone(await storage.get(key)));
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
    titles(await harness({}, { storage: app.storage, snapshot: { ...smallModel(), name: "Other.xlsx" } })),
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

test("the conversation and the journal follow a Save As", async () => {
  const at = async (snapshot, place) =>
    Object.assign(await localWorkbook(snapshot), { location: async () => place.url });
  const place = { url: "https://files.example/old.xlsx" };
  const app = await harness({ main: [calls(write("Model!B2", [[1]]))] }, { workbook: await at(smallModel(), place) });
  await app.ask("Change it.");
  place.url = "https://files.example/new.xlsx";
  await app.ask("Thanks.");
  await app.assistant.close();
  const reopened = await harness({}, { storage: app.storage, workbook: await at(await app.workbook.read(), place) });
  expect(reopened.entries("user")).toHaveLength(2);
  expect(reopened.assistant.changes.journal.get()).toMatchObject([{ state: "applied" }]);
});

test.each([
  ["SecurityError", ["get", "set", "keys", "delete"], "Storage is blocked"],
  ["QuotaExceededError", ["set"], "Storage is full"],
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
  await storage.set("settings", newer);
  const app = await harness({ main: [calls(write("Model!B2", [[1]]))] }, { storage });
  await app.ask("Change it.");
  await app.assistant.close();
  expect(await storage.get("settings")).toBe(newer);
  expect(app.assistant.storageProblem.get()).toContain("newer Crossfoot");
  const others = (await storage.keys("")).filter((key) => key !== "settings");
  expect(await Promise.all(others.map(async (key) => (await storage.get(key)).version))).toEqual([2, 2, 2, 2]);
});
