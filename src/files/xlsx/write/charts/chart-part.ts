import type { Chart, Series } from "../../../../workbook/objects.ts";
import { sameData } from "../../../../workbook/same-data.ts";
import { ORDER } from "../../package/vocabulary.ts";
import { axesOf, plotsOf, readChartPart, readSeries } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";
import { type ChartContext, filled, settings } from "./elements.ts";
import { type ChartType, isRound, newPlot, PLOTS, sidesOf } from "./plot.ts";
import { changeSeries, newSeries } from "./series.ts";

/** In hundredths of a point. */
const [TITLE_SIZE, AXIS_TITLE_SIZE] = [1400, 1000];

/** The new text takes the font of the old. */
function writeTitle(owner: XmlElement, text: string, context: ChartContext): void {
  const isChart = owner.name === "chart";
  if (isChart && owner.child("autoTitleDeleted")) owner.child("autoTitleDeleted")?.set({ val: !text });
  else if (isChart && plotsOf(owner).length > 0) owner.add(element("autoTitleDeleted", { val: !text }), ORDER.chart);
  if (!text) {
    owner.remove(owner.child("title"));
    return;
  }
  const title =
    owner.child("title") ??
    owner.add(element("title", {}, settings({ overlay: false })), isChart ? ORDER.chart : ORDER.axis);
  const old = (name: string) => title.descendants(name)[0]?.clone();
  const usualFont = element("a:defRPr", { sz: isChart ? TITLE_SIZE : AXIS_TITLE_SIZE, b: false });
  const lines = text.split("\n").map((line) => {
    const run = element("a:r", {}, [old("rPr") ?? element("a:rPr"), element("a:t", {}, encodeText(line))]);
    return element("a:p", {}, [old("pPr") ?? element("a:pPr", {}, [usualFont]), run]);
  });
  const rich = element("rich", context.drawing, [old("bodyPr") ?? element("a:bodyPr"), ...lines]);
  title.ensure("tx", ORDER.title).setContent([rich]);
}

/** Bars of another direction or stacking keep their looks. Any other change of type starts the plot afresh. */
function writeType(chart: XmlElement, type: ChartType, context: ChartContext): void {
  const [[name, values], [plot, ...others]] = [PLOTS[type], plotsOf(chart)];
  if (name !== "barChart" || plot?.name !== name || others.length > 0) {
    chart.remove(...chart.children().filter((child) => /^(view3D|floor|sideWall|backWall)$/.test(child.name)));
    chart.ensure("plotArea", ORDER.chart).setContent(newPlot(type, context));
    return;
  }
  for (const setting of ["barDir", "grouping", "overlap"])
    plot.ensure(setting, ORDER.plot).set({ val: values[setting] });
  for (const [index, axis] of axesOf(chart).entries()) axis?.child("axPos")?.set({ val: sidesOf(type)[index] });
  // Excel repairs a stacked chart whose labels stand outside their bars.
  for (const position of plot.descendants("dLblPos"))
    if (position.get("val") === "outEnd") position.set({ val: "inEnd" });
}

/** Each series with the element that it continues: the one of the same values, or else the next that is left over. */
function pairSeries(plots: readonly XmlElement[], wanted: readonly Series[]) {
  const unused = plots.flatMap((plot) => plot.children("ser").map((target) => ({ plot, target })));
  const same = wanted.map(({ values }) => {
    const index = unused.findIndex(({ target }) => readSeries(target).values === values);
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  });
  return wanted.map((series, index) => ({ series, old: same[index] ?? unused.shift() }));
}

function writeSeries(chart: XmlElement, wanted: readonly Series[], context: ChartContext): void {
  const plots = plotsOf(chart);
  const last = plots.at(-1);
  if (!last) return;
  const numberIn = (series: XmlElement, name: string) => series.child(name)?.number("val") ?? 0;
  const taken = chart.descendants("ser").flatMap((one) => [numberIn(one, "idx"), numberIn(one, "order")]);
  let highest = Math.max(-1, ...taken);
  const placed = pairSeries(plots, wanted).map(({ series, old }) => {
    if (old) changeSeries(old.target, old.plot, series, context);
    return old ?? { plot: last, target: newSeries(last, series, ++highest, context) };
  });
  const orders = placed.map(({ target }) => numberIn(target, "order")).sort((a, b) => a - b);
  for (const plot of plots) plot.remove(...plot.children("ser"));
  for (const [index, { plot, target }] of placed.entries()) {
    plot.add(target, ORDER.plot).child("order")?.set({ val: orders[index] });
  }
}

/** Changes only what differs from the chart that the part holds. */
export function changeChartPart(root: XmlElement, wanted: Chart, context: ChartContext): void {
  const chart = root.ensure("chart", []);
  const was = readChartPart(root);
  const { type, series, title, categoryTitle, valueTitle } = { ...was, ...wanted };
  if (type && type !== was.type) writeType(chart, type, context);
  const old = readChartPart(root);
  if (series && !sameData(series, old.series)) writeSeries(chart, series, context);
  const needsLegend = (one: Pick<Chart, "type" | "series">) => isRound(one.type) || (one.series?.length ?? 0) > 1;
  if (needsLegend({ type, series }) && !needsLegend(was) && !chart.child("legend")) {
    chart.add(element("legend", {}, settings({ legendPos: "b", overlay: false })), ORDER.chart);
  }
  if (title !== undefined && title !== readChartPart(root).title) writeTitle(chart, title, context);
  const [categoryAxis, valueAxis] = axesOf(chart);
  if (categoryAxis && categoryTitle !== old.categoryTitle) writeTitle(categoryAxis, categoryTitle ?? "", context);
  if (valueAxis && valueTitle !== old.valueTitle) writeTitle(valueAxis, valueTitle ?? "", context);
}

/** A chart of no type yet, for `changeChartPart` to fill. */
export function blankChartPart(namespace: string, context: ChartContext): XmlElement {
  return element("c:chartSpace", { "xmlns:c": namespace }, [
    ...settings({ date1904: context.snapshot.date1904, roundedCorners: false }),
    element("chart", {}, settings({ autoTitleDeleted: true, plotVisOnly: true, dispBlanksAs: "gap" })),
    filled("FFFFFF", context),
  ]);
}
