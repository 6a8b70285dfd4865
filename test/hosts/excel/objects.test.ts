import { describe, expect, test } from "vitest";
import { readTargets } from "../../../src/workbook/commit.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { furnishedWorkbook, rect } from "../../support/arbitrary-edits.ts";
import { area, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, eventsOf, readState, stateOf, withFirstSheet } from "../state.ts";

const DATA = {
  A1: [
    ["Kind", "Amount"],
    ["a", 1],
    ["b", 2],
    ["a", 4],
  ],
};
const open = (fields = {}, options = {}) => startExcel(withFirstSheet(snapshotOf({ S: DATA, T: {} }), fields), options);
const rows = (first, last = first) => ({ sheet: "S", axis: "rows", first, last });

const series = [{ name: "Amount", categories: "=S!$A$2:$A$4", values: "=S!$B$2:$B$4" }];
const chart = { kind: "chart", name: "Trend", rect: rect("D2:H9"), type: "line", title: "Trend", series };
const setChart = (fields) => ({ kind: "set_chart", sheet: "S", name: "Trend", chart: fields });
const layout = { data: "=S!$A$1:$B$4", rows: ["Kind"], columns: [], values: [{ field: "Amount", summary: "sum" }] };
const setPivot = (sheet, pivot) => ({ kind: "set_pivot", sheet, name: "Totals", pivot });
const table = { name: "Items", rect: rect("A1:B4"), columns: ["Kind", "Amount"], hasHeader: true, hasTotals: false };

describe("details", () => {
  test("cost nothing until they are asked for, then a few round trips however many sheets, then nothing again", async () => {
    const { workbook, excel } = await startExcel(furnishedWorkbook());
    const trips = [];
    for (const options of [{}, {}, { details: true }, { details: true }]) {
      excel.roundTrips = 0;
      await workbook.read(options);
      trips.push(excel.roundTrips);
    }
    expect(trips).toEqual([3, 1, 2, 1]);
    expect(await workbook.read()).toBe(await workbook.read({ details: true, fresh: [] }));
    expect((await workbook.read()).sheets.map(({ levelsUnread }) => levelsUnread)).toEqual([true, true, true]);
  });

  test("are read again on request, since no event tells of them", async () => {
    const { workbook, excel } = await open();
    await workbook.read({ details: true });
    await excel.edit({ kind: "set_comment", cell: { sheet: "S", row: 0, column: 0 }, comment: { text: "New" } });
    expect((await workbook.read({ details: true, fresh: [] })).sheets[0].comments).toMatchObject([{ text: "New" }]);
  });

  test("tell apart validation rules that touch", async () => {
    const validations = [
      { rect: rect("A2:A9"), rule: { type: "list", formulas: ['="a,b"'] } },
      { rect: rect("B2:B4"), rule: { type: "custom", formulas: ["=B2>B1"] } },
      { rect: rect("B5:B9"), rule: { type: "any", formulas: [], prompt: "Anything" } },
    ];
    const { workbook, excel } = await open({ validations });
    expect(await readState(workbook)).toEqual(stateOf(excel.snapshot));
  });

  test("say when a protected sheet's validation could not be listed", async () => {
    const { workbook } = await open({ protected: true, comments: [{ row: 0, column: 0, text: "Seen" }] });
    const snapshot = await workbook.read({ details: true });
    expect(snapshot.unread).toMatchObject([
      { area: { sheet: "S" }, reason: expect.stringContaining("data validation") },
    ]);
    expect(snapshot.sheets[0].comments).toHaveLength(1);
  });

  test.each([
    ["1.14", undefined],
    ["1.15", series],
  ])("of a chart under ExcelApi %s", async (excelApi, expected) => {
    const { workbook } = await open({ objects: [chart, { ...chart, name: "Pie", type: "pie" }] }, { excelApi });
    const [line, pie] = (await workbook.read({ details: true })).sheets[0].objects;
    expect([line.type, line.title, line.valueTitle, line.series]).toEqual(["line", "Trend", "", expected]);
    expect([pie.type, pie.valueTitle]).toEqual(["pie", undefined]);
  });
});

