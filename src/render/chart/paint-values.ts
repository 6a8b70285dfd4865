import type { Plugin } from "chart.js";
import type { Plot } from "./plot.ts";

const [GAP, SIZE] = [4, 11];

/** Paints the data labels where Excel puts ours: outside a bar unless it is stacked, and above a point. */
export const dataLabels = ({ series }: Plot, family: string): Plugin => ({
  id: "labels",
  afterDatasetsDraw(chart) {
    const { ctx } = chart;
    ctx.save();
    Object.assign(ctx, {
      font: `${SIZE}px ${family}`,
      fillStyle: "#262626",
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const [index, { labels, type, y }] of series.slice(0, chart.data.datasets.length).entries()) {
      const points = chart.getDatasetMeta(index).data;
      for (const [point, text] of (labels ?? []).entries()) {
        const at = points[point]?.tooltipPosition(true);
        const middle = (
          points[point] as { getCenterPoint?(): { x: number; y: number } } | undefined
        )?.getCenterPoint?.();
        if (!text || !at || !middle || at.x === null || at.y === null) continue;
        const outward = (y.numbers[point] ?? 0) < 0 && (type === "column" || type === "bar") ? -1 : 1;
        if (type === "bar") ctx.fillText(text, at.x + outward * (GAP + ctx.measureText(text).width / 2), at.y);
        else if (/^(stacked|pie|doughnut)/.test(type)) ctx.fillText(text, middle.x, middle.y);
        else ctx.fillText(text, at.x, at.y - outward * (GAP + SIZE / 2));
      }
    }
    ctx.restore();
  },
});
