import { enclose, heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import { cellsIn, isFilled, usedRect } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { headingRuns, textOf } from "./headings.ts";

/** A block of a sheet: a table, a schedule or a list of inputs. Every filled cell is in one. */
export interface Region {
  /** With its title and header. */
  readonly rect: Rect;
  readonly title?: string;
  /** The row of its column headings. */
  readonly headerRow?: number;
}

/** A title or a header belongs to the block that starts at most this many rows below it. */
const CAPTION_REACH = 2;
const HEADER_DEPTH = 4;

/** The parts of a rectangle between its empty rows, each trimmed to its cells. */
function splitAtEmptyRows(sheet: Sheet, rect: Rect): Rect[] {
  const bands: { top: number; left: number; bottom: number; right: number }[] = [];
  for (const { row, column, cell } of cellsIn(sheet, rect)) {
    if (!isFilled(cell)) continue;
    const band = bands.at(-1);
    if (band && row <= band.bottom + 1) {
      band.bottom = row;
      band.left = Math.min(band.left, column);
      band.right = Math.max(band.right, column);
    } else bands.push({ top: row, left: column, bottom: row, right: column });
  }
  return bands;
}

/** An empty column parts two blocks only if the left has figures and the right has labels of its own. */
function splitAtEmptyColumns(sheet: Sheet, band: Rect): Rect[] {
  const counts = new Map<number, { texts: number; figures: number }>();
  for (const { column, cell } of cellsIn(sheet, band)) {
    if (!isFilled(cell)) continue;
    const count = counts.get(column) ?? { texts: 0, figures: 0 };
    counts.set(column, count);
    if (typeof cell.value === "string") count.texts++;
    else count.figures++;
  }
  const parts: { left: number; right: number; figures: number }[] = [];
  for (const [column, { texts, figures }] of [...counts].sort(([a], [b]) => a - b)) {
    const part = parts.at(-1);
    const startsBlock = !part || (column > part.right + 1 && part.figures > 0 && texts > figures);
    if (startsBlock) parts.push({ left: column, right: column, figures });
    else Object.assign(part, { right: column, figures: part.figures + figures });
  }
  return parts.map(({ left, right }) => ({ ...band, left, right }));
}

function findBlocks(sheet: Sheet): Rect[] {
  const used = usedRect(sheet);
  const pending = used ? splitAtEmptyRows(sheet, used) : [];
  const blocks: Rect[] = [];
  for (let band = pending.pop(); band; band = pending.pop()) {
    const parts = splitAtEmptyColumns(sheet, band);
    if (parts.length === 1) blocks.push(band);
    else for (const part of parts) for (const smaller of splitAtEmptyRows(sheet, part)) pending.push(smaller);
  }
  return blocks.sort((a, b) => a.top - b.top || a.left - b.left);
}

const filledInRow = (sheet: Sheet, rect: Rect, row: number) =>
  [...cellsIn(sheet, { ...rect, top: row, bottom: row })].filter(({ cell }) => isFilled(cell));

function isHeaderRow(sheet: Sheet, rect: Rect, row: number): boolean {
  const filled = filledInRow(sheet, rect, row);
  const headings = headingRuns(new Map(filled.map(({ column, cell }) => [column, cell]))).flatMap((run) => run.cells);
  return headings.length >= 2 && headings.length * 2 >= Math.min(widthOf(rect), 2 * filled.length - 2);
}

function describe(sheet: Sheet, rect: Rect): Region {
  const [first, ...others] = filledInRow(sheet, rect, rect.top);
  const rows = Array.from({ length: Math.min(heightOf(rect), HEADER_DEPTH) }, (_, down) => rect.top + down);
  const headerRow = rows.find((row) => isHeaderRow(sheet, rect, row));
  const headsTimeline = headerRow === rect.top && others.some(({ cell }) => typeof cell.value === "number");
  const title = others.length === 0 || headsTimeline ? textOf(first?.cell) : undefined;
  return { rect, ...(title !== undefined && { title }), ...(headerRow !== undefined && { headerRow }) };
}

/** Nothing but a title, a header or both. */
function isCaption({ rect, title, headerRow }: Region): boolean {
  return headerRow === undefined ? title !== undefined && heightOf(rect) === 1 : headerRow === rect.bottom;
}

const regionsBySheet = new WeakMap<Sheet["rows"], Region[]>();

/** The blocks of a sheet in reading order. They do not overlap. */
export function regionsOf(sheet: Sheet): readonly Region[] {
  const known = regionsBySheet.get(sheet.rows);
  if (known) return known;
  const regions: Region[] = [];
  const blocks = findBlocks(sheet);
  let lowestBefore = -1;
  for (const [index, rect] of blocks.entries()) {
    const region = describe(sheet, rect);
    const above = regions.at(-1);
    const gap = above ? rect.top - above.rect.bottom : 0;
    const standsAlone = (blocks[index + 1]?.top ?? Infinity) > rect.bottom;
    const joins = above && isCaption(above) && gap > 0 && gap <= CAPTION_REACH && region.title === undefined;
    // Where blocks stand side by side, the joined rectangle could take in a neighbour's cells.
    if (joins && standsAlone && lowestBefore < above.rect.top) {
      regions[regions.length - 1] = { ...region, ...above, rect: enclose(above.rect, rect) };
    } else {
      lowestBefore = Math.max(lowestBefore, above?.rect.bottom ?? -1);
      regions.push(region);
    }
  }
  regionsBySheet.set(sheet.rows, regions);
  return regions;
}
