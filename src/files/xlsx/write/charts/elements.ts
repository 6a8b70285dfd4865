import type { Snapshot } from "../../../../workbook/snapshot.ts";
import { element, type XmlElement } from "../../xml/element.ts";
import { encodeText } from "../../xml/escape.ts";

/** What every part of a chart is written with. */
export interface ChartContext {
  readonly snapshot: Snapshot;
  /** The namespace of text and fills, which a chart's root need not declare. */
  readonly drawing: { readonly "xmlns:a": string };
  /** The colour of a series or slice, as `RRGGBB`. */
  readonly colorOf: (index: number) => string;
}

/** A chart's settings are elements that hold one `val`. */
export const settings = (values: Readonly<Record<string, string | number | boolean>>): XmlElement[] =>
  Object.entries(values).map(([name, val]) => element(name, { val }));

/** The empty string takes the format of the cells. */
export const numberFormat = (format: string): XmlElement =>
  element("numFmt", { formatCode: encodeText(format) || "General", sourceLinked: !format });

const fill = (color: string | undefined): XmlElement =>
  color ? element("a:solidFill", {}, [element("a:srgbClr", { val: color })]) : element("a:noFill");

/** Without a colour it is unseen. */
export const filled = (color: string | undefined, { drawing }: ChartContext): XmlElement =>
  element("spPr", drawing, [fill(color)]);

/** `width` is in 12,700ths of a point. Without a colour there is no line. */
export const stroked = (color: string | undefined, width: number, { drawing }: ChartContext): XmlElement =>
  element("spPr", drawing, [element("a:ln", { w: width }, [fill(color)])]);
