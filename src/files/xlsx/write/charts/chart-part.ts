import {
  AXES,
  canCombine,
  GAPS,
  isWaterfall,
  needsLegend,
  WATERFALL,
  waterfallAmounts,
} from "../../../../workbook/charts.ts";
import type { Chart, Series } from "../../../../workbook/objects.ts";
import { sameData } from "../../../../workbook/same-data.ts";
import { ORDER } from "../../package/vocabulary.ts";
import { axesOf, isLabelled, isSecondary, plotsOf, readChartPart, readSeries, seriesOf } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";
import { combine, dropEmptyPlots } from "./combination.ts";
import { type ChartContext, filled, numberFormat, settings } from "./elements.ts";
import { followFormat, labelFromCells, refreshCellLabels, showLabels } from "./labels.ts";
import { type ChartType, newPlot, PLOTS, sidesOf } from "./plot.ts";
import { changeSeries, newSeries, paintSeries } from "./series.ts";

type Settings = Omit<Chart, "kind" | "name">;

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
function writeType(chart: XmlElement, type: ChartType, was: Settings, context: ChartContext): void {
  const [[name, values], plots] = [PLOTS[type], plotsOf(chart)];
  const bars = plots.filter((plot) => plot.name === "barChart");
  if (name !== "barChart" || bars.length === 0 || (plots.length > 1 && !(was.type && canCombine(type)))) {
    chart.remove(...chart.children().filter((child) => /^(view3D|floor|sideWall|backWall)$/.test(child.name)));
    chart.ensure("plotArea", ORDER.chart).setContent(newPlot(type, context));
    return;
  }
  for (const plot of bars) {
    for (const setting of ["barDir", "grouping", "overlap"])
      plot.ensure(setting, ORDER.plot).set({ val: values[setting] });
    // Excel repairs a stacked chart whose labels stand outside their bars.
    for (const position of plot.descendants("dLblPos"))
      if (position.get("val") === "outEnd" && values.grouping === "stacked") position.set({ val: "inEnd" });
  }
  for (const [index, val] of sidesOf(type).entries()) axesOf(chart)[index]?.child("axPos")?.set({ val });
}

/** Each series with the element that it continues: the one of the same values, or else the next that is left over. */
function pairSeries(chart: XmlElement, wanted: readonly Series[]) {
  const unused = seriesOf(chart);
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
  const placed = pairSeries(chart, wanted).map(({ series, old }) => {
    if (old) changeSeries(old.target, old.plot, series, context);
    return old ?? { plot: last, target: newSeries(last, series, ++highest, context) };
  });
  const orders = placed.map(({ target }) => numberIn(target, "order")).sort((a, b) => a - b);
  for (const plot of plots) plot.remove(...plot.children("ser"));
  for (const [index, { plot, target }] of placed.entries()) {
    plot.add(target, ORDER.plot).child("order")?.set({ val: orders[index] });
  }
}

function writeAxes(chart: XmlElement, wanted: Settings, old: Settings, context: ChartContext): void {
  for (const [index, { axis: role, title, format }] of AXES.entries()) {
    const [axis, text = "", code = ""] = [axesOf(chart)[index], wanted[title], wanted[format]];
    if (!axis) continue;
    if (text !== old[title]) writeTitle(axis, text, context);
    if (code === old[format]) continue;
    axis.remove(axis.child("numFmt"));
    axis.add(numberFormat(code), ORDER.axis);
    for (const series of seriesOf(chart))
      if (role === (isSecondary(chart, series.plot) ? "secondary" : "value"))
        followFormat(series, old[format] ?? "", code);
  }
}

