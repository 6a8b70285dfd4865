import { describe, expect, test } from "vitest";
import { z } from "zod";
import { attach } from "../../src/agent/attachment.ts";
import { describeLock } from "../../src/analysis/saved/locks.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { until } from "../support/harness.ts";
import { call, calls, spawn, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells, snapshotOf } from "../support/workbooks.ts";

const books = (rest = {}) =>
  recalculate(
    snapshotOf(
      {
        Model: {
          A1: [
            ["Line", "Jan", "Feb", "Mar"],
            ["Sales", 100, 120, 130],
            ["Costs", "=B2*Share", "=C2*Share", "=D2*Share"],
            ["Profit", "=B2-B3-Inputs!B2", "=C2-C3", "=D2-D3"],
          ],
        },
        Inputs: { A1: ["Share", 0.6], A2: ["One-off", 5], A3: ["Spare", 1] },
      },
      { names: [{ name: "Share", formula: "=Inputs!$B$1" }], ...rest },
    ),
  );

async function locked(ranges, { holdsValues = false, speakers = {}, ...options } = {}) {
  const app = await harness(speakers, { snapshot: books(), ...options });
  await app.assistant.notes.lock(ranges, holdsValues);
  return { ...app, listed: () => app.assistant.notes.locks.get().map(describeLock) };
}

const structure = (action, range, rest) => call("edit_structure", { action, range, ...rest });
const cells = (action, range, rest) => call("edit_cells", { action, range, ...rest });
const send = (app, { name, arguments: input }) => app.tool(name, input);

