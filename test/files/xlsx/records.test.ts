import { describe, expect, test } from "vitest";
import { formatPosition, formatRect } from "../../../src/formula/address.ts";
import { styleAt } from "../../../src/workbook/cells.ts";
import { cellOf } from "../../support/workbooks.ts";
import { fileOf, MAIN, RELATIONSHIPS, SHEET, unzip } from "./files.ts";
import { modelled } from "./modelled.ts";
import { sessionOn } from "./sessions.ts";

const SHEET_LINKS = "xl/worksheets/_rels/sheet1.xml.rels";
const TABLE = "xl/tables/table1.xml";

function cell(entry, r) {
  if (entry === null) return "";
  if (typeof entry === "object") return cell(entry.entry, r).replace("<c ", `<c s="${entry.s}" `);
  if (typeof entry === "number") return `<c r="${r}"><v>${entry}</v></c>`;
  if (entry.startsWith("=")) return `<c r="${r}"><f>${entry.slice(1)}</f></c>`;
  if (entry.startsWith("#")) return `<c r="${r}" t="s"><v>${entry.slice(1)}</v></c>`;
  return `<c r="${r}" t="inlineStr"><is>${entry.startsWith("<") ? entry : `<t>${entry}</t>`}</is></c>`;
}

const rowsOf = (rows) =>
  rows
    .map((entries, row) => {
      const cells = entries.map((entry, column) => cell(entry, formatPosition({ row, column })));
      return `<row r="${row + 1}">${cells.join("")}</row>`;
    })
    .join("");