test("the user's whole lines are reported as shifts before the change, and ours and a table's rows are not", async () => {
  const { workbook, excel } = await open();
  await change(workbook, { kind: "insert_lines", ...rows(1) });
  const events = eventsOf(workbook);
  await excel.edit({ kind: "insert_lines", ...rows(2, 4) }, { kind: "delete_lines", ...rows(0), axis: "columns" });
  excel.book.raiseChange(area("S!A3:B3"), "Unknown", "RowInserted");
  await excel.settled();
  const changed = { kind: "changed", by: "user" };
  expect(events).toEqual([
    { kind: "shifted", sheetId: "sheet1", shift: { axis: "rows", at: 2, count: 3 } },
    changed,
    { kind: "shifted", sheetId: "sheet1", shift: { axis: "columns", at: 0, count: -1 } },
    changed,
    changed,
  ]);
  expect(valueIn(await workbook.read(), "S!A6")).toBe(1);
});

test("a chart is moved and given other series, and undo puts it back where it was", async () => {
  const { workbook, excel } = await open({ objects: [chart] }, { excelApi: "1.15" });
  const others = [{ name: "=S!$A$1", values: "=S!$A$2:$A$4" }, ...series];
  const undo = await change(workbook, setChart({ rect: rect("J1:L5"), series: others }));
  expect(excel.snapshot.sheets[0].objects).toEqual([
    { ...chart, rect: rect("J1:L5"), series: others.with(0, { ...others[0], name: "Kind" }) },
  ]);
  await change(workbook, ...undo);
  expect(excel.snapshot.sheets[0].objects).toEqual([chart]);
});

test("a chart is drawn, or the failure is named", async () => {
  const { workbook, excel } = await open({ objects: [chart] });
  expect(await workbook.drawChart("S", "Trend")).toMatch(/^iVBOR/);
  await expect(workbook.drawChart("S", "Other")).rejects.toThrow("could not draw the chart Other on S");
  excel.quirks.image = "undecodable";
  await expect(workbook.drawChart("S", "Trend")).rejects.toThrow("no usable picture of the chart Trend");
});

test("a pivot table is filled by Excel, read back, and undone", async () => {
  const { workbook, excel } = await open({}, { excelApi: "1.15" });
  const before = stateOf(excel.snapshot);
  const undo = await change(workbook, setPivot("T", { rect: rect("B2"), layout }));
  const snapshot = await workbook.read({ details: true });
  expect([valueIn(snapshot, "T!C3"), snapshot.sheets[1].objects]).toMatchObject([5, [{ rect: rect("B2:C4"), layout }]]);
  await change(workbook, ...undo);
  expect(stateOf(excel.snapshot)).toEqual(before);
});

test.each([
  ["a chart", setChart({ ...chart, kind: undefined, name: undefined }), "Name"],
  ["a table", { kind: "set_table", sheet: "S", name: "Items", table }, "Name"],
  [
    "a conditional format",
    {
      kind: "set_conditional_format",
      sheet: "S",
      old: null,
      priority: 0,
      format: { rects: [rect("A1")], type: "formula", formulas: ["=1"], style: { bold: true } },
    },
    "Bold",
  ],
  ["a pivot table", setPivot("T", { rect: rect("A1"), layout }), "SummarizeBy"],
])("%s that fails half made leaves nothing", async (_, edit, action) => {
  const { workbook, excel } = await open();
  const before = stateOf(excel.snapshot);
  excel.failAt({ action });
  await expect(change(workbook, edit)).rejects.toThrow("A test made this fail");
  expect(stateOf(excel.snapshot)).toEqual(before);
});

test("settings that are not modelled come back with undo", async () => {
  const fields = {
    validations: [
      { rect: rect("B2:B4"), rule: { type: "whole", operator: "greaterThanOrEqual", formulas: ["=0"], partial: true } },
    ],
    tables: [{ ...table, filters: [{ offset: 1, partial: true }], source: '{"style":"TableStyleDark1"}' }],
  };
  const { workbook, excel } = await open(fields);
  const edits = [
    { kind: "set_validation", area: area("S!B2:B4"), rule: null },
    { kind: "set_table", sheet: "S", name: "Items", table: null },
  ];
  expect(workbook.irreversible(new Transaction(await readTargets(workbook, edits), edits))).toEqual([]);
  await change(workbook, ...(await change(workbook, ...edits)));
  const { validations, tables } = excel.snapshot.sheets[0];
  expect([validations, tables[0].filters]).toEqual([fields.validations, fields.tables[0].filters]);
  expect(JSON.parse(tables[0].source).style).toBe("TableStyleDark1");
});

