import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sensitivityTables } from "../../src/analysis/saved/sensitivities.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { copyOf } from "../../src/calc/what-if/copy.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { findCell, valueAt } from "../../src/workbook/cells.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { readState } from "../hosts/state.ts";
import { editsFrom, recipes } from "../support/arbitrary-edits.ts";
import { findingsIn } from "../support/audits.ts";
import { editsOf, examinedEdits } from "../support/examinations.ts";
import { call, calls, write } from "../support/script.ts";
import { seed } from "../support/seed.ts";
import { harness } from "../support/test-harness.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

// The overdraft is drawn only at a loss, so the base case does not feel its rate.
const shop = () =>
  recalculate(
    snapshotOf({
      Shop: {
        A1: [
          ["Price", { value: 40, style: { fontColor: "#0000FF" } }],
          ["Unit cost", 25],
          ["Volume", 1000],
          ["Fixed costs", 9000],
          ["Overdraft rate", 0.1],
        ],
      },
      Report: {
        A1: ["Trading result", "=(Shop!B1-Shop!B2)*Shop!B3-Shop!B4"],
        A2: ["Net profit", "=B1+MIN(B1,0)*Shop!B5"],
        A3: ['The "state"', '=IF(B2>0,"Profit","Loss")'],
      },
      Cases: {},
    }),
  );

const ONE_WAY = { output: "Report!B2", down_input: "Shop!B1", down_values: [30, 40] };
const TWO_WAY = { ...ONE_WAY, across_input: "Shop!B3", across_values: [1000, 2000] };
const CASES = {
  inputs: ["Shop!B1", "Shop!B3"],
  scenarios: [
    [30, null],
    [45, 1200],
  ],
  outputs: ["Report!B2:B3"],
  names: ["Slump", "=Boom"],
};

