import { describe, expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { audit } from "../../src/checks/audit.ts";
import { openFile } from "../../src/files/xlsx/read.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { isAnchor } from "../../src/workbook/parts/anchors.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { deleting, inserting } from "../support/line-edits.ts";
import { addressesOf } from "../support/pins.ts";
import { call, calls } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells, snapshotOf } from "../support/workbooks.ts";

const regions = () =>
  recalculate(
    snapshotOf({
      M: {
        A1: "North",
        A2: ["Sales", 900],
        A3: ["Costs", 700],
        A4: ["Profit", "=B2-B3"],
        A6: "South",
        A7: ["Sales", 500],
        A8: ["Costs", 450],
        A9: ["Profit", "=B7-B8"],
      },
      Notes: { A1: "Notes" },
    }),
  );

const HOSTS = {
  async excel(snapshot) {
    const { workbook, excel } = await startExcel(snapshot);
    const user = async (...edits) => {
      excel.edit(...edits);
      await excel.settled();
    };
    return { workbook, user, stored: () => excel.snapshot };
  },
  async local(snapshot) {
    const workbook = await localWorkbook(snapshot);
    const stored = async () => (await openFile(await workbook.save(), "a.xlsx")).snapshot;
    return { workbook, user: (...edits) => workbook.enter(edits), stored };
  },
};