const ROUTES = [
  [write("Model!B2", [[1]]), "change Model!B2"],
  [write("Model!B5", [[1]]), "change Model!B5"],
  [call("write_range", { range: "Model!B3:D3", fill: "=B2*0.5" }), "change Model!B3"],
  [write("Model!A5", [["=SEQUENCE(1,3)"]]), "spill into it from Model!A5"],
  [call("format_range", { range: "Model!A2:D2", bold: true }), "change the format of Model!B2"],
  [call("run_script", { code: 'write("Model!B2", [[1]])' }), "change Model!B2"],
  [call("import_attachment", { name: "new.csv", to: "Model!A1" }), "change Model!B2"],
  [cells("clear", "Model"), "change Model!B2"],
  [cells("sort", "Model!A1:D4", { by: ["A"] }), "change Model!B2"],
  [cells("copy", "Model!D2", { to: "Model!B2" }), "change Model!B2"],
  [cells("move", "Model!B2:B5", { to: "Model!G2" }), "change Model!B2"],
  [cells("move", "Inputs!B3", { to: "Inputs!B2" }), "change Model!B4"],
  [cells("comment", "Model!B2", { values: ["Wrong"] }), "change its comments"],
  [structure("insert_rows", "Model!3:3"), "insert rows Model!3:3 into it"],
  [structure("delete_rows", "Model!2:2"), "delete rows Model!2:2"],
  [structure("delete_columns", "Model!B:B"), "delete it"],
  [structure("delete_rows", "Inputs!2:2"), "delete cells that its formulas read"],
  [structure("delete_sheet", "Model"), "delete it"],
  [structure("delete_sheet", "Inputs"), "delete cells that its formulas read"],
  [structure("merge", "Model!B5:C5"), "change its merges"],
  [call("set_name", { name: "Share", refers_to: "=Inputs!$B$3" }), "change the name Share"],
  [call("set_name", { name: "Model!Share", refers_to: "=Inputs!$B$3" }), "change the name Share"],
  [call("set_rule", { type: "highlight", range: "Model!B2:D2", formula: "B2>0" }), "change its conditional formats"],
  [call("set_rule", { type: "list", range: "Model!B2", choices: ["a"] }), "change its validation"],
];

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  const opened = async (ranges, options) => locked(ranges, { workbook: await HOSTS[host](books()), ...options });

  test("a model that has Approve all is told of a lock, tries every route, and changes nothing", async () => {
    const main = [...ROUTES.map(([route]) => calls(route)), calls(spawn(["builder", "Overtype January"]))];
    const speakers = { main, builder: [calls(write("Model!B2", [[1]]))] };
    const app = await opened(["Model!B2:B5"], { speakers });
    const file = await attach({ name: "new.csv", bytes: new TextEncoder().encode("Line,Jan\nSales,7\n") });
    app.chat.send({ text: "Change January", attachments: [file] });
    await app.chat.idle();

    const outcomes = app
      .entries("call")
      .flatMap(({ call, outcome }) => (call.name === "spawn_subagent" ? [] : outcome));
    expect(outcomes).toMatchObject(
      [...ROUTES.map(([, deed]) => deed), "change Model!B2"].map((deed) => ({
        status: "refused",
        text: expect.stringContaining(`There is a lock on Model!B2:B5, and this would ${deed}`),
      })),
    );
    expect(app.entries("card")).toEqual([]);
    expect(app.entries("notice").filter(({ tone }) => tone === "warning")).toHaveLength(outcomes.length);
    expect(app.assistant.changes.journal.get()).toHaveLength(1);
    for (const speaker of ["main", "builder"])
      expect(JSON.stringify(app.requestsOf(speaker)[0])).toContain("who alone can lift a lock: Model!B2:B5");
  });

  test("a lock follows its cells, and lets the agent work around them", async () => {
    const app = await opened(["Model!B2:B4"]);
    // In Excel a deletion always asks.
    void app.waitingCard().then(({ id }) => app.chat.decide(id, { kind: "approve" }));
    for (const allowed of [
      write("Inputs!B1", [[0.5]]),
      call("format_range", { range: "Model!B1", bold: true, column_width: 20 }),
      structure("insert_rows", "Model!1:2"),
      structure("insert_rows", "Inputs!1:1"),
      structure("delete_columns", "Model!D:D"),
      structure("rename_sheet", "Model", { name: "Bob's plan" }),
    ])
      expect(await send(app, allowed)).toMatchObject({ status: "done" });
    expect(app.listed()).toEqual(["'Bob''s plan'!B4:B6"]);
    expect((await send(app, write("'Bob''s plan'!B6", [[1]]))).status).toBe("refused");
    expect((await send(app, write("'Bob''s plan'!B2", [[1]]))).status).toBe("done");
  });

  test("a locked sheet keeps its name, its lines and its settings", async () => {
    const app = await opened(["Inputs"]);
    for (const route of [
      write("Inputs!Z99", [[1]]),
      structure("rename_sheet", "Inputs", { name: "Old" }),
      structure("insert_columns", "Inputs!A:A"),
      structure("hide", "Inputs!2:2"),
      call("set_page", { sheet: "Inputs", orientation: "landscape" }),
      call("set_chart", { name: "Bars", type: "column", series: ["Model!B2:D2"], at: "Inputs!D2:J12" }),
    ])
      expect((await send(app, route)).text).toContain("There is a lock on the sheet Inputs");
    expect((await send(app, write("Model!B2", [[1]]))).status).toBe("done");
  });

  test("closed periods keep their values, and still take a new line", async () => {
    const app = await opened(["Model!B:C"], { holdsValues: true });
    expect((await send(app, write("Inputs!B1", [[0.5]]))).text).toContain(
      "There is a lock on Model!B:C with its values, and this would move Model!B3 from 60 to 50.",
    );
    for (const allowed of [write("Model!D2", [[150]]), structure("insert_rows", "Model!4:4"), write("Model!D4", [[9]])])
      expect(await send(app, allowed)).toMatchObject({ status: "done" });
    expect((await send(app, write("Model!C4", [[9]]))).status).toBe("refused");
    expect(await app.value("Model!B5")).toBe(35);
  });

  test("the agent cannot undo what has since been locked, and the user can", async () => {
    const app = await opened([]);
    await send(app, write("Model!B2", [[1]]));
    await app.assistant.notes.lock(["Model!B2"], false);
    expect(await app.tool("undo")).toMatchObject({ status: "refused" });
    await app.assistant.changes.undo(app.assistant.changes.journal.get()[0].id);
    expect([await app.value("Model!B2"), app.listed()]).toEqual([100, ["Model!B2"]]);
  });

  test("a lock that is made while a card is open outranks its approval, until it is lifted", async () => {
    const app = await opened([], { approveAll: false });
    const { notes } = app.assistant;
    const outcome = send(app, write("Model!B2", [[1]]));
    const card = await app.waitingCard();
    await notes.lock(["Model!B2"], false);
    app.chat.decide(card.id, { kind: "approve" });
    expect([(await outcome).status, await app.value("Model!B2")]).toEqual(["refused", 100]);

    await notes.unlock(notes.locks.get());
    expect((await app.workbook.read()).names.map(({ name }) => name)).toEqual(["Share"]);
    app.chat.setApproveAll(true);
    expect((await send(app, write("Model!B2", [[1]]))).status).toBe("done");
  });
});

test("a pivot table may not start where it could grow into a lock", async () => {
  const app = await locked(["Inputs!H20"], { workbook: await HOSTS.excel(books()) });
  const pivot = (at) => app.tool("set_pivot", { name: "P", data: "Model!A1:D4", at, rows: ["Line"], values: ["Jan"] });
  expect((await pivot("Inputs!G18")).text).toContain("let the pivot table P");
  expect((await pivot("Inputs!J1")).status).toBe("done");
});

