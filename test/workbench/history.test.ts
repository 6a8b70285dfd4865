import { expect, test } from "vitest";
import { isTooWide } from "../../src/analysis/text-width.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { typingEdits } from "../../src/workbench/typing/entry-edits.ts";
import { TypingHistory } from "../../src/workbench/typing/history.ts";
import { setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

async function setUp() {
  const workbook = await localWorkbook(snapshotOf({ S: { A1: [1, 2, "=A1+B1"] } }));
  const total = async () => valueIn(await workbook.read(), "S!C1");
  return { workbook, total, history: new TypingHistory(workbook) };
}

test("undo takes back the user's typing, and leaves Crossfoot's change", async () => {
  const { workbook, history, total } = await setUp();
  await history.enter([setCells("S!A1", [[10]])]);
  await workbook.apply([setCells("S!B1", [[200]])]);
  await history.undo();
  expect(await total()).toBe(201);
  expect(await history.undo()).toEqual([]);
  await history.redo();
  expect(await total()).toBe(210);
});

test("undo does not overwrite what Crossfoot has since put in the same cell", async () => {
  const { workbook, history, total } = await setUp();
  await history.enter([setCells("S!A1", [[10]])]);
  await workbook.apply([setCells("S!A1", [[50]])]);
  await expect(history.undo()).rejects.toThrow("Crossfoot has since changed S!A1");
  expect(await total()).toBe(52);
});

test("new typing ends what could be redone, and typing that changes nothing is no step", async () => {
  const { history, total } = await setUp();
  await history.enter([setCells("S!A1", [[10]])]);
  await history.undo();
  await history.enter([setCells("S!B1", [[5]])]);
  await history.enter([setCells("S!B1", [[5]])]);
  expect(await history.redo()).toEqual([]);
  await history.undo();
  expect(await total()).toBe(3);
});

test("undo follows its cell through Crossfoot's inserts, and outlives changes that have no place", async () => {
  const { workbook, history } = await setUp();
  await history.enter([setCells("S!A1", [["=B1*5"]])]);
  await workbook.apply([
    { kind: "set_part", name: "dismissed", text: "[]" },
    { kind: "insert_lines", sheet: "S", axis: "rows", first: 0, last: 1 },
  ]);
  await history.undo();
  expect(valueIn(await workbook.read(), "S!C3")).toBe(3);
  await history.redo();
  expect(valueIn(await workbook.read(), "S!C3")).toBe(12);
});

test("a column widens for a number that would show as hashes, and one undo leaves nothing to save", async () => {
  const { workbook, history } = await setUp();
  const isCut = (snapshot) => isTooWide(snapshot, snapshot.sheets[0], 0, 0);
  await history.enter(typingEdits(await workbook.read(), { sheet: "S", row: 0, column: 0 }, "$1,234,567,890.12"));
  expect([isCut(await workbook.read()), workbook.hasUnsavedChanges]).toEqual([false, true]);
  await history.undo();
  expect(workbook.hasUnsavedChanges).toBe(false);
  await history.redo();
  expect([isCut(await workbook.read()), workbook.hasUnsavedChanges]).toEqual([false, true]);
});
