import { describe, expect, test } from "vitest";
import { readTargets } from "../../../src/workbook/commit.ts";
import { differences } from "../../../src/workbook/edit.ts";
import { WorkbookError } from "../../../src/workbook/errors.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, format, stateOf, withFirstSheet } from "../state.ts";

const { sheet: _, ...A1_B2 } = area("S!A1:B2");

test("cells and formats land in filtered rows", async () => {
  const { workbook, excel } = await startExcel(
    withFirstSheet(snapshotOf({ S: {} }), { rowLines: new Map([[1, { hidden: true }]]) }),
  );
  await change(workbook, setCells("S!A1", [[1], [2], [3]]), format("S!A1:A3", { bold: true }));
  expect([1, 2, 3].map((row) => cellOf(excel.snapshot, `S!A${row}`))).toEqual(
    [1, 2, 3].map((value) => ({ value, style: { bold: true } })),
  );
});

test("a long text that starts with a minus is written with its neighbours", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }));
  const text = "-".padEnd(9000, "x");
  await change(workbook, setCells("S!A1", [[text, 2]]));
  expect([valueIn(excel.snapshot, "S!A1"), valueIn(excel.snapshot, "S!B1")]).toEqual([text, 2]);
});

test("a formula that Excel refuses is placed, and all before it is unwound, the text format included", async () => {
  const { workbook, excel } = await startExcel(
    snapshotOf({ S: { A1: "007", B2: { value: "x", style: { numberFormat: "@" } } } }),
  );
  const before = stateOf(excel.snapshot);
  const edits = [{ kind: "add_sheet", sheet: "T" }, setCells("S!A1", [[1]]), setCells("S!B2", [["=SUM(1"]])];
  await expect(change(workbook, ...edits)).rejects.toThrow(
    /could not write to S!B2 \(InvalidArgument.*Check that each formula/,
  );
  expect(stateOf(excel.snapshot)).toEqual(before);
});

test("formatting a protected sheet gives a plain error", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }));
  excel.protect("S");
  const error = await change(workbook, format("S!A1", { bold: true })).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(WorkbookError);
  expect(error.message).toMatch(/could not format S!A1 .*Unprotect it/);
});

test("undoing a border keeps the line that a neighbour had drawn on that edge", async () => {
  const { workbook, excel } = await startExcel(
    snapshotOf({ S: { A2: { value: 1, style: { borderTop: { line: "double" } } } } }),
  );
  const before = stateOf(excel.snapshot);
  const undo = await change(
    workbook,
    format("S!A1:B1", { borderBottom: { line: "thin" } }),
    format("S!A2:B3", { borderTop: null }),
  );
  expect(stateOf(excel.snapshot)).not.toEqual(before);
  await change(workbook, ...undo);
  expect(stateOf(excel.snapshot)).toEqual(before);
});

test("parts that two co-authors stored apart are joined, and others' parts are left alone", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }, { parts: { a: "1" } }));
  const [ours] = excel.book.xmlParts;
  const foreign = { id: "foreign", namespace: "urn:other", xml: '<x xmlns="urn:other"/>' };
  excel.book.xmlParts = [ours, { ...ours, id: "twin", xml: ours.xml.replace('"a"', '"b"') }, foreign];
  await change(workbook, { kind: "set_part", name: "c", text: "3" });
  expect([excel.snapshot.parts, excel.book.xmlParts.length]).toEqual([{ a: "1", b: "1", c: "3" }, 2]);
  await change(workbook, ...["a", "b", "c"].map((name) => ({ kind: "set_part", name, text: null })));
  expect(excel.book.xmlParts).toEqual([foreign]);
});

