import { sameName } from "../../../formula/address.ts";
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

/** The category axis and the value axis of the first plot. A pie has neither. */
export function axesOf(chart: XmlElement): (XmlElement | undefined)[] {
  const axes = (chart.child("plotArea")?.children() ?? []).filter(({ name }) => name.endsWith("Ax"));
  return (plotsOf(chart)[0]?.children("axId") ?? []).map((id) =>
    axes.find((axis) => axis.child("axId")?.get("val") === id.get("val")),
  );
}

function typeOf([plot, ...others]: readonly XmlElement[]): Chart["type"] {
  if (!plot || others.length > 0) return undefined;
  const usual = { barChart: "clustered", lineChart: "standard", areaChart: "standard" }[plot.name];
  const words = [plot.name, plot.child("barDir")?.get("val"), plot.child("grouping")?.get("val") ?? usual];
  return PLAIN_TYPES[words.filter(Boolean).join(" ")];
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
  if (reference || !data) return reference && shownFormula(reference.text);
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
  const series = plots.flatMap((plot) => plot.children("ser"));
  const title = titleOf(chart, (series.length === 1 && savedText(series[0]?.child("tx"))) || "Chart Title");
  if (plots.length === 0) return { title };
  const [type, [categoryAxis, valueAxis]] = [typeOf(plots), axesOf(chart)];
  return {
    ...(type && { type }),
    title,
    categoryTitle: titleOf(categoryAxis, "Axis Title"),
    valueTitle: titleOf(valueAxis, "Axis Title"),
    series: series.map(readSeries),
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
