import { WorkbookError } from "../../workbook/errors.ts";
import type { Chart } from "../../workbook/objects.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Box } from "../frame.ts";
import { fillBox, PAPER } from "../paint-cells.ts";
import { paintNote } from "../paint-labels.ts";
import { createSurface, type Surface } from "../surface.ts";
import { plotOf } from "./plot.ts";

interface PlacedChart {
  readonly snapshot: Snapshot;
  readonly sheet: Sheet;
  readonly chart: Chart;
}

const OUTLINE = "#D9D9D9";
/** In pixels a side. A larger chart is drawn at this size and stretched. */
const LARGEST = 2000;

/** Paints the chart into the box, or a labelled box in its stead. Returns what a reader must know of the result. */
export async function paintChart(surface: Surface, { snapshot, sheet, chart }: PlacedChart, box: Box): Promise<string> {
  const { pen } = surface;
  fillBox(pen, OUTLINE, box);
  fillBox(pen, PAPER, { x: box.x + 1, y: box.y + 1, width: box.width - 2, height: box.height - 2 });
  try {
    const plot = plotOf(snapshot, sheet.name, chart);
    const { paintPlot } = await import("./paint-plot.ts");
    const own = await createSurface(Math.min(box.width, LARGEST), Math.min(box.height, LARGEST));
    paintPlot(own, plot, chart, snapshot.date1904, () =>
      pen.drawImage(own.canvas, box.x, box.y, box.width, box.height),
    );
    return `The chart "${chart.name}" is redrawn from its cells, without its own colours, fonts or axis limits.`;
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    const omission = `The chart "${chart.name}" is not drawn. ${error.message}`;
    paintNote(surface, chart.title ? `${chart.title}\n${omission}` : omission, box);
    return omission;
  }
}
