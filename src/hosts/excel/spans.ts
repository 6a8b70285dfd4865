import { groupBy } from "../../base/lists.ts";
import type { Area } from "../../formula/address.ts";
import { coalesce, heightOf, positionsIn, type Rect, rectAt, sizeOf, widthOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, isFilled, type PlacedCell, withCells } from "../../workbook/cells.ts";
import type { Cell, FormulaMode, Sheet } from "../../workbook/snapshot.ts";
import { forEach } from "./batches.ts";
import type { Link } from "./link.ts";
import { queueRect, rangeOf } from "./ranges.ts";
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

interface SpanQuery {
  readonly area: Area;
  readonly about: "spill" | "array";
  readonly answers: Filled[];
}

function queueQuestion(context: Excel.RequestContext, { area, about, answers }: SpanQuery) {
  const range = rangeOf(context, area);
  if (about === "array") {
    range.load("savedAsArray");
    return () => range.savedAsArray && answers.push({ rect: area, mode: "array" });
  }
  const spill = queueRect(range.getSpillingToRangeOrNullObject());
  return () => {
    const rect = spill();
    return rect !== undefined && sizeOf(rect) > 1 && answers.push({ rect });
  };
}

const resultOf = ({ value, style }: Cell): Cell => ({ value, ...(style && { style }) });

function* spanCells(sheet: Sheet, { rect, mode }: Filled): Generator<PlacedCell> {
  const span = { rows: heightOf(rect), columns: widthOf(rect) };
  for (const { row, column } of positionsIn(rect)) {
    const cell = cellAt(sheet, row, column);
    const isAnchor = row === rect.top && column === rect.left;
    if (!cell) continue;
    if (isAnchor) yield { row, column, cell: { ...cell, span, ...(mode && { mode }) } };
    else yield { row, column, cell: { ...resultOf(cell), spilled: true } };
  }
}

/** What the cells show by themselves, and what is left to ask. Each question adds its answer to `answers`. */
async function inferSpans(unresolved: Unresolved, signal: AbortSignal | undefined) {
  const { sheet, spillsIn, arraysIn, dataTableCells } = unresolved;
  await pause(signal);
  const spills = evidentSpills(unresolved);
  const tables = sameFormulaBlocks(dataTableCells, 1).map((rect): Filled => ({ rect, mode: "data-table" }));
  const answers = [...(spills ?? []), ...tables];
  await pause(signal);
  const inTables = new Set(dataTableCells.map(({ cell }) => cell));
  const outsideTables = cellsOf(sheet, arraysIn).filter(({ cell }) => !inTables.has(cell));
  await pause(signal);
  const ask = (about: SpanQuery["about"]) => (rect: Rect) => ({ area: { sheet: sheet.name, ...rect }, about, answers });
  const questions = [
    ...(spills ? [] : possibleAnchors(unresolved).map(ask("spill"))),
    ...sameFormulaBlocks(outsideTables, 2).map(ask("array")),
  ];
  const guessed = spills ? [] : cellsOf(sheet, spillsIn).filter(({ cell }) => cell.spilled);
  return { sheet, answers, questions, guessed };
}

/** Marks spills, legacy arrays and data tables. It takes a round trip only when the cells leave a doubt. */
export async function resolveSpans(link: Link, sheets: readonly Unresolved[], signal?: AbortSignal): Promise<Sheet[]> {
  const plans = [];
  for (const unresolved of sheets) plans.push(await inferSpans(unresolved, signal));
  const questions = plans.flatMap((plan) => plan.questions);
  await forEach(link, questions, { queue: queueQuestion, signal });
  return plans.map(({ sheet, answers, guessed }) =>
    withCells(sheet, [
      ...guessed.map((placed) => ({ ...placed, cell: resultOf(placed.cell) })),
      ...answers.flatMap((filled) => [...spanCells(sheet, filled)]),
    ]),
  );
}
