import { describe, expect, test } from "vitest";
import { readWorkbook } from "../../../src/files/xlsx/read.ts";
import { parseRect } from "../../../src/formula/address.ts";
import { PLAIN_CHART } from "../../../src/workbook/charts.ts";
import { CHART_TYPES } from "../../../src/workbook/objects.ts";
import { area, setCells } from "../../support/workbooks.ts";
import { changedParts, edited, fileOf, read, SHEET, unzip, zip } from "./files.ts";
import { modelled } from "./modelled.ts";
import { packageFaults } from "./package-faults.ts";
import { afterEdits, richFile } from "./rich-file.ts";

const ORIGINAL = unzip(richFile());
const [data, lists] = (await readWorkbook(richFile(), "Test.xlsx")).sheets;
const plainly = (item) => JSON.parse(JSON.stringify(item, (key, value) => (key === "source" ? undefined : value)));
const patched = (path, old, replacement) => zip({ ...ORIGINAL, [path]: ORIGINAL[path].replace(old, replacement) });

const setFormat = (format, old = null) => ({ kind: "set_conditional_format", sheet: "Data", old, format, priority: 0 });
const setChart = (chart, name = "Trend") => ({ kind: "set_chart", sheet: "Data", name, chart });
const setComment = (sheet, row, column, comment) => ({ kind: "set_comment", cell: { sheet, row, column }, comment });

describe("reading", () => {
  test("gives conditional formats by priority, the newer kinds too", () => {
    const [counts, twice, items] = ["B2:B4", "C2:C4", "A2:A4"].map((range) => [parseRect(range)]);
    const style = { fill: "#FFC7CE", fontColor: "#ED7D31", bold: true };
    expect(plainly(data.conditionalFormats)).toEqual([
      { rects: counts, type: "other", label: "iconSet", formulas: ["=$B$3"], partial: true },
      { rects: counts, type: "cellValue", operator: "greaterThan", formulas: ["=$B$2"], style },
      { rects: twice, type: "dataBar", formulas: [], colors: ["#638EC6"] },
      { rects: items, type: "formula", formulas: ["=A2=Lists!$A$2"], style: { italic: true } },
    ]);
  });

  test("writes a rule's formulas for its first range", async () => {
    const after = `<conditionalFormatting sqref="A5 A2"><cfRule type="expression" priority="1"><formula>B2</formula></cfRule></conditionalFormatting>`;
    expect((await read({ after })).sheets[0].conditionalFormats[0].formulas).toEqual(["=B5"]);
  });

  test("gives each validated range its own formulas", () => {
    const whole = { type: "whole", operator: "lessThan", prompt: "Whole\nunits", partial: true };
    expect(plainly(data.validations)).toEqual([
      { rect: parseRect("B2"), rule: { ...whole, formulas: ["=C2"] } },
      { rect: parseRect("B4"), rule: { ...whole, formulas: ["=C4"] } },
      { rect: parseRect("A2:A4"), rule: { type: "list", formulas: ["=Lists!$A$2:$A$3"] } },
    ]);
  });

  test("gives notes, threads, filters and levels", () => {
    expect(data.comments.map(({ text }) => text)).toEqual(["Treasury: counted", "Why twice?"]);
    expect(plainly(data.filter.columns)).toEqual([
      { offset: 0, values: ["Bolt", ""] },
      { offset: 2, partial: true },
    ]);
    expect([data.rowLines.get(2).level, data.columnLines.get(1).level]).toEqual([2, 1]);
  });

  test("gives what charts and pivot tables show", () => {
    expect(data.objects[0]).toMatchObject({
      type: "column",
      title: "Stock held",
      valueTitle: "",
      rect: parseRect("G2:L13"),
    });
    expect(data.objects[0].series[1]).toEqual({
      name: "=Data!$C$1",
      categories: "=Data!$A$2:$A$4",
      values: "=Data!$C$2:$C$4",
    });
    const values = [{ field: "Count", summary: "max" }];
    expect(lists.objects[0].layout).toEqual({ data: "=Data!$A$1:$B$4", rows: ["Item"], columns: [], values });
  });

  test("measures a chart that has one corner and a size", async () => {
    const file = patched(
      "xl/drawing.xml",
      /twoCell(Anchor>.*?)<xdr:to>.*?<\/xdr:to>(.*?)twoCell/,
      `oneCell$1<xdr:ext cx="1300000" cy="800000"/>$2oneCell`,
    );
    expect((await readWorkbook(file, "Test.xlsx")).sheets[0].objects[0].rect).toEqual(parseRect("G2:I6"));
    const { snapshot } = await edited(file, [setChart({ rect: parseRect("A9:D20") })]);
    expect(snapshot.sheets[0].objects[0].rect).toEqual(parseRect("A9:D20"));
  });
});

