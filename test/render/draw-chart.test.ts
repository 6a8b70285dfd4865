import { createCanvas, loadImage } from "@napi-rs/canvas";
import { expect, test } from "vitest";
import { formatRect } from "../../src/formula/address.ts";
import { plotOf } from "../../src/render/chart/plot.ts";
import { drawChart } from "../../src/render/draw-chart.ts";
import { drawRange } from "../../src/render/draw-range.ts";
import { legibleTiles } from "../../src/render/legible.ts";
import { CHART_TYPES } from "../../src/workbook/objects.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const [BLUE, ORANGE] = [0xffc47244, 0xff317ded];
const year = (value) => ({ value, style: { numberFormat: '0"E"' } });
const CELLS = {
  B1: [year(2027), year(2028), year(2029)],
  A2: [
    ["Sales", 30, 60, 90],
    ["Costs", 10, 20, 30],
  ],
};
const SERIES = [2, 3].map((row) => ({
  name: `=S!$A$${row}`,
  categories: "=S!$B$1:$D$1",
  values: `=S!$B$${row}:$D$${row}`,
}));

function book(chart = {}, settings = {}, cells = CELLS) {
  const snapshot = snapshotOf({ S: cells });
  const objects = [{ kind: "chart", name: "Trend", type: "column", series: SERIES, rect: area("S!B6:I20"), ...chart }];
  return { ...snapshot, sheets: [{ ...snapshot.sheets[0], objects, ...settings }] };
}

const plot = (snapshot) => plotOf(snapshot, "S", snapshot.sheets[0].objects[0]);

/** Where the picture has the colour, given as ABGR. */
async function inkOf(png, color) {
  const image = await loadImage(Buffer.from(png, "base64"));
  const pen = createCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
  const count = pixels.filter((pixel) => pixel === color).length;
  return { count, top: Math.floor(pixels.indexOf(color) / image.width) };
}

test("a plot has the cells' names, displayed categories and values, without hidden columns", () => {
  expect(plot(book({}, { columnLines: new Map([[2, { hidden: true }]]) }))).toMatchObject({
    categories: ["2027E", "2029E"],
    series: [
      { name: "Sales", y: { numbers: [30, 90] } },
      { name: "Costs", y: { numbers: [10, 30] } },
    ],
  });
});

test("text plots as zero, blanks and errors as gaps, and a whole column as far as it is used", () => {
  const snapshot = book(
    { series: [{ values: "=S!$A:$A" }] },
    {},
    { A1: [[1], ["2"], [null], [{ error: "#N/A" }], [5]] },
  );
  expect(plot(snapshot)).toMatchObject({
    categories: ["1", "2", "3", "4", "5"],
    series: [{ name: "Series1", y: { numbers: [1, 0, null, null, 5] } }],
  });
});

test.each(CHART_TYPES)("a %s chart is drawn in the first two accents", async (type) => {
  const png = await drawChart(book({ type }), "S", "trend");
  // More than the legend's keys alone.
  for (const color of [BLUE, ORANGE]) expect((await inkOf(png, color)).count).toBeGreaterThan(550);
});

test("columns are as tall as their values, and stack", async () => {
  const inks = async (type) => {
    const png = await drawChart(book({ type }), "S", "Trend");
    return [await inkOf(png, BLUE), await inkOf(png, ORANGE)];
  };
  const [[sales, costs], [lower, upper]] = [await inks("column"), await inks("stackedColumn")];
  expect(sales.count / costs.count).toBeCloseTo(3, 0);
  expect(sales.top).toBeLessThan(costs.top);
  expect(upper.top).toBeLessThan(lower.top);
});

test("a range shows the chart in it, and says that it is redrawn", async () => {
  const [whole, beside] = [await drawRange(book(), area("S!A:XFD")), await drawRange(book(), area("S!A1:D4"))];
  expect(formatRect(whole.area)).toBe("A1:I20");
  expect((await inkOf(whole.png, BLUE)).count).toBeGreaterThan(5000);
  expect([whole.omitted, beside.omitted]).toEqual([[expect.stringContaining('"Trend" is redrawn')], undefined]);
});

test.each([
  [{ type: undefined }, /only Excel draws/],
  [{ series: undefined }, /no series/],
  [{ series: [{ values: "=#REF!" }] }, /#REF!/],
])("%j gives a labelled box, and the reason", async (chart, reason) => {
  const { png, omitted } = await drawRange(book(chart), area("S!A1:I20"));
  expect(omitted).toEqual([expect.stringMatching(reason)]);
  expect((await inkOf(png, BLUE)).count).toBe(0);
  expect((await inkOf(png, 0xffefefef)).count).toBeGreaterThan(400_000);
});

test("a chart far from any cell gets a tile", () => {
  expect(legibleTiles(book({ rect: area("S!B200:I215") }), area("S!A:XFD")).map(formatRect)).toEqual([
    "A1:D3",
    "A200:I215",
  ]);
});

test("an unknown name lists the sheet's charts", async () => {
  await expect(drawChart(book(), "S", "Other")).rejects.toThrow("Its charts are: Trend.");
});
