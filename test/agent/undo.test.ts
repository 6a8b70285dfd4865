import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Journal } from "../../src/agent/gate/journal.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { changesBetween } from "../../src/workbook/diff/compare.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { EDIT_KINDS, editsFrom, furnishedWorkbook, inOrder, recipes } from "../support/arbitrary-edits.ts";
import { smallModel } from "../support/harness.ts";
import { deleting, inserting } from "../support/line-edits.ts";
import { pinnedIn, withPins } from "../support/pins.ts";
import { call, calls, write } from "../support/script.ts";
import { seed } from "../support/seed.ts";
import { harness } from "../support/test-harness.ts";
import { area, cellOf, setCells, snapshotOf } from "../support/workbooks.ts";

/** A journal on a workbook, kept as JSON. `reload` gives a new one, which has heard of nothing since. */
async function journalOn(snapshot = smallModel()) {
  const workbook = await localWorkbook(snapshot);
  let [stored, stop] = ["[]", () => {}];
  const app = {
    workbook,
    close: () => stop(),
    async reload() {
      stop();
      const journal = new Journal(workbook, async (changes) => {
        stored = JSON.stringify(changes);
      });
      stop = workbook.subscribe((event) => journal.notice(event));
      await journal.restore(JSON.parse(stored));
      app.journal = journal;
    },
    change: async (...edits) => (await app.journal.apply(new Transaction(await workbook.read(), edits), "It")).change,
    user: (...edits) => workbook.enter(edits),
    undo: async (...ids) => app.journal.undo(ids.map((id) => app.journal.find(id))),
    redo: (id) => app.journal.redo(app.journal.find(id)),
    entered: async (...addresses) => {
      const now = await workbook.read();
      return addresses.map((address) => cellOf(now, address)?.formula ?? cellOf(now, address)?.value ?? null);
    },
  };
  await app.reload();
  return app;
}

const rename = (sheet, name) => ({ kind: "rename_sheet", sheet, name });

describe("an older change", () => {
  test("follows rows that the user inserted into it and a rename, keeps their entries, and is redone there", async () => {
    const app = await journalOn();
    const id = await app.change(setCells("Model!B3", [[1], ["=B2*2"]]));
    await app.user(
      inserting("Model!4:4"),
      setCells("Model!A4", [["Tax", 5]]),
      inserting("Model!A:A"),
      rename("Model", "P&L"),
    );
    await app.undo(id);
    expect(await app.entered("'P&L'!C3", "'P&L'!C4", "'P&L'!C5")).toEqual([60, 5, "=C2-C3"]);
    await app.user(inserting("'P&L'!1:1"));
    await app.reload();
    await app.redo(id);
    expect(await app.entered("'P&L'!C4", "'P&L'!C5", "'P&L'!C6")).toEqual([1, 5, "=C3*2"]);
  });

  test("that inserted a row is undone under later ones, which can then be undone too", async () => {
    const app = await journalOn();
    const first = await app.change(inserting("Model!2:2"), setCells("Model!A2", [["Units"]]));
    const second = await app.change(setCells("Model!B5", [["=B3"]]));
    await app.undo(first);
    expect(await app.entered("Model!A2", "Model!B4")).toEqual(["Revenue", "=B2"]);
    await app.undo(second);
    expect(await app.entered("Model!B4")).toEqual(["=B2-B3"]);
  });

  test("whose row we deleted waits for that to be undone, even across the user's insert", async () => {
    const app = await journalOn();
    const [first, second] = [await app.change(setCells("Model!B3", [[1]])), await app.change(deleting("Model!3:3"))];
    await app.user(inserting("Model!1:1"));
    await expect(app.undo(first)).rejects.toThrow(/Model!B3 has since been deleted/);
    await app.undo(first, second);
    expect(await app.entered("Model!B4", "Model!B5")).toEqual([60, "=B3-B4"]);
  });

  test("finds its sheet when two have traded names", async () => {
    const app = await journalOn(snapshotOf({ A: { A1: 1 }, B: { A1: 2 } }));
    const id = await app.change(setCells("A!A1", [[2]]));
    await app.user(rename("A", "C"), rename("B", "A"), rename("C", "B"));
    await app.undo(id);
    expect(await app.entered("B!A1", "A!A1")).toEqual([1, 2]);
  });

  test("takes only its own conditional format", async () => {
    const app = await journalOn();
    const adding = (address) => {
      const format = {
        rects: [area(address)].map(({ sheet: _, ...rect }) => rect),
        type: "dataBar",
        formulas: [],
        colors: ["#638EC6"],
      };
      return { kind: "set_conditional_format", sheet: "Model", old: null, format, priority: 0 };
    };
    const first = await app.change(adding("Model!B2"));
    await app.change(adding("Model!C2"));
    await app.undo(first);
    expect((await app.workbook.read()).sheets[0].conditionalFormats).toEqual([adding("Model!C2").format]);
  });
});

