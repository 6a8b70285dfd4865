import { anchoredFormula, areaOf } from "../../../formula/address.ts";
import { positionsIn } from "../../../formula/rect.ts";
import {
  AXES,
  canCombine,
  GAPS,
  isRound,
  isWaterfall,
  needsLegend,
  WATERFALL,
  waterfallAmounts,
} from "../../../workbook/charts.ts";
import type { Chart } from "../../../workbook/objects.ts";
import { sameData } from "../../../workbook/same-data.ts";
import { CHART_KINDS } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";
import { axisOf, readChart } from "./read-charts.ts";

type Settings = Partial<Chart>;

export function setTitle(
  title: () => Excel.ChartTitle | Excel.ChartAxisTitle,
  wanted: string | undefined,
  now: string | undefined,
) {
  if (wanted === undefined || wanted === now) return;
  title().visible = wanted !== "";
  if (wanted !== "") title().text = wanted;
}

/** The numbers that join the list or leave it, and which of the two. */
function changes(wanted: readonly number[] | undefined, now: readonly number[] = []): [number, boolean][] {
  if (!wanted) return [];
  const [joining, leaving] = [wanted.filter((one) => !now.includes(one)), now.filter((one) => !wanted.includes(one))];
  return [
    ...leaving.map((one): [number, boolean] => [one, false]),
    ...joining.map((one): [number, boolean] => [one, true]),
  ];
}

function setFormat(owner: Excel.ChartAxis | Excel.ChartDataLabels, format = ""): void {
  if (format) owner.numberFormat = format;
  owner.linkNumberFormat = !format;
}

function setGrouping(chart: Excel.Chart, wanted: Settings, now: Chart): void {
  const { type, lineSeries } = { ...now, ...wanted };
  if (!type || !canCombine(type)) return;
  const at = (number: number) => chart.series.getItemAt(number - 1);
  for (const [number, isLine] of changes(wanted.lineSeries, now.lineSeries))
    at(number).chartType = CHART_KINDS[isLine ? "line" : type];
  for (const [number, isSecondary] of changes(wanted.secondarySeries, now.secondarySeries)) {
    at(number).axisGroup = isSecondary ? "Secondary" : "Primary";
    if (isSecondary && /column/i.test(type) && !lineSeries?.includes(number)) at(number).gapWidth = GAPS.secondary;
  }
  if (changes(wanted.secondarySeries, now.secondarySeries).some(([, joins]) => joins))
    axisOf(chart, AXES[2]).visible = true;
}

function setAxes(chart: Excel.Chart, wanted: Settings, now: Chart): void {
  const { type, secondarySeries, labelledSeries = [] } = { ...now, ...wanted };
  for (const axis of isRound(type) ? [] : AXES.slice(0, secondarySeries?.length ? 3 : 2)) {
    setTitle(() => axisOf(chart, axis).title, wanted[axis.title], now[axis.title]);
    const format = wanted[axis.format];
    if (format === undefined || format === (now[axis.format] ?? "")) continue;
    setFormat(axisOf(chart, axis), format);
    for (const number of isWaterfall(now) ? [] : labelledSeries) {
      const isOnIt = axis.axis === (secondarySeries?.includes(number) ? "secondary" : "value");
      if (isOnIt && now.labelledSeries?.includes(number))
        setFormat(chart.series.getItemAt(number - 1).dataLabels, format);
    }
  }
}

function setLabels(chart: Excel.Chart, wanted: Settings, now: Chart): void {
  const { type, lineSeries, secondarySeries, valueFormat, secondaryFormat } = { ...now, ...wanted };
  for (const [number, isShown] of changes(wanted.labelledSeries, now.labelledSeries)) {
    const series = chart.series.getItemAt(number - 1);
    series.hasDataLabels = isShown;
    if (!isShown) continue;
    series.dataLabels.showValue = true;
    if (type === "line" || type === "scatter" || lineSeries?.includes(number)) series.dataLabels.position = "Top";
    else if (type === "column" || type === "bar") series.dataLabels.position = "OutsideEnd";
    const format = secondarySeries?.includes(number) ? secondaryFormat : valueFormat;
    if (format) setFormat(series.dataLabels, format);
  }
}

function paintWaterfall(chart: Excel.Chart): void {
  chart.legend.visible = false;
  chart.axes.categoryAxis.tickLabelPosition = "Low";
  chart.series.getItemAt(0).gapWidth = GAPS.waterfall;
  for (const [index, { color }] of WATERFALL.entries()) {
    const { format } = chart.series.getItemAt(index);
    if (color) format.fill.setSolidColor(`#${color}`);
    else if (index === 0) format.fill.clear();
    else format.line.lineStyle = "None";
  }
}

/** Office.js has no "Value From Cells", so each label is linked to its own. */
function linkLabels(chart: Excel.Chart, wanted: Settings, now: Chart, before: Chart | undefined): void {
  const whole = { ...now, ...wanted };
  const amounts = waterfallAmounts(whole);
  const isLinked = before?.labelledSeries?.length && sameData(amounts, waterfallAmounts(before));
  if (!amounts || isLinked || !whole.labelledSeries?.includes(WATERFALL.length)) return;
  const { points } = chart.series.getItemAt(WATERFALL.length - 1);
  for (const [index, position] of [...positionsIn(amounts)].entries())
    points.getItemAt(index).dataLabel.formula = anchoredFormula(areaOf({ sheet: amounts.sheet, ...position }));
}

/** Once its type and series are set, since either resets much of this. `before` is absent for a new chart. */
export async function setLooks(writer: Writer, sheet: string, name: string, given: Settings, before?: Chart) {
  const [what, read] = [`change the chart ${name}`, () => readChart(writer.questions, sheet, name)];
  // An axis loses its settings when its last series leaves, even if another takes its place.
  const wanted = { secondaryTitle: before?.secondaryTitle, secondaryFormat: before?.secondaryFormat, ...given };
  const found = await read();
  const regroups = (["lineSeries", "secondarySeries"] as const).some((key) => changes(wanted[key], found[key])[0]);
  if (regroups) await writer.step(what, ({ charts }) => setGrouping(charts.getItem(name), wanted, found));
  const now = regroups ? await read() : found;
  await writer.step(what, ({ charts }) => {
    const chart = charts.getItem(name);
    setAxes(chart, wanted, now);
    setLabels(chart, wanted, now);
    if (!before && isWaterfall(wanted)) paintWaterfall(chart);
    else if (!before) chart.legend.set({ position: "Bottom", visible: needsLegend(wanted) });
    linkLabels(chart, wanted, now, before);
  });
}
