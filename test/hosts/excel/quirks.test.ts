import { describe, expect, test } from "vitest";
import { readTargets } from "../../../src/workbook/commit.ts";
import { Transaction } from "../../../src/workbook/transaction.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { rect } from "../../support/arbitrary-edits.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import { change, eventsOf, format, stateOf, withFirstSheet } from "../state.ts";
import { inExcel } from "./in-excel.ts";

const lossesOf = async (workbook, ...edits) =>
  workbook.irreversible(new Transaction(await readTargets(workbook, edits), edits));
const tableOf = (address, ...columns) => ({
  tables: [{ name: "Sales", rect: rect(address), columns, hasHeader: true, hasTotals: false }],
});

describe("a conditional format that Excel cannot find", () => {
  const rule = (fill) => ({ rects: [rect("B1:B2")], type: "formula", formulas: ["=B1>0"], style: { fill } });
  const stacked = () =>
    withFirstSheet(snapshotOf({ Report: { B1: 1 }, Model: { A1: 1 } }), {
      conditionalFormats: [rule("#FF0000"), rule("#00FF00")],
    });

  test("is named, and stops no other work", async () => {
    const { tool, excel } = await inExcel(stacked(), { losesStackedFormats: true });
    expect((await tool("inspect_workbook", { scope: "range", range: "Report!A1:B2" })).text).toMatch(
      /Not read: .*conditional format/,
    );
    expect((await tool("write_range", { range: "Model!A1", cells: [[2]] })).status).toBe("done");
    expect((await tool("format_range", { range: "Report!B1", bold: true })).status).toBe("done");
    expect((await tool("create_sheet", { name: "New" })).status).toBe("done");
    expect(excel.snapshot.sheets[0].conditionalFormats).toHaveLength(2);
  });

  test("is not asked for again at every read", async () => {
    const { workbook, excel } = await startExcel(stacked(), { losesStackedFormats: true });
    await workbook.read({ details: true });
    excel.roundTrips = 0;
    expect([(await workbook.read({ fresh: [], details: true })).unread.length, excel.roundTrips]).toEqual([1, 1]);
  });

  test("is warned of before its cells are deleted", async () => {
    const { workbook } = await startExcel(stacked(), { losesStackedFormats: true });
    const losses = await lossesOf(workbook, { kind: "delete_lines", sheet: "Report", axis: "rows", first: 1, last: 1 });
    expect(losses).toContainEqual(expect.stringMatching(/not read of Report.*conditional format/));
  });
});

describe("while another workbook has the focus", () => {
  const framed = () =>
    withFirstSheet(snapshotOf({ S: { A1: 1 } }, { names: [{ name: "Rate", sheet: "S", formula: "=S!$A$1" }] }), {
      frozen: { rows: 1, columns: 0 },
      gridlines: false,
    });

  test("reads keep the panes, gridlines and names that they knew, and cells can be written", async () => {
    const { workbook, excel } = await startExcel(framed());
    const before = await workbook.read();
    excel.focus(false);
    expect(await workbook.read({ fresh: true })).toBe(before);
    await change(workbook, setCells("S!A1", [[2]]));
    expect(valueIn(excel.snapshot, "S!A1")).toBe(2);
  });

  test("the first read says what it lacks, and only an edit that needs that is refused", async () => {
    const { workbook, excel } = await startExcel(framed());
    excel.focus(false);
    const snapshot = await workbook.read({ fresh: [] });
    expect(valueIn(snapshot, "S!A1")).toBe(1);
    const refusalOf = (edit) => workbook.refusal(new Transaction(snapshot, [edit]));
    expect(refusalOf({ kind: "set_sheet", sheet: "S", change: { frozen: null } })).toMatch(/frozen panes/);
    expect(refusalOf(setCells("S!A1", [[2]]))).toBeUndefined();
    excel.focus(true);
    expect(await workbook.read()).toMatchObject({ unread: [], names: [{ name: "Rate" }] });
  });

  test("adding a sheet waits, says why, and is done once", async () => {
    const { workbook, excel } = await startExcel(framed());
    await workbook.read();
    const events = eventsOf(workbook);
    excel.focus(false);
    const adding = change(workbook, { kind: "add_sheet", sheet: "T" });
    await expect.poll(() => events).toEqual([{ kind: "waiting", reason: "focus" }]);
    excel.focus(true);
    await adding;
    expect([excel.snapshot.sheets.length, events[1]]).toEqual([2, { kind: "waiting", reason: undefined }]);
  });
});

