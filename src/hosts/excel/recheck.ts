import type { Area } from "../../formula/address.ts";
import {
  contains,
  covers,
  enclose,
  overlaps,
  positionsIn,
  type Rect,
  rectAt,
  rectOf,
  sizeOf,
  WHOLE_SHEET,
} from "../../formula/rect.ts";
import { cachedByRows, cellAt, cellsIn, isFilled, type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, isError, type Sheet, sameValue } from "../../workbook/snapshot.ts";
import { CELLS_PER_READ, cellCount } from "./blocks.ts";
import { CHUNKS, type Chunk, cellsOfChunk, type Raw } from "./chunk.ts";
import { whole } from "./failure.ts";
import type { CellQuestion, Queries } from "./queries.ts";
import { outermost, overlapOf } from "./ranges.ts";
import { RICH_VALUE, type SheetReading } from "./read-sheets.ts";
import type { Depth, Stale } from "./stale.ts";
import { withNumberFormat } from "./styles.ts";
import { pause } from "./waiting.ts";

/** Beyond this, one rectangle around them is the cheaper question. */
const MOST_PIECES = 40;
const BLANK: Cell = { value: null };

/** The parts of a sheet to read again. `targets` and `entries` are expected to be as they were. */
export type Recheck = Readonly<Record<"cells" | "formulas" | "values" | "targets" | "entries", readonly Area[]>>;

/** `targets` are compared in full. With `everyEntry`, so is what is entered in all other cells. */
export function planRecheck(
  { sheet, blocks, unread }: SheetReading,
  stale: readonly Stale[],
  targets: readonly Area[],
  everyEntry: boolean,
): Recheck {
  const staleAt = (wanted: Depth, but: readonly Rect[] = []) => {
    const rects = stale.filter(({ depth }) => depth === wanted).map(({ rect = WHOLE_SHEET }) => rectOf(rect));
    const few = rects.length > MOST_PIECES && wanted !== "cells" ? [rects.reduce(enclose)] : outermost(rects);
    return outside(few, but).map((rect) => ({ sheet: sheet.name, ...rect }));
  };
  const cells = staleAt("cells");
  const formulas = overlapOf(staleAt("formulas", cells), blocks);
  const values = outside(overlapOf(staleAt("values", cells), blocks), formulas);
  // Anything entered further out would show in the used range. What is between blocks counts, if that is not vast.
  const inUse = blocks.length > 0 ? overlapOf(targets, [blocks.reduce<Rect>(enclose, blocks[0] ?? WHOLE_SHEET)]) : [];
  const isNear = cellCount(inUse) <= CELLS_PER_READ && unread.every(({ reason }) => reason === RICH_VALUE);
  const compared = outside(outermost(isNear ? inUse : overlapOf(inUse, blocks)), cells);
  return { cells, formulas, values, targets: compared, entries: everyEntry ? outside(blocks, compared) : [] };
}

const outside = <Piece extends Rect>(pieces: readonly Piece[], others: readonly Rect[]) =>
  pieces.filter((piece) => !others.some((other) => covers(other, piece)));

const hasBlockedSpill = cachedByRows((rows) =>
  [...rows.values()].some((row) => [...row.values()].some(({ value }) => isError(value) && value.error === "#SPILL!")),
);

/** A spill can change its size and a rich value its kind, which only reading the sheet sorts out. */
export function canRecheck({ sheet, unread }: SheetReading, { cells, formulas, values }: Recheck): boolean {
  if (cellCount(cells) > CELLS_PER_READ || (cells.length > 0 && hasBlockedSpill(sheet))) return false;
  if (unread.some(({ area, reason }) => reason === RICH_VALUE && cells.some((one) => overlaps(one, area))))
    return false;
  const holds = (areas: readonly Area[], test: (cell: Cell) => unknown) =>
    areas.some((area) => [...cellsIn(sheet, area)].some(({ cell }) => test(cell)));
  return !holds(cells, ({ span, spilled }) => span || spilled) && !holds([...formulas, ...values], isSpill);
}

const isSpill = ({ span, mode }: Cell) => span && mode !== "array" && mode !== "data-table";

interface Grids {
  readonly area: Area;
  readonly values: Raw[][] | undefined;
  readonly formulas: Raw[][] | undefined;
  readonly hasSpills: boolean;
}

function grids(hasValues: boolean, hasFormulas: boolean): CellQuestion<Grids> {
  return {
    bytesPerCell: Number(hasValues) * 25 + Number(hasFormulas) * 45,
    queue(range, area) {
      range.load([...(hasValues ? ["values", "hasSpill"] : []), ...(hasFormulas ? ["formulas"] : [])]);
      return () => ({
        area,
        values: hasValues ? whole<Raw>(range.values) : undefined,
        formulas: hasFormulas ? whole<Raw>(range.formulas) : undefined,
        hasSpills: hasValues && range.hasSpill !== false,
      });
    },
  };
}

