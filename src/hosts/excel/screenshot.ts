import { type Area, quoteSheet } from "../../formula/address.ts";
import { legibleArea } from "../../render/legible.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Picture, Titles, WorkbookReader } from "../../workbook/workbook.ts";
import { unlessRefused } from "./failure.ts";
import type { Link } from "./link.ts";
import { isUsablePng } from "./png.ts";
import { rangeOf } from "./ranges.ts";

function excelImage(link: Link, area: Area, signal?: AbortSignal): Promise<string | undefined> {
  const queue = (context: Excel.RequestContext) => {
    const image = rangeOf(context, area).getImage();
    return () => image.value;
  };
  return unlessRefused(link.send(queue, { signal, isQuestion: true }));
}

/** The cells of the titles: beside the area, above it, and in the corner between. */
function titleAreas(area: Area, { rows, columns }: Titles): Area[] {
  const down = [area, ...rows.map((row) => ({ top: row, bottom: row }))];
  const across = [area, ...columns.map((column) => ({ left: column, right: column }))];
  return down
    .flatMap(({ top, bottom }) => across.map(({ left, right }) => ({ ...area, top, bottom, left, right })))
    .slice(1);
}

/**
 * Excel's own picture, or our drawing when Excel gives none or an unusable one, as some Mac versions do. Excel
 * pictures one rectangle only, so an area with titles is always our drawing.
 */
export async function screenshot(
  link: Link,
  workbook: Pick<WorkbookReader, "read">,
  asked: Area,
  signal?: AbortSignal,
  titles?: Titles,
): Promise<Picture> {
  // How much is legible depends on sizes, which are worth reading only for about as much as will be shown.
  const estimate = legibleArea(await workbook.read({ signal }), asked);
  const beside = titles ? titleAreas(estimate, titles) : [];
  const formats = [estimate, ...beside];
  const area = legibleArea(await workbook.read({ formats, signal }), estimate);
  const png = beside.length === 0 && (await excelImage(link, area, signal));
  if (png && isUsablePng(png)) return { png, area, drawnBy: "excel" };
  const { drawRange } = await import("../../render/draw-range.ts");
  // A drawing without its merges would mislead, so this is worth the user's undo history.
  return drawRange(await workbook.read({ fresh: [], formats, details: true, signal }), area, titles);
}

export async function chartImage(link: Link, sheet: string, name: string, signal?: AbortSignal): Promise<string> {
  const queue = (context: Excel.RequestContext) => {
    context.trace(`draw the chart ${name} on ${quoteSheet(sheet)}`);
    const image = context.workbook.worksheets.getItem(sheet).charts.getItem(name).getImage();
    return () => image.value;
  };
  const png = await link.send(queue, { signal, isQuestion: true });
  if (isUsablePng(png)) return png;
  refuse(`Excel gave no usable picture of the chart ${name}. Look at it on ${quoteSheet(sheet)}.`);
}