describe("the read-back", () => {
  async function differencesAfter(snapshot, edit) {
    const { workbook } = await startExcel(snapshot);
    await change(workbook, edit);
    return differences(await readTargets(workbook, [edit]), edit);
  }

  test("shows a write that vanished into a merge", async () => {
    const merged = withFirstSheet(snapshotOf({ S: {} }), { merges: [A1_B2] });
    expect(await differencesAfter(merged, setCells("S!B2", [[1]]))).toEqual(["S!B2"]);
  });

  test.each([
    ["a respelt formula", setCells("S!A1", [["=sum('data'!a1:b2, 1.50)*rate "]])],
    ["defaults given by name", format("S!A1", { fontColor: "#000000", numberFormat: "General", fontSize: 11 })],
    ["a width rounded to pixels", { kind: "set_column_width", sheet: "S", left: 0, right: 1, width: 61 }],
  ])("accepts %s", async (_name, edit) => {
    const snapshot = snapshotOf({ S: {}, Data: {} }, { names: [{ name: "Rate", formula: "=1" }] });
    expect(await differencesAfter(snapshot, edit)).toEqual([]);
  });
});

describe("what cannot be undone is said beforehand", () => {
  const array = (rows) => ({ formula: "=D1:D2*2", mode: "array", span: { rows, columns: 1 } });
  const dataTable = {
    A1: [1, "=A1"],
    A2: [
      [2, { value: 2, formula: "=TABLE(,A1)", mode: "data-table", span: { rows: 2, columns: 1 } }],
      [3, { value: 3, spilled: true }],
    ],
  };
  const table = { name: "Sales", rect: A1_B2, columns: ["a", "b"], hasHeader: true, hasTotals: false };
  const widen = { kind: "set_column_width", sheet: "S", left: 0, right: 2, width: 60 };

  test.each([
    [/S!A1:A2 is stored as an array/, { A1: array(2), D1: 1 }, {}, setCells("S!A1", [[1], [2]])],
    [/S!A1:A2 may be a Ctrl\+Shift\+Enter array/, { A1: array(2) }, {}, setCells("S!A1", [[1], [2]])],
    [/S!B2:B3 is a what-if data table/, dataTable, {}, setCells("S!B3", [[1]])],
    [/except for data tables/, dataTable, {}, { kind: "set_calculation", change: { mode: "manual" } }],
    [/S!H8 holds a picture/, { H8: "x" }, {}, setCells("S!H8", [[1]])],
    [/S!A1 holds an error value that cannot be typed/, { A1: { error: "#CALC!" } }, {}, setCells("S!A1", [[1]])],
    [/extend the table Sales/, { A1: ["a", "b"] }, { tables: [table] }, setCells("S!A3", [[1]])],
    [/S!A1 has a patterned fill/, { A1: { style: { fill: "#FF0000 Gray50" } } }, {}, format("S!A1", { fill: null })],
    [/Not all the formats of S!A:A were read/, { A1: 1 }, {}, format("S!A:A", { bold: true })],
    [/shows the hidden columns/, {}, { columnLines: new Map([[1, { hidden: true }]]) }, widen],
  ])("%s", async (reason, cells, fields, edit) => {
    const { workbook } = await startExcel(withFirstSheet(snapshotOf({ S: cells }), fields), { richCells: ["S!H8"] });
    const harmless = setCells("S!F6", [[1]]);
    const before = await readTargets(workbook, [edit, harmless]);
    expect(workbook.irreversible(new Transaction(before, [edit]))).toEqual([expect.stringMatching(reason)]);
    expect(workbook.irreversible(new Transaction(before, [harmless]))).toEqual([]);
  });

  test("an array of one cell, where Excel tells it from an ordinary formula", async () => {
    const { workbook } = await startExcel(snapshotOf({ S: { A1: array(1) } }), { desktopApi: "1.1" });
    const edits = [setCells("S!A1", [[1]])];
    expect(workbook.irreversible(new Transaction(await readTargets(workbook, edits), edits))).toEqual([
      expect.stringMatching(/S!A1 is stored as an array/),
    ]);
  });

  test("but a spill can be overwritten and restored", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: "=SEQUENCE(3)" } }));
    const [before, edit] = [stateOf(excel.snapshot), setCells("S!A2", [[9]])];
    expect(workbook.irreversible(new Transaction(await readTargets(workbook, [edit]), [edit]))).toEqual([]);
    const undo = await change(workbook, edit);
    expect(valueIn(await workbook.read(), "S!A1")).toEqual({ error: "#SPILL!" });
    await change(workbook, ...undo);
    expect(stateOf(excel.snapshot)).toEqual(before);
  });
});
