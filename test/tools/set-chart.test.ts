import { describe, expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { plotOf } from "../../src/render/chart/plot.ts";
import { unzip } from "../files/xlsx/files.ts";
import { richFile } from "../files/xlsx/rich-file.ts";
import { sessionOn } from "../files/xlsx/sessions.ts";
import { readState } from "../hosts/state.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const STEPS = [
  ["FY26", 40],
  ["Price", 30],
  ["Volume", -100],
  ["Operating", "=SUM(B8:B10)"],
  ["Fines", -20],
  ["Refund", 10],
  ["Disposal", 65],
  ["FY27", "=SUM(B11:B14)"],
];
const model = () =>
  recalculate(
    snapshotOf({
      Model: {
        A1: [
          ["Year", 2027, 2028, 2029],
          ["Revenue", 100, 120, 150],
          ["Profit", 10, 18, 30],
          ["Margin", "=B3/B2", "=C3/C2", "=D3/D2"],
        ],
        A8: STEPS,
        A18: [STEPS.map(([name]) => name), [40, 30, -100, -30, -20, 10, 65, 25]],
      },
    }),
  );

const TREND = { name: "Trend", series: ["Model!B2:D4"], categories: "Model!B1:D1" };
const COMBINED = { ...TREND, secondary_series: [3], y2_title: "Margin", y2_format: "0%" };
const BRIDGE = { name: "Bridge", type: "waterfall", series: ["Model!B8:B15"], categories: "Model!A8:A15" };
const ACROSS = { ...BRIDGE, series: ["Model!A19:H19"], categories: "Model!A18:H18" };

const HOSTS = {
  local: async () => ({ workbook: await localWorkbook(model()) }),
  excel: () => startExcel(model(), { excelApi: "1.15" }),
};

async function opened(host, speakers = {}) {
  const { workbook, excel } = await HOSTS[host]();
  const app = await harness(speakers, { workbook });
  const run = async (name, input) => {
    const outcome = await app.tool(name, input);
    expect(outcome, outcome.text).toMatchObject({
      status: "done",
      text: expect.not.stringMatching(/read back differ/),
    });
    return outcome.text;
  };
  const read = () => workbook.read({ fresh: true, details: true });
  const chart = async () => (await read()).sheets[0].objects[0];
  const { changes } = app.assistant;
  const undo = () => changes.undo(changes.journal.get().findLast(({ state, run }) => state === "applied" && run).id);
  return { ...app, excel, run, undo, chart, plot: async () => plotOf(await read(), "Model", await chart()) };
}