async function opened(host = "local", speakers = {}, workbook = undefined) {
  const app = await harness(speakers, { workbook: workbook ?? (await HOSTS[host](shop())) });
  const done = async (name, input) => {
    const outcome = await app.tool(name, input);
    expect(outcome).toMatchObject({ status: "done" });
    return outcome.text;
  };
  async function rows(address) {
    const [snapshot, { sheet, top, left, bottom, right }] = [await app.workbook.read(), area(address)];
    const across = (row) =>
      Array.from({ length: right - left + 1 }, (_, by) => valueAt(snapshot, { sheet, row, column: left + by }));
    return Array.from({ length: bottom - top + 1 }, (_, by) => across(top + by));
  }
  const set = (range, value) => done("write_range", { range, cells: [[value]] });
  return { ...app, done, rows, set, checks: () => done("run_checks") };
}

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  test.each([
    ["a sensitivity", { sensitivity: TWO_WAY }],
    ["a table of cases", { cases: CASES }],
  ])("the caption of %s warns of whatever outdates it", async (_, table) => {
    const app = await opened(host);
    await app.done("write_range", { range: "Cases!A1", ...table });
    const caption = await app.value("Cases!A1");
    expect(caption).toMatch(/^Snapshot, not live: /);
    for (const [cell, entry, warning] of [
      ["Shop!B2", 26, "OUT OF DATE. "],
      ["Shop!B5", 0.1001, "OUT OF DATE. "],
      ["Report!B2", "=B1*0.8", "OUT OF DATE. "],
      ["Report!B2", "=1/0", "OUT OF DATE. "],
      ["Shop!B1", 41, "MAY BE OUT OF DATE. "],
      ["Shop!B9", 1, ""],
    ]) {
      await app.set(cell, entry);
      expect(await app.value("Cases!A1")).toBe(warning + caption);
      expect((await app.checks()).includes("is outdated")).toBe(warning === "OUT OF DATE. ");
      await app.done("undo");
    }
    await app.done("edit_structure", { action: "insert_rows", range: "Shop!3:3" });
    expect(await app.value("Cases!A1")).toBe(caption);
  });

  test("cases stand side by side, with their inputs and outputs", async () => {
    const app = await opened(host);
    expect(await app.done("write_range", { range: "Cases!A1", cases: CASES })).toContain("Net profit: -4,400 | 15,000");
    expect(await app.rows("Cases!A2:C7")).toEqual([
      ["Inputs", "Slump", "=Boom"],
      ["Price", 30, 45],
      ["Volume", 1000, 1200],
      ["Outputs", null, null],
      ["Net profit", -4400, 15000],
      ['The "state"', "Loss", "Profit"],
    ]);
    expect(await app.cell("Shop!B1")).toMatchObject({ value: 40 });
  });

  test("a selector drives the model, and starts on a case that moves nothing", async () => {
    const app = await opened(host);
    const text = await app.done("write_range", { range: "Cases!A1", cases: CASES, live: true });
    expect(text.includes("cannot make a data table")).toBe(host === "excel");
    const [caption, results] = [await app.value("Cases!A1"), [6000, -4400, 15000]];
    expect(await app.rows("Cases!A2:E8")).toEqual([
      ["Case in use (1 to 3)", 1, null, null, null],
      ["Inputs", "In use: Current", "Current", "Slump", "=Boom"],
      ["Price", 40, 40, 30, 45],
      ["Volume", 1000, 1000, 1000, 1200],
      ["Outputs", "In use", "Current", "Slump", "=Boom"],
      ["Case number", null, 1, 2, 3],
      ["Net profit", 6000, ...results],
    ]);
    await app.set("Cases!B2", 2);
    expect(await app.cell("Shop!B1")).toEqual({ formula: "=Cases!$B$4", value: 30 });
    expect([await app.rows("Cases!B8:E8"), await app.value("Cases!A1")]).toEqual([[[-4400, ...results]], caption]);

    await app.set("Cases!E4", 50);
    const expected = host === "excel" ? [15000, `OUT OF DATE. ${caption}`] : [21000, caption];
    expect([await app.value("Cases!E8"), await app.value("Cases!A1")]).toEqual(expected);

    const fewer = { inputs: ["Shop!B1"], scenarios: [[30]], outputs: ["Report!B2"] };
    expect((await app.tool("write_range", { range: "Cases!A1", cases: fewer, live: true })).text).toContain(
      "feeds Shop!B3",
    );
    await app.done("write_range", { range: "Cases!A1", cases: { ...CASES, outputs: ["Report!B2"] }, live: true });
    expect(await app.rows("Cases!B8:E9")).toEqual([
      [-4400, -4400, 15000, null],
      [null, null, null, null],
    ]);
  });

  test("a selector says what it takes, and a case follows the base in what it leaves alone", async () => {
    const app = await opened(host);
    const text = await app.done("write_range", { range: "Cases!A1", cases: CASES, live: true });
    expect(text).toContain('Cases!B2 chooses the case by its number: 1 for "Current", 2 for "Slump", 3 for "=Boom".');
    expect(text).toContain('Shop!B1 "Price": 40');
    await app.set("Cases!C5", 1100);
    expect(await app.rows("Cases!B5:E5")).toEqual([[1100, 1100, 1100, 1200]]);
    const tried = (value) => app.done("what_if", { inputs: ["Cases!B2"], scenarios: [[value]] });
    expect(await tried("Slump")).toContain("Cases!B2 does not allow this value. Choose one of: 1, 2, 3.");
    expect(await tried(2)).not.toContain("does not allow");
  });

  test.each([
    [{ sensitivity: TWO_WAY }],
    [{ sensitivity: TWO_WAY, live: true }],
    [{ sensitivity: { ...ONE_WAY, live: true } }],
    [{ cases: CASES }],
    [{ cases: CASES, live: true }],
  ])("%j is verified, replaces a larger table whole, and undoes exactly", async (table) => {
    const app = await opened(host, { main: [calls(call("write_range", { range: "Shop!D8", ...table }))] });
    const first = await readState(app.workbook);
    await app.done("write_range", {
      range: "Shop!D8",
      sensitivity: { ...TWO_WAY, down_values: [1, 2, 3, 4, 5, 6, 7, 8] },
      live: table.live,
    });
    const second = await readState(app.workbook);
    await app.ask("Show prices of 30, 40 and 45 at volumes of 1000, 1200 and 2000.");
    expect(app.verdict()).toMatchObject({ kind: "verified", judgments: [] });
    expect(app.verdict().noted ?? []).toEqual([]);
    expect(app.entries("card").filter(({ detail, warnings }) => detail || warnings.length > 0)).toEqual([]);
    expect(await app.rows("Shop!D17:F17")).toEqual([[null, null, null]]);
    await app.done("undo");
    expect(await readState(app.workbook)).toEqual(second);
    await app.done("undo");
    expect(await readState(app.workbook)).toEqual(first);
  });
});