describe("rules", () => {
  test.each([
    {
      type: "cellValue",
      operator: "between",
      formulas: ["=1", "=$A$1"],
      style: { numberFormat: '0.0"x"', italic: true },
      stopIfTrue: true,
    },
    { type: "formula", formulas: ['=XLOOKUP(A1,B:B,C:C)<"x"'], style: { fontColor: "#9C0006", bold: true } },
    { type: "colorScale", formulas: [], colors: ["#F8696B", "#FFEB84", "#63BE7B"] },
    { type: "dataBar", formulas: [], colors: ["#638EC6"] },
  ])("a new $type format reads back", async (look) => {
    const format = { rects: ["A5:B6", "A1"].map(parseRect), ...look };
    const { snapshot } = await afterEdits(setFormat(format));
    expect(plainly(snapshot.sheets[0].conditionalFormats)).toEqual(plainly([format, ...data.conditionalFormats]));
  });

  test("a changed format keeps its theme colours, and the others their elements", async () => {
    const old = data.conditionalFormats[1];
    const { parts } = await afterEdits(setFormat({ ...old, formulas: ["=9"] }, old));
    expect(parts[SHEET]).toContain(
      `<cfRule type="cellIs" dxfId="0" priority="1" operator="greaterThan"><formula>9</formula>`,
    );
    expect(changedParts(ORIGINAL, parts)).toEqual([SHEET]);
  });

  test("a data bar that is split gives each half its own extension", async () => {
    const { parts } = await afterEdits(setFormat({ ...data.conditionalFormats[2], rects: [parseRect("D2")] }));
    expect(new Set(parts[SHEET].match(/<x14:id>.*?</g)).size).toBe(2);
  });

  test("validation that loses some of its cells keeps its other settings", async () => {
    const rule = { type: "date", operator: "between", formulas: ["=1", "=9"], prompt: "a\nb", message: "<no>" };
    const { parts, snapshot } = await afterEdits({ kind: "set_validation", area: area("Data!A2:B2"), rule });
    expect(parts[SHEET]).toMatch(/errorStyle="warning"[^>]*sqref="B4"><formula1>C4.*<xm:sqref>A3:A4/s);
    expect(plainly(snapshot.sheets[0].validations)).toContainEqual({ rect: parseRect("A2:B2"), rule });
  });

  test("a filter reads back, and has the name and mode that Excel looks for", async () => {
    const filter = {
      rect: parseRect("A1:B9"),
      columns: [
        { offset: 0, values: ["a&b", ""] },
        { offset: 1, conditions: [">=1", "<>"] },
      ],
    };
    const { parts, snapshot } = await edited(fileOf({}), [{ kind: "set_filter", sheet: "Data", filter }]);
    expect(plainly(snapshot.sheets[0].filter)).toEqual(filter);
    expect(parts[SHEET]).toContain(`<sheetPr filterMode="1"/>`);
    expect(parts["xl/workbook.xml"]).toContain(`_FilterDatabase" localSheetId="0" hidden="1">Data!$A$1:$B$9<`);
  });
});

