import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readWorkbook } from "../../../src/files/xlsx/read.ts";
import { parseRect } from "../../../src/formula/address.ts";
import { applyAll } from "../../../src/workbook/apply.ts";
import { invertAll } from "../../../src/workbook/transaction.ts";
import { seed } from "../../support/seed.ts";
import { area, cellOf, setCells, snapshotOf, valueIn } from "../../support/workbooks.ts";
import {
  changedParts,
  edited,
  fileOf,
  links,
  MAIN,
  partsOf,
  RELATIONSHIPS,
  SHEET,
  saved,
  savedAsNew,
  unzip,
  zip,
} from "./files.ts";
import { modelled } from "./modelled.ts";
import { packageFaults } from "./package-faults.ts";

const format = (address, change) => ({ kind: "format", area: area(address), change });
const width = (left, right, points) => ({ kind: "set_column_width", sheet: "Data", left, right, width: points });
const withoutIds = (snapshot) => ({ ...snapshot, sheets: snapshot.sheets.map(({ id, ...sheet }) => sheet) });

const STYLES = `<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><vertAlign val="superscript"/><sz val="11"/><color theme="4"/><name val="Calibri"/><scheme val="minor"/></font></fonts>
  <fills count="2"><fill><patternFill/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>
  <cellXfs count="2"><xf/><xf fontId="1"><alignment textRotation="90"/></xf></cellXfs>`;

const MODEL = {
  before: `<dimension ref="A1:C2"/><cols><col min="1" max="5" width="12" style="1" outlineLevel="1" customWidth="1"/></cols>`,
  rows: `<row r="1" spans="1:3"><c r='A1'  s="1"><v>1.10</v></c><!-- <c> --><c r="C1" t="s"><v>0</v></c></row>
    <row r="2"><c r="A2"><f t="shared" si="0" ref="A2:C2">A1*2</f><v>2.2</v></c><c r="B2"><f t="shared" si="0"/><v>0</v></c><c r="C2"><f t="shared" si="0"/><v>0</v></c></row>`,
  after: `<dataValidations count="1"><dataValidation sqref="A1" prompt="a > b"/></dataValidations><extLst><ext uri="x"/></extLst>`,
  related: {
    styles: STYLES,
    sharedStrings: "<si><t>Label</t></si>",
    calcChain: `<c r="A2" i="1"/><c r="B2"/><c r="C2"/>`,
  },
  files: { "xl/vbaProject.bin": "macros" },
};
const model = fileOf(MODEL);

