import { BasicPlatform, type ChartConfiguration, Chart as ChartJs, type ChartType, registerables } from "chart.js";
import { displayText } from "../../workbook/display.ts";
import type { Chart } from "../../workbook/objects.ts";
import type { Surface } from "../surface.ts";
import type { Measures, Plot } from "./plot.ts";

ChartJs.register(...registerables);

/** Office's accents, then their darker shades. */
const PALETTE = "#4472C4 #ED7D31 #A5A5A5 #FFC000 #5B9BD5 #70AD47 #264478 #9E480E #636363 #997300 #255E91 #43682B".split(
  " ",
);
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
const isRound = (type: Plot["type"]) => type === "pie" || type === "doughnut";
const titled = (text: string | undefined, size: number) => ({
  display: !!text,
  text,
  font: { size, weight: "normal" as const },
});

function datasetsOf({ type, series }: Plot): ChartConfiguration["data"]["datasets"] {
  return (type === "pie" ? series.slice(0, 1) : series).map(({ name, x, y }, index) => {
    if (isRound(type)) {
      const data = y.numbers.map((number) => Math.abs(number ?? 0));
      return { label: name, data, backgroundColor: data.map((_, slice) => colorOf(slice)) };
    }
    const points = y.numbers.flatMap((number, point) => {
      const along = x.numbers[point];
      return number === null || typeof along !== "number" ? [] : [{ x: along, y: number }];
    });
    return {
      label: name,
      data: type === "scatter" ? points : [...y.numbers],
      backgroundColor: colorOf(index),
      borderColor: colorOf(index),
      fill: type === "area",
      pointRadius: type === "scatter" ? 3 : 0,
      // Later series lie over earlier ones.
      ...(KINDS[type] === "line" && { order: -index, borderJoinStyle: "round" }),
    };
  });
}

function scalesOf({ type, series: [first] }: Plot, chart: Chart, date1904: boolean) {
  const numeric = (measures: Measures | undefined) => ({
    ticks: { callback: (tick: number | string) => displayText(Number(tick), measures?.numberFormat, date1904).trim() },
  });
  const stacked = type === "stackedColumn" || type === "stackedBar";
  const values = { stacked, title: titled(chart.valueTitle, 12), ...numeric(first?.y) };
  const along = type === "scatter" ? numeric(first?.x) : { grid: { display: false } };
  const categories = { stacked, title: titled(chart.categoryTitle, 12), ...along };
  // Excel's bar charts put the first category at the bottom.
  return type === "bar" || type === "stackedBar"
    ? { indexAxis: "y" as const, scales: { x: values, y: { ...categories, reverse: true } } }
    : { scales: { x: categories, y: values } };
}

/** Paints over the whole surface at twice its size. The picture lasts only until `use` returns. */
export function paintPlot(surface: Surface, plot: Plot, chart: Chart, date1904: boolean, use: () => void): void {
  ChartJs.defaults.font.family = `Calibri, ${surface.fallbacks(FONT)}`;
  ChartJs.defaults.color = "#404040";
  const drawn = new ChartJs(surface.canvas, {
    type: KINDS[plot.type],
    platform: BasicPlatform,
    data: { labels: [...plot.categories], datasets: datasetsOf(plot) },
    options: {
      responsive: false,
      animation: false,
      events: [],
      devicePixelRatio: 2,
      layout: { padding: 8 },
      ...(!isRound(plot.type) && scalesOf(plot, chart, date1904)),
      plugins: {
        title: titled(chart.title, 17),
        legend: { position: "bottom", reverse: KINDS[plot.type] === "line", labels: { boxWidth: 10, boxHeight: 10 } },
      },
    },
  });
  use();
  drawn.destroy();
}
