import { sameName } from "../formula/address.ts";
import { refuse } from "../workbook/errors.ts";
import type { Chart } from "../workbook/objects.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { paintChart } from "./chart/paint-chart.ts";
import { frameOf } from "./frame.ts";
import { createSurface } from "./surface.ts";

/** In pixels. The usual size is that of a new chart in Excel. */
const USUAL = { width: 480, height: 288 };
const SMALLEST = 120;
const LARGEST = 1000;
const SCALE = 2;

function sizeOf(snapshot: Snapshot, sheet: Sheet, { rect }: Chart): { width: number; height: number } {
  const { width, height } = rect ? frameOf(snapshot, { ...rect, sheet: sheet.name }).body : USUAL;
  if (Math.min(width, height) < SMALLEST) return USUAL;
  const shrink = Math.min(1, LARGEST / Math.max(width, height));
  return { width: Math.round(width * shrink), height: Math.round(height * shrink) };
}

/** A PNG in base64 of the chart, redrawn from its cells in Office's default colours, or of a box that says why not. */
export async function drawChart(snapshot: Snapshot, sheetName: string, name: string): Promise<string> {
  const sheet = requireSheet(snapshot, sheetName);
  const charts = sheet.objects.filter((object) => object.kind === "chart");
  const chart = charts.find((other) => sameName(other.name, name));
  if (!chart) {
    const known =
      charts.length > 0 ? `Its charts are: ${charts.map((other) => other.name).join(", ")}.` : "It has none.";
    refuse(`${sheet.name} has no chart named "${name}". ${known}`);
  }
  const size = sizeOf(snapshot, sheet, chart);
  const surface = await createSurface(size.width * SCALE, size.height * SCALE);
  surface.pen.scale(SCALE, SCALE);
  await paintChart(surface, { snapshot, sheet, chart }, { x: 0, y: 0, ...size });
  return surface.png();
}
