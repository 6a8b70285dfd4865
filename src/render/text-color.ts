import { formatColor, isValidFormat } from "numfmt";
import { type Cell, isError } from "../workbook/snapshot.ts";

/** The colour of a cell's text: its number format's, as in `[Red]`, before its font's. Undefined for the automatic one. */
export function textColor({ value, style }: Cell): string | undefined {
  const code = style?.numberFormat;
  if (!code?.includes("[") || value === null || isError(value) || !isValidFormat(code)) return style?.fontColor;
  const color = formatColor(code, value);
  return typeof color === "string" ? color : style?.fontColor;
}
