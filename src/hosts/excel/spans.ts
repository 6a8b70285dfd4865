import { groupBy } from "../../base/lists.ts";
import { coalesce, contains, heightOf, positionsIn, type Rect, rectAt, sizeOf, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, type FormulaMode, type Sheet, sameValue } from "../../workbook/snapshot.ts";
import type { Queries } from "./queries.ts";
import { queueRect } from "./ranges.ts";
import { pause } from "./waiting.ts";

/** Cells that one formula fills. Without a mode it is a spill. */
interface Filled {
  readonly rect: Rect;
  readonly mode?: FormulaMode;
}

/** A sheet as read, and where on it Excel said that there are spills and arrays. */
export interface Unresolved {
  readonly sheet: Sheet;
  readonly spillsIn: readonly Rect[];
  readonly arraysIn: readonly Rect[];
  readonly dataTableCells: readonly PlacedCell[];
}

const cellsOf = (sheet: Sheet, rects: readonly Rect[]) => rects.flatMap((rect) => [...cellsIn(sheet, rect)]);

/** Every cell of a legacy array or data table reads as the same formula. */
function sameFormulaBlocks(cells: readonly PlacedCell[], smallest: number): Rect[] {
  const formulas = cells.filter(({ cell }) => cell.formula !== undefined);
  return [...groupBy(formulas, ({ cell }) => cell.formula).values()]
    .filter((positions) => positions.length >= smallest)
    .flatMap((positions) => coalesce(positions))
    .filter((rect) => sizeOf(rect) >= smallest);
}

/** The spills, if the cells that show a value with nothing entered fit their anchors in only one way. */
function evidentSpills({ sheet, spillsIn }: Unresolved): Filled[] | undefined {
  const cells = cellsOf(sheet, spillsIn);
  const unclaimed = new Set(cells.filter(({ cell }) => cell.spilled).map(({ cell }) => cell));
  if (unclaimed.size === 0) return spillsIn.length === 0 ? [] : undefined;
  // Empty text that was pasted as a value reads just like a spilled cell.
  if ([...unclaimed].some(({ value }) => value === "")) return undefined;
  const spills: Filled[] = [];
  for (const { row: top, column: left } of cells.filter(({ cell }) => cell.formula !== undefined)) {
    let [bottom, right] = [top, left];
    while (cellAt(sheet, bottom + 1, left)?.spilled) bottom++;
    while (cellAt(sheet, top, right + 1)?.spilled) right++;
    const rect = { top, left, bottom, right };
    const children = [...cellsIn(sheet, rect)].slice(1);
    if (children.length < sizeOf(rect) - 1 || !children.every(({ cell }) => unclaimed.delete(cell))) return undefined;
    if (children.length > 0) spills.push({ rect });
  }
  return unclaimed.size === 0 ? spills : undefined;
}

function possibleAnchors({ sheet, spillsIn }: Unresolved): Rect[] {
  const isResult = (cell: Cell | undefined) => isFilled(cell) && cell?.formula === undefined;
  return cellsOf(sheet, spillsIn)
    .filter(({ cell }) => cell.formula !== undefined)
    .filter(({ row, column }) => isResult(cellAt(sheet, row + 1, column)) || isResult(cellAt(sheet, row, column + 1)))
    .map(rectAt);
}

async function askSpill(questions: Queries, { id }: Sheet, anchor: Rect): Promise<Filled[]> {
  const rect = await questions.askRange(id, anchor, (range) => queueRect(range.getSpillingToRangeOrNullObject()));
  return rect && sizeOf(rect) > 1 ? [{ rect }] : [];
}

/** Such a formula can give each cell its own result from the same text. */
const VARIES_BY_CELL = /@|\b(ROW|COLUMN)\(\)|\bRAND/i;

/**
 * Cells that have the same formula may each have it for themselves, and `savedAsArray` is true of ordinary formulas
 * too. So only results that differ prove an array:
 *
 *     =D1:D2*2   2      =SUM($D$1:$D$2*2)   6
 *     =D1:D2*2   4      =SUM($D$1:$D$2*2)   6
 */
function hasSeveralResults(sheet: Sheet, rect: Rect): boolean {
  const [first, ...others] = [...cellsIn(sheet, rect)].map(({ cell }) => cell);
  if (!first || VARIES_BY_CELL.test(first.formula ?? "")) return false;
  return others.some(({ value }) => !sameValue(value, first.value));
}

async function askArray(questions: Queries, { id }: Sheet, rect: Rect): Promise<Filled[]> {
  const isArray = await questions.askRange(id, rect, (range) => {
    range.load("savedAsArray");
    return () => range.savedAsArray;
  });
  return isArray ? [{ rect, mode: "array" }] : [];
}

/** Where a legacy array could be. Excel allows none in a table. */
export function repeatedFormulas(sheet: Sheet, cells: readonly PlacedCell[], smallest = 2): Rect[] {
  const isLoose = ({ row, column, cell }: PlacedCell) =>
    !cell.span && !cell.formula?.startsWith("=TABLE(") && !sheet.tables.some(({ rect }) => contains(rect, row, column));
  return sameFormulaBlocks(cells.filter(isLoose), smallest);
}

const resultOf = ({ value, style }: Cell): Cell => ({ value, ...(style && { style }) });

export function* spanCells(sheet: Sheet, { rect, mode }: Filled): Generator<PlacedCell> {
  const span = { rows: heightOf(rect), columns: widthOf(rect) };
  for (const { row, column } of positionsIn(rect)) {
    const cell = cellAt(sheet, row, column);
    const isAnchor = row === rect.top && column === rect.left;
    if (!cell) continue;
    if (isAnchor) yield { row, column, cell: { ...cell, span, ...(mode && { mode }) } };
    else yield { row, column, cell: { ...resultOf(cell), spilled: true } };
  }
}

/** Marks spills, legacy arrays and data tables. It takes a round trip only when the cells leave a doubt. */
export async function resolveSpans(questions: Queries, unresolved: Unresolved): Promise<Sheet> {
  const { sheet, spillsIn, arraysIn, dataTableCells } = unresolved;
  await pause(questions.signal);
  const spills = evidentSpills(unresolved);
  const tables = sameFormulaBlocks(dataTableCells, 1).map((rect): Filled => ({ rect, mode: "data-table" }));
  await pause(questions.signal);
  const arrays = repeatedFormulas(sheet, cellsOf(sheet, arraysIn)).filter((rect) => hasSeveralResults(sheet, rect));
  const answers = await Promise.all([
    ...(spills ? [] : possibleAnchors(unresolved).map((anchor) => askSpill(questions, sheet, anchor))),
    ...arrays.map((rect) => askArray(questions, sheet, rect)),
  ]);
  const guessed = spills ? [] : cellsOf(sheet, spillsIn).filter(({ cell }) => cell.spilled);
  return withCells(sheet, [
    ...guessed.map((placed) => ({ ...placed, cell: resultOf(placed.cell) })),
    ...[...(spills ?? []), ...tables, ...answers.flat()].flatMap((filled) => [...spanCells(sheet, filled)]),
  ]);
}