/** An axis that takes the format of its cells keeps a copy, which LibreOffice goes by. */
function copyCellFormats(chart: XmlElement): void {
  const [first, second] = [false, true].map(
    (wanted) => seriesOf(chart).find(({ plot }) => isSecondary(chart, plot) === wanted)?.target,
  );
  const valuesOf = (series?: XmlElement) => series?.child("val") ?? series?.child("yVal");
  const sources = [first?.child("cat") ?? first?.child("xVal"), valuesOf(first), valuesOf(second)];
  for (const [index, axis] of axesOf(chart).entries()) {
    const [format, formatCode] = [axis?.child("numFmt"), sources[index]?.descendants("formatCode")[0]?.text];
    if (formatCode && format?.flag("sourceLinked")) format.set({ formatCode });
  }
}

function writeLabels(chart: XmlElement, wanted: Settings): void {
  for (const [index, series] of seriesOf(chart).entries()) {
    const isShown = wanted.labelledSeries?.includes(index + 1) ?? false;
    const format = isSecondary(chart, series.plot) ? wanted.secondaryFormat : wanted.valueFormat;
    if (isShown !== isLabelled(series)) showLabels(series, isShown, format ?? "");
  }
}

function writeWaterfall(chart: XmlElement, wanted: Settings, was: Settings, context: ChartContext): void {
  const [plotted, amounts] = [seriesOf(chart), waterfallAmounts(wanted)];
  if (!isWaterfall(was)) {
    for (const [index, { target, plot }] of plotted.entries()) {
      paintSeries(target, plot, WATERFALL[index]?.color, context);
      plot.child("gapWidth")?.set({ val: GAPS.waterfall });
    }
  }
  const carrier = plotted.at(-1)?.target;
  if (carrier && amounts && !sameData(amounts, waterfallAmounts(was))) labelFromCells(carrier, amounts, context);
}

/** Changes only what differs from the chart that the part holds. */
export function changeChartPart(root: XmlElement, given: Chart, context: ChartContext): void {
  const chart = root.ensure("chart", []);
  const was = readChartPart(root);
  const wanted = { ...was, ...given };
  const { type, series, title } = wanted;
  const grouping = (one: Settings) => [one.lineSeries ?? [], one.secondarySeries ?? []];
  // In a chart that is all lines or has none, the others join them and all keep their colours.
  const isRegrouped = was.type === "line" ? wanted.lineSeries?.length : type === "line" && was.lineSeries?.length;
  if (type && type !== was.type && !isRegrouped) writeType(chart, type, was, context);
  if (series && !sameData(series, readChartPart(root).series)) writeSeries(chart, series, context);
  const plotted = readChartPart(root);
  if (type && canCombine(type) && (type !== plotted.type || !sameData(grouping(wanted), grouping(plotted))))
    combine(chart, type, wanted, context);
  if (!sameData(series, was.series)) dropEmptyPlots(chart);
  if (isWaterfall(wanted)) writeWaterfall(chart, wanted, was, context);
  if (needsLegend(wanted) && !needsLegend(was) && !chart.child("legend")) {
    chart.add(element("legend", {}, settings({ legendPos: "b", overlay: false })), ORDER.chart);
  }
  const old = readChartPart(root);
  if (title !== undefined && title !== old.title) writeTitle(chart, title, context);
  writeAxes(chart, wanted, old, context);
  writeLabels(chart, wanted);
  const plotting = (one: Settings) => [one.type, one.series, grouping(one), AXES.map(({ format }) => one[format])];
  if (!sameData(plotting(wanted), plotting(was))) copyCellFormats(chart);
  if (isWaterfall(wanted)) refreshCellLabels(root, context);
}

/** A chart of no type yet, for `changeChartPart` to fill. */
export function blankChartPart(namespace: string, context: ChartContext): XmlElement {
  return element("c:chartSpace", { "xmlns:c": namespace }, [
    ...settings({ date1904: context.snapshot.date1904, roundedCorners: false }),
    element("chart", {}, settings({ autoTitleDeleted: true, plotVisOnly: true, dispBlanksAs: "gap" })),
    filled("FFFFFF", context),
  ]);
}
