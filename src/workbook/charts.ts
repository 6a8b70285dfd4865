import { type Area, parseArea } from "../formula/address.ts";
import { heightOf, widthOf } from "../formula/rect.ts";
import type { Chart } from "./objects.ts";

/** Where a chart keeps the title and the number format of each axis. */
export const AXES = [
  { axis: "category", title: "categoryTitle", format: "categoryFormat" },
  { axis: "value", title: "valueTitle", format: "valueFormat" },
  { axis: "secondary", title: "secondaryTitle", format: "secondaryFormat" },
] as const;

/** The settings that list series by their numbers. */
export const SERIES_LISTS = ["lineSeries", "secondarySeries", "labelledSeries"] as const;

/** Every setting, as it is until someone chooses. */
export const PLAIN_CHART = {
  title: "",
  categoryTitle: "",
  valueTitle: "",
  secondaryTitle: "",
  categoryFormat: "",
  valueFormat: "",
  secondaryFormat: "",
  lineSeries: [],
  secondarySeries: [],
  labelledSeries: [],
} as const satisfies Partial<Chart>;

export const isRound = (type: Chart["type"]): boolean => type === "pie" || type === "doughnut";

/** Whether some of its series can be lines, or stand on a second axis. */
export const canCombine = (type: Chart["type"]): boolean =>
  type === "column" || type === "stackedColumn" || type === "area" || type === "line";

export const numbersWhere = <Item>(items: readonly Item[], test: (item: Item) => boolean): number[] =>
  items.flatMap((item, index) => (test(item) ? index + 1 : []));

/** The gaps between columns, in percent of their width. Those on a second axis stand in front, so they are thinner. */
export const GAPS = { usual: 80, secondary: 350, waterfall: 40 };

const [TOTAL, INCREASE, DECREASE] = ["44546A", "4E9A5B", "C9504A"];

/**
 * A waterfall is stacked columns on an unseen base, and an unseen line that carries the labels. Excel's own kind has
 * totals that no add-in can set, and other programs do not draw it. Columns stack away from zero, so a step that crosses
 * zero is two pieces.
 */
export const WATERFALL: readonly { readonly name: string; readonly color?: string }[] = [
  { name: "Base" },
  { name: "Total", color: TOTAL },
  { name: "Increase", color: INCREASE },
  { name: "Increase below 0", color: INCREASE },
  { name: "Decrease", color: DECREASE },
  { name: "Decrease below 0", color: DECREASE },
  { name: "Label height" },
];

export const isWaterfall = ({ series }: Pick<Chart, "series">): boolean =>
  series?.length === WATERFALL.length && series.every(({ name }, index) => name === WATERFALL[index]?.name);

/** What a waterfall's labels show: the line of cells after its categories. Absent for any other chart. */
export function waterfallAmounts(chart: Pick<Chart, "series">): Area | undefined {
  const names = isWaterfall(chart) ? parseArea(chart.series?.[0]?.categories?.slice(1) ?? "") : undefined;
  if (!names) return undefined;
  return widthOf(names) > heightOf(names)
    ? { ...names, top: names.top + 1, bottom: names.bottom + 1 }
    : { ...names, left: names.left + 1, right: names.right + 1 };
}

export const needsLegend = (chart: Pick<Chart, "type" | "series">): boolean =>
  isRound(chart.type) || ((chart.series?.length ?? 0) > 1 && !isWaterfall(chart));