test("in Excel a live sensitivity is a snapshot, and says so", async () => {
  const app = await opened("excel");
  const text = await app.done("write_range", { range: "Cases!A1", sensitivity: TWO_WAY, live: true });
  for (const said of [text, app.entries("card")[0].notes[0]])
    expect(said).toContain("An add-in cannot make a data table in Excel, so Cases!A1:C4 is a snapshot");
  expect(await app.cell("Cases!B3")).toEqual({ value: -4400 });
});

test("over a circular reference, a selector's outputs are a snapshot, and a data table carries a warning", async () => {
  const app = await opened();
  await app.done("set_calculation", { iterate: true });
  await app.set("Report!B2", "=B1-0.2*B2");
  expect(await app.done("write_range", { range: "Shop!D1", sensitivity: ONE_WAY, live: true })).toContain(
    "A snapshot is safer",
  );
  expect(await app.done("write_range", { range: "Cases!A1", cases: CASES, live: true })).toContain("are a snapshot");
  await app.set("Cases!B2", 3);
  expect([await app.value("Cases!A1"), await app.value("Cases!B8")]).toEqual([
    expect.stringMatching(/^Snapshot/),
    expect.closeTo(12500, 2),
  ]);
});

test("a data table follows edits, moved lines and renames, through saving and reopening", async () => {
  const first = await opened();
  await first.done("write_range", { range: "Shop!A8", sensitivity: TWO_WAY, live: true });
  await first.done("write_range", { range: "Shop!E8", sensitivity: ONE_WAY, live: true });
  const reopened = async (app) => opened("local", {}, await openLocalWorkbook(await app.workbook.save(), "a.xlsx"));
  const second = await reopened(first);
  await second.set("Shop!B4", 8000);
  await second.done("edit_structure", { action: "insert_rows", range: "Shop!2:2" });
  await second.done("edit_structure", { action: "insert_columns", range: "Shop!A:A" });
  await second.done("edit_structure", { action: "rename_sheet", range: "Shop", name: "My shop" });
  const app = await reopened(second);
  expect(await app.cell("'My shop'!C11")).toMatchObject({ formula: "=TABLE(C4,C1)", mode: "data-table" });
  expect(await app.rows("'My shop'!B10:G12")).toEqual([
    [7000, 1000, 2000, null, "Base case", 7000],
    [30, -3300, 2000, null, 30, -3300],
    [40, 7000, 22000, null, 40, 7000],
  ]);
  await app.set("'My shop'!B11", 50);
  expect(await app.rows("'My shop'!C11:D11")).toEqual([[17000, 42000]]);
  await app.done("edit_cells", { action: "clear", range: "'My shop'!B9:D12" });
  expect(await (await reopened(app)).rows("'My shop'!C11:D12")).toEqual(Array(2).fill([null, null]));
});