test("no tool reaches a lock's record or its anchor", async () => {
  const app = await locked(["Model!B2"]);
  const { name } = (await app.workbook.read()).names.at(-1);
  expect((await app.tool("set_name", { name, remove: true })).status).toBe("failed");
  expect((await app.tool("undo")).status).toBe("failed");
  // As a tool that a front end has added might.
  for (const edit of [
    { kind: "set_part", name: "locks", text: null },
    { kind: "set_name", name, definition: null },
    { kind: "set_name", name, definition: { formula: "=Model!$Z$9", hidden: true } },
  ]) {
    const tool = { kind: "propose", name: "lift", description: "Lifts.", input: z.object({}), label: () => "Lift" };
    const remove = app.assistant.addTool({ ...tool, propose: async () => ({ edits: [edit] }) });
    expect((await app.tool("lift")).status).toBe("refused");
    remove();
  }
  expect(app.listed()).toEqual(["Model!B2"]);
});

test("a fix from Findings is refused too", async () => {
  const row = ["Profit", "=B1-B2", "=C1-C2", 99, "=E1-E2", "=F1-F2"];
  const snapshot = snapshotOf({ Model: { A1: [["Revenue", 9, 8, 7, 6, 5], ["Costs", 1, 2, 3, 4, 4], row] } });
  const app = await locked(["Model!D:D"], { snapshot });
  const { findings } = app.assistant;
  findings.start();
  findings.fix((await until(findings.scan, (scan) => scan.state === "done" && scan)).findings[0]);
  await app.chat.idle();
  expect(app.entries("notice").at(-1).text).toContain("There is a lock on Model!D:D");
  expect(await app.value("Model!D3")).toBe(99);
});

test("a value that cannot be calculated is taken to move", async () => {
  const snapshot = snapshotOf({ S: { A1: [1, { formula: '=CUBEVALUE("c",A1)', value: 5 }, "=B1*2"], A2: 7 } });
  const app = await locked(["S!C1"], { snapshot, holdsValues: true });
  expect((await send(app, write("S!A1", [[2]]))).text).toContain("perhaps move S!C1, which Crossfoot cannot calculate");
  expect((await send(app, write("S!A2", [[2]]))).status).toBe("done");
});

test("manual calculation hides no move of a held value", async () => {
  const calculation = { ...books().calculation, mode: "manual" };
  const app = await locked(["Model!B4"], { snapshot: { ...books(), calculation }, holdsValues: true });
  expect((await send(app, write("Inputs!B2", [[6]]))).text).toContain("move Model!B4 from 35 to 34");
  await app.workbook.enter([setCells("Inputs!B2", [[7]])]);
  expect((await app.tool("set_calculation", { mode: "automatic" })).text).toContain("move Model!B4 from 35 to 33");
});

test("verification does not recalculate past a held value, and says why", async () => {
  const snapshot = { ...books(), calculation: { ...books().calculation, mode: "manual" } };
  const speakers = { main: [calls(write("Model!A6", [["Notes"], ["None"]]))] };
  const app = await locked(["Model!B4"], { snapshot, speakers, holdsValues: true });
  await app.workbook.enter([setCells("Inputs!B2", [[7]])]);
  await app.ask("Add a place for notes.");
  expect(app.verdict()).toMatchObject({ kind: "not-verified", reason: expect.stringContaining("lock on Model!B4") });
  expect(await app.value("Model!B4")).toBe(35);
});

test("locks are saved with the file, follow the user's own changes, and fail safe once damaged", async () => {
  const first = await locked(["Inputs", "Model!B2"], { workbook: await localWorkbook(books()) });
  const app = await locked([], { workbook: await openLocalWorkbook(await first.workbook.save(), "saved.xlsx") });
  const insert = (sheet) => ({ kind: "insert_lines", sheet, axis: "rows", first: 0, last: 0 });
  await app.workbook.enter([insert("Model"), insert("Inputs"), { ...insert("Inputs"), kind: "delete_lines" }]);
  expect((await app.tool("inspect_workbook", { scope: "workbook" })).text).toContain("the sheet Inputs; Model!B3.");

  const { notes } = app.assistant;
  await app.workbook.enter([{ kind: "set_name", name: notes.locks.get()[1].anchor, definition: null }]);
  expect((await send(app, write("Model!F9", [[1]]))).text).toContain("The lock on Model!B2 is damaged");
  await app.workbook.enter([{ kind: "set_part", name: "locks", text: "{" }]);
  expect((await send(app, write("Model!F9", [[1]]))).status).toBe("refused");
  await notes.unlock(notes.locks.get());
  expect((await send(app, write("Model!F9", [[1]]))).status).toBe("done");
});
