import { describe, expect, test } from "vitest";
import { HOSTS } from "../hosts/hosts.ts";
import { smallModel } from "../support/harness.ts";
import { harness } from "../support/test-harness.ts";
import { setCells } from "../support/workbooks.ts";

const insert = (range) => ["edit_structure", { action: "insert_rows", range }];
const put = (range, ...row) => ["write_range", { range, cells: [row] }];
const WORK = [put("Model!D3", "Note"), insert("Model!2:2"), put("Model!A2", "Units", 5), insert("Model!1:1")];

const contents = async ({ workbook }) =>
  [...(await workbook.read()).sheets[0].rows].flatMap(([row, cells]) =>
    [...cells].flatMap(([column, { formula, value }]) =>
      value === null ? [] : `${row} ${column} ${formula ?? value}`,
    ),
  );

describe.each(Object.keys(HOSTS))("a file that was closed without saving, on the %s host", (host) => {
  /** Does the work, and reopens the file as it was after the first `saved` changes. */
  async function reopened(saved) {
    const first = await harness();
    const versions = [[smallModel(), await contents(first)]];
    for (const step of WORK) {
      await first.tool(...step);
      versions.push([await first.workbook.read(), await contents(first)]);
    }
    await first.assistant.close();
    // The same file, which carries its identity.
    const [, identity] = (await first.storage.keys("title:"))[0].split(":");
    const workbook = await HOSTS[host]({ ...versions[saved][0], parts: { identity } });
    const app = await harness({}, { storage: first.storage, workbook });
    return { app, changes: app.assistant.changes, after: (count) => versions[count][1] };
  }

  test.each([0, 1, 2, 3])("has the %i changes that were saved, and the others redo in order", async (saved) => {
    const { app, changes, after } = await reopened(saved);
    const journal = changes.journal.get();
    expect(journal.map(({ state }) => state)).toEqual(WORK.map((_, index) => (index < saved ? "applied" : "lost")));
    for (const { id } of journal.slice(saved)) await changes.redo(id);
    expect(await contents(app)).toEqual(after(WORK.length));
    for (const { id } of journal.toReversed()) await changes.undo(id);
    expect(await contents(app)).toEqual(after(0));
  });

  test("does not redo a write into a row whose insertion was lost", async () => {
    const { app, changes, after } = await reopened(0);
    await expect(changes.redo(changes.journal.get()[2].id)).rejects.toThrow("cannot be redone");
    expect(await contents(app)).toEqual(after(0));
  });
});

test.each([
  ["was not saved is applied again", true, "applied", 100],
  ["was saved stays undone", false, "undone", 7],
])("a change whose undo %s", async (_, isLost, state, afterClick) => {
  const first = await harness();
  await first.tool(...put("Model!B2", 7));
  const saved = await first.workbook.read();
  await first.ask("/undo");
  await first.assistant.close();
  const app = await harness({}, { storage: first.storage, snapshot: isLost ? saved : smallModel() });
  const { changes } = app.assistant;
  const [change] = changes.journal.get();
  await (isLost ? changes.undo : changes.redo)(change.id);
  expect([change.state, await app.value("Model!B2")]).toEqual([state, afterClick]);
});

test("an insertion that still stands, but has been typed in, is not made twice by Redo", async () => {
  const first = await harness();
  await first.tool(...insert("Model!3:3"));
  await first.workbook.enter([setCells("Model!A3", [["Rent"]])]);
  await first.ask("Noted.");
  await first.assistant.close();
  const before = await contents(first);
  const app = await harness({}, { storage: first.storage, workbook: first.workbook });
  await expect(app.assistant.changes.redo(app.assistant.changes.journal.get()[0].id)).rejects.toThrow("wrong cells");
  expect(await contents(app)).toEqual(before);
});