export async function askRecheck(questions: Queries, id: string, plan: Recheck) {
  const ask = async <Answer>(areas: readonly Area[], question: CellQuestion<Answer>) =>
    (await Promise.all(areas.map((area) => questions.askCells(id, area, question)))).flat();
  const [cells, targets, formulas, values, entries] = await Promise.all([
    ask(plan.cells, CHUNKS),
    ask(plan.targets, CHUNKS),
    ask(plan.formulas, grids(true, true)),
    ask(plan.values, grids(true, false)),
    ask(plan.entries, grids(false, true)),
  ]);
  return { cells, targets, results: [...formulas, ...values], entries };
}

const rawOf = ({ value }: Cell): Raw => (isError(value) ? value.error : (value ?? ""));

function entered(sheet: Sheet, chunk: Chunk): PlacedCell[] | undefined {
  const mayBeArray = chunk.hasArrays && sizeOf(chunk.area) > 1;
  if (chunk.hasSpills || mayBeArray || chunk.types.some((row) => row.includes("RichValue"))) return undefined;
  const cells: PlacedCell[] = [];
  for (const { row, column, cell: { style: read, ...content } = BLANK } of cellsOfChunk(chunk)) {
    const old = cellAt(sheet, row, column);
    const isNewFormula = content.formula !== undefined && content.formula !== old?.formula;
    // Excel may have filled the table's column with it.
    if (isNewFormula && sheet.tables.some(({ rect }) => contains(rect, row, column))) return undefined;
    if (content.formula?.startsWith("=TABLE(")) return undefined;
    const style = withNumberFormat(old?.style, read?.numberFormat);
    cells.push({ row, column, cell: { ...content, ...(style && { style }) } });
  }
  return cells;
}

/** The formulas whose text or result has changed. Undefined if anything else has, or only its type could tell. */
async function recalculated(sheet: Sheet, { area, values, formulas, hasSpills }: Grids, signal?: AbortSignal) {
  if (hasSpills) return undefined;
  const cells: PlacedCell[] = [];
  for (const { row, column } of positionsIn(area)) {
    if (column === area.left && row % 16 === 0) await pause(signal);
    const [old, down, across] = [cellAt(sheet, row, column) ?? BLANK, row - area.top, column - area.left];
    const [was, wasEntered] = [rawOf(old), old.formula ?? rawOf(old)];
    const value = values?.[down]?.[across] ?? was;
    const entry = old.spilled ? wasEntered : (formulas?.[down]?.[across] ?? wasEntered);
    if (value === was && entry === wasEntered) continue;
    const staysFormula = values && old.formula !== undefined && String(entry).startsWith("=") && entry !== value;
    if (!(staysFormula || old.spilled) || (value !== was && String(value).startsWith("#"))) return undefined;
    const cell = { ...old, ...(value !== was && { value }), ...(staysFormula && { formula: String(entry) }) };
    cells.push({ row, column, cell });
  }
  return cells;
}

function stillHolds(cached = BLANK, now = BLANK): boolean {
  if (!sameValue(cached.value, now.value) || cached.style?.numberFormat !== now.style?.numberFormat) return false;
  return cached.spilled === true || sameValue(cached.formula ?? cached.value, now.formula ?? now.value);
}

/** The reading brought up to date. Undefined if the sheet has changed in some other way, and has to be read whole. */
export async function rechecked(
  reading: SheetReading,
  { cells, results, targets, entries }: Awaited<ReturnType<typeof askRecheck>>,
  signal?: AbortSignal,
): Promise<SheetReading | undefined> {
  let { sheet } = reading;
  for (const answer of [...cells, ...results, ...entries]) {
    const changed = "types" in answer ? entered(sheet, answer) : await recalculated(sheet, answer, signal);
    if (!changed) return undefined;
    if (changed.length > 0) sheet = withCells(sheet, changed);
  }
  for (const chunk of targets) {
    await pause(signal);
    for (const { row, column, cell } of cellsOfChunk(chunk))
      if (!stillHolds(cellAt(sheet, row, column), cell)) return undefined;
  }
  const blocks = cells.flatMap(({ area }) => filledPart(sheet, area)).reduce(withBlock, reading.blocks);
  const arraysIn = [...reading.arraysIn, ...cells.filter(({ hasArrays }) => hasArrays).map(({ area }) => area)];
  return { ...reading, sheet, blocks, arraysIn };
}

function filledPart(sheet: Sheet, area: Area): Area[] {
  const rects = [...cellsIn(sheet, area)].filter(({ cell }) => isFilled(cell)).map(rectAt);
  return rects.length > 0 ? [{ sheet: area.sheet, ...rects.reduce(enclose) }] : [];
}

/** A block grows to take in the area if it stays readable, so that many small writes do not make many blocks. */
function withBlock(blocks: readonly Area[], area: Area): readonly Area[] {
  const near = blocks.find((block) => sizeOf(enclose(block, area)) <= Math.max(CELLS_PER_READ, sizeOf(block)));
  return near
    ? blocks.map((block) => (block === near ? { ...near, ...enclose(near, area) } : block))
    : [...blocks, area];
}
