import { unzipSync, zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../../src/files/xlsx/limits.ts";
import { openFile, readWorkbook } from "../../../src/files/xlsx/read.ts";
import { parseRect } from "../../../src/formula/address.ts";
import { cellsIn } from "../../../src/workbook/cells.ts";
import { area, cellOf } from "../../support/workbooks.ts";
import { fileOf, links, partsOf, read, SHEET, zip } from "./files.ts";

const cells = (snapshot) => [...cellsIn(snapshot.sheets[0])].map(({ cell }) => cell);
const values = (snapshot) => cells(snapshot).map(({ value }) => value);

describe("values", () => {
  test("of every type, in cells that give no address", async () => {
    const snapshot = await read({
      rows: `<row><c><v>1.5E-3</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="s"><v>0</v></c>
        <c t="inlineStr"><is><t>&#128512; &amp; <![CDATA[<b>]]></t></is></c><c t="d"><v>2024-03-01T12:00:00</v></c></row>`,
      related: {
        sharedStrings: `<si><r><t>a_x000D_</t></r><r><t xml:space="preserve"> _x005F_x0041_</t></r><rPh><t>guide</t></rPh></si>`,
      },
    });
    expect(values(snapshot)).toEqual([0.0015, true, { error: "#N/A" }, "a\r _x0041_", "😀 & <b>", 45352.5]);
    expect(cellOf(snapshot, "Data!F1").value).toBe(45352.5);
  });

  test("an empty text result differs from no result", async () => {
    const rows = `<row><c t="str"><f>""</f><v></v></c><c><f>1+1</f><v/></c></row>`;
    expect(values(await read({ rows }))).toEqual(["", null]);
  });

  test("zeros are placeholders only when all results are zero and the file asks to be calculated", async () => {
    const rows = (result) => `<row><c><f>1-1</f><v>0</v></c><c><f>1+1</f><v>${result}</v></c></row>`;
    const settings = `<calcPr fullCalcOnLoad="1"/>`;
    expect(values(await read({ rows: rows(0), settings }))).toEqual([null, null]);
    expect(values(await read({ rows: rows(2), settings }))).toEqual([0, 2]);
    expect(values(await read({ rows: rows(0) }))).toEqual([0, 0]);
  });

  test("a newer error is found behind its #VALUE!, and a picture is listed as unread", async () => {
    const snapshot = await read({
      rows: `<row><c t="e" vm="1"><f>A2:A3</f><v>#VALUE!</v></c><c t="e" vm="2"><v>#VALUE!</v></c></row>`,
      related: {
        sheetMetadata: `<futureMetadata name="XLRICHVALUE"><bk><rvb i="0"/></bk></futureMetadata><valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata>`,
        rdRichValue: `<rv s="0"><v>0</v><v>8</v></rv>`,
        rdRichValueStructure: `<s t="_error"><k n="colOffset"/><k n="errorType"/></s>`,
      },
    });
    expect(values(snapshot)).toEqual([{ error: "#SPILL!" }, { error: "#VALUE!" }]);
    expect(snapshot.unread).toEqual([
      { area: area("Data!B1"), reason: expect.stringContaining("picture"), what: "values" },
    ]);
  });

  test("cells out of order are sorted, and a stray one in the last corner is one cell", async () => {
    const rows = `<row r="1048576"><c r="XFD1048576"><v>3</v></c></row><row r="1"><c r="B1"><v>2</v></c><c r="A1"><v>1</v></c></row>`;
    const snapshot = await read({ rows });
    expect(values(snapshot)).toEqual([1, 2, 3]);
    expect([...snapshot.sheets[0].rows.keys()]).toEqual([0, 1_048_575]);
  });
});

describe("formulas", () => {
  test("shared ones move their relative references and nothing else", async () => {
    const snapshot = await read({
      rows: `<row r="2"><c r="A2"><f t="shared" si="0"/></c><c r="B2"><f t="shared" si="0" ref="A2:C3">LOG10(B1)+'Q1 A1'!$B1+SUM(B$1:C1,D:D,5:$6)&amp;"A1"&amp;Tax1_</f></c></row>
        <row r="3"><c r="C3"><f t="shared" si="0"/></c></row>`,
    });
    expect(cellOf(snapshot, "Data!C3")).toEqual({
      value: null,
      formula: `=LOG10(C2)+'Q1 A1'!$B2+SUM(C$1:D2,E:E,6:$6)&"A1"&Tax1_`,
      mode: "intersect",
    });
    expect(cellOf(snapshot, "Data!A2").formula).toContain("LOG10(A1)");
  });

  test("arrays, spills and data tables have their modes, spans and children", async () => {
    const snapshot = await read({
      rows: `<row><c><f t="array" ref="A1:A2">{1;2}</f><v>1</v></c><c cm="1"><f t="array" ref="B1:B2">_xlfn.SEQUENCE(2)</f><v>1</v></c>
        <c><f t="dataTable" ref="C1:C2" r1="Z1"/><v>1</v></c><c><f t="dataTable" ref="D1" dt2D="1" dtr="1" r1="Y1" r2="Z1"/></c></row>
        <row><c><v>2</v></c><c><f ca="1"/><v>2</v></c><c><v>2</v></c></row>`,
    });
    const span = { rows: 2, columns: 1 };
    expect(cells(snapshot)).toEqual([
      { value: 1, formula: "={1;2}", mode: "array", span },
      { value: 1, formula: "=SEQUENCE(2)", span },
      { value: 1, formula: "=TABLE(,Z1)", mode: "data-table", span },
      { value: null, formula: "=TABLE(Y1,Z1)", mode: "data-table", span: { rows: 1, columns: 1 } },
      ...Array(3).fill({ value: 2, spilled: true }),
    ]);
  });
});

test("styles resolve theme, tint and indexed colours, and equal ones are one object", async () => {
  const format = `<xf numFmtId="164" fontId="1" fillId="1" borderId="1"><alignment horizontal="centerContinuous" indent="2"/><protection locked="0"/></xf>`;
  const snapshot = await read({
    rows: `<row><c s="1"/><c s="2"/><c s="0"/></row>`,
    related: {
      theme: `<themeElements><clrScheme><accent1><srgbClr val="4F81BD"/></accent1></clrScheme></themeElements>`,
      styles: `<numFmts><numFmt numFmtId="164" formatCode="0.0&quot;x&quot;"/></numFmts>
        <fonts><font><sz val="10"/><name val="Arial"/></font><font><b/><i val="0"/><u/><sz val="10"/><color indexed="12"/><name val="Arial"/></font></fonts>
        <fills><fill/><fill><patternFill patternType="solid"><fgColor theme="4" tint="0.3999755851924192"/></patternFill></fill></fills>
        <borders><border/><border><top style="double"><color indexed="64"/></top></border></borders>
        <cellXfs><xf/>${format}${format}</cellXfs>`,
    },
  });
  const [first, second, ...others] = cells(snapshot);
  expect(first.style).toEqual({
    numberFormat: '0.0"x"',
    bold: true,
    underline: "single",
    fontColor: "#0000FF",
    fill: "#95B3D7",
    borderTop: { line: "double" },
    horizontal: "centerAcross",
    indent: 2,
    unlocked: true,
  });
  expect(second.style).toBe(first.style);
  expect(others).toEqual([]);
  expect(snapshot.defaultFont).toEqual({ name: "Arial", size: 10 });
});

test("a sheet's settings, charts and pivot tables", async () => {
  const marker = (name, column, row) =>
    `<xdr:${name}><xdr:col>${column}</xdr:col><xdr:row>${row}</xdr:row><xdr:colOff>5</xdr:colOff><xdr:rowOff>5</xdr:rowOff></xdr:${name}>`;
  const { sheets } = await read({
    before: `<sheetViews><sheetView showGridLines="false"><pane ySplit="2" state="frozen"/></sheetView></sheetViews>
      <cols><col min="2" max="3" width="20.7109375" customWidth="1"/><col min="4" max="4" width="0"/></cols>`,
    rows: `<row r="3" ht="30" hidden="1"/>`,
    after: `<sheetProtection sheet="1"/><mergeCells><mergeCell ref="A1:B1"/></mergeCells>`,
    files: {
      "xl/worksheets/_rels/sheet1.xml.rels": links([
        ["drawing", "/xl/drawing.xml"],
        ["pivotTable", "../pivot.xml"],
      ]),
      "xl/drawing.xml": `<xdr:wsDr><xdr:twoCellAnchor>${marker("from", 1, 1)}${marker("to", 4, 9)}
        <xdr:graphicFrame><xdr:cNvPr name="Sales"/><a:graphic><c:chart r:id="rId1"/></a:graphic></xdr:graphicFrame></xdr:twoCellAnchor></xdr:wsDr>`,
      "xl/_rels/drawing.xml.rels": links([["chart", "chart.xml"]]),
      "xl/chart.xml": "<chartSpace/>",
      "xl/pivot.xml": `<pivotTableDefinition name="ByRegion"><location ref="H1:I5"/></pivotTableDefinition>`,
    },
  });
  expect(sheets[0]).toMatchObject({
    gridlines: false,
    protected: true,
    frozen: { rows: 2, columns: 0 },
    merges: [parseRect("A1:B1")],
    defaultColumnWidth: 48,
    objects: [
      { kind: "chart", name: "Sales", rect: parseRect("B2:E10") },
      { kind: "pivot", name: "ByRegion", rect: parseRect("H1:I5") },
    ],
  });
  expect([...sheets[0].columnLines]).toEqual([
    [1, { size: 108.75 }],
    [2, { size: 108.75 }],
    [3, { hidden: true }],
  ]);
  expect([...sheets[0].rowLines]).toEqual([[2, { size: 30, hidden: true }]]);
});

test("a chart sheet is left out with a note, and still counts in the position of a name's sheet", async () => {
  const parts = partsOf({
    settings: `<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="1">Data!$A$1</definedName>
      <definedName name="_xlnm.Print_Area" localSheetId="1">Data!$A$1</definedName></definedNames>`,
    related: { chartsheet: "" },
  });
  parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(
    "<sheets>",
    `$&<sheet name="Graph" sheetId="2" r:id="rId2"/>`,
  );
  const { snapshot, notes } = await openFile(zip(parts), "Test.xlsx");
  expect(snapshot.sheets.map(({ name }) => name)).toEqual(["Data"]);
  expect(snapshot.names).toEqual([{ name: "Print_Area", formula: "=Data!$A$1", sheet: "Data" }]);
  expect(notes).toEqual([expect.stringContaining('"Graph" is a chart')]);
});

describe("refusals name the file, the cause and the remedy", () => {
  const whole = fileOf({ rows: "<row><c><v>1</v></c></row>" });
  const compound = (stream) => Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(stream, "utf16le")]);
  const stating = (size, level = 0) => {
    const bytes = Buffer.from(zipSync(unzipSync(fileOf({ rows: "<row/>".repeat(500) })), { level }));
    bytes.writeUInt32LE(size, bytes.lastIndexOf(SHEET) - 22);
    return bytes;
  };
  const { [SHEET]: sheet, ...withoutSheet } = partsOf({});

  test.each([
    ["empty", new Uint8Array(), /empty.*Download/],
    ["cut short", whole.subarray(0, whole.length / 2), /cut short.*Download/],
    ["encrypted", compound("EncryptedPackage"), /encrypted.*remove its password/],
    [".xls", compound("Workbook"), /\.xls format.*Save As/],
    [
      ".xlsb",
      zip({ "_rels/.rels": links([["officeDocument", "xl/workbook.bin"]]), "xl/workbook.bin": "" }),
      /\.xlsb.*Save As/,
    ],
    [".ods", zip({ "content.xml": "<document/>" }), /OpenDocument.*Save As/],
    ["another zip", zip({ "notes.txt": "" }), /no workbook in it.*Choose/],
    ["a web page", Buffer.from("<!DOCTYPE html><table>"), /web page.*save it/],
    ["plain text", Buffer.from("a,b\n1,2"), /not an Excel workbook.*\.csv/],
    ["too large unpacked", stating(600 * 2 ** 20), /more than 500 MB.*smaller/],
    ["packed too densely", stating(400 * 2 ** 20), /zip bomb.*Ask/],
    ["with an understated size", stating(10), /zip bomb.*Ask/],
    ["that unpacks to more than it states", stating(300, 9), /zip bomb.*Ask/],
    [
      "with broken XML",
      zip({ ...withoutSheet, [SHEET]: sheet.replace("</sheetData>", "<row>$&") }),
      /damaged.*"Data".*Repair/,
    ],
    ["without a sheet's part", zip(withoutSheet), /"Data", its part is missing.*Repair/],
    ["without its texts", fileOf({ rows: `<row><c t="s"><v>4</v></c></row>` }), /text of A1 is missing/],
    ["with a cell off the grid", fileOf({ rows: `<row><c r="XFE1"><v>4</v></c></row>` }), /XFE1 is outside/],
  ])("%s", async (_kind, bytes, message) => {
    const error = await readWorkbook(bytes, "Budget.xlsx").catch((thrown) => thrown);
    expect(error).toMatchObject({
      name: "WorkbookError",
      message: expect.stringMatching(/^Cannot open Budget.xlsx: /),
    });
    expect(error.message).toMatch(message);
  });
});

test.each([
  ["fileBytes", "Large.xlsx", /and the limit is/],
  ["unpackedBytes", "Large.xlsx", /it unpacks to more than/],
  ["parts", "Large.xlsx", /more than 2 parts/],
  ["cells", "Large.xlsx", /more than 2 cells/],
  ["cells", "Large.csv", /more than 2 cells/],
])("the limit on %s holds for %s", async (limit, name, message) => {
  const usual = { ...LIMITS };
  onTestFinished(() => void Object.assign(LIMITS, usual));
  LIMITS[limit] = 2;
  const bytes = name.endsWith("csv")
    ? Buffer.from("1,2,3")
    : fileOf({ rows: `<row>${"<c><v>1</v></c>".repeat(3)}</row>` });
  await expect(readWorkbook(bytes, name)).rejects.toThrow(message);
});
