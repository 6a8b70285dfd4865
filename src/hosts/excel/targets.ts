import type { Area } from "../../formula/address.ts";
import { contains, overlaps, type Rect, rectAt } from "../../formula/rect.ts";
import { cellsIn, type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, isError, type Sheet } from "../../workbook/snapshot.ts";
import { CHUNKS, cellsOfChunk } from "./chunk.ts";
import { unlessRefused } from "./failure.ts";
import type { Queries } from "./queries.ts";
import { overlapOf, queueRects } from "./ranges.ts";
import { BEYOND_LIMIT, type SheetReading } from "./read-sheets.ts";
import { repeatedFormulas, spanCells } from "./spans.ts";

/** Cells that repeat one formula, are stored as an array, and may or may not be one. Each keeps its own formula. */
const possibleArrays = new WeakSet<Cell>();
export const mayBeInArray = (cell: Cell): boolean => possibleArrays.has(cell);

async function readLeftOut(questions: Queries, { sheet, unread }: SheetReading, areas: readonly Area[]) {
  const leftOut = unread.filter(({ reason }) => reason === BEYOND_LIMIT).map(({ area }) => area);
  const chunks = await Promise.all(overlapOf(areas, leftOut).map((area) => questions.askCells(sheet.id, area, CHUNKS)));
  const cells = chunks.flat().flatMap((chunk) => [...cellsOfChunk(chunk)]);
  return withCells(
    sheet,
    cells.map((placed) => ({ ...placed, cell: placed.cell ?? { value: null } })),
  );
}

const looksLikeFormula = ({ value, formula, spilled }: Cell) =>
  formula === undefined && !spilled && typeof value === "string" && value.startsWith("=");

async function settleText(questions: Queries, { id }: Sheet, placed: PlacedCell): Promise<PlacedCell[]> {
  const { row, column, cell } = placed;
  const queue = (range: Excel.Range) => queueRects(range.getSpecialCellsOrNullObject("Formulas", "Text"));
  const formulas = await unlessRefused(questions.askRange(id, rectAt(placed), queue));
  const isFormula = formulas?.some((rect) => contains(rect, row, column));
  return isFormula ? [{ row, column, cell: { ...cell, formula: String(cell.value) } }] : [];
}

/** Only `formulaArray` tells an array of equal results from ordinary formulas, and few versions of Excel have it. */
async function settleArray(questions: Queries, sheet: Sheet, rect: Rect, canAsk: boolean): Promise<PlacedCell[]> {
  const isArray = await unlessRefused(
    questions.askRange(sheet.id, rect, (range) => {
      range.load(canAsk ? "savedAsArray,formulaArray" : "savedAsArray");
      return () => range.savedAsArray && (!canAsk || Boolean(range.formulaArray));
    }),
  );
  if (isArray && canAsk) return [...spanCells(sheet, { rect, mode: "array" })];
  if (isArray !== false) for (const { cell } of cellsIn(sheet, rect)) possibleArrays.add(cell);
  return [];
}

/** A blocked spill is stored as an array too, but was entered as an ordinary formula. */
const isUnblocked = ({ cell: { value } }: PlacedCell) => !(isError(value) && value.error === "#SPILL!");

/**
 * Settles what is too costly to ask of every cell, for areas that may be about to be overwritten: cells beyond the
 * limit, a formula whose result is its own text, and an array whose results do not give it away.
 */
export async function examine(questions: Queries, reading: SheetReading, areas: readonly Area[]): Promise<Sheet> {
  const sheet = await readLeftOut(questions, reading, areas);
  const cells = areas.flatMap((area) => [...cellsIn(sheet, area)]);
  const canAsk = questions.supports("1.1", "ExcelApiDesktop");
  const stored = cells.filter(({ row, column }) => reading.arraysIn.some((rect) => contains(rect, row, column)));
  const formulas = new Set(stored.flatMap(({ cell }) => cell.formula ?? []));
  const alike = formulas.size > 0 ? [...cellsIn(sheet)].filter(({ cell }) => formulas.has(cell.formula ?? "")) : [];
  const blocks = repeatedFormulas(sheet, alike.filter(isUnblocked), canAsk ? 1 : 2).filter((rect) =>
    areas.some((area) => overlaps(area, rect)),
  );
  const settled = await Promise.all([
    ...cells
      .filter(({ cell }) => looksLikeFormula(cell) && !sheet.protected)
      .map((at) => settleText(questions, sheet, at)),
    ...blocks.map((rect) => settleArray(questions, sheet, rect, canAsk)),
  ]);
  return withCells(sheet, settled.flat());
}
