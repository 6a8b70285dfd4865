import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { smallModel } from "../support/harness.ts";
import { calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells, snapshotOf } from "../support/workbooks.ts";

const titles = (app) => app.assistant.conversations.list.get().map(({ title }) => title);
const states = (app) => app.assistant.changes.journal.get().map(({ state }) => state);
const change = { main: [calls(write("Model!B2", [[1]]))] };

/** Opens workbooks in one browser. */
function browser() {
  const storage = memoryStorage();
  return (workbook, speakers = {}, window = crypto.randomUUID()) =>
    harness(speakers, { workbook, storage, marksWorkbook: true, window });
}

async function asked(opening, text = "Mine") {
  const app = await opening;
  await app.ask(text);
  await app.assistant.close();
  return app;
}

const sales = (client, from) => [
  ["Date", "Product", "Units", "Client"],
  ...Array.from({ length: 40 }, (_, day) => [45_000 + day, ["Tea", "Beans"][day % 2], from + day * 7, client]),
];

describe("in the workbench", () => {
  const file = async (name = "Model.xlsx", snapshot = smallModel()) =>
    openLocalWorkbook(await (await localWorkbook(snapshot)).save(), name);
  const csv = (rows) => openLocalWorkbook(strToU8(rows.join("\n")), "export.csv");

  test.each(["Model.xlsx", "Model (1).xlsx"])("conversations and undo follow a download as %s", async (name) => {
    const open = browser();
    const { workbook } = await asked(open(await file(), change));
    await workbook.enter([setCells("Model!C3", [[5]])]);
    const app = await open(await openLocalWorkbook(await workbook.save(), name));
    expect([titles(app), app.entries("user").length, states(app)]).toEqual([["Mine"], 1, ["applied"]]);
    await app.ask("/undo");
    expect(await app.value("Model!B2")).toBe(100);
  });

  test("a conversation that changed nothing leaves nothing to save, and follows a rename or a save", async () => {
    const open = browser();
    const { workbook } = await asked(open(await csv(sales("Acme", 1))));
    expect(workbook.hasUnsavedChanges).toBe(false);
    expect(titles(await open(await openLocalWorkbook(strToU8(sales("Acme", 1).join("\n")), "export.csv")))).toEqual([
      "Mine",
    ]);
    await workbook.enter([setCells("export!C2", [[5]])]);
    expect(titles(await open(await openLocalWorkbook(await workbook.save(), "export.xlsx")))).toEqual(["Mine"]);
    await asked(open(await file()), "Other");
    expect(titles(await open(await file("Renamed.xlsx")))).toEqual(["Other"]);
  });

  test("a file that was only opened is saved with no identity", async () => {
    const { workbook } = await browser()(await file());
    expect((await (await openLocalWorkbook(await workbook.save(), "Model.xlsx")).read()).parts).toEqual({});
  });

  test.each([
    ["another client's", sales("Zenith", 500)],
    ["nearly the same", sales("Acme", 1).with(3, [45_002, "Tea", 9_999, "Acme"])],
  ])("an export of the same name that is %s sees nothing, and takes nothing away", async (_, rows) => {
    const open = browser();
    await asked(open(await csv(sales("Acme", 1))));
    const other = await asked(open(await csv(rows)), "Theirs");
    expect([titles(other), other.heardBy("main")]).toEqual([["Theirs"], expect.not.stringContaining("Mine")]);
    expect(titles(await open(await csv(sales("Acme", 1))))).toEqual(["Mine"]);
  });

  test("saving in between neither loses a conversation nor brings a deleted one back", async () => {
    const open = browser();
    const app = await open(await localWorkbook(smallModel()));
    const { conversations } = app.assistant;
    for (const text of ["One", "Two", "Three"]) await conversations.startNew().then(() => app.ask(text));
    const bytes = await app.workbook.save();
    const [, two, one] = conversations.list.get();
    await conversations.open(one.id);
    await conversations.delete(two.id);
    await app.assistant.close();
    const again = await open(await openLocalWorkbook(bytes, "Saved.xlsx"));
    expect([titles(again), again.entries("user")[0].text]).toEqual([["Three", "One"], "One"]);
  });

  test("two panes that open a new file agree on which it is", async () => {
    const open = browser();
    const both = await Promise.all([open(await file()), open(await file())]);
    await Promise.all(both.map((app, index) => asked(app, `Pane ${index}`)));
    expect(titles(await open(await file())).sort()).toEqual(["Pane 0", "Pane 1"]);
  });

  test("an identity that is none of ours reaches no other workbook's records", async () => {
    const open = browser();
    const app = await asked(open(await file()));
    const [, id] = (await app.storage.keys("title:"))[0].split(":");
    const forged = { ...snapshotOf({ Else: { A1: 1 } }), parts: { identity: id.slice(0, 8) } };
    const other = await asked(open(await file("Else.xlsx", forged)), "Theirs");
    const saved = await openLocalWorkbook(await other.workbook.save(), "Else.xlsx");
    expect([titles(other), (await saved.read()).parts.identity.length]).toEqual([["Theirs"], 36]);
  });
});

