import type { Area } from "../formula/address.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { Picture, Titles } from "../workbook/workbook.ts";
import { paintChart } from "./chart/paint-chart.ts";
import { frameOf } from "./frame.ts";
import { legibleArea } from "./legible.ts";
import { fillBox, PAPER, paintBorders, paintFills, paintGridlines } from "./paint-cells.ts";
import { paintHeadings } from "./paint-labels.ts";
import { paintPages } from "./paint-pages.ts";
import { clipped, clipTo, paintText } from "./paint-text.ts";
import { createSurface } from "./surface.ts";
import { layOutTexts } from "./text-layout.ts";

/** A picture up to this many pixels a side is drawn at twice the size, which is sharper and still is not shrunk. */
const DOUBLED_UP_TO = 1000;

/** Draws the area as Excel shows it, with headings. Of one too large to be legible, it draws the first used part. */
export async function drawRange(snapshot: Snapshot, asked: Area, titles?: Titles): Promise<Picture> {
  const area = legibleArea(snapshot, asked);
  const frame = frameOf(snapshot, area, titles);
  const texts = layOutTexts(frame);
  const clips = texts.map(({ clip }) => clip);
  const { body } = frame;
  const whole = { x: 0, y: 0, width: body.x + body.width, height: body.y + body.height };
  const scale = Math.max(whole.width, whole.height) <= DOUBLED_UP_TO ? 2 : 1;

  const surface = await createSurface(whole.width * scale, whole.height * scale);
  const { pen } = surface;
  pen.scale(scale, scale);
  fillBox(pen, PAPER, whole);
  paintHeadings(surface, frame);
  clipped(pen, body, () => {
    paintGridlines(pen, frame, clips);
    paintFills(pen, frame);
    for (const text of texts) paintText(surface, text);
  });
  // The borders of the first row and column lie on the headings' last pixel.
  paintBorders(pen, frame);
  clipTo(pen, body);
  const omitted = frame.looks.omittedIn(area);
  for (const chart of frame.charts) {
    const box = frame.boxOf(chart.rect);
    if (box.width > 0 && box.height > 0) omitted.push(await paintChart(surface, { ...frame, chart }, box));
  }
  omitted.push(...paintPages(pen, frame, area));
  return {
    png: await surface.png(),
    area,
    drawnBy: "crossfoot",
    ...(omitted.length > 0 && { omitted: [...new Set(omitted)] }),
  };
}