const relationships = (targets) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(
      ([kind, target], index) =>
        `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"${kind === "hyperlink" ? ' TargetMode="External"' : ""}/>`,
    )
    .join("")}</Relationships>`;

const STYLES = `<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
  <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>
  <cellXfs count="3"><xf/><xf numFmtId="14"/><xf fontId="1"/></cellXfs>
  <dxfs count="2"><dxf><font><strike/></font></dxf><dxf><border><left style="thin"/></border></dxf></dxfs>`;

const STRUCK = '<r><rPr><strike/></rPr><t>Ce</t></r><r><t xml:space="preserve">dar &amp; Co</t></r>';
const note = (ref, authorId) => `<comment ref="${ref}" authorId="${authorId}"><text><t>Agreed</t></text></comment>`;
const box = (row) =>
  `<v:shape id="_x0000_s102${row}" type="#_x0000_t202"><x:ClientData ObjectType="Note"><x:Anchor>1, 0, ${row}, 0, 3, 0, ${row + 3}, 0</x:Anchor><x:Row>${row}</x:Row><x:Column>0</x:Column></x:ClientData></v:shape>`;

const suppliers = () =>
  fileOf({
    rows: rowsOf([
      ["Supplier", "Spend", "Double"],
      ["#0", 3, "=Data!B2*2"],
      ["<r><t>Al</t></r><r><rPr><b/></rPr><t>der</t></r>", 1, "=Data!B3*2"],
      ["Birch", 2, "=Data!B4*2"],
    ]),
    after: `<hyperlinks><hyperlink ref="A2" r:id="rId1" tooltip="Home"/><hyperlink ref="A3" r:id="rId2"/><hyperlink ref="A4" location="Data!F9"/></hyperlinks><legacyDrawing r:id="rId4"/>`,
    related: { sharedStrings: `<si>${STRUCK}</si>`, styles: STYLES },
    files: {
      [SHEET_LINKS]: relationships([
        ["hyperlink", "https://cedar.example/?a=1&amp;b=2"],
        ["hyperlink", "https://alder.example/"],
        ["comments", "../comments1.xml"],
        ["vmlDrawing", "../drawings/notes.vml"],
      ]),
      "xl/comments1.xml": `<comments xmlns="${MAIN}"><authors><author>Buying</author><author>Legal</author></authors><commentList>${note("A2", 0)}${note("A3", 1)}</commentList></comments>`,
      "xl/drawings/notes.vml": `<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:x="urn:schemas-microsoft-com:office:excel">${box(1)}${box(2)}</xml>`,
    },
  });

/** By the text of each cell that has a link. */
function records({ sheets }) {
  const entries = sheets.flatMap(({ name, rows, links, comments }) =>
    links.map(({ rect, address, location, tip }) => {
      const { value, rich } = rows.get(rect.top).get(rect.left);
      const source = comments.find(({ row, column }) => row === rect.top && column === rect.left)?.source;
      const author = source && /<author>(\w+)/.exec(source)[1];
      return [
        `${name}!${formatRect(rect)}`,
        [value, address ?? location, tip, /<(strike|b)\b/.exec(rich)?.[1], author],
      ];
    }),
  );
  return Object.fromEntries(entries);
}

const CEDAR = ["Cedar & Co", "https://cedar.example/?a=1&b=2", "Home", "strike", "Buying"];
const ALDER = ["Alder", "https://alder.example/", undefined, "b", "Legal"];
const birch = (location = "Data!F9") => ["Birch", location, undefined, undefined, undefined];
const AS_OPENED = { "Data!A2": CEDAR, "Data!A3": ALDER, "Data!A4": birch() };

const cells = (input) => ["edit_cells", input];
const structure = (action, range) => ["edit_structure", { action, range }];

describe.each([
  [
    "a sort",
    [cells({ action: "sort", range: "Data!A1:C4", by: ["A"] })],
    { "Data!A2": ALDER, "Data!A3": birch(), "Data!A4": CEDAR },
  ],
  [
    "a sort around a hidden row",
    [structure("hide", "Data!4:4"), cells({ action: "sort", range: "Data!A1:C4", by: ["Spend"] })],
    { "Data!A2": ALDER, "Data!A3": CEDAR, "Data!A4": birch() },
  ],
  [
    "a move over its own cells",
    [cells({ action: "move", range: "Data!A2:C4", to: "A3" })],
    { "Data!A3": CEDAR, "Data!A4": ALDER, "Data!A5": birch() },
  ],
  [
    "a move to another sheet",
    [["create_sheet", { name: "New" }], cells({ action: "move", range: "Data!A2:C3", to: "New!B1" })],
    { "New!B1": CEDAR, "New!B2": ALDER, "Data!A4": birch() },
  ],
  [
    "a copy that fills",
    [cells({ action: "copy", range: "Data!A2", to: "A4:A5" })],
    { ...AS_OPENED, "Data!A4": CEDAR, "Data!A5": CEDAR },
  ],
  ["a copy of values", [cells({ action: "copy", range: "Data!A2", to: "E2", part: "values" })], AS_OPENED],
  ["clearing all", [cells({ action: "clear", range: "Data!A2:A3", part: "all" })], { "Data!A4": birch() }],
  ["deleting a row", [structure("delete_rows", "Data!2:2")], { "Data!A2": ALDER, "Data!A3": birch("Data!F8") }],
  ["deleting a column", [structure("delete_columns", "Data!A:A")], {}],
  [
    "deleting what a link leads to",
    [structure("delete_rows", "Data!9:9")],
    { ...AS_OPENED, "Data!A4": birch("Data!#REF!") },
  ],
  [
    "inserting a column",
    [structure("insert_columns", "Data!A:A")],
    { "Data!B2": CEDAR, "Data!B3": ALDER, "Data!B4": birch("Data!G9") },
  ],
])("%s", (_, steps, expected) => {
  test("leaves each link, note and rich text with its record, and is undone after reopening", async () => {
    const first = await sessionOn(suppliers());
    for (const step of steps.slice(0, -1)) await first.run(...step);
    const before = await first.workbook.read();
    await first.run(...steps.at(-1));
    const { snapshot, parts } = await first.save();
    expect(records(snapshot)).toEqual(expected);
    expect(Object.values(parts).join().includes("cedar.example")).toBe(Object.values(expected).includes(CEDAR));
    const second = await first.reopened();
    await second.undo();
    const undone = (await second.save()).snapshot;
    expect(records(undone)).toEqual(AS_OPENED);
    expect(modelled(undone).sheets).toEqual(modelled(before).sheets);
  });
});

test("typing over rich text makes it plain, and undo brings its runs back", async () => {
  const first = await sessionOn(suppliers());
  await first.run("write_range", { range: "Data!A2", cells: [["Oak"]] });
  const second = await first.reopened();
  expect(await second.cell("Data!A2")).toEqual({ value: "Oak" });
  await second.undo();
  expect((await second.save()).parts[SHEET]).toContain(`<is>${STRUCK}</is>`);
});

test.each([
  ["that name their own sheet", (row) => `=Data!B${row}*2`, "=Data!B4*2", 6],
  ["in other capitals, over a range", (row) => `=SUM(data!A${row}:B${row})`, "=SUM(data!A4:B4)", 3],
  ["that are anchored", (row) => `=$B$${row}*2`, "=$B$4*2", 6],
  ["but not an anchor that every row shares", (row) => `=B${row}/$B$2`, "=B4/$B$2", 3],
  ["nor an input beside the list", (row) => `=Data!B${row}*Data!E2`, "=Data!B4*Data!E2", 30],
  ["nor the whole list", (row) => `=Data!B${row}/SUM(Data!B2:B4)`, "=Data!B4/SUM(Data!B2:B4)", 0.5],
])("a sort takes along a row's own references %s", async (_, formulaAt, formula, value) => {
  const rows = rowsOf([
    ["Name", "N", "F"],
    ["c", 3, formulaAt(2), null, 10],
    ["a", 1, formulaAt(3)],
    ["b", 2, formulaAt(4)],
  ]);
  const app = await sessionOn(fileOf({ rows }));
  await app.run(...cells({ action: "sort", range: "Data!A1:C4", by: ["Name"] }));
  expect(await app.cell("Data!C4")).toMatchObject({ formula, value });
});

test("a sort takes along hatching, turned text, and pictures in cells and notes", async () => {
  const hatch = '<fill><patternFill patternType="lightUp"><fgColor theme="4"/></patternFill></fill>';
  const styles = STYLES.replace('<fills count="2">', '<fills count="3">')
    .replace("</fills>", `${hatch}</fills>`)
    .replace('<xf fontId="1"/>', '<xf fillId="2"><alignment textRotation="45"/></xf>');
  const parts = unzip(suppliers());
  const app = await sessionOn(
    fileOf({
      rows: rowsOf([["Name"], [{ s: 2, entry: "b" }, 0], ["a"]]).replace(
        '<c r="B2"><v>0',
        '<c r="B2" t="e" vm="1"><v>#VALUE!',
      ),
      after: '<legacyDrawing r:id="rId4"/>',
      related: { styles, sheetMetadata: '<valueMetadata count="1"><bk><rc t="1" v="0"/></bk></valueMetadata>' },
      files: {
        [SHEET_LINKS]: parts[SHEET_LINKS],
        "xl/comments1.xml": parts["xl/comments1.xml"].replace('authorId="1"', 'authorId="0"'),
        "xl/drawings/notes.vml": parts["xl/drawings/notes.vml"].replace(
          "<x:ClientData",
          '<v:fill relid="rId1"/><x:ClientData',
        ),
      },
    }),
  );
  await app.run(...cells({ action: "sort", range: "Data!A1:B3", by: ["Name"] }));
  const saved = await app.save();
  expect(cellOf(saved.snapshot, "Data!A2")).toEqual({ value: "a" });
  expect(cellOf(saved.snapshot, "Data!A3").style).toEqual({ pattern: hatch, rotation: 45 });
  expect(saved.parts[SHEET]).toMatch(/<c r="B3" t="e" vm="1">/);
  expect(saved.snapshot.sheets[0].comments.find(({ source }) => source.includes("relid")).row).toBe(2);
  await app.run("format_range", { range: "Data!A3", fill_color: "#FFFF00" });
  expect(cellOf((await app.save()).snapshot, "Data!A3").style).toEqual({ fill: "#FFFF00", rotation: 45 });
  await app.undo();
  expect((await app.cell("Data!A3")).style).toEqual({ pattern: hatch, rotation: 45 });
});

test("a column that comes back after reopening has its own format, not its neighbour's", async () => {
  const before = '<cols><col min="2" max="2" width="9" style="2"/></cols>';
  const first = await sessionOn(fileOf({ before, rows: rowsOf([["a", null, "c"]]), related: { styles: STYLES } }));
  await first.run(...structure("delete_columns", "Data!B:B"));
  const second = await first.reopened();
  await second.undo();
  const [sheet] = (await second.save()).snapshot.sheets;
  expect(styleAt(sheet, 0, 1)).toEqual({ bold: true });
});

test("a sort says so when it leaves the column beside it behind", async () => {
  const app = await sessionOn(suppliers());
  expect(await app.run(...cells({ action: "sort", range: "Data!A1:B4", by: ["A"] }))).toContain("C2:C4 is NOT sorted");
});

describe("twins that differ only in what is not modelled", () => {
  const rule = (sqref, errorStyle) =>
    `<dataValidation sqref="${sqref}" type="whole" operator="greaterThan" showErrorMessage="1" errorTitle="${errorStyle}" errorStyle="${errorStyle}"><formula1>0</formula1></dataValidation>`;
  const highlight = (sqref, dxfId) =>
    `<conditionalFormatting sqref="${sqref}"><cfRule type="cellIs" priority="${dxfId + 1}" operator="lessThan" dxfId="${dxfId}"><formula>0</formula></cfRule></conditionalFormatting>`;
  const twins = (second) =>
    fileOf({
      rows: rowsOf([["a"], ["b", 1, 2], ["c", 3]]),
      after: `${highlight("B2", 0)}${highlight(second, 1)}<dataValidations count="2">${rule("B2", "stop")}${rule(second, "warning")}</dataValidations>`,
      related: { styles: STYLES },
    });
  function rulesOf({ sheets: [{ validations, conditionalFormats }] }) {
    return [
      ...validations.map(({ rect, rule }) => `${formatRect(rect)} ${/errorTitle="(\w+)/.exec(rule.source)[1]}`),
      ...conditionalFormats.map(({ rects, source }) => `${rects.map(formatRect)} ${/strike|border/.exec(source)}`),
    ].sort();
  }
  const at = (first, second) => [`${first} stop`, `${first} strike`, `${second} border`, `${second} warning`];

  test.each([
    ["an inserted row", "B3", structure("insert_rows", "Data!2:2"), at("B3", "B4")],
    ["an inserted column", "C2", structure("insert_columns", "Data!B:B"), at("C2", "D2")],
    ["a deleted row above", "B3", structure("delete_rows", "Data!1:1"), at("B1", "B2")],
    ["the deletion of one", "B3", structure("delete_rows", "Data!2:2"), ["B2 border", "B2 warning"]],
    ["a move", "B3", cells({ action: "move", range: "Data!B2:B3", to: "B3" }), at("B3", "B4")],
    [
      "a move of one onto the other",
      "B3",
      cells({ action: "move", range: "Data!B2", to: "B3" }),
      ["B3 stop", "B3 strike"],
    ],
  ])("stay with their cells through %s, and its undo", async (_, second, step, expected) => {
    const first = await sessionOn(twins(second));
    await first.run(...step);
    const next = await first.reopened();
    expect(rulesOf(await next.workbook.read())).toEqual(expected);
    await next.undo();
    expect(rulesOf((await next.save()).snapshot)).toEqual(at("B2", second));
  });
});