test("after any edits, a saved data table gives what its cases do when tried one by one", async () => {
  const made = await opened();
  await made.done("write_range", { range: "Shop!D4", sensitivity: TWO_WAY, live: true });
  const bytes = await made.workbook.save();
  let compared = 0;
  const kinds = ["set_cells", "insert_lines", "delete_lines", "rename_sheet", "add_sheet", "set_lines"];
  const holds = async (drawn) => {
    const workbook = await openLocalWorkbook(bytes, "a.xlsx");
    for (const recipe of drawn) await workbook.apply(editsFrom(await workbook.read(), [recipe]));
    const saved = await readWorkbook(await workbook.save(), "b.xlsx");
    const [table] = sensitivityTables(saved);
    const now = await workbook.read();
    if (!table?.source || !table.isLive) return;
    const { sheet, top, left } = table.results;
    // Overtyping the corner gives the table another output.
    if (findCell(now, { sheet, row: top - 1, column: left - 1 })?.formula !== `=${formatCell(table.source.output)}`)
      return;
    for (const position of positionsIn(table.results)) {
      const cell = { sheet, ...position };
      const tried = copyOf(saved).assigned(table.source.inputsAt(cell)).value(table.source.output);
      if (tried === undefined || findCell(now, cell).uncalculated) continue;
      expect(valueAt(saved, cell)).toEqual(tried);
      compared++;
    }
  };
  await fc.assert(fc.asyncProperty(recipes(kinds, 4), holds), { seed: seed(4), numRuns: 60 });
  expect(compared).toBeGreaterThan(80);
});

test.each([
  ["write_range", { range: "Shop!B10", cells: [[1]] }, "cannot change part of one"],
  ["edit_structure", { action: "insert_rows", range: "Shop!10:10" }, "data table with its headings"],
  ["edit_structure", { action: "delete_rows", range: "Shop!9:9" }, "data table with its headings"],
  ["edit_cells", { action: "move", range: "Shop!B1", to: "Cases!B1" }, "of the data table Shop!B10:C11"],
])("%s %j, which would spoil a data table, is refused", async (tool, input, reason) => {
  const app = await opened();
  await app.done("write_range", { range: "Shop!A8", sensitivity: TWO_WAY, live: true });
  expect(await app.tool(tool, input)).toMatchObject({ status: "failed", text: expect.stringContaining(reason) });
});

test.each([
  [{ sensitivity: TWO_WAY, live: true }, "same sheet as its inputs, Shop. Put it there, as at Shop!A7"],
  [{ sensitivity: { ...TWO_WAY, across_input: "Report!B1" }, live: true }, "both inputs of a data table on one sheet"],
  [{ cells: [[1]], live: true }, "live goes with sensitivity or cases"],
  [{ range: "Shop!A4", sensitivity: ONE_WAY }, "its outputs are calculated from Shop!B5"],
  [{ range: "Cases!A1:B3", cases: CASES }, "fills Cases!A1:C7"],
  [{ cases: { ...CASES, names: ["One"] } }, "names for each scenario: 2, not 1"],
  [{ cases: { ...CASES, scenarios: [], names: [] } }, "at least one"],
  [{ cases: { ...CASES, inputs: ["Shop!B1", "Shop!B1:B2"] } }, "among the inputs twice"],
  [{ cases: { inputs: ["Shop!D1"], scenarios: [[1]] } }, "Name the outputs"],
  [{ cases: { ...CASES, inputs: ["Shop!B1", "Report!B1"] }, live: true }, "Report!B1 is a formula"],
  [{ cases: { ...CASES, inputs: ["Shop!B1", "Shop!B3:B4"] }, live: true }, "List them singly"],
  [
    {
      cases: {
        ...CASES,
        scenarios: [
          [1, 2],
          ["", 2],
        ],
      },
      live: true,
    },
    "Give it a value",
  ],
])("%j is refused with the remedy, before any card", async (input, remedy) => {
  const app = await opened();
  const outcome = await app.tool("write_range", { range: "Cases!A1", ...input });
  expect([outcome.status, outcome.text, app.entries("card")]).toEqual(["failed", expect.stringContaining(remedy), []]);
});