describe("in Excel", () => {
  const [PATH, ELSEWHERE] = ["C:\\Acme\\Model.xlsx", "C:\\Zenith\\Model.xlsx"];
  const at = async (url, snapshot = smallModel()) => (await startExcel(snapshot, { url })).workbook;

  test("only a change writes the identity, which then follows the file, and is no change to undo", async () => {
    const open = browser();
    const { workbook, excel } = await startExcel(smallModel(), { url: PATH });
    const app = await open(workbook, { main: ["Read.", ...change.main] });
    await app.ask("Mine");
    expect(excel.snapshot.parts).toEqual({});
    await app.ask("Change it.");
    await app.assistant.close();
    excel.type("Model!C3", "5");
    const moved = await open(await at("https://files.example/Renamed.xlsx", excel.snapshot));
    expect([titles(moved), states(moved)]).toEqual([["Mine"], ["applied"]]);
    await moved.ask("/undo");
    expect((await moved.workbook.read()).parts).toEqual({ identity: excel.snapshot.parts.identity });
  });

  test("a verified change is the same with the identity as without", async () => {
    const speakers = { main: [calls(write("Model!B2", [[110, 132]]))] };
    const app = await browser()(await at(PATH), speakers);
    await app.ask("Raise it.");
    const plain = await harness(speakers, { workbook: await at(PATH) });
    await plain.ask("Raise it.");
    expect([app.verdict(), app.entries("round").length]).toEqual([plain.verdict(), 1]);
    expect(app.heardBy("reviewer")).not.toContain("identity");
  });

  test("before that, it follows a Save As, and edits made while the pane was closed", async () => {
    const open = browser();
    const rows = sales("Acme", 1);
    const { workbook, excel } = await startExcel(snapshotOf({ Sales: { A1: rows } }), { url: PATH });
    const app = await open(workbook);
    await app.ask("Mine");
    excel.saveAs("C:\\Acme\\Final.xlsx");
    await app.assistant.close();
    const edited = snapshotOf({ Orders: { A3: rows.map((row, index) => [...row, index]).slice(0, -3) } });
    expect(titles(await open(await at("C:\\Acme\\Final.xlsx", edited)))).toEqual(["Mine"]);
  });

  test("an unrelated file sees nothing, at the same path or another", async () => {
    const open = browser();
    await asked(open(await at(PATH, snapshotOf({ Sales: { A1: sales("Acme", 1) } }))));
    for (const path of [PATH, ELSEWHERE])
      expect(titles(await open(await at(path, snapshotOf({ Sales: { A1: sales("Zenith", 500) } }))))).toEqual([]);
  });

  test("a template sees nothing of the model that was made from it and saved elsewhere", async () => {
    const open = browser();
    const { workbook, excel } = await startExcel(smallModel(), { url: "C:\\Template.xlsx" });
    const app = await open(workbook, change);
    await app.ask("Mine");
    excel.saveAs(PATH);
    await app.assistant.close();
    expect(titles(await open(await at("C:\\Template.xlsx")))).toEqual([]);
  });

  test("a blank workbook keeps its conversation through a reload, and the next Book1 does not get it", async () => {
    const open = browser();
    const blank = () => at("Book1", snapshotOf({ Sheet1: {} }));
    await asked(open(await blank(), {}, "first"));
    expect(titles(await open(await blank(), {}, "first"))).toEqual(["Mine"]);
    expect(titles(await open(await blank(), {}, "second"))).toEqual([]);
  });
});
