import type { Snapshot } from "../workbook/snapshot.ts";

type Font = Snapshot["defaultFont"];

const POINTS_PER_PIXEL = 0.75;

/** A file measures columns in digits of the default font. This is Excel's width of one for the usual fonts. */
const digitPixels = (font: Font): number => Math.max(1, Math.round((font.size * 2) / 3));

export const widthToPoints = (width: number, font: Font): number =>
  Math.round(width * digitPixels(font)) * POINTS_PER_PIXEL;

export const pointsToWidth = (points: number, font: Font): number =>
  Math.min(255, Math.trunc((points / POINTS_PER_PIXEL / digitPixels(font)) * 256) / 256);

/** Excel pads a sheet's base width by five pixels, and rounds it up to a multiple of eight. */
export const baseWidthToPoints = (digits: number, font: Font): number =>
  Math.ceil((digits * digitPixels(font) + 5) / 8) * 8 * POINTS_PER_PIXEL;