test("a snapshot's caption does not hide an input that the model has stopped using", async () => {
  const cut = calls(write("Report!B1", [["=(Shop!B1-Shop!B2)*Shop!B3"]]), write("Report!C1", [["Before overheads"]]));
  const app = await opened("local", { main: [cut] });
  await app.done("write_range", { range: "Cases!A1", sensitivity: TWO_WAY });
  await app.ask("Tidy the trading result.");
  expect(JSON.stringify(app.verdict())).toContain("drives nothing");
});

test("a caption that cannot watch every input says how many it leaves out", async () => {
  const scattered = Array.from({ length: 600 }, (_, row) => [row % 2 ? null : row + 1]);
  const snapshot = recalculate(
    snapshotOf({ S: { A1: scattered, C1: ["Rate", 2], C2: ["Total", "=SUM(A1:A600)*D1"] } }),
  );
  const app = await harness({}, { snapshot });
  const sensitivity = { output: "S!D2", down_input: "S!D1", down_values: [1, 3] };
  expect((await app.tool("write_range", { range: "S!F1", sensitivity })).text).toMatch(
    /no room to watch \d+ typed cells/,
  );
  expect(await app.value("S!F1")).toMatch(/^Snapshot/);
  await app.tool("write_range", { range: "S!A599", cells: [[0]] });
  expect(await app.value("S!F1")).toMatch(/^OUT OF DATE/);
});

test("an output under a counted period is labelled with the period's word, and 1/0 is a unit", async () => {
  const app = await opened();
  const cells = [
    ["Cash flows", "Year", null, 0, "=D1+1"],
    ["Sale price", "1/0", null, "=Shop!$B$1*D1"],
  ];
  expect(await app.done("write_range", { range: "Cases!A1:I2", cells, fill_right: true })).not.toContain("as text");
  await app.done("write_range", { range: "Shop!D1", cases: { ...CASES, outputs: ["Cases!I2"] } });
  expect(await app.value("Shop!D6")).toBe("Sale price, Year 5");
});

test("verification takes neither case numbers for inputs, nor a step between two cases for a dead result", async () => {
  const steps = calls(
    call("write_range", { range: "Cases!A1", cases: CASES }),
    write("Report!A6", [
      ["Net profit gained", "=Cases!C6-Cases!B6"],
      ["Net profit twice", "=B2*2"],
    ]),
  );
  const app = await opened("local", { main: [steps] });
  await app.ask("Bridge a price of 30 to 45 at a volume of 1200.");
  expect(JSON.stringify(app.verdict())).not.toContain("responds to no input");

  const other = await opened();
  await other.done("write_range", { range: "Shop!A6", cells: Array.from({ length: 20 }, (_, at) => ["Rent", at * 7]) });
  await other.done("format_range", { range: "Shop!B1:B25", font_color: "#0000FF" });
  await other.done("write_range", {
    range: "Report!A6",
    cells: [
      ["Stock", 12],
      ["Stock twice", "=B6*2"],
    ],
  });
  await other.done("write_range", { range: "Cases!A1", cases: CASES, live: true });
  expect(findingsIn(await other.workbook.read(), "convention")).toContain("note convention Report!B6");
});

test("verification names the cells that it cannot predict, as it cannot those that read a data table", async () => {
  const app = await opened();
  await app.done("write_range", { range: "Shop!A8", sensitivity: TWO_WAY, live: true });
  const { notChecked } = examinedEdits(
    await app.workbook.read(),
    editsOf({ Report: { A5: ["Upside", "=Shop!C11-B2"] } }),
  );
  expect(notChecked.join()).toContain("the copy cannot predict: Report!B5 (");
});

test("what_if has no way to write a table", async () => {
  const app = await opened();
  const { names: _, ...scenarios } = CASES;
  for (const extra of [{ range: "Cases!A1" }, { live: true }])
    expect((await app.tool("what_if", { ...scenarios, ...extra })).text).toContain("no such argument");
  await app.done("what_if", { sensitivity: { ...TWO_WAY, live: true } });
  expect(app.workbook.hasUnsavedChanges).toBe(false);
});