describe("a new file", () => {
  test("holds everything in the snapshot", async () => {
    const style = {
      ...{ numberFormat: '0.0"x"', fontName: "Georgia", fontSize: 14, fontColor: "#0000FF", bold: true, italic: true },
      ...{ underline: "double", strikethrough: true, fill: "#FFF2CC", horizontal: "centerAcross", vertical: "top" },
      ...{
        wrap: true,
        indent: 1,
        borderTop: { line: "thin" },
        borderLeft: { line: "double", color: "#FF0000" },
        unlocked: true,
      },
    };
    const span = { rows: 2, columns: 1 };
    const child = { value: "b", spilled: true };
    const plain = snapshotOf({
      "P&L <1>": {
        A1: [
          ["Item", "Unit\nprice"],
          ["a", { value: 1, style }],
          ["Total", { formula: "=SUBTOTAL(109,B2)", mode: "intersect", value: 1 }],
        ],
        D1: [
          [
            { formula: "=SORT(A1:A2)", span, value: "a" },
            { formula: "=A1:A2", mode: "array", span, value: true },
            { formula: "=TABLE(A1,)", mode: "data-table", span, value: { error: "#N/A" } },
          ],
          [child, child, child],
        ],
      },
      Hidden: { XFD1048576: 1 },
    });
    const sheets = [
      {
        ...plain.sheets[0],
        ...{
          protected: true,
          gridlines: false,
          frozen: { rows: 1, columns: 2 },
          merges: [parseRect("A5:B5")],
          defaultColumnWidth: 60,
        },
        rowLines: new Map([[7, { size: 30, hidden: true, style }]]),
        columnLines: new Map([
          [8, { size: 90, style }],
          [9, { hidden: true }],
        ]),
        tables: [
          {
            name: "Prices",
            rect: parseRect("A1:B3"),
            columns: ["Item", "Unit\nprice"],
            hasHeader: true,
            hasTotals: true,
            source: "xl/tables/table1.xml",
          },
        ],
      },
      { ...plain.sheets[1], visibility: "veryHidden" },
    ];
    const snapshot = {
      ...plain,
      sheets,
      names: [
        { name: "Twice", formula: "=LAMBDA(x,2*x)", hidden: true },
        { name: "Print_Area", formula: "=Hidden!$A$1", sheet: "Hidden" },
      ],
      calculation: { mode: "automaticExceptTables", iterate: true, maxIterations: 50, maxChange: 0.01 },
      date1904: true,
      defaultFont: { name: "Arial", size: 10 },
      parts: { memory: "Tax is 25%" },
    };
    expect(withoutIds((await savedAsNew(snapshot)).snapshot)).toEqual(withoutIds(snapshot));
  });

  test("keeps any text as it is, in cells, results and stored documents", async () => {
    const pieces = [
      "=1+1",
      " ",
      "\r\n",
      "\t",
      "_x000D_",
      "_x005F",
      "\0",
      "\u001b",
      "\ud800",
      "😀",
      "\uffff",
      "]]>",
      "&amp;",
      '"',
      "007",
      "#N/A",
    ];
    const texts = fc.sample(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }), {
      seed: seed(1),
      numRuns: 200,
    });
    const rows = texts.map((value) => [{ value }, { formula: "=A1", value }]);
    const parts = Object.fromEntries(texts.map((text) => [text, text]));
    const { snapshot } = await savedAsNew(snapshotOf({ Data: { A1: rows } }, { parts }));
    expect(texts.map((_, row) => valueIn(snapshot, `Data!A${row + 1}`))).toEqual(texts);
    expect(texts.map((_, row) => valueIn(snapshot, `Data!B${row + 1}`))).toEqual(texts);
    expect(snapshot.parts).toEqual(parts);
  });

  test("needs a visible sheet, and opens on one", async () => {
    const plain = snapshotOf({ First: {}, Second: {} });
    const hide = (count) => ({
      ...plain,
      sheets: plain.sheets.map((sheet, index) => (index < count ? { ...sheet, visibility: "hidden" } : sheet)),
    });
    expect((await savedAsNew(hide(1))).parts["xl/workbook.xml"]).toContain('activeTab="1"');
    await expect(savedAsNew(hide(2))).rejects.toThrow("needs a visible sheet");
  });
});