describe("a conflict, which changes nothing,", () => {
  const clearing = [setCells("Model!B3", [[null]])];
  test.each([
    [
      "typing in the inserted row",
      [inserting("Model!3:3")],
      [setCells("Model!B3", [[5]])],
      /Model!B3 changed after it/,
    ],
    [
      "a reference to the inserted row",
      [inserting("Model!3:3")],
      [setCells("Model!E1", [["=B3"]])],
      /Model!E1 changed/,
    ],
    [
      "one from a row of the user's",
      [inserting("Model!3:3")],
      [inserting("Model!1:1"), setCells("Model!E1", [["=B4"]])],
      /Model!E1 refers to/,
    ],
    [
      "mending a #REF! by hand",
      [deleting("Model!3:3")],
      [setCells("Model!B3", [["=B2"]])],
      /Model!B3 changed after it/,
    ],
    [
      "a new row where the cleared one was",
      clearing,
      [deleting("Model!3:3"), inserting("Model!3:3")],
      /has since been deleted/,
    ],
    [
      "deleting what the old formula read",
      [setCells("Model!B4", [[1]])],
      [deleting("Model!2:2")],
      /=B2-B3 refers to has since been deleted/,
    ],
    [
      "a row of the user's on the added sheet",
      [{ kind: "add_sheet", sheet: "New" }],
      [inserting("New!1:1"), setCells("New!A1", [[1]])],
      /New!A1 is no longer empty/,
    ],
    ["taking the old name", [rename("Model", "Plan")], [{ kind: "add_sheet", sheet: "Model" }], /the sheet Model/],
  ])("comes of %s", async (_, ours, theirs, reason) => {
    const app = await journalOn();
    const id = await app.change(...ours);
    await app.user(...theirs);
    const before = await app.workbook.read();
    await expect(app.undo(id)).rejects.toThrow(reason);
    expect(await app.workbook.read()).toBe(before);
  });

  test.each([
    ["a blank now stands where it cleared a cell", smallModel(), clearing, inserting("Model!3:3")],
    [
      "only what its old formula read has moved",
      snapshotOf({ A: { A1: "=B!A2" }, B: { A2: 7 } }),
      [setCells("A!A1", [[1]])],
      inserting("B!1:1"),
    ],
    ["its deleted row would come back elsewhere", smallModel(), [deleting("Model!1:1")], inserting("Model!1:1")],
  ])("comes of an insert that no event reported, when %s", async (_, snapshot, ours, unseen) => {
    const app = await journalOn(snapshot);
    const id = await app.change(...ours);
    app.close();
    await app.user(unseen);
    await expect(app.undo(id)).rejects.toThrow(/moved while Crossfoot was not looking/);
  });
});

describe("where nothing shows that a cleared cell is still in its place", () => {
  const cleared = async (sheets, address) => {
    const app = await journalOn(snapshotOf(sheets));
    const id = await app.change(setCells(address, [[null]]));
    app.close();
    return { app, id };
  };
  const formulasOnly = { S: { A1: "=1", A4: "=2", A8: "=3" } };
  const emptied = { In: { B4: 7 }, Out: { A1: "=In!B4" } };
  const labelled = { S: { A4: ["Rate", 7], A8: "End" } };

  test.each([
    ["a sheet of formulas", formulasOnly, "S!A4", [inserting("S!2:2")]],
    ["a sheet of formulas, by columns", { S: { A1: "=1", D1: "=2", H1: "=3" } }, "S!D1", [deleting("S!B:B")]],
    ["a sheet left empty", emptied, "In!B4", [inserting("In!1:1")]],
    [
      "labels that were edited too",
      labelled,
      "S!B4",
      [setCells("S!A4", [["Tax"]]), setCells("S!A8", [["Last"]]), inserting("S!2:2")],
    ],
  ])("an unreported move is a conflict on %s", async (_, sheets, address, unseen) => {
    const { app, id } = await cleared(sheets, address);
    await app.user(...unseen);
    const before = await app.workbook.read();
    await expect(app.undo(id)).rejects.toThrow(/may have moved while Crossfoot was not looking/);
    expect(await app.workbook.read()).toBe(before);
  });

  test.each([
    [formulasOnly, "S!A4", "=2"],
    [emptied, "In!B4", 7],
    [labelled, "S!B4", 7],
  ])("undo still works after a reload when nothing has moved", async (sheets, address, entry) => {
    const { app, id } = await cleared(sheets, address);
    await app.reload();
    await app.undo(id);
    expect(await app.entered(address)).toEqual([entry]);
  });
});

test("editing a label, or adding rows at the bottom, is no conflict", async () => {
  const app = await journalOn();
  const id = await app.change(setCells("Model!B3", [[1]]));
  await app.user(setCells("Model!A3", [["Expenses"], ["Margin"], ["Tax"]]));
  await app.undo(id);
  expect(await app.entered("Model!A3", "Model!B3")).toEqual(["Expenses", 60]);
});