test("a table that is renamed, widened and filtered keeps its style and its column's formula", async () => {
  const filters = [{ offset: 2, values: ["1"] }];
  const table = {
    ...lists.tables[0],
    name: "Stock",
    rect: parseRect("A1:C5"),
    columns: ["Part", "Copy", "More"],
    filters,
  };
  const { parts, snapshot } = await afterEdits(setCells("Lists!C1", [["More"]]), {
    kind: "set_table",
    sheet: "Lists",
    name: "Parts",
    table,
  });
  expect(plainly(snapshot.sheets[1].tables)).toEqual(plainly([table]));
  expect(parts["xl/table.xml"]).toMatch(/>Stock\[\[#This Row\],\[Part\]\]<.*TableStyleLight9/);
});

describe("comments", () => {
  test("a changed one keeps its author, box and replies", async () => {
    const { parts } = await afterEdits(
      ...data.comments.map(({ row, column, source }) => setComment("Data", row, column, { text: "$& new", source })),
    );
    expect(parts["xl/comments.xml"]).toContain(
      `<comment ref="B3" authorId="0"><text><r><t xml:space="preserve">$&amp; new`,
    );
    expect(parts["xl/threads.xml"]).toMatch(/>\$&amp; new<.*>Spares</);
    expect(parts["xl/notes.vml"].match(/#abcdef/g)).toHaveLength(2);
  });

  test("new boxes take ids that no other sheet has claimed, past a thousand too", async () => {
    const { parts } = await edited(
      richFile(),
      Array.from({ length: 1030 }, (_, row) => setComment("Lists", row, 5, { text: "x" })),
    );
    expect(parts["xl/drawings/vmlDrawing1.vml"]).toMatch(/data="2,3".*_s2049".*_s3079"/s);
  });
});

describe("charts", () => {
  const series = [
    { name: "Typed", categories: "=Data!$A$2:$A$4", values: "=Data!$B$2:$B$4" },
    { name: "=Data!$C$1", values: "={1,2.5,3}" },
  ];

  test.each(CHART_TYPES)("a new %s chart reads back, and so does one changed into it", async (type) => {
    const axisTitle = type === "pie" || type === "doughnut" ? "" : "Units";
    const chart = {
      type,
      rect: parseRect("B9:H20"),
      title: "A <b>\nc",
      categoryTitle: axisTitle,
      valueTitle: axisTitle,
      series,
    };
    const { snapshot } = await afterEdits(setChart(chart, "New"), setChart(chart));
    expect(modelled(snapshot).sheets[0].objects).toEqual(
      ["New", "Trend"].map((name) => ({ kind: "chart", name, ...PLAIN_CHART, ...chart })),
    );
  });

  test("a new title keeps the font, and changes nothing else", async () => {
    const { parts } = await afterEdits(setChart({ title: "Count" }));
    expect(parts["xl/chart.xml"]).toContain(`<a:rPr sz="2000"/><a:t>Count</a:t>`);
    expect(parts["xl/chart.xml"].split("<c:plotArea>")[1]).toBe(ORIGINAL["xl/chart.xml"].split("<c:plotArea>")[1]);
    expect(changedParts(ORIGINAL, parts)).toEqual(["xl/chart.xml"]);
  });

  test("a series keeps its colour when another goes, and when the bars are stacked", async () => {
    const { parts } = await afterEdits(setChart({ type: "stackedBar", series: data.objects[0].series.slice(1) }));
    expect(parts["xl/chart.xml"].match(/12345\d|gapWidth val="\d+"/g)).toEqual(["123451", 'gapWidth val="33"']);
  });

  test("a new series carries a copy of its cells", async () => {
    expect((await afterEdits(setChart({ series }))).parts["xl/chart.xml"]).toContain("<c:v>2.5</c:v>");
    const { parts } = await afterEdits(setChart({ series, type: "line", rect: parseRect("A9:D20") }, "New"));
    expect(parts["xl/charts/chart1.xml"]).toMatch(/<c:strCache>.*>Pin<.*<c:numCache>.*<c:pt idx="2"><c:v>3</);
  });

  test("a deleted one takes its part, and leaves the other shapes", async () => {
    const { parts } = await afterEdits(setChart(null));
    expect(parts).not.toHaveProperty(["xl/chart.xml"]);
    expect(parts["xl/drawing.xml"]).toContain(`name="Box"`);
  });
});

test.each([
  [SHEET, 'priority="2"', 'priority="1"', "a priority is repeated"],
  [SHEET, 'dxfId="0"', 'dxfId="1"', "a rule's format is missing"],
  [SHEET, "<x14:id>{1", "<x14:id>{2", "a data bar has lost its extension"],
  [SHEET, 'sqref="B2 B4"', 'sqref="A2"', "validations overlap"],
  [SHEET, 'colId="2"', 'colId="3"', "a filter's column is outside it"],
  ["xl/table.xml", 'ref="A1:B3"', 'ref="A1:C3"', "a table's columns do not fill it"],
  ["xl/notes.vml", "<x:Row>2", "<x:Row>9", "notes and boxes differ"],
  ["xl/chart.xml", 'idx val="1"', 'idx val="0"', "a series' number is repeated"],
  ["xl/chart.xml", 'crossAx val="1"', 'crossAx val="7"', "an axis is missing"],
  ["xl/chart.xml", "</c:plotArea>", "</c:plotArea><c:title/>", "chart is out of order"],
  ["xl/chart.xml", "xmlns:a=", "xmlns:b=", "a: is not declared"],
  ["xl/_rels/drawing.xml.rels", "chart.xml", "table.xml", "nothing points to xl/chart.xml"],
])("the check of saved files looks into %s: %s", (path, old, replacement, fault) => {
  expect(packageFaults(patched(path, old, replacement))).toEqual([expect.stringContaining(fault)]);
});
