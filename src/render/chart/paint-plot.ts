import { BasicPlatform, type ChartConfiguration, Chart as ChartJs, type ChartType, registerables } from "chart.js";
import { GAPS, isRound, isWaterfall, WATERFALL } from "../../workbook/charts.ts";
import { displayText } from "../../workbook/display.ts";
import type { Chart } from "../../workbook/objects.ts";
import type { Surface } from "../surface.ts";
import { dataLabels } from "./paint-values.ts";
import type { Measures, Plot } from "./plot.ts";

ChartJs.register(...registerables);

/** Office's accents, then their darker shades. */
const PALETTE = "#4472C4 #ED7D31 #A5A5A5 #FFC000 #5B9BD5 #70AD47 #264478 #9E480E #636363 #997300 #255E91 #43682B".split(
  " ",
);
/** More than the series that a chart can have. */
const LAYER = 1000;
const FONT = { name: "Calibri", size: 10, bold: false, italic: false };

const KINDS: Record<Plot["type"], ChartType> = {
  column: "bar",
  stackedColumn: "bar",
  bar: "bar",
  stackedBar: "bar",
  line: "line",
  area: "line",
  pie: "pie",
  doughnut: "doughnut",
  scatter: "scatter",
};

const colorOf = (index: number) => PALETTE[index % PALETTE.length];
const titled = (text: string | undefined, size: number) => ({
  display: !!text,
  text,
  font: { size, weight: "normal" as const },
});

function datasetsOf(plot: Plot, chart: Chart): ChartConfiguration["data"]["datasets"] {
  const roles = isWaterfall(chart) ? WATERFALL : undefined;
  return (plot.type === "pie" ? plot.series.slice(0, 1) : plot.series).map(
    ({ name, type, isSecondary, x, y }, index) => {
      if (isRound(type)) {
        const data = y.numbers.map((number) => Math.abs(number ?? 0));
        return { label: name, data, backgroundColor: data.map((_, slice) => colorOf(slice)) };
      }
      // A gap keeps its place, so that each label finds its point.
      const points = y.numbers.map((number, point) => ({ x: x.numbers[point] ?? Number.NaN, y: number ?? Number.NaN }));
      const color = roles ? `#${roles[index]?.color ?? "00000000"}` : colorOf(index);
      const gap = roles ? GAPS.waterfall : isSecondary ? GAPS.secondary : undefined;
      return {
        type: KINDS[type],
        label: name,
        data: type === "scatter" ? points : [...y.numbers],
        backgroundColor: color,
        borderColor: color,
        fill: type === "area",
        pointRadius: type === "scatter" ? 3 : 0,
        // Later series lie over earlier ones, lines over the rest, and the second axis over the first.
        order: -(KINDS[type] === "line" ? index : 0) - (type === "line" ? LAYER : 0) - (isSecondary ? 2 * LAYER : 0),
        borderJoinStyle: "round",
        ...(type !== plot.type && { stack: `line ${index}` }),
        ...(isSecondary && { yAxisID: "y2", grouped: false }),
        ...(gap && { categoryPercentage: 100 / (100 + gap), barPercentage: 1 }),
      };
    },
  );
}

function scalesOf({ type, series }: Plot, chart: Chart, date1904: boolean) {
  const numeric = (measures: Measures | undefined) => ({
    ticks: { callback: (tick: number | string) => displayText(Number(tick), measures?.numberFormat, date1904).trim() },
  });
  const [first, second] = [false, true].map((wanted) => series.find(({ isSecondary }) => isSecondary === wanted));
  const stacked = type === "stackedColumn" || type === "stackedBar";
  // Labels need room beyond the longest bar.
  const both = { stacked, grace: series.some(({ labels }) => labels) ? "8%" : 0 };
  const values = { ...both, title: titled(chart.valueTitle, 12), ...numeric(first?.y) };
  const along =
    type === "scatter"
      ? numeric(first?.x)
      : { grid: { display: false }, ...(KINDS[type] === "bar" && { offset: true }) };
  const categories = { stacked, title: titled(chart.categoryTitle, 12), ...along };
  // Excel's bar charts put the first category at the bottom.
  if (type === "bar" || type === "stackedBar")
    return { indexAxis: "y" as const, scales: { x: values, y: { ...categories, reverse: true } } };
  const secondary = second && {
    y2: {
      ...both,
      position: "right" as const,
      grid: { display: false },
      title: titled(chart.secondaryTitle, 12),
      ...numeric(second.y),
    },
  };
  return { scales: { x: categories, y: values, ...secondary } };
}

/** Paints over the whole surface at twice its size. The picture lasts only until `use` returns. */
export function paintPlot(surface: Surface, plot: Plot, chart: Chart, date1904: boolean, use: () => void): void {
  ChartJs.defaults.font.family = `Calibri, ${surface.fallbacks(FONT)}`;
  ChartJs.defaults.color = "#404040";
  const drawn = new ChartJs(surface.canvas, {
    type: KINDS[plot.type],
    platform: BasicPlatform,
    data: { labels: [...plot.categories], datasets: datasetsOf(plot, chart) },
    plugins: [dataLabels(plot, ChartJs.defaults.font.family)],
    options: {
      responsive: false,
      animation: false,
      events: [],
      devicePixelRatio: 2,
      layout: { padding: 8 },
      ...(!isRound(plot.type) && scalesOf(plot, chart, date1904)),
      plugins: {
        title: titled(chart.title, 17),
        legend: {
          display: !isWaterfall(chart),
          position: "bottom",
          labels: { boxWidth: 10, boxHeight: 10, sort: (a, b) => (a.datasetIndex ?? 0) - (b.datasetIndex ?? 0) },
        },
      },
    },
  });
  use();
  drawn.destroy();
}
