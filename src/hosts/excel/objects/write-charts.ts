import { type Area, parseArea, sameName } from "../../../formula/address.ts";
import { heightOf, rectAt, widthOf } from "../../../formula/rect.ts";
import type { SetChart } from "../../../workbook/edits/objects.ts";
import { refuse } from "../../../workbook/errors.ts";
import type { Chart, Series } from "../../../workbook/objects.ts";
import { queueItemNames } from "../queries.ts";
import { rangeOn } from "../ranges.ts";
import { CHART_KINDS, parseSource } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";
import { setLooks, setTitle } from "./chart-looks.ts";
import { type Frame, readChart } from "./read-charts.ts";

type Wanted = NonNullable<SetChart["chart"]>;

export const areaIn = (formula: string): Area | undefined =>
  formula.startsWith("=") ? parseArea(formula.slice(1)) : undefined;

/** Office.js takes only a Range for a series: no name, list of constants or several areas. */
export const canPlot = (series: readonly Series[]): boolean =>
  series.every(({ values, categories = values }) => areaIn(values) && areaIn(categories));

function rangeFor({ worksheets }: Excel.Workbook, formula: string): Excel.Range {
  const area = areaIn(formula);
  if (!area) refuse(`A chart in Excel cannot be given ${formula}. Use the address of one range.`);
  return rangeOn(worksheets.getItem(area.sheet), area);
}

const queueNames = ({ charts }: Excel.Worksheet) => queueItemNames(charts);

async function addChart(
  writer: Writer,
  name: string,
  type: NonNullable<Chart["type"]>,
  first: Series,
  others: string[],
) {
  const area = areaIn(first.values);
  const seriesBy = area && widthOf(area) > heightOf(area) ? "Rows" : "Columns";
  const what = `make the chart ${name}`;
  await writer.makeOrDiscard(
    () =>
      writer.step(what, ({ charts }, workbook) => {
        charts.add(CHART_KINDS[type], rangeFor(workbook, first.values), seriesBy).name = name;
      }),
    async () => {
      const [unnamed] = (await writer.ask(queueNames)).filter((other) => !others.includes(other));
      if (unnamed) await writer.step(what, ({ charts }) => charts.getItem(unnamed).delete());
    },
  );
}

/** Office.js cannot link a series' name to a cell, so it gets the cell's text. */
function nameOf(writer: Writer, { name }: Series): Promise<string> | string | undefined {
  const area = areaIn(name ?? "");
  if (!area) return name;
  return writer.questions.ask(area.sheet, (sheet) => {
    const range = rangeOn(sheet, area).load("text");
    return () => range.text.flat().join(" ");
  });
}

async function setSeries(writer: Writer, name: string, wanted: readonly Series[], now: Chart["series"]) {
  const count = await writer.ask(({ charts }) => {
    const counted = charts.getItem(name).series.getCount();
    return () => counted.value;
  });
  const names = await Promise.all(wanted.map((series) => nameOf(writer, series)));
  await writer.step(`set the series of the chart ${name}`, ({ charts }, workbook) => {
    const list = charts.getItem(name).series;
    // Categories cannot be taken off a series, so it is replaced, and those after it too to keep the order.
    const firstReplaced = wanted.findIndex(({ categories }, index) => !categories && now?.[index]?.categories);
    const kept = Math.min(count, firstReplaced < 0 ? wanted.length : firstReplaced);
    for (let index = count - 1; index >= kept; index--) list.getItemAt(index).delete();
    for (const [index, { values, categories }] of wanted.entries()) {
      const [series, was] = index < kept ? [list.getItemAt(index), now?.[index]] : [list.add(names[index])];
      if (values !== was?.values) series.setValues(rangeFor(workbook, values));
      if (categories && categories !== was?.categories) series.setXAxisValues(rangeFor(workbook, categories));
      if (names[index] !== undefined && names[index] !== was?.name) series.name = names[index];
    }
  });
}

function setLayout(sheet: Excel.Worksheet, wanted: Wanted, now: Chart): void {
  const chart = sheet.charts.getItem(now.name);
  if (wanted.type && wanted.type !== now.type) chart.chartType = CHART_KINDS[wanted.type];
  setTitle(() => chart.title, wanted.title, now.title);
  if (wanted.rect) {
    const { top, left, bottom, right } = wanted.rect;
    const cell = (row: number, column: number) => rangeOn(sheet, rectAt({ row, column }));
    chart.setPosition(cell(top, left), cell(bottom, right));
  } else if (wanted.source !== now.source) {
    const { top, left, width, height } = parseSource<Frame>(wanted.source);
    if (width !== undefined) chart.set({ top, left, width, height });
  }
}

export async function setChart(writer: Writer, { sheet, name, chart }: SetChart): Promise<void> {
  const names = await writer.ask(queueNames);
  const exists = names.some((other) => sameName(other, name));
  if (!chart) {
    if (exists) await writer.step(`delete the chart ${name}`, ({ charts }) => charts.getItem(name).delete());
    return;
  }
  const series = chart.series && canPlot(chart.series) ? chart.series : undefined;
  if (!exists) {
    // Only an inverse asks for a chart without these, and `irreversible` has said that it would not come back.
    if (!chart.type || !series?.[0]) return;
    await addChart(writer, name, chart.type, series[0], names);
  }
  const now = await readChart(writer.questions, sheet, name);
  if (series) await setSeries(writer, name, series, now.series);
  // Excel titles a new chart by itself.
  const wanted = exists ? chart : { title: "", ...chart };
  await writer.step(`change the chart ${name}`, (found) =>
    setLayout(found, wanted, { ...now, ...(!exists && { title: undefined }) }),
  );
  await setLooks(writer, sheet, name, chart, exists ? now : undefined);
}
