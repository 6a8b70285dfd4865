import { textWidth } from "../../analysis/font-metrics.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { POINTS_PER_PIXEL } from "../../workbook/style.ts";

type Font = Snapshot["defaultFont"];

/** A file measures columns in digits of the default font. */
const digitPixels = (font: Font): number =>
  Math.max(1, textWidth("0", { ...font, bold: false, italic: false }) / POINTS_PER_PIXEL);

export const widthToPoints = (width: number, font: Font): number =>
  Math.round(width * digitPixels(font)) * POINTS_PER_PIXEL;

export const pointsToWidth = (points: number, font: Font): number =>
  Math.min(255, Math.trunc((points / POINTS_PER_PIXEL / digitPixels(font)) * 256) / 256);

/** Excel pads a sheet's base width by five pixels, and rounds it up to a multiple of eight. */
export const baseWidthToPoints = (digits: number, font: Font): number =>
  Math.ceil((digits * digitPixels(font) + 5) / 8) * 8 * POINTS_PER_PIXEL;