describe("a patched file", () => {
  test("differs by the changed value alone", async () => {
    const [before, { parts }] = [unzip(model), await edited(model, [setCells("Data!C1", [[5]])])];
    expect(changedParts(before, parts)).toEqual([SHEET]);
    expect(parts[SHEET].replace(/^<\?xml.*\n/, "")).toBe(
      before[SHEET].replace('t="s"><v>0', "><v>5").replace('"C1" >', '"C1">'),
    );
  });

  test("is unchanged by edits that were undone", async () => {
    const edits = [
      setCells("Data!A1", [[2], ["=A1"]]),
      format("Data!A1:F3", { bold: true }),
      width(0, 1, 99),
      { kind: "add_sheet", sheet: "New" },
    ];
    const before = await readWorkbook(model, "Test.xlsx");
    const undone = applyAll(before, [...edits, ...invertAll(before, edits)]);
    cellOf(undone, "Data!A2").value = 2.2;
    expect(changedParts(unzip(model), (await saved(model, before, undone)).parts)).toEqual([]);
  });

  test("takes a new result without touching its formula or the calculation chain", async () => {
    const [before, now] = [await readWorkbook(model, "Test.xlsx"), await readWorkbook(model, "Test.xlsx")];
    cellOf(now, "Data!B2").value = "text";
    const { parts } = await saved(model, before, now);
    expect(parts[SHEET]).toContain(`<c r="B2" t="str"><f t="shared" si="0"/><v>text</v></c>`);
    expect(changedParts(unzip(model), parts)).toEqual([SHEET]);
  });

  test("keeps a shared formula's other cells when its master is overwritten", async () => {
    const { snapshot, parts } = await edited(model, [setCells("Data!A2", [[7]])]);
    expect(["A2", "B2", "C2"].map((cell) => cellOf(snapshot, `Data!${cell}`).formula)).toEqual([
      undefined,
      "=B1*2",
      "=C1*2",
    ]);
    expect(parts).not.toHaveProperty(["xl/calcChain.xml"]);
  });

  test("puts new cells and rows in order, in their column's format, within the dimension", async () => {
    const { parts } = await edited(model, [
      setCells("Data!G9", [[1]]),
      setCells("Data!B1", [[2]]),
      setCells("Data!A4", [[3]]),
    ]);
    expect(parts[SHEET]).toContain(`<c r="B1" s="1"><v>2</v></c><c r="C1"`);
    expect(parts[SHEET]).toContain(`<dimension ref="A1:G9"/>`);
  });

  test("derives a format from the cell's own, and reuses it", async () => {
    const { parts } = await edited(model, [format("Data!A1:B1", { bold: true, numberFormat: "0.0%" })]);
    expect(parts["xl/styles.xml"]).toContain(
      `<font><b/><vertAlign val="superscript"/><sz val="11"/><color theme="4"/>`,
    );
    expect(parts["xl/styles.xml"]).toMatch(/<cellXfs count="3">.*<xf fontId="2"[^>]*><alignment textRotation="90"\/>/);
  });

  test("splits a run of columns and keeps its grouping", async () => {
    const { parts } = await edited(model, [width(1, 2, 105)]);
    expect(
      parts[SHEET]
        .match(/min="\d" max="\d" width="\d+" style="1" outlineLevel="1"/g)
        .map((run) => run.match(/\d+/g).slice(0, 3).join()),
    ).toEqual(["1,1,12", "2,3,20", "4,5,12"]);
  });

  test("marks as dynamic only the formulas that need it, and asks Excel for missing results", async () => {
    const { parts } = await edited(model, [setCells("Data!A5", [["=SUM(A1:A2)", "=SUM(A1:A2*2)"]])]);
    expect(parts[SHEET]).toContain(`<f>SUM(A1:A2)</f></c><c r="B5" s="1" cm="1"><f t="array" ref="B5">`);
    expect(parts["xl/metadata.xml"]).toContain('fDynamic="1"');
    expect(parts["xl/workbook.xml"]).toContain('fullCalcOnLoad="1"');
  });

  test("quotes text that Excel would take for a formula once the cell is edited", async () => {
    const { parts } = await edited(model, [setCells("Data!H1", [["+1", "Total"]])]);
    expect(parts[SHEET]).toMatch(/<c r="H1" s="2" t="inlineStr">.*<c r="I1" t="inlineStr">/);
    expect(parts["xl/styles.xml"]).toContain('<xf quotePrefix="1"/>');
  });

  test("loses a removed sheet's parts and names, and the other names keep their sheets", async () => {
    const names = ["First", "Second"].map((sheet) => ({ name: "Top", formula: "=1", sheet }));
    const { bytes } = await savedAsNew(snapshotOf({ First: {}, Second: {} }, { names }));
    const { snapshot, parts } = await edited(bytes, [{ kind: "remove_sheet", sheet: "First" }]);
    expect(snapshot.names).toEqual([names[1]]);
    expect(parts).not.toHaveProperty([SHEET]);
  });

  test("stores documents beside another add-in's, and leaves no trace once they are gone", async () => {
    const original = fileOf({ related: { customXml: "theirs" } });
    const stored = await edited(original, [{ kind: "set_part", name: "memory", text: "a" }]);
    const replaced = await edited(stored.bytes, [{ kind: "set_part", name: "memory", text: "b" }]);
    expect(changedParts(stored.parts, replaced.parts)).toEqual(["customXml/item1.xml"]);
    const removed = await edited(replaced.bytes, [{ kind: "set_part", name: "memory", text: null }]);
    expect(Object.keys(removed.parts)).toEqual(Object.keys(unzip(original)));
  });

  test("renames a table's column when its header is written, in formulas too", async () => {
    const original = fileOf({
      rows: `<row><c t="inlineStr"><is><t>Item</t></is></c><c t="inlineStr"><is><t>Price</t></is></c><c><f>SUM(Sales[Price])</f></c></row>`,
      after: `<tableParts count="1"><tablePart r:id="rId1"/></tableParts>`,
      files: {
        "xl/worksheets/_rels/sheet1.xml.rels": links([["table", "../table.xml"]]),
        "xl/table.xml": `<table id="1" displayName="Sales" ref="A1:B2"><tableColumns><tableColumn id="1" name="Item"><calculatedColumnFormula>Sales[[#This Row],[Price]]</calculatedColumnFormula></tableColumn><tableColumn id="2" name="Price"/></tableColumns></table>`,
      },
    });
    const { snapshot, parts } = await edited(original, [setCells("Data!B1", [[2025]])]);
    expect(snapshot.sheets[0].tables[0].columns).toEqual(["Item", "2025"]);
    expect(valueIn(snapshot, "Data!B1")).toBe("2025");
    expect(cellOf(snapshot, "Data!C1").formula).toBe("=SUM(Sales[2025])");
    expect(parts["xl/table.xml"]).toContain("Sales[[#This Row],[2025]]");
    expect(valueIn((await edited(original, [setCells("Data!B1", [["item"]])])).snapshot, "Data!B1")).toBe("item2");
  });
});

