import { describe, expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { formatRect } from "../../src/formula/address.ts";
import { WHOLE_SHEET } from "../../src/formula/rect.ts";
import { changesBetween } from "../../src/workbook/diff/compare.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { furnishedWorkbook, rect } from "../support/arbitrary-edits.ts";
import { calculated } from "../support/calculated.ts";
import { harness } from "../support/test-harness.ts";
import { cellOf } from "../support/workbooks.ts";

/** Calls tools as `crossfoot tool` does, but approves the cards that always ask. */
async function opened(snapshot, host = "local") {
  const app = await harness({}, { workbook: await HOSTS[host](snapshot) });
  app.chat.entries.listen(() => {
    for (const { id, status } of app.entries("card"))
      if (status === "waiting") app.chat.decide(id, { kind: "approve" });
  });
  const read = async () => {
    const formats = (await app.workbook.read()).sheets.map(({ name }) => ({ ...WHOLE_SHEET, sheet: name }));
    return app.workbook.read({ fresh: true, formats, details: true });
  };
  return {
    ...app,
    read,
    async done(name, input) {
      const { status, text } = await app.tool(name, input);
      expect([status, text]).toEqual(["done", expect.not.stringMatching(/read back differently|Nothing changed/)]);
      return text;
    },
    async entered(...addresses) {
      const now = await read();
      return addresses.map((address) => cellOf(now, address)?.formula ?? cellOf(now, address)?.value ?? null);
    },
  };
}

const structure = (action, range, rest) => ["edit_structure", { action, range, ...rest }];
const cells = (action, range, rest) => ["edit_cells", { action, range, ...rest }];
const rule = (type, range, rest) => ["set_rule", { type, range, ...rest }];
const formulaAt = (address) => (now) => cellOf(now, address)?.formula;
const model = (pick) => (now) => pick(now.sheets.find(({ name }) => name === "Model"));
const hiddenRows = ({ rowLines }) => [...rowLines].flatMap(([row, { hidden }]) => (hidden ? row + 1 : []));
const chart = { name: "Trend", type: "line", series: ["Model!B2:C3"], categories: "Model!B1:C1", title: "Trend" };

const CASES = [
  [structure("insert_rows", "Model!3:4"), formulaAt("Last!A1"), "=Model!D6"],
  [structure("delete_rows", "Model!3:3"), formulaAt("Model!B3"), "=B2-#REF!"],
  [structure("insert_columns", "'My data'!B:B"), (now) => now.sheets[1].tables[0].columns.length, 4],
  [structure("delete_columns", "Model!C:C"), formulaAt("Model!C2"), "=SUM(B2:B2)"],
  [structure("hide", "Model!2:3"), model(hiddenRows), [2, 3]],
  [structure("hide", "Last"), (now) => now.sheets[2].visibility, "hidden"],
  [structure("row_height", "Model!2:2", { number: 30 }), model(({ rowLines }) => rowLines.get(1).size), 30],
  [structure("merge", "Model!A8:C8"), model(({ merges }) => merges.length), 2],
  [structure("unmerge", "Model!E1"), model(({ merges }) => merges), []],
  [structure("freeze", "Model!C3"), model(({ frozen }) => frozen), { rows: 2, columns: 2 }],
  [structure("hide_gridlines", "Model"), model(({ gridlines }) => gridlines), false],
  [structure("rename_sheet", "Model", { name: "P&L" }), formulaAt("Last!A1"), "='P&L'!D4"],
  [structure("move_sheet", "Last", { number: 1 }), (now) => now.sheets[0].name, "Last"],
  [structure("delete_sheet", "My data"), formulaAt("Model!B6"), "=SUM(#REF!)"],
  [cells("copy", "Model!C2:C4", { to: "G2:H4" }), formulaAt("Model!H3"), "=H2*Rate"],
  [cells("copy", "Model!D2:D4", { to: "Last!C1", part: "values" }), (now) => cellOf(now, "Last!C3"), { value: 15 }],
  [cells("move", "Model!B2:C2", { to: "Last!E5" }), formulaAt("Model!D2"), "=SUM(Last!E5:F5)"],
  [cells("move", "Model!B3", { to: "Last!E5" }), formulaAt("Last!E5"), "=Model!B2*Rate"],
  [
    cells("clear", "Model!B2:C3", { part: "all" }),
    model(({ comments, validations }) => [comments, validations]),
    [[], []],
  ],
  [
    cells("dates", "Last!C1:E1", { values: ["2027-11-30"], step: "month" }),
    (now) => cellOf(now, "Last!E1").value,
    46_783,
  ],
  [cells("sort", "Items", { by: ["Count desc"] }), (now) => cellOf(now, "'My data'!A2").value, "Nut"],
  [cells("filter", "Items", { by: ["B"], values: [">3"] }), (now) => hiddenRows(now.sheets[1]), [2]],
  [cells("filter", "Model!A1:D4", { by: ["Line"], values: ["Costs"] }), model(hiddenRows), [2, 4]],
  [cells("comment", "Model!A1", { values: ["Source: ledger"] }), model(({ comments }) => comments.length), 2],
  [
    ["set_name", { name: "Profit", refers_to: "Model!D4" }],
    (now) => now.names.find(({ name }) => name === "Profit").formula,
    "=Model!$D$4",
  ],
  [["set_name", { name: "Rate", rename: "Margin" }], formulaAt("Model!B3"), "=B2*Margin"],
  [["set_name", { name: "Items", rename: "Parts" }], formulaAt("Model!B6"), "=SUM(Parts[Count])"],
  [
    ["set_name", { name: "Lines", refers_to: "Model!A1:D4", table: true }],
    model(({ tables }) => tables[0].columns[3]),
    "Total",
  ],
  [
    rule("highlight", "Model!D2:D4", { formula: "D2<0" }),
    model((sheet) => sheet.conditionalFormats[0].formulas),
    ["=D2<0"],
  ],
  [rule("color_scale", "Model!D2:D4"), model((sheet) => sheet.conditionalFormats[0].colors.length), 3],
  [rule("no_formats", "Model!B2:C2"), model((sheet) => sheet.conditionalFormats[0].rects.map(formatRect)), ["B3:C4"]],
  [
    rule("list", "Last!C1", { choices: ["Low", "High"] }),
    (now) => now.sheets[2].validations[0].rule.formulas,
    ['="Low,High"'],
  ],
  [rule("whole", "Last!C1", { min: 1, max: 3 }), (now) => now.sheets[2].validations[0].rule.operator, "between"],
  [["set_chart", chart], model(({ objects }) => [objects[0].type, objects[0].title]), ["line", "Trend"]],
];

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  test.each(CASES)("%j is applied, undone and redone", async ([name, input], pick, expected) => {
    const app = await opened(recalculate(furnishedWorkbook()), host);
    const before = await app.read();
    await app.done(name, input);
    expect(pick(await app.read())).toEqual(expected);
    await app.done("undo");
    const undone = await app.read();
    expect([undone.sheets.length, changesBetween(undone, before)]).toEqual([3, []]);
    await app.assistant.changes.redo(app.assistant.changes.journal.get()[0].id);
    expect(pick(await app.read())).toEqual(expected);
  });
});

