import type { Chart, Series } from "../../../workbook/objects.ts";
import { unlessRefused } from "../failure.ts";
import type { Queries } from "../queries.ts";
import { asFormula, CHART_KINDS, fromExcel } from "../vocabulary.ts";

/** In points. Office.js cannot say which cells a chart covers, so this travels in its `source`. */
export type Frame = Pick<Excel.Chart, "top" | "left" | "width" | "height">;

export const hasAxes = (type: Chart["type"]): boolean => type !== "pie" && type !== "doughnut";

function queueTitle(title: Excel.ChartTitle | Excel.ChartAxisTitle): () => string {
  title.load("text,visible");
  return () => (title.visible && title.text) || "";
}

function queueBasics(chart: Excel.Chart) {
  chart.load("chartType,top,left,width,height");
  const [title, series] = [queueTitle(chart.title), chart.series.load("items/name")];
  return () => {
    const { top, left, width, height } = chart;
    const frame: Frame = { top, left, width, height };
    const seriesNames = series.items.map(({ name }) => name);
    return { type: fromExcel(CHART_KINDS, chart.chartType), title: title(), frame, seriesNames };
  };
}

function queueAxisTitles({ axes }: Excel.Chart) {
  const [category, value] = [queueTitle(axes.categoryAxis.title), queueTitle(axes.valueAxis.title)];
  return () => ({ categoryTitle: category(), valueTitle: value() });
}

function queueSeries(chart: Excel.Chart, names: readonly string[], isScatter: boolean): () => Series[] {
  const asked = names.map((name, index) => {
    const series = chart.series.getItemAt(index);
    const categories = series.getDimensionDataSourceString(isScatter ? "XValues" : "Categories");
    return { name, categories, values: series.getDimensionDataSourceString(isScatter ? "YValues" : "Values") };
  });
  return () =>
    asked.map(({ name, categories, values }) => ({
      name,
      ...(categories.value && { categories: asFormula(categories.value) }),
      values: asFormula(values.value),
    }));
}

export async function readChart(questions: Queries, sheet: string, name: string): Promise<Chart> {
  const ask = <Answer>(key: string, queue: (chart: Excel.Chart) => () => Answer) =>
    unlessRefused(questions.ask(sheet, ({ charts }) => queue(charts.getItem(name)), `chart ${name} ${key}`));
  const basics = await ask("basics", queueBasics);
  // Colours, labels and the like are not modelled, so any chart would come back plainer than it was.
  if (!basics) return { kind: "chart", name, partial: true };
  const { type, title, frame, seriesNames } = basics;
  const [axisTitles, series] = await Promise.all([
    hasAxes(type) ? ask("axes", queueAxisTitles) : undefined,
    questions.supports("1.15")
      ? ask(JSON.stringify([type, seriesNames]), (chart) => queueSeries(chart, seriesNames, type === "scatter"))
      : undefined,
  ]);
  const read = { ...(type && { type }), title, ...axisTitles, ...(series && { series }) };
  return { kind: "chart", name, ...read, partial: true, source: JSON.stringify(frame) };
}