describe("other dialects take the same edits", () => {
  const respelled = (change) =>
    zip(Object.fromEntries(Object.entries(partsOf(MODEL)).map(([path, xml]) => [path, change(xml)])));
  const STRICT = "http://purl.oclc.org/ooxml";
  const edits = [
    setCells("Data!A2", [["x"], ["=A1"]]),
    format("Data!A1:B3", { fill: "#FF0000", wrap: true, italic: true, borderTop: { line: "thin" } }),
    width(7, 7, 90),
    { kind: "add_sheet", sheet: "New" },
  ];

  test("strict", async () => {
    const strict = respelled((xml) =>
      xml
        .replaceAll(MAIN, `${STRICT}/spreadsheetml/main`)
        .replaceAll(RELATIONSHIPS, `${STRICT}/officeDocument/relationships`),
    );
    const { snapshot, parts } = await edited(strict, edits);
    expect(snapshot).toEqual((await edited(model, edits)).snapshot);
    expect(Object.values(parts).filter((xml) => xml.includes(MAIN) || xml.includes(RELATIONSHIPS))).toEqual([]);
  });

  test("prefixed", async () => {
    const prefixed = respelled((xml) =>
      xml.includes(MAIN) ? xml.replace(/<(\/?)(?=\w)/g, "<$1x:").replace("xmlns=", "xmlns:x=") : xml,
    );
    const { snapshot, parts } = await edited(prefixed, edits);
    expect(modelled(snapshot)).toEqual(modelled((await edited(model, edits)).snapshot));
    for (const path of [SHEET, "xl/styles.xml", "xl/workbook.xml"]) expect(parts[path]).not.toMatch(/<\w+[ />]/);
  });
});

test("random edits read back as they were applied", async () => {
  const address = fc
    .tuple(fc.constantFrom(..."ABCG"), fc.integer({ min: 1, max: 4 }))
    .map((place) => `Data!${place.join("")}`);
  const changes = [
    { bold: true },
    { bold: null, fontColor: null },
    { fill: "#00FF00", indent: 2 },
    { numberFormat: "$#,##0_);($#,##0)" },
    { borderLeft: { line: "hair" } },
  ];
  const edit = fc.oneof(
    fc
      .tuple(address, fc.constantFrom(null, 1, "a", true, "=A1+1"))
      .map(([at, entry]) => setCells(at, [[entry, entry]])),
    fc.tuple(address, fc.constantFrom(...changes)).map(([at, change]) => format(at, change)),
    fc.tuple(fc.nat(6), fc.constantFrom(null, 30, 75)).map(([left, points]) => width(left, left + 1, points)),
  );
  const comparable = ({ sheets: [{ rows, columnLines }] }) => ({
    cells: [...rows].map(([row, cells]) => [row, [...cells].map(([column, { mode, ...cell }]) => [column, cell])]),
    columnLines,
  });
  const before = await readWorkbook(model, "Test.xlsx");
  const property = fc.asyncProperty(fc.array(edit, { maxLength: 8 }), async (edits) => {
    const now = applyAll(before, edits);
    expect(comparable((await saved(model, before, now)).snapshot)).toEqual(comparable(now));
  });
  await fc.assert(property, { seed: seed(1), numRuns: 60 });
});

test("the check of saved files finds what Excel would repair", () => {
  const rows = `<row r="2"><c r="B2" s="9"><v>1</v><f t="shared" si="3"/></c><c r="A2"/></row><row r="1"/>`;
  expect(packageFaults(fileOf({ rows, after: `<cols/><drawing r:id="rId7"/>` }))).toHaveLength(8);
});
