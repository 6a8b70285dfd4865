import { isUndefined, omitBy } from "es-toolkit";
import { isValidFormat } from "numfmt";
import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { fittingWidth } from "../analysis/text-width.ts";
import { type Area, formatArea, formatRect, splitAreas, splitSheet } from "../formula/address.ts";
import { heightOf, LAST_COLUMN, LAST_ROW, sizeOf, widthOf } from "../formula/rect.ts";
import { applyAll } from "../workbook/apply.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Format } from "../workbook/edits/format.ts";
import { requireWritableSize } from "../workbook/edits/limits.ts";
import { refuse } from "../workbook/errors.ts";
import { extentFor, requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { StyleChange } from "../workbook/style.ts";

const POINTS_PER_CHARACTER = 5.25;
const COLUMN_PADDING_POINTS = 3.75;

const colour = z.string().refine((text) => /^(#?[\da-f]{6}|none)$/i.test(text), 'expected "#RRGGBB" or "none"');

const input = z.object({
  range: z.string().describe("As in Model!B4:F9. Several on one sheet: Model!B4:F4,B9:F9"),
  number_format: z
    .string()
    .refine(isValidFormat, "not an Excel number format")
    .optional()
    .describe("As in #,##0;(#,##0) or 0.0%"),
  bold: z.boolean().optional(),
  italic: z.boolean().optional(),
  underline: z.boolean().optional(),
  font_color: colour.optional().describe("#RRGGBB or none"),
  fill_color: colour.optional().describe("#RRGGBB or none"),
  font_name: z.string().min(1).optional(),
  font_size: z.number().min(1).max(409).optional(),
  align: z.enum(["left", "center", "right", "general"]).optional(),
  indent: z.number().int().min(0).max(15).optional(),
  wrap: z.boolean().optional(),
  border: z.enum(["top", "bottom", "left", "right", "top_bottom", "outline", "all", "none"]).optional(),
  border_style: z.enum(["hair", "thin", "medium", "thick", "double", "dashed", "dotted"]).optional(),
  column_width: z.number().min(0.5).max(255).optional().describe("In characters"),
  autofit: z.boolean().optional().describe("Widen the columns to fit this range"),
});
type Input = z.infer<typeof input>;

const flag = (on: boolean | undefined) => (on === undefined ? undefined : on || null);
const hex = (text: string | undefined) =>
  text?.toLowerCase() === "none" ? null : text && `#${text.replace("#", "").toUpperCase()}`;

function styleChange(given: Input): StyleChange {
  const change: StyleChange = {
    numberFormat:
      given.number_format === undefined || !/^(general)?$/i.test(given.number_format) ? given.number_format : null,
    bold: flag(given.bold),
    italic: flag(given.italic),
    underline: flag(given.underline) && "single",
    fontColor: hex(given.font_color),
    fill: hex(given.fill_color),
    fontName: given.font_name,
    fontSize: given.font_size,
    // Excel left-aligns on an indent. Saying so lets undo restore the alignment.
    horizontal: given.align === "general" ? null : (given.align ?? (given.indent ? "left" : undefined)),
    indent: given.indent === 0 ? null : given.indent,
    wrap: flag(given.wrap),
  };
  return omitBy(change, isUndefined);
}

function borderEdits(area: Area, { border, border_style: line = "thin" }: Input): Format[] {
  if (border === undefined) return [];
  if (border === "all" || border === "none") {
    const edge = border === "all" ? { line } : null;
    return [
      { kind: "format", area, change: { borderTop: edge, borderBottom: edge, borderLeft: edge, borderRight: edge } },
    ];
  }
  const edges: Record<string, Omit<Format, "kind">> = {
    top: { area: { ...area, bottom: area.top }, change: { borderTop: { line } } },
    bottom: { area: { ...area, top: area.bottom }, change: { borderBottom: { line } } },
    left: { area: { ...area, right: area.left }, change: { borderLeft: { line } } },
    right: { area: { ...area, left: area.right }, change: { borderRight: { line } } },
  };
  return Object.entries(edges).flatMap(([side, edge]) =>
    border === "outline" || border.includes(side) ? { kind: "format", ...edge } : [],
  );
}

/** Whole rows and columns stop where they are no longer in use. */
function clipped(snapshot: Snapshot, area: Area): Area | undefined {
  if (heightOf(area) <= LAST_ROW && widthOf(area) <= LAST_COLUMN) return area;
  const used = extentFor(requireSheet(snapshot, area.sheet), area);
  if (!used) return undefined;
  const bottom = heightOf(area) > LAST_ROW ? used.bottom : area.bottom;
  const right = widthOf(area) > LAST_COLUMN ? used.right : area.right;
  return { ...area, bottom, right };
}

function clippingNote(whole: Area, area: Area | undefined): string[] {
  if (area && sizeOf(area) === sizeOf(whole)) return [];
  const reached = area
    ? `was formatted only as far as it is in use, ${formatRect(area)}`
    : "is empty, so its cells were not formatted";
  return [`${formatArea(whole)} ${reached}. To format empty cells too, name the first and last, as in B2:B500.`];
}

function styleEdits(area: Area | undefined, given: Input): Format[] {
  if (!area) return [];
  const change = styleChange(given);
  const edits = [
    ...(Object.keys(change).length > 0 ? [{ kind: "format", area, change } as const] : []),
    ...borderEdits(area, given),
  ];
  if (edits.length > 0) requireWritableSize(sizeOf(area), formatArea(area));
  return edits;
}

function widthEdits(formatted: Snapshot, area: Area, { column_width: characters, autofit }: Input): Edit[] {
  const { sheet: name, left, right } = area;
  if (characters !== undefined) {
    const width = characters * POINTS_PER_CHARACTER + COLUMN_PADDING_POINTS;
    return [{ kind: "set_column_width", sheet: name, left, right, width }];
  }
  const fitted = autofit && clipped(formatted, area);
  if (!fitted) return [];
  const sheet = requireSheet(formatted, name);
  return Array.from({ length: widthOf(fitted) }, (_, across) => left + across).flatMap((column) => {
    const width = fittingWidth(formatted, sheet, column, fitted);
    const isWider = width > (sheet.columnLines.get(column)?.size ?? sheet.defaultColumnWidth);
    return isWider ? { kind: "set_column_width", sheet: name, left: column, right: column, width } : [];
  });
}

function areasOf(snapshot: Snapshot, range: string): Area[] {
  const [first = range, ...others] = splitAreas(range);
  const home = splitSheet(first).sheet;
  return [first, ...others].map((part) => resolveArea(snapshot, part, home));
}

export const formatRange = proposeTool({
  name: "format_range",
  description:
    "Formats cells. What you leave out stays as it is. One call for each look: list all its ranges, and set all its formats.",
  input,
  label: ({ range }) => `Format ${range}`,
  async propose(given, { workbook, examiner, signal }) {
    if (Object.keys(given).every((key) => key === "range" || key === "border_style"))
      refuse("Give at least one format to set, besides range.");
    const areas = areasOf(await workbook.read({ signal }), given.range);
    const snapshot = await workbook.read({ formats: given.autofit ? areas : [], signal });
    const formats = areas.flatMap((whole) => styleEdits(clipped(snapshot, whole), given));
    const setsStyle = Object.keys(styleChange(given)).length > 0 || given.border !== undefined;
    const notes = setsStyle ? areas.flatMap((whole) => clippingNote(whole, clipped(snapshot, whole))) : [];
    // Formulas written earlier on the same card have no values yet to measure.
    const measured = given.autofit
      ? await examiner.withMissingValues(applyAll(snapshot, formats), areas, { signal })
      : snapshot;
    const edits = [...formats, ...areas.flatMap((area) => widthEdits(measured, area, given))];
    if (edits.length === 0 && notes.length > 0) refuse(notes.join(" "));
    return { edits, notes };
  },
});