test("inserting rows on a protected sheet gives a plain error, and deletes none", async () => {
  const { workbook, excel } = await open({ protected: true });
  await expect(change(workbook, { kind: "insert_lines", ...rows(1) })).rejects.toThrow(
    /could not insert S!2:2 .*Unprotect it.*again\.$/,
  );
  expect(valueIn(excel.snapshot, "S!B2")).toBe(1);
});

describe("before any card", () => {
  const icons = { rects: [rect("B2:B4")], type: "other", formulas: [], label: "icon set", partial: true };
  const removeFormat = { kind: "set_conditional_format", sheet: "S", old: icons, format: null, priority: 0 };
  const comment = { kind: "set_comment", cell: { sheet: "S", row: 0, column: 0 }, comment: null };
  const hidden = { rowLines: new Map([[8, { hidden: true }]]) };

  test.each([
    [/not any notes, sparklines or outline levels/, {}, { kind: "delete_lines", ...rows(1) }],
    [/formats and links of S!9:9, but not any notes/, {}, { kind: "delete_lines", ...rows(8) }],
    [/shapes and pictures \(Logo\)/, { shapes: ["Logo"], objects: [chart] }, { kind: "delete_lines", ...rows(8) }],
    [/Deleting S!9:9 removes hidden rows/, hidden, { kind: "delete_lines", ...rows(8) }],
    [/If the chart Trend covers or plots S!9:9/, { objects: [chart] }, { kind: "delete_lines", ...rows(8) }],
    [/margins, print options/, {}, { kind: "remove_sheet", sheet: "S" }],
    [/shows the hidden rows/, hidden, { kind: "set_lines", ...rows(7, 8), change: { height: 30 } }],
    [/conditional format of S!B2:B4 has settings/, { conditionalFormats: [icons] }, removeFormat],
    [/comment on S!A1 in your name/, { comments: [{ row: 0, column: 0, text: "Mine" }] }, comment],
    [/chart Trend without its styling/, { objects: [chart] }, setChart(null)],
    [/the series of the chart Trend/, { objects: [chart] }, setChart({ series })],
    [
      /table Items again with its totals row/,
      { tables: [{ ...table, hasTotals: true }] },
      { kind: "set_table", sheet: "S", name: "Items", table: null },
    ],
    [
      /pivot table Totals without its settings/,
      { objects: [{ kind: "pivot", name: "Totals", rect: rect("F1:G3"), layout }] },
      setPivot("S", null),
    ],
  ])("what undo cannot restore is said: %s", async (reason, fields, edit) => {
    const { workbook } = await open(fields);
    const harmless = [{ kind: "insert_lines", ...rows(15) }, setCells("S!J16", [[1]])];
    const before = await readTargets(workbook, [edit]);
    expect(workbook.irreversible(new Transaction(before, [edit]))).toContainEqual(expect.stringMatching(reason));
    expect(workbook.irreversible(new Transaction(before, harmless))).toEqual([]);
  });

  test.each([
    [
      /header or totals row of the table Items/,
      {},
      { kind: "set_table", sheet: "S", name: "Items", table: { ...table, hasTotals: true } },
    ],
    [
      /needs the address of one range/,
      {},
      setChart({ rect: chart.rect, type: "line", series: [{ values: "=Amounts" }] }),
    ],
    [/could overwrite S!B2/, {}, setPivot("S", { rect: rect("B2"), layout })],
    [/very hidden sheet S/, { visibility: "veryHidden" }, { kind: "remove_sheet", sheet: "S" }],
  ])("what Excel cannot do is refused: %s", async (reason, fields, edit) => {
    const { workbook } = await open(fields);
    const before = await readTargets(workbook, [edit]);
    expect(workbook.refusal(new Transaction(before, [edit]))).toMatch(reason);
    expect(workbook.refusal(new Transaction(before, [setPivot("T", { rect: rect("A1"), layout })]))).toBeUndefined();
  });
});
