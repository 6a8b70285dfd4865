import { GAPS } from "../../../../workbook/charts.ts";
import type { Chart } from "../../../../workbook/objects.ts";
import { ORDER } from "../../package/vocabulary.ts";
import { allAxes, axesOf, axisIds, isSecondary, plotsOf, seriesOf } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { type ChartContext, settings } from "./elements.ts";
import { labelPosition } from "./labels.ts";
import { type ChartType, newAxis, PLOTS } from "./plot.ts";
import { restyleSeries } from "./series.ts";

/** Excel wants a category axis for the second value axis to cross, though it is never shown. */
function secondaryAxisIds(chart: XmlElement, context: ChartContext): number[] {
  const existing = plotsOf(chart).find((plot) => isSecondary(chart, plot));
  if (existing) return axisIds(existing);
  const highest = Math.max(...allAxes(chart).flatMap(axisIds));
  const [across, up] = highest < 2 ** 31 - 3 ? [highest + 1, highest + 2] : [1, 2];
  const [first, values] = axesOf(chart);
  const crossing = values?.child("crossBetween")?.get("val") ?? "between";
  const categories = first?.clone() ?? element("catAx");
  categories.remove(categories.child("title"), categories.child("majorGridlines"), categories.child("extLst"));
  for (const [name, val] of Object.entries({ axId: across, delete: true, crossAx: up }))
    categories.ensure(name, ORDER.axis).set({ val });
  const plotArea = chart.ensure("plotArea", ORDER.chart);
  plotArea.add(categories, AFTER_AXES);
  plotArea.add(newAxis("valAx", { axId: up, crossAx: across, axPos: "r" }, crossing, context), AFTER_AXES);
  return [across, up];
}

const AFTER_AXES = ["dTable", "spPr", "extLst"];
const AFTER_PLOTS = ["catAx", "dateAx", "valAx", "serAx", ...AFTER_AXES];

function plotFor(chart: XmlElement, type: ChartType, secondary: boolean, context: ChartContext): XmlElement {
  const [name, usual] = PLOTS[type];
  const existing = plotsOf(chart).find((plot) => plot.name === name && isSecondary(chart, plot) === secondary);
  if (existing) return existing;
  const primary = axesOf(chart).slice(0, 2);
  const ids = secondary ? secondaryAxisIds(chart, context) : primary.flatMap((axis) => (axis ? axisIds(axis) : []));
  const values = secondary && name === "barChart" ? { ...usual, gapWidth: GAPS.secondary } : usual;
  const plot = element(name, {}, [...settings(values), ...ids.flatMap((axId) => settings({ axId }))]);
  return chart.ensure("plotArea", ORDER.chart).add(plot, AFTER_PLOTS);
}

/** Takes out the plots that have no series left, and the axes that served only them. */
export function dropEmptyPlots(chart: XmlElement): void {
  const [plotArea, empty] = [chart.child("plotArea"), plotsOf(chart).filter((plot) => !plot.child("ser"))];
  if (empty.length === 0 || empty.length === plotsOf(chart).length) return;
  plotArea?.remove(...empty);
  const used = plotsOf(chart).flatMap(axisIds);
  plotArea?.remove(...allAxes(chart).filter((axis) => !axisIds(axis).some((id) => used.includes(id))));
}

/** Moves each series to the plot of its type and axis, with its colour, labels and trend line. */
export function combine(chart: XmlElement, type: ChartType, wanted: Partial<Chart>, context: ChartContext): void {
  const plotted = seriesOf(chart);
  const orders = plotted.map(({ target }) => target.child("order")?.number("val") ?? 0).sort((a, b) => a - b);
  for (const [index, { plot: old, target }] of plotted.entries()) {
    const [isLine, secondary = false] = [wanted.lineSeries, wanted.secondarySeries].map((list) =>
      list?.includes(index + 1),
    );
    const plot = plotFor(chart, isLine ? "line" : type, secondary, context);
    old.remove(target);
    plot.add(target, ORDER.plot).child("order")?.set({ val: orders[index] });
    if (plot.name === old.name) continue;
    restyleSeries(target, plot, index, context);
    const labels = target.child("dLbls");
    for (const label of labels ? [labels, ...labels.children("dLbl")] : []) label.remove(label.child("dLblPos"));
    if (labels?.child("showVal")) for (const position of labelPosition(plot)) labels.add(position, ORDER.labels);
  }
  dropEmptyPlots(chart);
  // Some programs take the first plot's axes for the primary ones.
  for (const plot of plotsOf(chart).filter((one) => isSecondary(chart, one))) {
    chart.child("plotArea")?.remove(plot);
    chart.child("plotArea")?.add(plot, AFTER_PLOTS);
  }
}