describe("inserting at the end of a list", () => {
  const list = () => ({
    A1: [
      ["Rent", 1, 2],
      ["Power", 3, 4],
    ],
    A3: ["Total", "=SUM(B1:B2)", "=C1+C2"],
  });

  test("extends totals, shares and names, and says which formulas leave the new row out", async () => {
    const names = [{ name: "Costs", formula: "=S!$B$1:$B$2" }];
    const others = { A1: ["=SUM(S!B1:B2)", "=SUMPRODUCT(S!B1:B2,E1:E2)"] };
    const app = await opened(
      calculated(
        {
          S: {
            ...list(),
            E1: [
              ["=B1/SUM(B$1:B$2)", "=SUM(B$1:B1)"],
              [null, "=SUM(B$1:B2)"],
            ],
          },
          T: others,
        },
        { names },
      ),
    );
    const text = await app.done(...structure("insert_rows", "S!3:3"));
    expect(await app.entered("S!B4", "S!E1", "S!F2", "T!A1", "T!B1")).toEqual([
      "=SUM(B1:B3)",
      "=B1/SUM(B$1:B$3)",
      "=SUM(B$1:B2)",
      "=SUM(S!B1:B3)",
      "=SUMPRODUCT(S!B1:B2,E1:E2)",
    ]);
    expect(text).toMatch(/Extended over the new rows: .*S!B4.*the name Costs/);
    expect(text).toMatch(/NOT extended.*S!C4, T!B1/);
    expect(app.entries("card")[0].preview.rows).toContainEqual(
      expect.objectContaining({ before: "=SUM(B1:B2)", after: "=SUM(B1:B3)" }),
    );
  });

  test("only warns when told not to extend", async () => {
    const app = await opened(calculated({ S: list() }));
    expect(await app.done(...structure("insert_rows", "S!3:3", { extend: false }))).toMatch(/NOT extended.*S!B4:C4/);
    expect(await app.entered("S!B4")).toEqual(["=SUM(B1:B2)"]);
  });

  test("leaves a moving average and a range of actuals alone in mid-timeline", async () => {
    const app = await opened(
      calculated({ S: { A1: [1, 2, "=AVERAGE(A1:B1)", "=AVERAGE(B1:C1)"], A3: "=SUM(A1:B1)" } }),
    );
    await app.done(...structure("insert_columns", "S!C:C"));
    expect(await app.entered("S!D1", "S!A3")).toEqual(["=AVERAGE(A1:B1)", "=SUM(A1:B1)"]);
  });
});

