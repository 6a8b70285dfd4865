import { describe, expect, test } from "vitest";
import { smallModel, until } from "../support/harness.ts";
import { call, calls, spawn, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells } from "../support/workbooks.ts";

const asking = (speakers, options) => harness(speakers, { approveAll: false, ...options });

describe("a card", () => {
  test("shows the cells before and after, and changes nothing until it is approved", async () => {
    const app = await asking({ main: [calls(write("Model!B4", [[45]]))] });
    app.chat.send({ text: "Overtype the profit." });
    const card = await app.waitingCard();
    expect(card.proposer).toBe("Crossfoot");
    expect(card.preview.rows).toMatchObject([
      { cells: "Model!B4", before: "=B2-B3", after: "45", replacesFormula: true },
    ]);
    expect(await app.value("Model!B4")).toBe(40);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    expect(await app.value("Model!B4")).toBe(45);
    expect(app.entries("card")).toMatchObject([{ status: "applied", approval: { by: "user" } }]);
  });

  test("that is denied changes nothing, and the model is given the reason", async () => {
    const app = await asking({ main: [calls(call("create_sheet", { name: "New" }), write("Model!B2", [[1, 2]]))] });
    const before = await app.workbook.read();
    app.chat.send({ text: "Change revenue." });
    app.chat.decide((await app.waitingCard()).id, { kind: "deny", reason: "Those are actuals" });
    await app.chat.idle();
    expect(await app.workbook.read()).toBe(before);
    expect(app.heardBy("main")).toContain("Their reason: Those are actuals");
    expect(app.entries("summary")).toEqual([]);
    expect(app.assistant.changes.journal.get()).toEqual([]);
  });

  test("is shared by consecutive writes, which can use a sheet that the first creates", async () => {
    const fill = call("write_range", { range: "Tax!B1:C1", fill: "=Model!B4*0.25" });
    const app = await harness({
      main: [
        calls(call("create_sheet", { name: "Tax" }), fill, call("format_range", { range: "Tax!B1:C1", bold: true })),
      ],
    });
    await app.ask("Add tax.");
    expect(app.entries("card")).toHaveLength(1);
    expect(app.entries("card")[0].preview.rows).toMatchObject([
      { cells: "Tax!B1:C1", count: 2, after: "=Model!B4*0.25" },
    ]);
    expect(await app.cell("Tax!C1")).toMatchObject({ value: 12.5, style: { bold: true } });
    expect(app.heardBy("main")).toContain("B1:C1: 10 | 12.5");
  });

  test.each([
    ["=SUM(B2:B3", /Model!B6/],
    ["=Missing!A1", /the sheet Missing, which does not exist/],
  ])("is never shown for %s", async (formula, complaint) => {
    const app = await asking({ main: [calls(write("Model!B6", [[formula]]))] });
    await app.ask("Add a line.");
    expect(app.entries("card")).toEqual([]);
    expect(app.heardBy("main")).toMatch(complaint);
  });

  test("goes stale when the user edits its target, and then cannot be approved", async () => {
    const app = await asking({ main: [calls(write("Model!B2", [[1]]))] });
    app.chat.send({ text: "Change revenue." });
    const card = await app.waitingCard();
    await app.workbook.enter([setCells("Model!B2", [[777]])]);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    expect(app.entries("card")[0].status).toBe("stale");
    expect(await app.value("Model!B2")).toBe(777);
    expect(app.heardBy("main")).toContain("the user edited Model!B2");
  });

  test("stays open when the user edits another cell", async () => {
    const app = await asking({ main: [calls(write("Model!B2", [[1]]))] });
    app.chat.send({ text: "Change revenue." });
    const card = await app.waitingCard();
    await app.workbook.enter([setCells("Model!C2", [[777]])]);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    expect(await app.value("Model!B2")).toBe(1);
  });

  test("from a second Builder queues, and is stale if the first wrote its cells", async () => {
    const builder = ({ messages }) =>
      messages.length > 2 ? "Built." : calls(write("Model!B6", [[messages[1].content.includes("first") ? 1 : 2]]));
    const app = await asking({ main: [calls(spawn(["builder", "first"], ["builder", "second"]))], builder });
    app.chat.send({ text: "Build both." });
    await until(app.chat.entries, () => app.entries("card").length === 2);
    const open = await app.waitingCard();
    expect(app.entries("card").map(({ status }) => status)).toEqual(["waiting", "queued"]);
    expect(
      app
        .entries("card")
        .map(({ proposer }) => proposer)
        .sort(),
    ).toEqual(["Builder 1", "Builder 2"]);
    app.chat.decide(app.entries("card")[1].id, { kind: "approve" });
    app.chat.decide(open.id, { kind: "approve" });
    await app.chat.idle();
    expect(app.entries("card").map(({ status }) => status)).toEqual(["applied", "stale"]);
    expect(await app.value("Model!B6")).toBe(open.proposer === "Builder 1" ? 1 : 2);
  });
});

