import type { Font } from "../analysis/font-metrics.ts";
import { type Box, toPixels } from "./frame.ts";
import type { Pen, Surface } from "./surface.ts";
import { textColor } from "./text-color.ts";
import type { PlacedText, TextRun } from "./text-layout.ts";

/** Beyond this, text in a script that the estimate knows little about is left at its natural width. */
const MOST_STRETCH = 1.25;

export function chooseFont(surface: Surface, font: Font): void {
  const family = font.name.replace(/["\\,]/g, "");
  const style = `${font.italic ? "italic " : ""}${font.bold ? "bold " : ""}`;
  surface.pen.font = `${style}${toPixels(font.size).toFixed(2)}px "${family}", ${surface.fallbacks(font)}`;
}

export function clipTo(pen: Pen, { x, y, width, height }: Box): void {
  pen.beginPath();
  pen.rect(x, y, width, height);
  pen.clip();
}

export function clipped(pen: Pen, box: Box, paint: () => void): void {
  pen.save();
  clipTo(pen, box);
  paint();
  pen.restore();
}

/** Draws at the estimated width, so that the picture agrees with `isTooWide` whichever fonts the machine has. */
function paintRun(pen: Pen, { text, x, baseline, width }: TextRun): void {
  const stretch = width / pen.measureText(text).width;
  pen.save();
  pen.translate(x, baseline);
  pen.scale(stretch > 0 && stretch <= MOST_STRETCH ? stretch : 1, 1);
  pen.fillText(text, 0, 0);
  pen.restore();
}

function paintLines(pen: Pen, { cell: { style }, font, clip }: PlacedText, run: TextRun): void {
  if (style?.strikethrough) pen.fillRect(run.x, run.baseline - Math.round(toPixels(font.size) * 0.3), run.width, 1);
  if (!style?.underline) return;
  const { x, width } = style.underline.endsWith("Accounting") ? { x: clip.x + 2, width: clip.width - 5 } : run;
  for (const drop of style.underline.startsWith("double") ? [1, 3] : [1])
    pen.fillRect(x, run.baseline + drop, width, 1);
}

export function paintText(surface: Surface, text: PlacedText): void {
  const { pen } = surface;
  clipped(pen, text.clip, () => {
    chooseFont(surface, text.font);
    pen.fillStyle = textColor(text.cell) ?? "#000000";
    for (const run of text.runs) {
      paintRun(pen, run);
      paintLines(pen, text, run);
    }
  });
}
