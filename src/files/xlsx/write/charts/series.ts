import { type Area, parseArea } from "../../../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../../../formula/rect.ts";
import { cellsIn } from "../../../../workbook/cells.ts";
import { displayText } from "../../../../workbook/display.ts";
import type { Series } from "../../../../workbook/objects.ts";
import { findSheet, type Snapshot } from "../../../../workbook/snapshot.ts";
import { ORDER } from "../../package/vocabulary.ts";
import { readSeries } from "../../read/charts.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";
import { type ChartContext, filled, settings, stroked } from "./elements.ts";

const LINE_WIDTH = 28_575;
const CONSTANT = /"((?:[^"]|"")*)"|[^{},;=]+/g;

const point = (idx: number, text: string): XmlElement => element("pt", { idx }, [element("v", {}, encodeText(text))]);

function constantData(formula: string): XmlElement {
  const items = [...formula.matchAll(CONSTANT)];
  const points = items.map(([number, text], index) => point(index, text?.replaceAll('""', '"') ?? number));
  return element(formula.includes('"') ? "strLit" : "numLit", {}, [...settings({ ptCount: items.length }), ...points]);
}

function filledCells(area: Area | undefined, snapshot: Snapshot) {
  const sheet = area && findSheet(snapshot, area.sheet);
  if (!sheet) return [];
  return [...cellsIn(sheet, area)]
    .filter(({ cell }) => cell.value !== null)
    .map(({ row, column, cell }) => ({ ...cell, index: (row - area.top) * widthOf(area) + column - area.left }));
}

/** The cells as they are shown. */
export const shownPoints = (area: Area | undefined, { snapshot }: ChartContext): XmlElement[] =>
  filledCells(area, snapshot).map(({ index, value, style }) =>
    point(index, displayText(value, style?.numberFormat, snapshot.date1904)),
  );

/** A reference with a copy of its cells, which previews draw from. Labels are numbers only if all of them are. */
function dataOf(formula: string, role: "name" | "categories" | "values", context: ChartContext): XmlElement {
  if (formula.startsWith("={")) return constantData(formula);
  const [reference, area] = [element("f", {}, encodeText(formula.slice(1))), parseArea(formula.slice(1))];
  if (role === "categories" && area && heightOf(area) > 1 && widthOf(area) > 1)
    return element("multiLvlStrRef", {}, [reference]);
  const cells = filledCells(area, context.snapshot);
  const numbers = cells.filter(({ value }) => typeof value === "number");
  const isNumeric = role === "values" || (role === "categories" && numbers.length === cells.length);
  const count = settings({ ptCount: area ? sizeOf(area) : 0 });
  const cache = isNumeric
    ? element("numCache", {}, [
        element("formatCode", {}, encodeText(numbers[0]?.style?.numberFormat ?? "General")),
        ...count,
        ...numbers.map(({ index, value }) => point(index, String(value))),
      ])
    : element("strCache", {}, [...count, ...shownPoints(area, context)]);
  return element(isNumeric ? "numRef" : "strRef", {}, area ? [reference, cache] : [reference]);
}

/** Writes only the name, categories or values that differ. */
export function changeSeries(target: XmlElement, plot: XmlElement, series: Series, context: ChartContext): void {
  const old = readSeries(target);
  const hasPairs = /^(scatter|bubble)/.test(plot.name);
  const holders = { name: "tx", categories: hasPairs ? "xVal" : "cat", values: hasPairs ? "yVal" : "val" };
  for (const role of ["name", "categories", "values"] as const) {
    const text = series[role];
    if (text === old[role]) continue;
    target.remove(target.child(holders[role]));
    if (!text) continue;
    const isPlain = role === "name" && !/^=[^{]/.test(text);
    const data = isPlain ? element("v", {}, encodeText(text)) : dataOf(text, role, context);
    target.add(element(holders[role], {}, [data]), ORDER.series);
  }
}

function slices(values: string, context: ChartContext): XmlElement[] {
  const cells = filledCells(parseArea(values.slice(1)), context.snapshot);
  return cells.map(({ index }) =>
    element("dPt", {}, [...settings({ idx: index, bubble3D: false }), filled(context.colorOf(index), context)]),
  );
}

/** Every default is spelled out, since programs disagree on what a missing setting means. */
function looksIn(plot: XmlElement, values: string, color: string | undefined, context: ChartContext): XmlElement[] {
  if (/^(pie|doughnut)/.test(plot.name)) return slices(values, context);
  if (plot.name === "lineChart") {
    return [
      stroked(color, LINE_WIDTH, context),
      element("marker", {}, settings({ symbol: "none" })),
      ...settings({ smooth: false }),
    ];
  }
  if (plot.name === "scatterChart") {
    const marker = element("marker", {}, [...settings({ symbol: "circle", size: 6 }), filled(color, context)]);
    return [stroked(undefined, LINE_WIDTH, context), marker, ...settings({ smooth: false })];
  }
  return [filled(color, context), ...(plot.name === "barChart" ? settings({ invertIfNegative: false }) : [])];
}

/** `index` is one that no other series of the chart has. */
export function newSeries(plot: XmlElement, series: Series, index: number, context: ChartContext): XmlElement {
  const target = element("ser", {}, [
    ...settings({ idx: index, order: index }),
    ...looksIn(plot, series.values, context.colorOf(index), context),
  ]);
  changeSeries(target, plot, series, context);
  return target;
}

const LOOKS = /^(spPr|invertIfNegative|pictureOptions|marker|dPt|smooth|shape)$/;

/** Without a colour it is unseen. */
export function paintSeries(
  target: XmlElement,
  plot: XmlElement,
  color: string | undefined,
  context: ChartContext,
): void {
  target.remove(...target.children().filter(({ name }) => LOOKS.test(name)));
  for (const look of looksIn(plot, readSeries(target).values, color, context)) target.add(look, ORDER.series);
}

/** Gives it the looks of another kind of plot, in its own colour. */
export function restyleSeries(target: XmlElement, plot: XmlElement, index: number, context: ChartContext): void {
  const fillOf = () => target.child("spPr")?.descendants("solidFill")[0];
  const color = fillOf()?.children();
  paintSeries(target, plot, context.colorOf(index), context);
  if (color) fillOf()?.setContent(color);
}
