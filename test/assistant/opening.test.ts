import { expect, test } from "vitest";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { until } from "../support/harness.ts";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const said = (app) => app.entries("user").map(({ text }) => text);

/** Reopens a workbook that has a conversation and a change. Its cells arrive when `arrive` is called. */
async function slowlyReopened({ carriesIdentity }) {
  const first = await harness({ main: [calls(write("Model!B2", [[1]]))] });
  await first.ask("Earlier");
  await first.assistant.close();
  const [, identity] = (await first.storage.keys("title:"))[0].split(":");
  const snapshot = { ...(await first.workbook.read()), parts: carriesIdentity ? { identity } : {} };
  const workbook = await localWorkbook(snapshot);
  let arrive;
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  const read = workbook.read.bind(workbook);
  Object.assign(workbook, { glance: async () => snapshot, read: () => arrived.then(read) });
  return { app: await harness({}, { workbook, storage: first.storage, opensEarly: true }), arrive };
}

test("a file that carries its identity shows its conversation before its cells are read, and undo waits for them", async () => {
  const { app, arrive } = await slowlyReopened({ carriesIdentity: true });
  await until(app.chat.entries, (entries) => entries.length);
  app.chat.send({ text: "/undo" });
  arrive();
  await app.chat.idle();
  expect([said(app), await app.value("Model!B2")]).toEqual([["Earlier"], 100]);
});

test("one that carries none shows it once they are", async () => {
  const { app, arrive } = await slowlyReopened({ carriesIdentity: false });
  expect(said(app)).toEqual([]);
  arrive();
  await expect.poll(() => said(app)).toEqual(["Earlier"]);
});

test("what is sent and typed meanwhile is a conversation of its own, and is kept", async () => {
  const { app, arrive } = await slowlyReopened({ carriesIdentity: false });
  app.chat.send({ text: "Meanwhile" });
  app.chat.editDraft({ text: "And then" });
  arrive();
  await app.chat.idle();
  expect([said(app), app.chat.draft.get().text]).toEqual([["Meanwhile"], "And then"]);
  expect(app.assistant.conversations.list.get().map(({ title }) => title)).toEqual(["Meanwhile", "Earlier"]);
});