/** Where each bar's coloured pieces start and end, as a program that stacks them away from zero draws them. */
function barsIn({ series }) {
  return series[0].y.numbers.map((base, bar) => {
    const stacks = base > 0 ? [0, base] : [base, 0];
    const pieces = series.slice(1, -1).flatMap(({ name, y }) => {
      const size = y.numbers[bar];
      if (size === 0) return [];
      const side = Number(size > 0);
      stacks[side] += size;
      return { kind: name.split(" ")[0], ends: [stacks[side] - size, stacks[side]] };
    });
    const ends = pieces.flatMap((piece) => piece.ends);
    return `${[...new Set(pieces.map(({ kind }) => kind))]} ${Math.min(...ends)} to ${Math.max(...ends)}: ${series.at(-1).labels[bar]}`;
  });
}

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  test("a combination is made on one card, read, changed and undone", async () => {
    const app = await opened(host);
    const before = await readState(app.workbook);
    await app.run("set_chart", { ...COMBINED, y_title: "USD m", y_format: "#,##0" });
    const made = await readState(app.workbook);
    expect(await app.run("inspect_workbook", { scope: "sheet", sheet: "Model" })).toMatch(
      /column, y title "USD m", y2 title "Margin", y format "#,##0", y2 format "0%", of .* series 3 as lines, series 3 on a second axis/,
    );
    await app.run("set_chart", { name: "Trend", type: "stackedColumn", line_series: [3, 2], data_labels: true });
    expect((await app.plot()).series).toMatchObject([
      { type: "stackedColumn", isSecondary: false, labels: ["100", "120", "150"] },
      { type: "line", isSecondary: false },
      { type: "line", isSecondary: true, labels: ["10%", "15%", "20%"] },
    ]);
    await app.undo();
    await app.run("set_chart", { name: "Trend", secondary_series: [], line_series: [] });
    expect(await app.chart()).toMatchObject({ type: "column", secondarySeries: [], secondaryTitle: "" });
    await app.undo();
    expect(await readState(app.workbook)).toEqual(made);
    await app.undo();
    expect(await readState(app.workbook)).toEqual(before);
  });

  test("a series stays a line on the second axis when another comes before it", async () => {
    const app = await opened(host);
    await app.run("set_chart", {
      ...COMBINED,
      series: ["Model!B2:D2", "Model!B4:D4"],
      line_series: [2],
      secondary_series: [2],
    });
    await app.run("set_chart", TREND);
    expect(await app.chart()).toMatchObject({ lineSeries: [3], secondarySeries: [3], secondaryTitle: "Margin" });
  });

  test.each([BRIDGE, ACROSS])("a waterfall of $series finds its totals, crosses zero, and is undone", async (input) => {
    const app = await opened(host);
    const before = await readState(app.workbook);
    expect(await app.run("set_chart", input)).toContain('Totals, which stand on zero: "FY26", "Operating" and "FY27".');
    expect(app.entries("card")).toHaveLength(1);
    expect(barsIn(await app.plot())).toEqual([
      "Total 0 to 40: 40",
      "Increase 40 to 70: 30",
      "Decrease -30 to 70: -100",
      "Total -30 to 0: -30",
      "Decrease -50 to -30: -20",
      "Increase -50 to -40: 10",
      "Increase -40 to 25: 65",
      "Total 0 to 25: 25",
    ]);
    await app.undo();
    expect(await readState(app.workbook)).toEqual(before);
  });

  test("a waterfall follows its cells, and takes other figures", async () => {
    const app = await opened(host);
    await app.run("set_chart", BRIDGE);
    await app.run("write_range", { range: "Model!B10", cells: [[5]] });
    expect(barsIn(await app.plot()).slice(2, 4)).toEqual(["Increase 70 to 75: 5", "Total 0 to 75: 75"]);
    const made = await readState(app.workbook);
    await app.run("set_chart", { name: "Bridge", series: ["Model!A19:C19"], categories: "Model!A18:C18", totals: [] });
    expect(barsIn(await app.plot())).toEqual([
      "Increase 0 to 40: 40",
      "Increase 40 to 70: 30",
      "Decrease -30 to 70: -100",
    ]);
    expect(await app.value("'Bridge workings'!A10")).toBe("Increase");
    expect(await app.value("'Bridge workings'!L3")).toBe(null);
    await app.undo();
    expect(await readState(app.workbook)).toEqual(made);
  });

  test("a waterfall finds the totals among formulas that are written on its own card", async () => {
    const figures = write("Model!A22", [
      ["Open", "=B2"],
      ["Growth", "=C2-B2"],
      ["Mix", "=D3-C3"],
      ["Close", "=SUM(B22:B24)"],
    ]);
    const bridge = { ...BRIDGE, series: ["Model!B22:B25"], categories: "Model!A22:A25" };
    const app = await opened(host, { main: [calls(figures, call("set_chart", bridge)), "Done."] });
    await app.ask("Draw the bridge");
    await app.run("set_chart", { name: "Bridge", y_format: "0.0" });
    expect(barsIn(await app.plot())).toEqual([
      "Total 0 to 100: 100.0",
      "Increase 100 to 120: 20.0",
      "Increase 120 to 132: 12.0",
      "Total 0 to 132: 132.0",
    ]);
  });

  test.each([BRIDGE, ACROSS])("verification has nothing against the workings of $series", async (input) => {
    const app = await opened(host, { main: [calls(call("set_chart", input)), "Done."] });
    await app.ask("Draw the bridge");
    expect(app.verdict()).toMatchObject({ kind: "verified", judgments: [], noted: [] });
    expect(await app.run("inspect_workbook", { scope: "findings" })).not.toContain("workings");
  });
});

test("in Excel, a waterfall's base is unseen and each label is linked to its amount", async () => {
  const app = await opened("excel");
  await app.run("set_chart", BRIDGE);
  expect(JSON.parse(app.excel.snapshot.sheets[0].objects[0].source)).toMatchObject({
    legend: false,
    "series 1 fill": "none",
    "series 5 fill": "#C9504A",
    "series 7 line": "None",
    "series 7 label 1": "='Bridge workings'!$B$4",
    "series 7 label 8": "='Bridge workings'!$B$11",
  });
});

