import { GAPS, isRound } from "../../../../workbook/charts.ts";
import type { Chart } from "../../../../workbook/objects.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { type ChartContext, numberFormat, settings, stroked } from "./elements.ts";

export type ChartType = NonNullable<Chart["type"]>;

const [CATEGORY_AXIS, VALUE_AXIS] = [500_000_001, 500_000_002];
const GRID_COLOR = "D9D9D9";
const HAIRLINE = 9525;

const bars = (barDir: string, grouping: string, overlap: number) =>
  ["barChart", { barDir, grouping, varyColors: false, gapWidth: GAPS.usual, overlap }] as const;

/** The element of each type and its settings, in the schema's order. */
export const PLOTS: Readonly<Record<ChartType, readonly [string, Parameters<typeof settings>[0]]>> = {
  column: bars("col", "clustered", 0),
  stackedColumn: bars("col", "stacked", 100),
  bar: bars("bar", "clustered", 0),
  stackedBar: bars("bar", "stacked", 100),
  line: ["lineChart", { grouping: "standard", varyColors: false, marker: true }],
  area: ["areaChart", { grouping: "standard", varyColors: false }],
  pie: ["pieChart", { varyColors: true, firstSliceAng: 0 }],
  doughnut: ["doughnutChart", { varyColors: true, firstSliceAng: 0, holeSize: 55 }],
  scatter: ["scatterChart", { scatterStyle: "lineMarker", varyColors: false }],
};

/** The sides on which the category axis and the value axis stand. */
export const sidesOf = (type: ChartType): [string, string] =>
  PLOTS[type][1].barDir === "bar" ? ["l", "b"] : ["b", "l"];

interface AxisPlace {
  readonly axId: number;
  readonly crossAx: number;
  readonly axPos: string;
}

/** One on the right is a second value axis. */
export function newAxis(name: string, place: AxisPlace, crossBetween: string, context: ChartContext): XmlElement {
  const { axId, crossAx, axPos } = place;
  const [hasGrid, isSecond] = [axId === VALUE_AXIS, axPos === "r"];
  return element(name, {}, [
    ...settings({ axId }),
    element("scaling", {}, settings({ orientation: "minMax" })),
    ...settings({ delete: false, axPos }),
    ...(hasGrid ? [element("majorGridlines", {}, [stroked(GRID_COLOR, HAIRLINE, context)])] : []),
    numberFormat(""),
    // Low labels stay clear of negative values.
    ...settings({ majorTickMark: "none", minorTickMark: "none", tickLblPos: isSecond ? "nextTo" : "low" }),
    stroked(hasGrid || isSecond ? undefined : GRID_COLOR, HAIRLINE, context),
    ...settings({ crossAx, crosses: isSecond ? "max" : "autoZero" }),
    ...settings(
      name === "valAx" ? { crossBetween } : { auto: true, lblAlgn: "ctr", lblOffset: 100, noMultiLvlLbl: false },
    ),
  ]);
}

/** The content of a plot area of this type, with no series yet. */
export function newPlot(type: ChartType, context: ChartContext): XmlElement[] {
  const [name, values] = PLOTS[type];
  if (isRound(type)) return [element("layout"), element(name, {}, settings(values))];
  const [categorySide, valueSide] = sidesOf(type);
  const crossing = type === "area" || type === "scatter" ? "midCat" : "between";
  return [
    element("layout"),
    element(name, {}, [...settings(values), ...settings({ axId: CATEGORY_AXIS }), ...settings({ axId: VALUE_AXIS })]),
    newAxis(
      type === "scatter" ? "valAx" : "catAx",
      { axId: CATEGORY_AXIS, crossAx: VALUE_AXIS, axPos: categorySide },
      crossing,
      context,
    ),
    newAxis("valAx", { axId: VALUE_AXIS, crossAx: CATEGORY_AXIS, axPos: valueSide }, crossing, context),
  ];
}
