import { sameName } from "../../../formula/address.ts";
import { AXES, canCombine, numbersWhere, PLAIN_CHART } from "../../../workbook/charts.ts";
import type { Chart, Series } from "../../../workbook/objects.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import { shownFormula } from "../formulas/shown.ts";
import type { Package, Relationship } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";
import { anchoredRect, anchorsIn } from "./anchors.ts";

/** Where a sheet's drawing holds a chart. */
export interface ChartFrame {
  readonly name: string;
  /** The child of the drawing that holds the anchor, and most often is it. */
  readonly item: XmlElement;
  readonly anchor: XmlElement;
  readonly frame: XmlElement;
  readonly link: Relationship;
}

const PLAIN_TYPES: Readonly<Record<string, Chart["type"]>> = {
  "barChart col clustered": "column",
  "barChart col stacked": "stackedColumn",
  "barChart bar clustered": "bar",
  "barChart bar stacked": "stackedBar",
  "lineChart standard": "line",
  "areaChart standard": "area",
  pieChart: "pie",
  doughnutChart: "doughnut",
  scatterChart: "scatter",
};

/** One for each kind of plot in the chart: a combination has several. */
export const plotsOf = (chart: XmlElement): XmlElement[] =>
  (chart.child("plotArea")?.children() ?? []).filter(({ name }) => name.endsWith("Chart"));

export const allAxes = (chart: XmlElement): XmlElement[] =>
  (chart.child("plotArea")?.children() ?? []).filter(({ name }) => name.endsWith("Ax"));

/** Those of a plot's axes, or an axis's own. */
export const axisIds = (owner: XmlElement): number[] => owner.children("axId").map((id) => id.number("val") ?? 0);

/** The primary axes come first in a file, though their plot need not. */
export function isSecondary(chart: XmlElement, plot: XmlElement): boolean {
  const [[first], own] = [allAxes(chart).flatMap(axisIds), axisIds(plot)];
  const isUsed = plotsOf(chart).some((other) => axisIds(other).some((id) => id === first));
  return isUsed && own.length > 0 && !own.some((id) => id === first);
}

/** The category axis, the value axis and the second value axis, as in `AXES`. A pie has none. */
export function axesOf(chart: XmlElement): (XmlElement | undefined)[] {
  const [[across, up] = [], [, second] = []] = [false, true].map((secondary) => {
    const plot = plotsOf(chart).find((one) => isSecondary(chart, one) === secondary);
    return plot ? axisIds(plot) : [];
  });
  return [across, up, second].map((id) => allAxes(chart).find((axis) => id !== undefined && axisIds(axis)[0] === id));
}

export interface PlottedSeries {
  readonly plot: XmlElement;
  readonly target: XmlElement;
}

/** In the order in which Excel lists them, which runs through all the plots. */
export function seriesOf(chart: XmlElement): PlottedSeries[] {
  const plots = plotsOf(chart);
  const all = plots.flatMap((plot) => plot.children("ser").map((target) => ({ plot, target })));
  const orderOf = ({ target }: PlottedSeries) => target.child("order")?.number("val") ?? 0;
  return plots.length > 1 ? all.sort((a, b) => orderOf(a) - orderOf(b)) : all;
}

function typeOfPlot(plot: XmlElement): Chart["type"] {
  const usual = { barChart: "clustered", lineChart: "standard", areaChart: "standard" }[plot.name];
  const words = [plot.name, plot.child("barDir")?.get("val"), plot.child("grouping")?.get("val") ?? usual];
  return PLAIN_TYPES[words.filter(Boolean).join(" ")];
}

function typeOf(plots: readonly XmlElement[]): Chart["type"] {
  const types = plots.map(typeOfPlot);
  const [type, ...others] = new Set(
    types.some((one) => one !== "line") ? types.filter((one) => one !== "line") : types,
  );
  return plots.length === 1 || (others.length === 0 && canCombine(type)) ? type : undefined;
}

/** What turns a series' labels on: for the whole, and for each point that has its own. */
export function labelSwitches(series: XmlElement): XmlElement[] {
  const isFromCells = series.child("extLst")?.descendants("datalabelsRange").length;
  return series.child("dLbls")?.descendants(isFromCells ? "showDataLabelsRange" : "showVal") ?? [];
}

/** A series with no word on labels has those of its plot. */
export function isLabelled({ plot, target }: PlottedSeries): boolean {
  const own = target.child("dLbls");
  const fromCells = labelSwitches(target).findLast(({ name }) => name !== "showVal");
  return (fromCells ?? (own ?? plot.child("dLbls"))?.child("showVal"))?.flag("val", true) ?? false;
}

