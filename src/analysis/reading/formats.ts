import { memoize } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { formatRect } from "../../formula/address.ts";
import { coalesce, covers, intersection, overlaps, type Rect, sizeOf } from "../../formula/rect.ts";
import { cellsIn, type PlacedCell, usedRect } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import type { Style } from "../../workbook/style.ts";
import { quote, wrap } from "./notation.ts";
import { isCalculated } from "./runs.ts";

interface Facet {
  readonly of: (style: Style) => string | false | undefined;
  /** Colours tell inputs from formulas, so it matters what kind of cells have them. */
  readonly counted?: true;
}

const MODEST_RANGE = 5_000;

const FACETS: readonly Facet[] = [
  { of: ({ fontColor }) => fontColor && `font ${fontColor}`, counted: true },
  { of: ({ fill }) => fill && `fill ${fill}`, counted: true },
  { of: ({ numberFormat }) => numberFormat && `number format ${quote(numberFormat)}` },
  { of: ({ bold }) => bold && "bold" },
  { of: ({ italic }) => italic && "italic" },
  { of: ({ underline }) => underline && "underlined" },
  { of: ({ fontSize }) => (fontSize === undefined ? undefined : `size ${fontSize}`) },
  { of: ({ horizontal }) => horizontal && `aligned ${horizontal}` },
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

/** Where formats are read: all of a modest range, since empty cells may be formatted ready, or else its used part. */
export function formatsRect(sheet: Sheet, area: Rect): Rect | undefined {
  const used = usedRect(sheet);
  return sizeOf(area) <= MODEST_RANGE ? area : used && intersection(used, area);
}

/** The formats, of empty cells too, a line for each colour, number format and emphasis. */
export function describeFormats(sheet: Sheet, rect: Rect): string[] {
  const cells: PlacedCell[] = [];
  for (const placed of cellsIn(sheet, rect)) if (placed.cell.style) cells.push(placed);
  const styles = [...new Set(cells.map(({ cell }) => cell.style))];
  const lines = FACETS.flatMap((facet) => {
    const nameOf = memoize((style: Style | undefined) => style && facet.of(style));
    if (!styles.some(nameOf)) return [];
    return [...groupBy(cells, ({ cell }) => nameOf(cell.style))].flatMap(([name, group]) =>
      name ? listing(facet.counted ? `${name} (${census(group) || "no entries"})` : name, coalesce(group)) : [],
    );
  });
  const merged = sheet.merges.filter((merge) => overlaps(merge, rect));
  const merges = listing("merged", merged);
  const wasRead = sheet.formatsRead?.some((read) => covers(read, rect)) ?? true;
  const title = lines.length + merges.length > 0 ? "Formats, where not the default:" : "Formats: all default.";
  return [title, ...lines, ...merges, ...(wasRead ? [] : ["In part of this area only number formats were read."])];
}