test.each([
  [{ series: ["Model!B8:B14"], categories: "Model!A8:A14" }, /"Disposal" is drawn as a step: it is 65, .* come to -40/],
  [{ totals: [1, 7] }, /The steps before "Disposal" come to -70, and it is 65/],
])("a bridge that does not add up says so: %j", async (input, note) => {
  expect(await (await opened("local")).run("set_chart", { ...BRIDGE, ...input })).toMatch(note);
});

test.each([
  [{ ...TREND, line_series: [4] }, /line_series cannot hold 4. The chart has 3 series, so give numbers from 1 to 3/],
  [{ ...TREND, secondary_series: [0] }, /secondary_series cannot hold 0/],
  [{ ...TREND, line_series: [1.5] }, /cannot hold 1.5/],
  [{ ...TREND, secondary_series: [1, 2, 3] }, /leaves none for the first axis/],
  [{ ...TREND, type: "bar", line_series: [1] }, /A bar chart cannot have .* Give the type column/],
  [{ ...TREND, y2_format: "0%" }, /needs a second axis/],
  [{ ...TREND, type: "pie", y_title: "Units" }, /no axes, so leave out y_title/],
  [{ ...TREND, y_format: '0.0"x' }, /y_format is not an Excel number format/],
  [{ ...TREND, title: "x".repeat(256) }, /over 255 characters/],
  [{ ...TREND, name: " " }, /Give the chart a name/],
  [{ ...TREND, totals: [1] }, /Only a waterfall has totals/],
  [{ ...TREND, series: [] }, /Give series/],
  [{ ...TREND, type: "waterfall" }, /Give one row or column/],
  [{ ...BRIDGE, totals: [9] }, /from 1 to 8/],
  [{ ...BRIDGE, series: ["Model!A8:A15"] }, /Model!A8 is not a number/],
  [{ ...BRIDGE, categories: "Model!A8:A14" }, /8 values for 7 categories/],
])("%j is refused with the remedy, before any card", async (input, remedy) => {
  const app = await opened("local");
  expect(await app.tool("set_chart", input)).toMatchObject({ status: "failed", text: expect.stringMatching(remedy) });
  expect(app.entries("card")).toEqual([]);
});

describe("in a file", () => {
  const CHART = "xl/charts/chart1.xml";
  const fresh = async () => sessionOn(await (await localWorkbook(model())).save());
  const chartIn = async ({ workbook }) => (await workbook.read()).sheets[0].objects[0];

  test.each([{ ...COMBINED, data_labels: true }, { ...TREND, line_series: [1], secondary_series: [2] }, BRIDGE])(
    "%j reads back",
    async (input) => {
      const first = await fresh();
      await first.run("set_chart", input);
      const made = await chartIn(first);
      expect(await chartIn(await first.reopened())).toEqual({ ...made, source: CHART });
    },
  );

  test("the saved copy of a waterfall's labels follows its cells", async () => {
    const first = await fresh();
    await first.run("set_chart", BRIDGE);
    const second = await first.reopened();
    await second.run("write_range", { range: "Model!B9", cells: [[1234]] });
    expect((await second.save()).parts[CHART]).toMatch(
      /<c15:dlblRangeCache><c:ptCount val="8"\/>.{30,50}<c:pt idx="1"><c:v>1,234</,
    );
  });

  test.each([{ line_series: [2], secondary_series: [2], data_labels: true }, { type: "pie" }])(
    "%j is undone with the chart's own styling, after reopening",
    async (change) => {
      const first = await sessionOn(richFile());
      await first.run("set_chart", { name: "Trend", ...change });
      const second = await first.reopened();
      await second.run("undo");
      const plain = (xml) => xml.replace(/ xmlns:\w+="[^"]*"|<\?xml.*\s*/g, "");
      expect(plain((await second.save()).parts["xl/chart.xml"])).toBe(plain(unzip(richFile())["xl/chart.xml"]));
    },
  );

  test("an axis has a copy of its cells' number format", async () => {
    const session = await fresh();
    await session.run("format_range", { range: "Model!B1:D1", number_format: '"FY"0' });
    await session.run("set_chart", TREND);
    expect((await session.save()).parts[CHART]).toContain('formatCode="&quot;FY&quot;0" sourceLinked="1"');
  });

  test("a column that becomes a line keeps its colour", async () => {
    const session = await sessionOn(richFile());
    await session.run("set_chart", { name: "Trend", line_series: [2] });
    expect((await session.save()).parts["xl/chart.xml"]).toMatch(
      /<c:lineChart>.*<a:ln [^>]*><a:solidFill><a:srgbClr val="123451"/,
    );
  });
});
