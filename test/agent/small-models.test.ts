import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { call, calls, script, speakerOf, textOf, write } from "../support/script.ts";
import { imagesIn, withinContext } from "../support/small-model.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const SHEETS = range(6).map((index) => `Unit${index + 1}`);
const ledger = range(1500).map((row) => [`Customer ${row * 37}`, (row * 7919) % 10_007, (row * 104_729) % 997]);

const workbook = () =>
  snapshotOf({
    Ledger: { A1: [["Customer", "Amount", "Units"], ...ledger] },
    ...Object.fromEntries(SHEETS.map((name, index) => [name, { A1: ["Revenue", 100 + index], A2: ["Costs", 60] }])),
  });

const listed = (context_length) => ({ routes: { "/v1/models": { data: [{ id: "scripted", context_length }] } } });
const readLedger = (page) => call("inspect_workbook", { scope: "range", range: "Ledger!A1:C1501", values: true, page });
const addProfit = calls(...SHEETS.map((sheet) => write(`${sheet}!A3`, [["Profit", "=B1-B2"]])));
const picturesSent = (requests) => new Set(requests.flatMap(({ messages }) => messages.flatMap(imagesIn)));

const WORK = {
  main: [
    calls(...["dcf", "debt-schedule", "modelling-conventions"].map((name) => call("load_skill", { name }))),
    calls(readLedger(1)),
    calls(readLedger(1), readLedger(2), call("screenshot", { range: "Ledger!A1:C20" })),
    calls(readLedger(2)),
    addProfit,
  ],
  reviewer: [calls(readLedger(1)), calls(readLedger(2)), calls(readLedger(1))],
  archivist: "Notes that run on. ".repeat(150),
};

function expectAllSeen(app, requests) {
  const { pictures } = app.entries("round").at(-1);
  expect(pictures).toHaveLength(SHEETS.length);
  const sent = picturesSent(requests);
  expect(pictures.filter(({ png }) => !sent.has(`data:image/png;base64,${png}`))).toEqual([]);
  expect(app.verdict()).toMatchObject({
    kind: "verified",
    checked: expect.arrayContaining(["6 screenshots, read by scripted."]),
  });
}

test.each([
  ["is listed", 1, listed(16_000), 0],
  ["is listed, with a tokenizer a third denser", 1.33, listed(16_000), 0],
  ["shows only in an overflow", 1, undefined, 1],
])("a whole run is verified in a context of 16,000 tokens that %s", async (_, density, server, refusals) => {
  const model = withinContext(16_000, script(WORK), density);
  const app = await harness(model, { snapshot: workbook(), server });
  await app.ask("Add the profit to each unit.");
  expect([app.entries("notice"), model.refusals]).toEqual([[], refusals]);
  expectAllSeen(app, model.taken);
  expect(app.entries("compaction").length).toBeGreaterThan(0);
  for (const request of model.taken.filter((each) => ["main", "look"].includes(speakerOf(each))))
    expect(request.messages.map(textOf).join()).toContain("Add the profit to each unit.");
});

test("screenshots that overflow a context of unknown size are sent again in batches", async () => {
  const model = withinContext(12_000, script({ main: [addProfit] }));
  const app = await harness(model, { snapshot: workbook() });
  await app.ask("Add the profit to each unit.");
  expect(model.refusals).toBe(1);
  expectAllSeen(app, model.taken);
});

test("an endpoint that takes two images at a time is shown them all", async () => {
  const [scripted, taken] = [script({ main: [addProfit] }), []];
  const respond = (request) => {
    if (picturesSent([request]).size > 2)
      return { status: 400, body: { error: { message: "At most 2 image(s) may be provided" } } };
    taken.push(request);
    return scripted(request);
  };
  const app = await harness(respond, { snapshot: workbook() });
  await app.ask("Add the profit to each unit.");
  expectAllSeen(app, taken);
});

test("screenshots that an endpoint refused are not counted as read, nor the model as blind", async () => {
  const scripted = script({ main: [addProfit] });
  const refused = { status: 400, body: { error: { message: "Provider returned error" } } };
  const app = await harness((request) => (picturesSent([request]).size > 0 ? refused : scripted(request)), {
    snapshot: workbook(),
  });
  await app.ask("Add the profit to each unit.");
  const { checked, notChecked } = app.verdict();
  expect(checked.join()).not.toContain("screenshot");
  expect(notChecked.join()).toContain("could not be sent some images");
});

test("a small model gets pages that it can read whole", async () => {
  const app = await harness(
    { main: [calls(readLedger(1)), calls(readLedger(2))] },
    { snapshot: workbook(), server: listed(16_000) },
  );
  await app.ask("Read.");
  const results = app
    .requestsOf("main")
    .slice(1)
    .map(({ messages }) => textOf(messages.at(-1)));
  expect(results).toEqual([1, 2].map((page) => expect.stringMatching(`\\[page ${page} of \\d+\\.[^\\n]*$`)));
  expect(results.join()).not.toContain("Left out");
});

test("results that do not fit together are cut with a note, and stay whole in the conversation", async () => {
  const app = await harness(
    { main: [calls(readLedger(1), readLedger(2), readLedger(1), readLedger(2))] },
    { snapshot: workbook(), server: listed(16_000) },
  );
  await app.ask("Read.");
  const results = app.requestsOf("main")[1].messages.filter(({ role }) => role === "tool");
  expect(results.map(textOf)).toEqual(
    Array(4).fill(expect.stringMatching(/Customer.*Left out to fit your context: \d+ more lines/s)),
  );
  expect(app.entries("call")[0].outcome.text).toMatch(/page 1 of/);
});

test("a server that starts to drop old messages is noticed, and the request outlives it", async () => {
  const scripted = script({
    main: [calls(readLedger(1)), calls(readLedger(2)), calls(readLedger(1)), "Lost.", "Lost."],
  });
  const counting = withinContext(Infinity, scripted);
  const dropping = async (request) => {
    const reply = await counting(request);
    return reply.usage.inputTokens > 16_384
      ? { text: "Lost.", usage: { ...reply.usage, inputTokens: 16_384 } }
      : { ...reply, text: reply.text && "Kept." };
  };
  const app = await harness(dropping, { snapshot: workbook() });
  await app.ask("Read the ledger.");
  expect(app.entries("reply").at(-1)).toMatchObject({ text: "Kept.", context: { size: 16_384 } });
  expect(app.heardBy("main")).toContain("Read the ledger.");
});
