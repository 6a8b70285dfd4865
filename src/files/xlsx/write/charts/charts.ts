import { isWaterfall } from "../../../../workbook/charts.ts";
import { findChart } from "../../../../workbook/edits/objects.ts";
import type { Chart } from "../../../../workbook/objects.ts";
import { sameData } from "../../../../workbook/same-data.ts";
import { namespacesOf } from "../../package/vocabulary.ts";
import { chartFrames } from "../../read/charts.ts";
import { recallChart, recallLooks } from "../../recall/objects.ts";
import { isRestyled } from "../../recall/record.ts";
import { element } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";
import type { Saving, SheetChange } from "../saving.ts";
import { blankChartPart, changeChartPart } from "./chart-part.ts";
import { addFrame, dropEmptyDrawing, moveFrame, removeFrame } from "./drawing.ts";
import type { ChartContext } from "./elements.ts";

const [FIRST_ACCENT, ACCENTS] = [4, 6];
/** Once the theme's accents are used up, they come round again darker, then lighter. */
const TINTS = [0, -0.4, 0.4];

function contextOf({ book, now, styles }: Saving): ChartContext {
  const accent = (index: number) =>
    element("color", {
      theme: FIRST_ACCENT + (index % ACCENTS),
      tint: TINTS[Math.floor(index / ACCENTS) % TINTS.length],
    });
  return {
    snapshot: now,
    drawing: { "xmlns:a": namespacesOf(book).drawing.main },
    colorOf: (index) => styles.read.palette(accent(index))?.slice(1) ?? "000000",
  };
}

/** Changes or removes the charts that the file has, and returns those that stay. */
function writeOldCharts(drawingPath: string, { before, sheet, saving }: SheetChange): Chart[] {
  const { parts } = saving.book;
  return chartFrames(parts, drawingPath).flatMap((frame) => {
    const [old, chart] = [findChart(before, frame.name), findChart(sheet, frame.name)];
    if (!old || chart?.source !== frame.link.path) {
      removeFrame(parts, drawingPath, frame);
      return [];
    }
    if (chart.rect && !sameData(chart.rect, old.rect)) moveFrame(parts.xml(drawingPath), frame, chart.rect);
    if (isRestyled(old, chart)) recallLooks(frame.link.path, saving);
    changeChartPart(parts.xml(frame.link.path), chart, contextOf(saving));
    // A name that was only numbered on reading would otherwise change when its namesake goes.
    frame.frame.descendants("cNvPr")[0]?.set({ name: encodeText(frame.name) });
    return chart;
  });
}

export function writeCharts(sheetPath: string, change: SheetChange): void {
  const { before, sheet, saving } = change;
  const [old, charts = []] = [before, sheet].map(({ objects }) => objects.filter((object) => object.kind === "chart"));
  // A waterfall's labels are copies of cells, which may have changed.
  if (sameData(old, charts) && charts.every((chart) => chart.source && !isWaterfall(chart))) return;
  const { book } = saving;
  const [drawing] = book.parts.related(sheetPath, "drawing");
  const kept = drawing ? writeOldCharts(drawing.path, change) : [];
  for (const chart of charts) {
    if (kept.includes(chart)) continue;
    const recalled = recallChart(sheetPath, chart, change);
    if (recalled) changeChartPart(book.parts.xml(recalled), chart, contextOf(saving));
    if (recalled || !chart.rect || !chart.type) continue;
    const root = blankChartPart(namespacesOf(book).drawing.chart, contextOf(saving));
    changeChartPart(root, chart, contextOf(saving));
    addFrame(book, sheetPath, chart.name, chart.rect, root);
  }
  if (drawing) dropEmptyDrawing(book.parts, sheetPath, drawing);
}