const SENSITIVITY = {
  range: "Notes!A3",
  sensitivity: { output: "M!B4", down_input: "M!B2", down_values: [800, 1000] },
};

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  async function open(snapshot = regions(), speakers = {}) {
    const { workbook, ...rest } = await HOSTS[host](snapshot);
    const app = await harness(speakers, { workbook });
    const pins = () => addressesOf(app.assistant.notes.pins.get());
    const findings = async () => audit(await workbook.read({ fresh: true })).findings;
    return { ...app, ...rest, pins, findings, checks: async () => (await app.tool("run_checks")).text };
  }
  async function furnished(formula = "=M!B4>=0") {
    const app = await open();
    expect(await app.tool("save_checks", { checks: [{ name: "Earns", formula }] })).toMatchObject({ status: "done" });
    expect(await app.tool("write_range", SENSITIVITY)).toMatchObject({ status: "done" });
    await app.assistant.notes.pin("M!B4");
    return app;
  }

  test("a check stays on its cell when its label is reworded and another row has the old one", async () => {
    const app = await furnished();
    await app.user(setCells("M!A4", [["North profit"]]), setCells("M!B3", [[1700]]));
    expect(await app.checks()).toMatch(/FAILS "Earns".*=M!B4>=0/);
  });

  test.each([
    ["inserts a row", [inserting("M!2:2")], "M!B5"],
    ["inserts a column", [inserting("M!A:B")], "M!D4"],
    ["deletes a row above", [deleting("M!1:1")], "M!B3"],
    ["renames the sheet", [{ kind: "rename_sheet", sheet: "M", name: "Bob's plan" }], "'Bob''s plan'!B4"],
  ])("all stay on their cells when the user %s", async (_, edits, address) => {
    const app = await furnished();
    await app.user(...edits, inserting("Notes!1:2"));
    await expect.poll(app.pins).toEqual([address]);
    expect(await app.checks()).toContain(`=${address}>=0`);
    expect(await app.findings()).toEqual([]);
    await app.user(setCells(address, [["=1-2"]]));
    expect(await app.checks()).toMatch(/Notes!A5:B8 is outdated.*FAILS "Earns"/s);
  });

  test.each([
    ["edit_structure", { action: "insert_rows", range: "M!1:3" }, "M!B7"],
    ["edit_structure", { action: "rename_sheet", range: "M", name: "Plan" }, "Plan!B4"],
    ["edit_cells", { action: "move", range: "M!A1:B4", to: "M!E11" }, "M!F14"],
  ])("all follow our own %s %j, and its undo", async (tool, input, address) => {
    const app = await furnished();
    expect(await app.tool(tool, input)).toMatchObject({ status: "done" });
    expect([app.pins(), await app.checks()]).toEqual([[address], expect.stringContaining(`=${address}>=0`)]);
    expect(await app.checks()).not.toContain("sensitivity");
    await app.tool("undo");
    expect([app.pins(), await app.checks()]).toEqual([["M!B4"], expect.stringContaining("=M!B4>=0")]);
  });

  test("a check and a pin go with their record in a sort", async () => {
    const app = await open(
      snapshotOf({ M: { A1: ["Branch", "Cash"], A2: ["York", -5], A3: ["Bath", 7], A4: ["Hull", 9] } }),
    );
    await app.tool("save_checks", {
      checks: [
        { name: "York", formula: "=M!B2>0" },
        { name: "All", formula: "=SUM(M!B2:B4)>0" },
      ],
    });
    await app.assistant.notes.pin("M!B2");
    expect(await app.tool("edit_cells", { action: "sort", range: "M!A1:B4", by: ["Branch"] })).toMatchObject({
      status: "done",
    });
    expect(app.pins()).toEqual(["M!B4"]);
    expect(await app.checks()).toMatch(/FAILS "York".*=M!B4>0/);
    expect(await app.checks()).toContain("=SUM(M!B2:B4)>0");
  });

  test("a check follows a name that is renamed", async () => {
    const app = await open();
    await app.tool("set_name", { name: "Gain", refers_to: "M!B4" });
    await app.tool("save_checks", { checks: [{ name: "Earns", formula: "=LET(x,Gain,x>0)" }] });
    await app.tool("set_name", { name: "Gain", rename: "Surplus" });
    expect(await app.checks()).toMatch(/passes "Earns".*=LET\(x,Surplus,x>0\)/);
  });

  test.each([
    ["its row", () => [deleting("M!4:4")]],
    ["its sheet", () => [{ kind: "remove_sheet", sheet: "M" }]],
  ])("once %s is deleted each says so, and a check that hides errors still fails", async (_, edits) => {
    const app = await furnished("=IFERROR(M!B4>=0,TRUE)");
    await app.user(...edits());
    await expect.poll(app.pins).toEqual(["lost"]);
    expect(await app.checks()).toMatch(/Notes!A3:B6 has lost a cell.*FAILS "Earns".*has lost a cell/s);
    expect((await app.findings()).map(({ rule }) => rule).sort()).toEqual([
      "failing-check",
      "lost-cell",
      "outdated-snapshot",
    ]);
    await app.assistant.notes.unpin(app.assistant.notes.pins.get()[0]);
    expect(app.pins()).toEqual([]);
  });

  test("with the hidden names stripped from the file, nothing passes", async () => {
    const first = await furnished();
    const app = await open({ ...(await first.workbook.read()), names: [] });
    expect(await app.checks()).toContain('FAILS "Earns"');
    expect((await app.findings()).filter(({ rule }) => rule === "lost-cell")).toHaveLength(2);
  });

  test("a card says what would lose its cell, and undo gives it back", async () => {
    const app = await furnished();
    app.chat.setApproveAll(false);
    const deleted = app.tool("edit_structure", { action: "delete_rows", range: "M!4:4" });
    const card = await app.waitingCard();
    const said = card.preview.actions.map(({ text }) => text).join("\n");
    expect(said).toMatch(/saved check "Earns" loses its cell\n.*pinned output "Profit.*" loses its cell\n.*table/);
    expect(JSON.stringify(app.entries("card"))).not.toContain("_crossfoot_");
    app.chat.decide(card.id, { kind: "approve" });
    expect((await deleted).text).not.toContain("_crossfoot_");
    await app.assistant.changes.undo(app.assistant.changes.journal.get().at(-1).id);
    expect([app.pins(), await app.checks()]).toEqual([["M!B4"], expect.stringContaining('passes "Earns"')]);
  });

  test("anchors are hidden, absolute, unseen by tools, and gone with what held them", async () => {
    const app = await furnished();
    const anchors = async () => (await app.stored()).names.filter(isAnchor);
    expect(await anchors()).toContainEqual({ name: expect.any(String), formula: "=M!$B$4", hidden: true });
    for (const input of [{ scope: "workbook" }, { scope: "names" }, { scope: "search", query: "B$4" }])
      expect((await app.tool("inspect_workbook", input)).text).not.toMatch(/_crossfoot_|Names:|hidden name/);
    const [{ name }] = await anchors();
    expect(await app.tool("set_name", { name: name.toUpperCase(), refers_to: "M!B9" })).toMatchObject({
      status: "failed",
    });
    await app.tool("save_checks", { checks: [{ name: "Earns", formula: "" }] });
    await app.assistant.notes.unpin(app.assistant.notes.pins.get()[0]);
    expect(await anchors()).toHaveLength(3);
  });

  test("saving a check is no change of structure, so it needs no review", async () => {
    const save = calls(call("save_checks", { checks: [{ name: "Earns", formula: "=M!B4>=0" }] }));
    const app = await open(regions(), { main: [save, "Saved."] });
    await app.ask("Save a check");
    expect([app.entries("card")[0].status, app.entries("round")]).toEqual(["applied", []]);
  });

  describe("lists in format version 1", () => {
    const list = (...items) => JSON.stringify({ version: 1, items });
    const older = (row) => ({
      ...regions(),
      parts: {
        assertions: list({ name: "Earns", formula: "=M!B4>=0", landmarks: [{ cell: "M!B4", row }] }),
        "pinned outputs": list("M!B4"),
      },
    });

    test("are left as they are by reading, and stored with anchors by the first write", async () => {
      const app = await open(older("Profit"));
      expect([app.pins(), await app.checks()]).toEqual([["M!B4"], expect.stringContaining('passes "Earns"')]);
      expect(await app.stored()).toMatchObject({ names: [], parts: older("Profit").parts });
      await app.tool("edit_structure", { action: "insert_rows", range: "M!1:1" });
      expect((await app.stored()).names.map(({ formula }) => formula)).toEqual(["=M!$B$5", "=M!$B$5"]);
      await app.user(inserting("M!1:1"));
      expect(await app.checks()).toMatch(/passes "Earns".*=M!B6>=0/);
    });

    test("a check whose cell has another label by now is not trusted", async () => {
      expect(await (await open(older("Costs"))).checks()).toMatch(/FAILS "Earns".*has lost a cell/);
    });
  });
});

test("anchors survive saving and opening a file", async () => {
  const workbook = await localWorkbook(regions());
  const first = await harness({}, { workbook });
  await first.tool("save_checks", { checks: [{ name: "Earns", formula: "=MIN(M!B:B)>=0" }] });
  await first.tool("edit_structure", { action: "insert_columns", range: "M!A:A" });
  const app = await harness({}, { workbook: await openLocalWorkbook(await workbook.save(), "a.xlsx") });
  expect((await app.tool("run_checks")).text).toMatch(/passes "Earns".*=MIN\(M!C:C\)>=0/);
});