/** Of an axis or of labels. Empty if it is that of the cells. */
export function formatOf(owner: XmlElement | undefined): string {
  const format = owner?.child("numFmt");
  return format && !format.flag("sourceLinked") ? decodeText(format.get("formatCode") ?? "") : "";
}

const savedText = (holder: XmlElement | undefined): string =>
  (holder?.descendants("v") ?? []).map(({ text }) => decodeText(text)).join(" ");

function titleOf(owner: XmlElement | undefined, automatic: string): string {
  const title = owner?.child("title");
  const text = title?.child("tx");
  if (!text) return title ? automatic : "";
  const lines = text.descendants("p").map((line) => line.descendants("t").reduce((all, run) => all + run.text, ""));
  return lines.length > 0 ? decodeText(lines.join("\n")) : savedText(text);
}

/** A reference, or typed values as an array constant. */
function dataOf(holder: XmlElement | undefined): string | undefined {
  const [data] = holder?.children() ?? [];
  const reference = data?.child("f");
  if (reference || !data) return reference && shownFormula(decodeText(reference.text));
  const spell = ({ text }: XmlElement) => (data.name === "numLit" ? text : `"${text.replaceAll('"', '""')}"`);
  return `={${data.descendants("v").map(spell).join(",")}}`;
}

export function readSeries(series: XmlElement): Series {
  const text = series.child("tx");
  const name = text?.child("v") ? savedText(text) : dataOf(text);
  const categories = dataOf(series.child("cat") ?? series.child("xVal"));
  const values = dataOf(series.child("val") ?? series.child("yVal")) ?? "={}";
  return { ...(name && { name }), ...(categories && { categories }), values };
}

/** Waterfalls and the other kinds that came with Excel 2016 have a schema of their own, and give only their title. */
export function readChartPart(root: XmlElement): Omit<Chart, "kind" | "name"> {
  const chart = root.child("chart");
  if (!chart) return {};
  const plots = plotsOf(chart);
  const series = seriesOf(chart);
  const title = titleOf(chart, (series.length === 1 && savedText(series[0]?.target.child("tx"))) || "Chart Title");
  if (plots.length === 0) return { title };
  const [type, axes] = [typeOf(plots), axesOf(chart)];
  const axisSettings = AXES.flatMap(({ title, format }, index) => [
    [title, titleOf(axes[index], "Axis Title")],
    [format, formatOf(axes[index])],
  ]);
  return {
    ...PLAIN_CHART,
    ...(type && { type }),
    title,
    ...Object.fromEntries(axisSettings),
    series: series.map(({ target }) => readSeries(target)),
    ...(type && type !== "line" && { lineSeries: numbersWhere(series, ({ plot }) => plot.name === "lineChart") }),
    secondarySeries: numbersWhere(series, ({ plot }) => isSecondary(chart, plot)),
    labelledSeries: numbersWhere(series, isLabelled),
  };
}

/** Excel lets charts share a name, and an edit has to tell them apart. */
function unusedName(given: string, taken: readonly ChartFrame[]): string {
  let name = given;
  for (let number = 2; taken.some((other) => sameName(other.name, name)); number++) name = `${given} (${number})`;
  return name;
}

export function chartFrames(parts: Package, drawingPath: string): ChartFrame[] {
  const links = parts.related(drawingPath).filter(({ kind }) => kind.startsWith("chart"));
  const frames: ChartFrame[] = [];
  for (const item of links.length > 0 ? parts.xml(drawingPath).children() : []) {
    const [anchor = item] = anchorsIn(item);
    for (const frame of anchor.descendants("graphicFrame")) {
      const link = links.find(({ id }) => id === frame.descendants("chart")[0]?.relationshipId);
      const name = unusedName(decodeText(frame.descendants("cNvPr")[0]?.get("name") || "Chart"), frames);
      if (link) frames.push({ name, item, anchor, frame, link });
    }
  }
  return frames;
}

/** A chart's `source` is the path of its part. */
export function readCharts(parts: Package, sheetPath: string, sheet: Sheet): Chart[] {
  return parts
    .related(sheetPath, "drawing")
    .flatMap(({ path }) => chartFrames(parts, path))
    .map(({ name, anchor, link }) => ({
      kind: "chart",
      name,
      rect: anchoredRect(anchor, sheet),
      ...readChartPart(parts.xml(link.path)),
      source: link.path,
    }));
}