test("a deletion that was never saved is lost after a reload, not undone into a second copy", async () => {
  const app = await journalOn(snapshotOf({ S: { A1: [["Kept"], ["Deleted"]] } }));
  await app.change(deleting("S!2:2"));
  app.close();
  await app.user(setCells("S!A2", [["Deleted"]]));
  await app.reload();
  expect(app.journal.changes.get()).toMatchObject([{ state: "lost" }]);
});

test("pinned outputs follow our changes, and come back with a deleted row", async () => {
  const app = await journalOn(withPins(smallModel(), "Model!B4"));
  const ids = [await app.change(inserting("Model!2:2")), await app.change(deleting("Model!5:5"))];
  await app.undo(ids[1]);
  expect(pinnedIn(await app.workbook.read())).toEqual(["Model!B5"]);
});

test("any run is undone exactly, redone exactly, and undone again", async () => {
  const property = fc.asyncProperty(fc.array(recipes(EDIT_KINDS, 3), { minLength: 1, maxLength: 3 }), async (run) => {
    const app = await journalOn(furnishedWorkbook());
    const start = await app.workbook.read();
    const ids = [];
    for (const drawn of run) ids.push(await app.change(...editsFrom(await app.workbook.read(), drawn)));
    const end = await app.workbook.read();
    await app.reload();
    await app.undo(...ids);
    expect(inOrder(await app.workbook.read())).toEqual(inOrder(start));
    for (const id of ids) await app.redo(id);
    expect(changesBetween(end, await app.workbook.read())).toEqual([]);
    await app.undo(...ids);
    expect(inOrder(await app.workbook.read())).toEqual(inOrder(start));
  });
  await fc.assert(property, { seed: seed(6), numRuns: 40 });
});

test("undoing writes after the user's own inserts and deletes leaves just the user's, or is a conflict", async () => {
  const outcomes = { undone: 0, conflicts: 0 };
  const ours = recipes(["set_cells", "set_name", "set_comment", "set_chart", "set_merge"], 3);
  const property = fc.asyncProperty(
    ours,
    recipes(["insert_lines", "delete_lines", "rename_sheet"], 3),
    async (drawn, moves) => {
      const app = await journalOn(furnishedWorkbook());
      const start = await app.workbook.read();
      const id = await app.change(...editsFrom(start, drawn));
      const theirs = editsFrom(start, moves);
      await app.user(...theirs);
      const conflict = await app.undo(id).then(
        () => undefined,
        (error) => error,
      );
      outcomes[conflict ? "conflicts" : "undone"]++;
      if (conflict) expect(conflict).toBeInstanceOf(WorkbookError);
      else expect(changesBetween(await app.workbook.read(), applyAll(start, theirs))).toEqual([]);
    },
  );
  await fc.assert(property, { seed: seed(6), numRuns: 60 });
  expect(outcomes.undone).toBeGreaterThan(outcomes.conflicts);
});

test("in Excel, undo follows the user's insert by its event and a rename by the sheet's id", async () => {
  const { workbook, excel } = await startExcel(smallModel());
  const app = await harness({}, { workbook });
  await app.tool("write_range", { range: "Model!B4", cells: [[1]] });
  await excel.edit(inserting("Model!3:3"), rename("Model", "Plan"));
  expect((await app.tool("undo")).status).toBe("done");
  expect((await app.cell("Plan!B5")).formula).toBe("=B2-B4");
});

test("work is verified where the user's insert in mid-run has left it", async () => {
  const userInserts = async () => {
    await app.workbook.enter([inserting("Model!1:2")]);
    return "Done.";
  };
  const app = await harness({ main: [calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]])), userInserts] });
  await app.ask("Add the margin.");
  expect(app.heardBy("reviewer")).toContain("Cells written: Model!A7:C7");
});

describe("an open card", () => {
  async function afterUser(proposed, edit) {
    const app = await harness({ main: [calls(proposed)] }, { approveAll: false });
    app.chat.send({ text: "Change it." });
    const card = await app.waitingCard();
    await app.workbook.enter([edit]);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    return app.entries("card")[0].status;
  }
  const insert = call("edit_structure", { action: "insert_rows", range: "Model!3:3" });

  test.each([
    ["stale", "its blank target moves", write("Model!E3", [[1]]), inserting("Model!2:2")],
    ["stale", "the row that it would insert above moves", insert, inserting("Model!2:2")],
    ["stale", "what its formula reads moves", write("Model!E1", [["=B4"]]), inserting("Model!3:3")],
    ["stale", "its sheet is renamed", insert, rename("Model", "Plan")],
    [
      "stale",
      "the row that it would delete is edited",
      call("edit_structure", { action: "delete_rows", range: "Model!3:3" }),
      setCells("Model!B3", [[1]]),
    ],
    ["applied", "a row is inserted beneath it", write("Model!B2", [[1]]), inserting("Model!4:4")],
  ])("is %s after %s", async (status, _, proposed, edit) => {
    expect(await afterUser(proposed, edit)).toBe(status);
  });
});
