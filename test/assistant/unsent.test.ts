import { strToU8 } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { currentChecklist } from "../../src/assistant/chat/checklist.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, until } from "../support/harness.ts";
import { reloadablePane } from "../support/resumable.ts";
import { call, calls, script, write } from "../support/script.ts";

const stall = { text: "Half an ans", fault: "stall" };
const said = (app) => app.entries("user").map(({ text }) => text);
const queued = (app) => app.chat.queued.get().map(({ text }) => text);

async function paneWith(speakers) {
  const pane = await reloadablePane(script(speakers));
  onTestFinished(pane.close);
  return pane;
}

/** A reply is half streamed, with a message queued behind it. */
async function inMidReply(text = "Also delete the Debt sheet") {
  const pane = await paneWith({ main: [stall] });
  pane.app.chat.send({ text: "Explain." });
  await until(pane.app.chat.activity, ({ main }) => main?.draft === stall.text);
  pane.app.chat.send({ text });
  return pane;
}

const INTERRUPTIONS = {
  async Stop({ app }) {
    app.chat.stop();
    await app.chat.idle();
    return app;
  },
  async "a reload"(pane) {
    const streamed = async () => pane.storage.get((await pane.storage.keys("stream:"))[0]);
    await expect.poll(streamed).toMatchObject({ data: { main: stall.text } });
    return pane.reload();
  },
};

test.each(Object.keys(INTERRUPTIONS))(
  "after %s, the text so far and the queue stay, and go on with Continue",
  async (kind) => {
    const pane = await inMidReply();
    const app = await INTERRUPTIONS[kind](pane);
    expect(app.entries("reply")).toMatchObject([{ text: stall.text, partial: true }]);
    expect(queued(app)).toEqual(["Also delete the Debt sheet"]);
    app.chat.resume();
    await app.chat.idle();
    expect(app.heardBy("main")).toMatch(/Half an ans.*Also delete the Debt sheet/s);
    expect([said(app).length, queued(app), await pane.storage.keys("stream:")]).toEqual([2, [], []]);
  },
);

test.each(
  Object.keys(INTERRUPTIONS).flatMap((kind) => [
    [kind, "Also delete the Debt sheet"],
    [kind, "/builder delete Debt"],
  ]),
)("after %s, a queued '%s' goes with no other request, and stays with its conversation", async (kind, text) => {
  const app = await INTERRUPTIONS[kind](await inMidReply(text));
  const { conversations } = app.assistant;
  const first = conversations.currentId.get();
  await conversations.startNew();
  await app.ask("What is B2?");
  expect([said(app), queued(app)]).toEqual([["What is B2?"], []]);
  await conversations.open(first);
  for (const other of ["/undo", "What is B3?"]) await app.ask(other);
  expect([said(app), queued(app)]).toEqual([["Explain.", "What is B3?"], [text]]);
});

test("queued commands run in order once the run has ended", async () => {
  const { app } = await paneWith({ main: [calls(write("Model!B2", [[1]]))] });
  for (const text of ["Change it.", "/undo", "/explore costs"]) app.chat.send({ text });
  await app.chat.idle();
  expect([said(app), await app.value("Model!B2")]).toEqual([["Change it.", "/explore costs"], 100]);
});

test("a draft and its files survive a reload, and stay with their conversation", async () => {
  const pane = await paneWith({});
  const file = await pane.app.assistant.attach({ name: "rates.csv", bytes: strToU8("Rate\n5") });
  pane.app.chat.editDraft({ text: "Use these", attachments: [file] });
  await pane.app.assistant.conversations.flush();
  const { chat, assistant } = await pane.reload();
  const { conversations } = assistant;
  expect(chat.draft.get()).toEqual({ text: "Use these", attachments: [file] });
  await conversations.startNew();
  expect([chat.draft.get().text, chat.draft.get().attachments]).toEqual(["", undefined]);
  expect(conversations.list.get()).toMatchObject([{ title: "Draft: Use these" }]);
  await conversations.open(conversations.list.get()[0].id);
  expect(chat.draft.get().text).toBe("Use these");
  chat.editDraft({ text: "", attachments: undefined });
  await conversations.flush();
  expect(conversations.list.get()).toEqual([]);
});

test("a message is stored, as the draft or in the transcript, at every moment of its sending", async () => {
  const { app, storage } = await paneWith({});
  app.chat.editDraft({ text: "Keep me" });
  await app.assistant.conversations.flush();
  const moments = [];
  const channel = storage.channel(async () => {
    const keys = [...(await storage.keys("draft:")), ...(await storage.keys("conversation:"))];
    moments.push(JSON.stringify(await Promise.all(keys.map(storage.get))).includes("Keep me"));
  });
  app.chat.send({ text: "Keep me" });
  app.chat.editDraft({ text: "" });
  await app.chat.idle();
  channel.close();
  expect([new Set(moments), await storage.keys("draft:")]).toEqual([new Set([true]), []]);
});

const ticking = (...statuses) =>
  call("update_checklist", { steps: statuses.map((status, index) => ({ text: `Step ${index + 1}`, status })) });
const twoSteps = [
  calls(
    ticking("in_progress", "pending", "pending"),
    write("Model!A6", [["One"]]),
    ticking("done", "in_progress", "pending"),
  ),
  calls(write("Model!A7", [["Two"]]), ticking("done", "done", "in_progress"), ticking("done", "done", "done")),
];
const steps = ({ chat, assistant }) =>
  currentChecklist(chat.entries.get(), assistant.changes.journal.get()).map(({ status }) => status);

test("the checklist follows Undo, Undo run and Redo, and stays dismissed", async () => {
  const pane = await paneWith({ main: twoSteps });
  const { app } = pane;
  const { changes, conversations } = app.assistant;
  await app.ask("Do it.");
  const [first, second] = changes.journal.get();
  expect(steps(app)).toEqual(["done", "done", "done"]);
  await changes.undo(second.id);
  expect(steps(app)).toEqual(["done", "undone", "done"]);
  await changes.redo(second.id);
  await changes.undoRun(first.run);
  expect(steps(app)).toEqual(["undone", "undone", "undone"]);
  await changes.redo(first.id);
  expect(steps(app)).toEqual(["done", "undone", "done"]);
  app.chat.dismissChecklist();
  await conversations.flush();
  expect(steps(await pane.reload())).toEqual([]);
});

test.each([
  ["undone and saved", async ({ app }) => app.ask("/undo").then(() => ({}))],
  ["never saved", async () => ({ workbook: await localWorkbook(smallModel()) })],
])("a change that was %s is news to the model after reopening, and can be redone", async (_, lose) => {
  const pane = await paneWith({ main: [calls(write("Model!B2", [[1]]))] });
  await pane.app.ask("Change it.");
  const app = await pane.reload(await lose(pane));
  await app.ask("Is it done?");
  expect(app.heardBy("main")).toContain("no longer has these changes");
  await app.assistant.changes.redo(app.entries("card")[0].change);
  await app.ask("And now?");
  expect([await app.value("Model!B2"), app.heardBy("main")]).toEqual([
    1,
    expect.stringContaining("in the workbook again"),
  ]);
});