test("a table's new row gets its calculated column, and a stranded 3D reference is named", async () => {
  const app = await opened(recalculate(furnishedWorkbook()));
  expect(await app.done(...structure("insert_rows", "'My data'!2:2"))).toMatch(/do not follow, in Last!B1/);
  expect(await app.entered("'My data'!C2")).toEqual(["=[@Count]*2"]);
});

test("a write just under a table says that the table leaves it out", async () => {
  const app = await opened(recalculate(furnishedWorkbook()));
  const text = await app.done("write_range", { range: "'My data'!A4", cells: [["Pin", 9]] });
  expect(text).toContain("The table Items still ends at row 3");
});

test("the card for a deletion says what goes and what breaks", async () => {
  const app = await opened(recalculate(furnishedWorkbook()));
  expect(await app.done(...structure("delete_rows", "Model!2:2"))).toMatch(/NEW ERROR VALUES: #REF! in Model!B2:D3/);
  expect(app.entries("card")[0].preview).toMatchObject({
    title: "Delete rows Model!2:2",
    actions: [
      { text: "This deletes 3 values and 1 formula" },
      { text: "References become #REF! in Model!B2:C3, the name Sales" },
      { text: "Delete rows Model!2:2" },
    ],
  });
});

test("a sort puts numbers before text and blanks last, and takes formats and formulas along", async () => {
  const rows = [
    ["Key", "Twice"],
    ["b", "=A2&A2"],
    [null, 0],
    [{ value: 2, style: { bold: true } }, "=A4*2"],
    ["A", 1],
  ];
  const app = await opened(calculated({ S: { A1: rows } }));
  await app.done(...cells("sort", "S!A:B", { by: ["Key"] }));
  expect(await app.entered("S!A2", "S!A3", "S!A4", "S!A5", "S!B2", "S!B4")).toEqual([
    2,
    "A",
    "b",
    null,
    "=A2*2",
    "=A4&A4",
  ]);
  expect((await app.cell("S!A2")).style).toEqual({ bold: true });
});

test("filters add up, and unfiltering shows every row", async () => {
  const app = await opened(
    calculated({
      S: {
        A1: [
          ["Name", "Sum"],
          ["Ann", 5],
          ["Andy", 50],
          ["Bob", 70],
        ],
      },
    }),
  );
  await app.done(...cells("filter", "S!A1:B4", { by: ["A"], values: ["=an*"] }));
  await app.done(...cells("filter", "S!A1:B4", { by: ["Sum"], values: [">=10", "<100"] }));
  expect(hiddenRows((await app.read()).sheets[0])).toEqual([2, 4]);
  await app.done(...cells("unfilter", "S"));
  expect(hiddenRows((await app.read()).sheets[0])).toEqual([]);
});

describe.each(Object.keys(HOSTS))("rows that a filter hides, on the %s host", (host) => {
  async function filtered() {
    const records = [
      ["Name", "Sum"],
      ["Ann", 5],
      ["Bob", 50],
      ["Amy", 70],
      ["Cy", 9],
    ];
    const app = await opened(calculated({ S: { A1: records, E1: "=B1&1" }, T: {} }), host);
    await app.done(...cells("filter", "S!A1:B5", { by: ["A"], values: ["=a*"] }));
    const column = async (start) => {
      const now = await app.read();
      return [1, 2, 3, 4, 5].map((row) => cellOf(now, `${start}${row}`)?.value ?? null);
    };
    return { ...app, column };
  }

  test("are not cleared, filled or copied", async () => {
    const app = await filtered();
    expect(await app.done(...cells("copy", "S!A1:B5", { to: "T!A1" }))).toContain("that a filter hides are left out");
    expect(await app.column("T!B")).toEqual(["Sum", 5, 70, null, null]);
    await app.done(...cells("copy", "S!B2:B5", { to: "C2" }));
    expect(await app.column("S!C")).toEqual([null, 5, null, 70, null]);
    await app.done(...cells("copy", "S!E1", { to: "E2:E5" }));
    expect(await app.column("S!E")).toEqual(["Sum1", "51", null, "701", null]);
    await app.done(...cells("clear", "S!B2:B5"));
    expect(await app.column("S!B")).toEqual(["Sum", null, 50, null, 9]);
  });

  test("are not pasted over or deleted unseen", async () => {
    const app = await filtered();
    expect((await app.tool(...cells("copy", "T!A1:A3", { to: "S!B2" }))).text).toContain("do not line up");
    const { text } = await app.tool("edit_structure", { action: "delete_rows", range: "S!2:5" });
    expect(text).toContain("the lowest first: 4:4, 2:2");
    expect(await app.column("S!B")).toEqual(["Sum", 5, 50, 70, 9]);
  });
});

test("a chart is changed by name, seen by name, and listed with the rules", async () => {
  const app = await opened(recalculate(furnishedWorkbook()));
  await app.done("set_chart", chart);
  await app.done("set_chart", { name: "trend", type: "column", at: "H2" });
  expect((await app.read()).sheets[0].objects).toMatchObject([
    { type: "column", title: "Trend", rect: rect("H2:O17"), series: [{ name: "Sales" }, { name: "Costs" }] },
  ]);
  expect((await app.tool("screenshot", { range: "Trend" })).pictures).toHaveLength(1);
  const { text } = await app.tool("inspect_workbook", { sheet: "Model" });
  expect(text).toContain(
    'Chart "Trend" H2:O17: column, title "Trend", of Model!$B$2:$C$2, Model!$B$3:$C$3, by Model!$B$1:$C$1',
  );
  expect(text).toContain(
    'Conditional format B2:C4: bold where =B2<B1\nValidation B2:C2: decimal > Last!$A$1\nComment B3 "Check"',
  );
});

describe("a pivot table", () => {
  const pivot = { name: "ByItem", data: "Items", at: "Last!D1", rows: ["item"], values: ["sum of Count"] };

  test("is refused by name on the local host, before any card", async () => {
    const app = await opened(recalculate(furnishedWorkbook()));
    expect(await app.tool("set_pivot", pivot)).toMatchObject({
      status: "failed",
      text: expect.stringMatching(/pivot table/i),
    });
    expect(app.entries("card")).toEqual([]);
  });

  test("is made, undone and redone in Excel, but not over other cells", async () => {
    const app = await opened(recalculate(furnishedWorkbook()), "excel");
    const before = await app.read();
    expect((await app.tool("set_pivot", { ...pivot, at: "Last!B1" })).text).toMatch(/may reach Last!B1/);
    await app.done("set_pivot", pivot);
    expect((await app.read()).sheets[2].objects).toMatchObject([{ kind: "pivot", name: "ByItem" }]);
    await app.done("undo");
    expect(changesBetween(await app.read(), before)).toEqual([]);
    await app.assistant.changes.redo(app.assistant.changes.journal.get()[0].id);
    expect((await app.read()).sheets[2].objects).toMatchObject([{ kind: "pivot", name: "ByItem" }]);
  });
});

test.each([
  [structure("delete_rows", "Model!B:B"), /all the rows of the sheet/],
  [structure("hide", "Model!B2"), /its rows or its columns/],
  [structure("delete_sheet", "Model!A1"), /give only the sheet's name/],
  [structure("rename_sheet", "Model"), /Give name/],
  [cells("copy", "Model!B2:C2", { to: "G2:I2" }), /does not fit evenly/],
  [cells("move", "'My data'!A2", { to: "G2" }), /table Items/],
  [cells("dates", "Last!C1", { values: ["2027-02-30"] }), /is not a date/],
  [cells("sort", "Model!A1:D4", { by: ["Z"] }), /"Z" is not a column/],
  [rule("list", "Last!C1", { choices: ["a,b"] }), /cannot hold a comma/],
  [rule("highlight", "Last!C1", { formula: "=SUM(" }), /open/],
  [["set_chart", { ...chart, categories: "Model!A1:C1" }], /2 values for 3 categories/],
])("%j fails with its cause, and shows no card", async ([name, input], reason) => {
  const app = await opened(recalculate(furnishedWorkbook()));
  expect(await app.tool(name, input)).toMatchObject({ status: "failed", text: expect.stringMatching(reason) });
  expect(app.entries("card")).toEqual([]);
});