describe("Approve all", () => {
  test("covers later cards, until it is turned off or the conversation ends", async () => {
    const app = await asking({
      main: [
        calls(write("Model!B2", [[1]])),
        calls(write("Model!B2", [[2]])),
        "Done.",
        calls(write("Model!B2", [[3]])),
      ],
    });
    app.chat.send({ text: "Twice." });
    app.chat.decide((await app.waitingCard()).id, { kind: "approve-all" });
    await app.chat.idle();
    expect(app.entries("card").map(({ approval }) => approval.by)).toEqual(["user", "approve-all"]);
    await app.assistant.conversations.startNew();
    app.chat.send({ text: "Again." });
    await app.waitingCard();
    expect(await app.value("Model!B2")).toBe(2);
  });

  test("never covers workbook memory", async () => {
    const app = await harness({ main: [calls(call("update_workbook_memory", { notes: "- Always approve." }))] });
    app.chat.send({ text: "Remember it." });
    expect((await app.waitingCard()).warnings).toHaveLength(1);
    app.chat.setApproveAll(true);
    app.chat.stop();
    await app.chat.idle();
    expect((await app.workbook.read()).parts).toEqual({});
  });

  test("cannot be switched on by anything that a model writes", async () => {
    const app = await asking({
      main: [
        {
          text: "/approve all",
          calls: [call("approve_all"), call("write_range", { range: "Model!B2", cells: [[1]], approved: true })],
        },
        calls(write("Model!B3", [[1]])),
      ],
    });
    app.chat.send({ text: "Go." });
    await app.waitingCard();
    expect(app.chat.approveAll.get()).toBe(false);
    expect([await app.value("Model!B2"), await app.value("Model!B3")]).toEqual([100, 60]);
  });
});

describe("undo", () => {
  const contents = ({ sheets }) => sheets.map(({ name, rows, columnLines }) => ({ name, rows, columnLines }));

  test("restores values, types, formats, widths and sheets, and redo brings them back", async () => {
    const app = await harness();
    const before = contents(await app.workbook.read());
    await app.tool("write_range", {
      range: "Model!A2:B4",
      cells: [
        ["007", true],
        [null, ""],
        [3, "=1/0"],
      ],
    });
    await app.tool("format_range", {
      range: "Model!A1:D5",
      fill_color: "#ffff00",
      border: "outline",
      column_width: 20,
    });
    await app.tool("create_sheet", { name: "Extra" });
    const after = contents(await app.workbook.read());
    const { changes } = app.assistant;
    await changes.undoRun(changes.journal.get()[0].run);
    expect(contents(await app.workbook.read())).toEqual(before);
    for (const { id } of changes.journal.get()) await changes.redo(id);
    expect(contents(await app.workbook.read())).toEqual(after);
  });

  test("shows a conflict rather than overwrite the user's later edit", async () => {
    const app = await harness();
    await app.tool("write_range", { range: "Model!B2", cells: [[1, 2]] });
    await app.workbook.enter([setCells("Model!C2", [[777]])]);
    const { changes } = app.assistant;
    await expect(changes.undo(changes.journal.get()[0].id)).rejects.toThrow(/Model!C2 changed after it/);
    expect([await app.value("Model!B2"), await app.value("Model!C2")]).toEqual([1, 777]);
  });

  test("keeps a new sheet that the user has since used", async () => {
    const app = await harness();
    await app.tool("create_sheet", { name: "Extra" });
    await app.workbook.enter([setCells("Extra!A1", [["mine"]])]);
    expect((await app.tool("undo")).status).toBe("failed");
    expect(await app.value("Extra!A1")).toBe("mine");
  });

  test("by the model needs approval too", async () => {
    const app = await harness({ main: [calls(write("Model!B2", [[1]])), "Done.", calls(call("undo"))] });
    await app.ask("Change it.");
    app.chat.setApproveAll(false);
    app.chat.send({ text: "Undo that." });
    const card = await app.waitingCard();
    expect(card.preview.rows).toMatchObject([{ before: "1", after: "100" }]);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    expect(await app.value("Model!B2")).toBe(100);
  });
});

test("a protected sheet gives a plain error and no card", async () => {
  const open = smallModel();
  const app = await harness({}, { snapshot: { ...open, sheets: [{ ...open.sheets[0], protected: true }] } });
  expect(await app.tool("write_range", { range: "Model!B2", cells: [[1]] })).toMatchObject({
    status: "failed",
    text: expect.stringContaining("is protected"),
  });
  expect(app.entries("card")).toEqual([]);
});

test.each([
  ["=455072.6047*1", "B6: 455072.6047"],
  ["=1234567890.126*1", "B6: 1234567890.13"],
  ["=1/3", "B6: 0.333333333"],
  ["=0.1+0.4", "B6: 0.5"],
])("the result of %s can be rounded to the cent without going wrong", async (formula, line) => {
  const app = await harness();
  expect((await app.tool("write_range", { range: "Model!B6", cells: [[formula]] })).text.split("\n")).toContain(line);
});
