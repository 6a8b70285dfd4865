import { isUndefined, omitBy } from "es-toolkit";
import { AXES, canCombine, isRound, numbersWhere } from "../../../workbook/charts.ts";
import type { Chart, Series } from "../../../workbook/objects.ts";
import { unlessRefused } from "../failure.ts";
import type { Queries } from "../queries.ts";
import { asFormula, CHART_KINDS, fromExcel } from "../vocabulary.ts";

/** In points. Office.js cannot say which cells a chart covers, so this travels in its `source`. */
export type Frame = Pick<Excel.Chart, "top" | "left" | "width" | "height">;

type Axis = (typeof AXES)[number];

export function axisOf({ axes }: Excel.Chart, { axis }: Axis): Excel.ChartAxis {
  if (axis === "secondary") return axes.getItem("Value", "Secondary");
  return axis === "value" ? axes.valueAxis : axes.categoryAxis;
}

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

function queueAxes(chart: Excel.Chart, wanted: readonly Axis[]): () => Partial<Chart> {
  const asked = wanted.map((one) => {
    const axis = axisOf(chart, one).load("numberFormat,linkNumberFormat");
    const title = queueTitle(axis.title);
    return () => ({ [one.title]: title(), [one.format]: axis.linkNumberFormat ? "" : axis.numberFormat });
  });
  return () => Object.assign({}, ...asked.map((answer) => answer()));
}

/** A combination's own type says nothing, so it is told by its series. */
function queueGrouping({ series }: Excel.Chart): () => Partial<Chart> {
  series.load("items/chartType,items/axisGroup,items/hasDataLabels");
  return () => {
    const types = series.items.map(({ chartType }) => fromExcel(CHART_KINDS, chartType));
    const [type, ...others] = new Set(types.filter((one) => one !== "line"));
    const isMixed = new Set(types).size > 1;
    const isKnown = others.length === 0 && canCombine(type);
    return {
      ...(isMixed && { type: isKnown ? type : undefined }),
      lineSeries: isMixed && isKnown ? numbersWhere(types, (one) => one === "line") : [],
      secondarySeries: numbersWhere(series.items, ({ axisGroup }) => axisGroup === "Secondary"),
      labelledSeries: numbersWhere(series.items, ({ hasDataLabels }) => hasDataLabels),
    };
  };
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
  // Colours, fonts and the like are not modelled, so any chart would come back plainer than it was.
  if (!basics) return { kind: "chart", name, partial: true };
  const { type, title, frame, seriesNames } = basics;
  const [grouping, axes, series] = await Promise.all([
    ask("grouping", queueGrouping),
    isRound(type) ? undefined : ask("axes", (chart) => queueAxes(chart, AXES.slice(0, 2))),
    questions.supports("1.15")
      ? ask(JSON.stringify([type, seriesNames]), (chart) => queueSeries(chart, seriesNames, type === "scatter"))
      : undefined,
  ]);
  const secondary = grouping?.secondarySeries?.length
    ? await ask("secondary", (chart) => queueAxes(chart, AXES.slice(2)))
    : grouping && { secondaryTitle: "", secondaryFormat: "" };
  const read = omitBy({ type, title, ...axes, ...secondary, series, ...grouping }, isUndefined);
  return { kind: "chart", name, ...read, partial: true, source: JSON.stringify(frame) };
}