test.each([
  ["write_range", { range: "Model!A1", cells: [[5]] }, "Formulas"],
  ["edit_structure", { action: "insert_rows", range: "Model!1:1" }, "Insert"],
  ["create_sheet", { name: "New" }, "Add"],
])("%s that landed keeps its undo when nothing can be read back", async (name, input, action) => {
  const { tool, excel, entries, workbook } = await inExcel(snapshotOf({ Model: { A1: 1, A2: "=A1" } }));
  const before = stateOf(excel.snapshot);
  const stop = workbook.subscribe(({ by }) => by === "crossfoot" && excel.refuse("Worksheet.name"));
  const outcome = await tool(name, input);
  stop();
  expect([outcome.status, entries("card")[0].status]).toEqual(["done", "applied"]);
  expect([outcome.text, entries("card")[0].detail].join()).toMatch(/not be read back.*not read back/is);
  expect(excel.calls.filter((call) => call === action).length).toBeLessThan(2);
  expect(stateOf(excel.snapshot)).not.toEqual(before);
  excel.stopFailing();
  expect((await tool("undo")).status).toBe("done");
  expect(stateOf(excel.snapshot)).toEqual(before);
});

describe("a formula that calculates on arrays", () => {
  const formula = "=SUM($A$2:$A$4*2)";
  const column = {
    A1: [
      ["a", "b"],
      [1, formula],
      [2, formula],
      [3, formula],
    ],
  };

  test("is an ordinary one in a cell of its own", async () => {
    const { workbook } = await startExcel(snapshotOf({ S: { A2: 1, B1: formula } }));
    expect(await lossesOf(workbook, setCells("S!B1", [[1]]))).toEqual([]);
  });

  test.each([
    ["in a table", tableOf("A1:B4", "a", "b"), {}, []],
    ["where Excel can be asked", {}, { desktopApi: "1.1" }, []],
    ["elsewhere", {}, {}, [expect.stringMatching(/S!B2:B4 may be a Ctrl\+Shift\+Enter array/)]],
  ])("stays each cell's own %s", async (_, fields, options, losses) => {
    const { workbook, excel } = await startExcel(withFirstSheet(snapshotOf({ S: column }), fields), options);
    const [before, edit] = [stateOf(excel.snapshot), setCells("S!B2", [[1], [2], [3]])];
    expect(cellOf(await workbook.read(), "S!B3")).toEqual({ value: 12, formula });
    expect(await lossesOf(workbook, edit)).toEqual(losses);
    await change(workbook, ...(await change(workbook, edit)));
    expect(stateOf(excel.snapshot)).toEqual(before);
  });
});

test("validation is looked for in the used range and in a target, and never in the whole grid", async () => {
  const rule = { type: "list", formulas: ['="a,b"'] };
  const validations = [{ rect: rect("B1:B1000"), rule }];
  const { workbook, excel } = await startExcel(
    withFirstSheet(snapshotOf({ S: { A1: [1, 2] }, T: {} }), { validations }),
  );
  expect((await workbook.read({ details: true })).sheets[0].validations).toEqual([{ rect: rect("B1"), rule }]);
  const before = stateOf(excel.snapshot);
  const undo = await change(workbook, { kind: "set_validation", area: area("S!B5:B9"), rule: null });
  expect(stateOf(excel.snapshot)).not.toEqual(before);
  await change(workbook, ...undo, { kind: "remove_sheet", sheet: "T" });
  expect(stateOf(excel.snapshot).sheets[0]).toEqual(before.sheets[0]);
});

describe("a formula in a table's column", () => {
  const sales = (...amounts) =>
    withFirstSheet(
      snapshotOf({ S: { A1: [["a", "b"], ...amounts.map((amount, row) => [row + 1, amount])] } }),
      tableOf("A1:B4", "a", "b"),
    );

  test.each([
    ["empty", [null, null, null]],
    ["calculated", ["=A2", "=A3", "=A4"]],
  ])("that is %s spreads, which the card foretells, the result names, and undo takes back", async (_, amounts) => {
    const { tool, excel, chat, waitingCard } = await inExcel(sales(...amounts), {}, { attended: true });
    const before = stateOf(excel.snapshot);
    const writing = tool("write_range", { range: "S!B2", cells: [["=A2*10"]] });
    const card = await waitingCard();
    expect(card.warnings).toEqual([expect.stringMatching(/Excel may fill S!B2:B4, the column b of the table Sales/)]);
    chat.decide(card.id, { kind: "approve" });
    expect((await writing).text).toMatch(/S!B3:B4 read back differently/);
    expect(valueIn(excel.snapshot, "S!B4")).toBe(30);
    chat.setUnattended();
    expect((await tool("undo")).status).toBe("done");
    expect(stateOf(excel.snapshot)).toEqual(before);
  });

  test("needs no warning when it is filled down all of it", async () => {
    const { workbook } = await startExcel(sales(1, 2, 3));
    expect(await lossesOf(workbook, setCells("S!B2", [["=A2"], ["=A3"], ["=A4"]]))).toEqual([]);
    expect(await lossesOf(workbook, setCells("S!B2", [["=A2"], ["=A2"], ["=A4"]]))).toHaveLength(1);
  });
});

