import type { Area } from "../../formula/address.ts";
import { contains, intersection, overlaps, positionsIn, type Rect, rectAt } from "../../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, isError, type Sheet, sameValue } from "../../workbook/snapshot.ts";
import { forEach } from "./batches.ts";
import { type Chunk, cellIn, readChunks } from "./chunk.ts";
import type { Link } from "./link.ts";
import { queueRects, rangeOf } from "./ranges.ts";
import { BEYOND_LIMIT, type SheetReading } from "./read-sheets.ts";
import { pause } from "./waiting.ts";

export function overlapOf(areas: readonly Area[], rects: readonly Rect[]): Area[] {
  return areas.flatMap((area) =>
    rects.flatMap((rect) => {
      const shared = intersection(area, rect);
      return shared ? [{ sheet: area.sheet, ...shared }] : [];
    }),
  );
}

function* cellsOfChunk(chunk: Chunk) {
  for (const { row, column } of positionsIn(chunk.area)) {
    yield { row, column, cell: cellIn(chunk, row - chunk.area.top, column - chunk.area.left) };
  }
}

const BLANK: Cell = { value: null };

function stillHolds(cached = BLANK, now = BLANK): boolean {
  if (!sameValue(cached.value, now.value) || cached.style?.numberFormat !== now.style?.numberFormat) return false;
  return cached.spilled === true || sameValue(cached.formula ?? cached.value, now.formula ?? now.value);
}

/** The ids of the sheets that differ from the cache in these areas, because Excel sent no event for a change. */
export async function changedUnseen(
  link: Link,
  sheets: readonly Sheet[],
  areas: readonly Area[],
  signal?: AbortSignal,
): Promise<string[]> {
  const changed = new Set<string>();
  for await (const chunk of readChunks(link, areas, signal)) {
    await pause(signal);
    const sheet = sheets.find(({ name }) => name === chunk.area.sheet);
    if (!sheet) continue;
    for (const { row, column, cell } of cellsOfChunk(chunk)) {
      if (!stillHolds(cellAt(sheet, row, column), cell)) changed.add(sheet.id);
    }
  }
  return [...changed];
}

async function readLeftOut(link: Link, { sheet, unread }: SheetReading, areas: readonly Area[], signal?: AbortSignal) {
  const leftOut = unread.filter(({ reason }) => reason === BEYOND_LIMIT).map(({ area }) => area);
  let filled = sheet;
  for await (const chunk of readChunks(link, overlapOf(areas, leftOut), signal)) {
    const cells = [...cellsOfChunk(chunk)].map((placed) => ({ ...placed, cell: placed.cell ?? BLANK }));
    filled = withCells(filled, cells);
  }
  return filled;
}

const looksLikeFormula = ({ value, formula, spilled }: Cell) =>
  formula === undefined && !spilled && typeof value === "string" && value.startsWith("=");

/** A blocked spill is stored as an array too, but was entered as an ordinary formula. */
const mayBeArray = ({ value, formula, span }: Cell) =>
  formula !== undefined && !span && !(isError(value) && value.error === "#SPILL!");

function queueDoubt(context: Excel.RequestContext, sheet: string, placed: PlacedCell): () => PlacedCell[] {
  const { row, column, cell } = placed;
  const range = rangeOf(context, { sheet, ...rectAt(placed) });
  if (cell.formula === undefined) {
    const formulas = queueRects(range.getSpecialCellsOrNullObject("Formulas", "Text"));
    const isFormula = () => formulas().some((rect) => contains(rect, row, column));
    return () => (isFormula() ? [{ row, column, cell: { ...cell, formula: String(cell.value) } }] : []);
  }
  range.load("savedAsArray");
  const array: Cell = { ...cell, mode: "array", span: { rows: 1, columns: 1 } };
  return () => (range.savedAsArray ? [{ row, column, cell: array }] : []);
}

/**
 * Settles what is too costly to ask of every cell, for areas that may be about to be overwritten: cells beyond the
 * limit, a formula whose result is its own text, and an array of one cell.
 */
export async function examine(
  link: Link,
  reading: SheetReading,
  areas: readonly Area[],
  signal?: AbortSignal,
): Promise<Sheet> {
  const sheet = await readLeftOut(link, reading, areas, signal);
  const doubts = areas
    .flatMap((area) => [...cellsIn(sheet, area)])
    .filter((placed) =>
      looksLikeFormula(placed.cell)
        ? !sheet.protected
        : mayBeArray(placed.cell) && reading.arraysIn.some((rect) => overlaps(rect, rectAt(placed))),
    );
  const settled = await forEach(link, doubts, {
    queue: (context, placed) => queueDoubt(context, sheet.name, placed),
    signal,
  });
  return withCells(sheet, settled.flat());
}