describe("a table", () => {
  const order = (row, qty, value = `=B${row}*C${row}`) => [{ s: 1, entry: 46_000 + row }, qty, 10, value];
  const sorted = '<sortState ref="A2:D4"><sortCondition descending="1" ref="B2:B4"/></sortState>';
  const orders = (third = order(3, 3)) =>
    fileOf({
      rows: rowsOf([
        [...["Day", "Qty", "Price", "Value"].map((entry) => ({ s: 2, entry })), null, "=SUM(D2:D4)"],
        order(2, 4),
        third,
        order(4, 2),
      ]),
      after: `<conditionalFormatting sqref="D2:D4"><cfRule type="expression" priority="1" dxfId="0"><formula>B2&gt;3</formula></cfRule></conditionalFormatting>
        <dataValidations count="1"><dataValidation sqref="B2:B4" type="whole" operator="greaterThan"><formula1>0</formula1></dataValidation></dataValidations>
        <tableParts count="1"><tablePart r:id="rId1"/></tableParts>`,
      related: { styles: STYLES },
      files: {
        [SHEET_LINKS]: relationships([["table", "../tables/table1.xml"]]),
        [TABLE]: `<table xmlns="${MAIN}" id="1" name="Orders" displayName="Orders" ref="A1:D4"><autoFilter ref="A1:D4"><filterColumn colId="2" hiddenButton="1"/></autoFilter>${sorted}<tableColumns count="4"><tableColumn id="1" name="Day"/><tableColumn id="2" name="Qty"/><tableColumn id="3" name="Price"/><tableColumn id="4" name="Value"><calculatedColumnFormula>B2*C2</calculatedColumnFormula></tableColumn></tableColumns><tableStyleInfo name="TableStyleDark3"/></table>`,
      },
    });
  const covered = (rects, row) => rects.some(({ top, bottom }) => top <= row - 1 && row - 1 <= bottom);
  function expectRecord(snapshot, row) {
    const [{ validations, conditionalFormats }] = snapshot.sheets;
    expect(cellOf(snapshot, `Data!A${row}`).style).toEqual(cellOf(snapshot, "Data!A3").style);
    expect(cellOf(snapshot, `Data!A${row}`).style.numberFormat).toBeDefined();
    expect(cellOf(snapshot, `Data!D${row}`).formula).toBe(`=B${row}*C${row}`);
    expect(
      covered(
        validations.map(({ rect }) => rect),
        row,
      ),
    ).toBe(true);
    expect(covered(conditionalFormats[0].rects, row)).toBe(true);
  }

  test.each([
    ["a row", structure("insert_rows", "Data!3:3"), "A2:D5", "B2:B5", 2],
    ["a row above it", structure("insert_rows", "Data!1:1"), "A3:D5", "B3:B5", 2],
    ["a column", structure("insert_columns", "Data!B:B"), "A2:E4", "C2:C4", 3],
    ["a deleted row", structure("delete_rows", "Data!2:2"), "A2:D3", "B2:B3", 2],
    ["a new range", ["set_name", { name: "Orders", refers_to: "Data!A1:D6" }], "A2:D6", "B2:B6", 2],
  ])("keeps its last sort and its hidden button through %s", async (_, step, records, key, button) => {
    const app = await sessionOn(orders());
    await app.run(...step);
    const xml = (await app.save()).parts[TABLE];
    expect(xml).toContain(`<sortState ref="${records}"><sortCondition descending="1" ref="${key}"/></sortState>`);
    expect(xml).toContain(`<filterColumn colId="${button}" hiddenButton="1"/>`);
  });

  test("forgets a sort whose column is deleted, as a sheet's filter does not for another", async () => {
    const app = await sessionOn(orders());
    await app.run(...structure("delete_columns", "Data!B:B"));
    expect((await app.save()).parts[TABLE]).not.toContain("sortState");
    const rows = rowsOf([["a", "b", "c", "d"], order(2, 1), order(3, 1), order(4, 1)]);
    const list = await sessionOn(
      fileOf({ rows, after: `<autoFilter ref="A1:D4">${sorted}</autoFilter>`, related: { styles: STYLES } }),
    );
    await list.run(...structure("delete_columns", "Data!A:A"));
    expect((await list.save()).parts[SHEET]).toContain(
      '<sortState ref="A2:C4"><sortCondition descending="1" ref="A2:A4"/>',
    );
  });

  test("gives the rows that it is extended over its formats, rules and formulas, until that is undone", async () => {
    const first = await sessionOn(orders(order(3, 3, 25)));
    await first.run("write_range", {
      range: "Data!A5",
      cells: [
        [46_005, 8, 10],
        [46_006, 1, 10, 7],
      ],
    });
    const before = await first.workbook.read();
    await first.run("set_name", { name: "Orders", refers_to: "Data!A1:D6" });
    const second = await first.reopened();
    expectRecord(await second.workbook.read(), 5);
    expect([await second.value("Data!D5"), await second.value("Data!D6")]).toEqual([80, 7]);
    expect(await second.cell("Data!F1")).toMatchObject({ formula: "=SUM(D2:D6)", value: 172 });
    await second.undo();
    expect(modelled((await second.save()).snapshot).sheets).toEqual(modelled(before).sheets);
  });

  test.each([2, 4])("makes a row inserted at %i a record, not a header", async (row) => {
    const app = await sessionOn(orders());
    await app.run(...structure("insert_rows", `Data!${row}:${row}`));
    expectRecord((await app.save()).snapshot, row);
  });

  test("is sorted in whole rows, whichever columns are named", async () => {
    const app = await sessionOn(orders());
    await app.run(...cells({ action: "sort", range: "Data!B1:B4", by: ["Qty"] }));
    expect([await app.value("Data!A2"), await app.value("Data!B2")]).toEqual([46_004, 2]);
  });
});

test.each([
  [
    "between the ends of a range made with INDEX",
    "=SUM(INDEX($C:$C,2):INDEX($E:$E,2))",
    "D:E",
    "=SUM(INDEX($C:$C,2):INDEX($G:$G,2))",
  ],
  ["after a column that is summed downwards", "=SUM($E$1:$E$2)", "F:F", "=SUM($E$1:$E$2)"],
])("columns inserted %s neither stretch it nor are said to be left out", async (_, formula, columns, expected) => {
  const app = await sessionOn(
    fileOf({
      rows: rowsOf([
        [null, null, 1, 2, 3],
        [formula, null, 4, 5, 6],
      ]),
    }),
  );
  expect(await app.run(...structure("insert_columns", `Data!${columns}`))).not.toMatch(/extended/i);
  expect((await app.cell("Data!A2")).formula).toBe(expected);
});