describe("in German Excel", () => {
  const names = [
    { name: "Tax", formula: "=0.19" },
    { name: "Larger", formula: "=MAX(S!$A$1,1.5)" },
    { name: "Items", formula: "=OFFSET(S!$A$1,0,0,COUNTA(S!$A:$A),1)" },
    { name: "Total", formula: "=SUM(S!$A$1:$A$2)" },
    { name: "Half", formula: "=ABS(S!$A$1*0.5)" },
  ];
  const open = () => startExcel(snapshotOf({ S: { A1: [[1], [2]] } }, { names }), { speaksGerman: true });

  test("names are read in English, or as what they come to", async () => {
    const snapshot = await (await open()).workbook.read();
    expect(snapshot.names.map(({ formula }) => formula)).toEqual([
      "=0.19",
      names[1].formula,
      "=S!$A$1:$A$2",
      "=3",
      names[4].formula,
    ]);
    expect(snapshot.unread).toMatchObject([{ reason: expect.stringMatching(/Items and Total/) }]);
  });

  test("a name that stands in for its formula is never written back", async () => {
    const { workbook, excel } = await open();
    const edit = { kind: "set_name", name: "Items", definition: null };
    expect(workbook.refusal(new Transaction(await readTargets(workbook, [edit]), [edit]))).toMatch(
      /Items.*Name Manager/,
    );
    await change(
      workbook,
      ...(await change(workbook, { kind: "delete_lines", sheet: "S", axis: "rows", first: 1, last: 1 })),
    );
    expect(excel.snapshot.names[2]).toEqual(names[2]);
  });

  test("a name and a rule of several areas are written", async () => {
    const { workbook, excel } = await open();
    const rule = { rects: [rect("A1"), rect("C3")], type: "formula", formulas: ["=A1>0"], style: { bold: true } };
    await change(
      workbook,
      { kind: "set_name", name: "Tax", definition: { formula: "=MIN(0.25,S!$A$2)" } },
      { kind: "set_conditional_format", sheet: "S", old: null, priority: 0, format: rule },
    );
    expect(excel.snapshot.names.find(({ name }) => name === "Tax").formula).toBe("=MIN(0.25,S!$A$2)");
    expect(excel.snapshot.sheets[0].conditionalFormats).toEqual([rule]);
  });
});

test.each(["#,##0.00 €", "hh:mm"])("the format %s, respelt by Excel, is no mismatch", async (code) => {
  const { tool, excel } = await inExcel(snapshotOf({ S: { A1: 1 } }));
  expect((await tool("format_range", { range: "S!A1", number_format: code })).text).toMatch(/^Applied[^\n]*$/);
  expect(cellOf(excel.snapshot, "S!A1").style.numberFormat).not.toBe(code);
});

test("a filter is changed and undone beside one that Crossfoot does not model", async () => {
  const filter = { rect: rect("A1:B3"), columns: [{ offset: 1, partial: true }] };
  const { workbook, excel } = await startExcel(withFirstSheet(snapshotOf({ S: { A1: ["a", "b"] } }), { filter }));
  await change(workbook, ...(await change(workbook, { kind: "set_filter", sheet: "S", filter: null })));
  expect(excel.snapshot.sheets[0].filter).toEqual(filter);
});

test("without patterns, white is still told from no fill", async () => {
  const given = snapshotOf({ S: { A1: [1, { value: 1, style: { fill: "#FFFFFF" } }] } });
  const { workbook, excel } = await startExcel(given, { hidesFillPattern: true });
  await change(workbook, ...(await change(workbook, format("S!A1:B1", { fill: "#FF0000" }))));
  expect(stateOf(excel.snapshot)).toEqual(stateOf(given));
});

test("the file keeps its address when Excel fails to give it", async () => {
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }), { url: "C:\\Plan.xlsx" });
  await workbook.location();
  excel.quirks.hidesAddress = true;
  expect(await workbook.location()).toBe("C:\\Plan.xlsx");
});

test("a broken name is deleted and restored", async () => {
  const names = [{ name: "Lost", formula: "=#REF!" }];
  const { workbook, excel } = await startExcel(snapshotOf({ S: {} }, { names }));
  await change(workbook, ...(await change(workbook, { kind: "set_name", name: "Lost", definition: null })));
  expect(excel.snapshot.names).toEqual(names);
});

test("an answer that is too large is asked for in parts, though Excel calls it an internal error", async () => {
  const cells = Array.from({ length: 60 }, (_, row) => Array.from({ length: 30 }, () => row));
  const { workbook } = await startExcel(snapshotOf({ S: { A1: cells } }), {
    payloadLimit: 20_000,
    hidesOversize: true,
  });
  expect(valueIn(await workbook.read(), "S!AD60")).toBe(59);
});
