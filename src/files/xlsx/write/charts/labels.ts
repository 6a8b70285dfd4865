import { range } from "es-toolkit";
import { type Area, anchoredFormula, parseArea } from "../../../../formula/address.ts";
import { sizeOf } from "../../../../formula/rect.ts";
import { ORDER } from "../../package/vocabulary.ts";
import { formatOf, labelSwitches, type PlottedSeries } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { type ChartContext, numberFormat, settings } from "./elements.ts";
import { shownPoints } from "./series.ts";

const EXCEL_2013 = { "xmlns:c15": "http://schemas.microsoft.com/office/drawing/2012/chart" };
const LABEL_EXTENSION = "{CE6537A1-D6FC-4f65-9D91-7224C49458BB}";
const RANGE_EXTENSION = "{02D57815-91ED-43cb-92C2-25804820EDAC}";

const extension = (uri: string, content: XmlElement[]) =>
  element("extLst", {}, [element("ext", { uri, ...EXCEL_2013 }, content)]);

const showing = (showVal: boolean) =>
  settings({
    showLegendKey: false,
    showVal,
    showCatName: false,
    showSerName: false,
    showPercent: false,
    showBubbleSize: false,
  });

/** Excel repairs a chart whose labels stand where its type has no place, so most are left where they fall. */
export function labelPosition(plot: XmlElement): XmlElement[] {
  if (/^(line|scatter)Chart/.test(plot.name)) return settings({ dLblPos: "t" });
  const isClustered = plot.name === "barChart" && plot.child("grouping")?.get("val") === "clustered";
  return isClustered ? settings({ dLblPos: "outEnd" }) : [];
}

/** Labels that are switched off keep their looks. New ones have the number format of their axis. */
export function showLabels({ plot, target }: PlottedSeries, isShown: boolean, format: string): void {
  const switches = labelSwitches(target);
  for (const one of switches) one.set({ val: isShown });
  if (switches.some((one) => target.child("dLbls")?.children().includes(one) || one.name !== "showVal")) return;
  target.remove(target.child("dLbls"));
  target.add(element("dLbls", {}, [numberFormat(format), ...labelPosition(plot), ...showing(isShown)]), ORDER.series);
}

/** Labels in the format of their axis follow it. Those with one of their own keep that. */
export function followFormat({ target }: PlottedSeries, old: string, format: string): void {
  const labels = target.child("dLbls");
  if (!labels?.child("numFmt") || formatOf(labels) !== old) return;
  labels.remove(labels.child("numFmt"));
  labels.add(numberFormat(format), ORDER.labels);
}

function cellLabel(idx: number, { drawing }: ChartContext): XmlElement {
  const id = `{C0550F00-0000-4000-8000-${String(idx).padStart(12, "0")}}`;
  const field = element("a:fld", { id, type: "CELLRANGE" }, [element("a:rPr"), element("a:t", {}, "[CELLRANGE]")]);
  const text = element("rich", drawing, [element("a:bodyPr"), element("a:p", {}, [field])]);
  return element("dLbl", {}, [
    ...settings({ idx }),
    element("tx", {}, [text]),
    ...settings({ dLblPos: "t" }),
    ...showing(false),
    extension(LABEL_EXTENSION, [element("c15:dlblFieldTable"), element("c15:showDataLabelsRange", { val: true })]),
  ]);
}

/** Labels a line with what other cells show, as Excel's "Value From Cells" does. */
export function labelFromCells(target: XmlElement, cells: Area, context: ChartContext): void {
  target.remove(target.child("dLbls"), target.child("extLst"));
  const labels = element("dLbls", {}, [
    ...range(sizeOf(cells)).map((index) => cellLabel(index, context)),
    ...settings({ dLblPos: "t" }),
    ...showing(false),
    extension(LABEL_EXTENSION, [element("c15:showDataLabelsRange", { val: true })]),
  ]);
  const source = element("c15:datalabelsRange", {}, [
    element("c15:f", {}, anchoredFormula(cells).slice(1)),
    element("c15:dlblRangeCache"),
  ]);
  target.add(labels, ORDER.series);
  target.add(extension(RANGE_EXTENSION, [source]), ORDER.series);
}

/** LibreOffice draws the bars from the cells, and such labels from their saved copy. */
export function refreshCellLabels(root: XmlElement, context: ChartContext): void {
  for (const source of root.descendants("datalabelsRange")) {
    const [area, cache] = [parseArea(source.child("f")?.text ?? ""), source.child("dlblRangeCache")];
    if (!area || !cache) continue;
    const points = [...settings({ ptCount: sizeOf(area) }), ...shownPoints(area, context)];
    const texts = (list: XmlElement[]) => list.map((point) => point.child("v")?.text).join("\n");
    // They belong to the chart's namespace, and not to that of the extension around them.
    if (texts(points) !== texts(cache.children())) cache.setContent(points.map((point) => point.withPrefixOf(root)));
  }
}
