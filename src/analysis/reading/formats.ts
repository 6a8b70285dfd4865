import { formatRect } from "../../formula/address.ts";
import { coalesce, covers, overlaps, type Rect } from "../../formula/rect.ts";
import { cellsIn, isFilled, type PlacedCell } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { groupBy } from "../grouping.ts";
import { counted, quote, wrap } from "./notation.ts";
import { isCalculated } from "./runs.ts";

interface Facet {
  readonly of: (style: Style) => string | false | undefined;
  /** Colours tell inputs from formulas, so it matters what kind of cells have them. */
  readonly counted?: true;
}

const FACETS: readonly Facet[] = [
  { of: ({ fontColor }) => fontColor && `font ${fontColor}`, counted: true },
  { of: ({ fill }) => fill && `fill ${fill}`, counted: true },
  { of: ({ numberFormat }) => numberFormat && `number format ${quote(numberFormat)}` },
  { of: ({ bold }) => bold && "bold" },
  { of: ({ italic }) => italic && "italic" },
  { of: ({ borderTop }) => borderTop && `${borderTop.line} top border` },
  { of: ({ borderBottom }) => borderBottom && `${borderBottom.line} bottom border` },
];

/** As in `12 formulas, 3 typed values, 1 text`. */
export function census(cells: Iterable<PlacedCell>): string {
  const counts = { formula: 0, "typed value": 0, text: 0 };
  for (const { cell } of cells) {
    if (cell.formula !== undefined) counts.formula++;
    else if (cell.value !== null && !isCalculated(cell))
      counts[typeof cell.value === "string" ? "text" : "typed value"]++;
  }
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
    .join(", ");
}

const listing = (title: string, rects: readonly Rect[]) =>
  wrap(rects.map(formatRect), ",").map((line) => `${title}: ${line}`);

/** The formats of the filled cells, a line for each colour, number format and emphasis. */
export function describeFormats(sheet: Sheet, rect: Rect): string[] {
  const cells = [...cellsIn(sheet, rect)].filter(({ cell }) => cell.style && isFilled(cell));
  const lines = FACETS.flatMap((facet) => {
    const names = new Map(
      [...new Set(cells.map(({ cell }) => cell.style))].map((style) => [style, style && facet.of(style)]),
    );
    return [...groupBy(cells, ({ cell }) => names.get(cell.style))].flatMap(([name, group]) =>
      name ? listing(facet.counted ? `${name} (${census(group) || "spilled"})` : name, coalesce(group)) : [],
    );
  });
  const merges = listing(
    "merged",
    sheet.merges.filter((merge) => overlaps(merge, rect)),
  );
  const wasRead = sheet.formatsRead?.some((read) => covers(read, rect)) ?? true;
  const title =
    lines.length + merges.length > 0 ? "Formats of the filled cells, where not the default:" : "Formats: all default.";
  return [title, ...lines, ...merges, ...(wasRead ? [] : ["In part of this area only number formats were read."])];
}
