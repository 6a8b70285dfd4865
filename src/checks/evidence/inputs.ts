import { partition } from "es-toolkit";
import { isCount, says } from "../../analysis/lexicon/lexicon.ts";
import type { Assignment } from "../../analysis/saved/sensitivities.ts";
import { DIRECTIONS, isActual, isHeading, isInTimeline, isPercentage } from "../../analysis/structure/lines.ts";
import { regionsOf } from "../../analysis/structure/regions.ts";
import { cached, cellsOf, rowsOf } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { choicesAt } from "../../calc/what-if/validation.ts";
import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import { CellSet } from "../../formula/cell-set.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import type { ChangeSet } from "../change-set.ts";
import { standsAlone } from "./series.ts";

const STEP = 0.1;
/** A taller block of typed numbers is data, and moves as one. */
const TALLEST_LIST = 40;
const LARGEST_LIST = 400;
const MOST_LISTS = 200;
const MOST_TRACED = 100_000;

/** A typed number, or a row of them. */
export interface Input {
  readonly area: Area;
  readonly first: CellAddress;
  readonly cells: readonly CellAddress[];
  readonly label: string;
  /** Written by the work. */
  readonly isOwn: boolean;
  /** A count, a switch or a key, as against an amount or a rate. */
  readonly isDiscrete: boolean;
}

interface TracedInputs {
  readonly inputs: readonly Input[];
  /** False if tracing stopped at its limit. */
  readonly isComplete: boolean;
}

export interface Move {
  readonly assignments: readonly Assignment[];
  /** As in "rises by 10%". */
  readonly text: string;
}

const isInput = ({ scan, sensitivities }: ChangeSet, cell: CellAddress): boolean =>
  scan.typedNumber(cell) !== undefined &&
  !isHeading(scan, cell) &&
  !isInTimeline(scan, cell) &&
  !sensitivities.has(cell);

/** The typed numbers that the change wrote: those of the forecast, and those under a heading for actuals. */
export const writtenInputs = cached((change: ChangeSet) => {
  const cells = change.writtenCells().filter((cell) => isInput(change, cell));
  return partition(cells, (cell) => !isActual(change.scan, cell));
});

/** The typed numbers that each group of cells is calculated from, nearest first. */
function traceBack(
  change: ChangeSet,
  groups: readonly (readonly Area[])[],
): { cells: CellAddress[]; isComplete: boolean } {
  const { scan } = change;
  const [seen, queued, cells] = [new CellSet(), new CellSet(), [] as CellAddress[]];
  const queuedRanges = new Set<string>();
  const isNew = (read: Area) => {
    if (sizeOf(read) === 1) return queued.add(cornerOf(read));
    return queuedRanges.size < queuedRanges.add(formatArea(read)).size;
  };
  let visits = 0;
  for (const pending of groups.map((areas) => [...areas])) {
    for (const area of pending) {
      for (const { row, column, cell: content } of scan.cellsIn(area)) {
        const cell = { sheet: area.sheet, row, column };
        if (++visits > MOST_TRACED) return { cells, isComplete: false };
        if (!seen.add(cell)) continue;
        if (isInput(change, cell)) cells.push(cell);
        if (content.formula === undefined && !content.spilled) continue;
        for (const { area: read } of scan.graph.precedents(cell)) if (isNew(read)) pending.push(read);
      }
    }
  }
  return { cells, isComplete: true };
}

/** Small blocks that nothing read until the work did, or any in a workbook that had no formula: lists made ready for it. */
export function preparedLists({ scan, earlier, hasMoves }: ChangeSet): Area[] {
  const isFirstCalculation = earlier.graph.blocks().length === 0;
  const isTakenUp = (area: Area) =>
    !hasMoves && scan.graph.readers(area).length > 0 && earlier.graph.readers(area).length === 0;
  return scan.snapshot.sheets
    .flatMap((sheet) => regionsOf(sheet).map(({ rect }) => ({ sheet: sheet.name, ...rect })))
    .filter((area) => sizeOf(area) <= LARGEST_LIST && (isFirstCalculation || isTakenUp(area)))
    .slice(0, MOST_LISTS);
}

/** Typed numbers that nothing reads, and that the work may have gone round: those made ready, or read until now. */
function unreadAssumptions(change: ChangeSet): CellAddress[] {
  const { scan, earlier } = change;
  const replaced = change.hasMoves ? [] : change.writtenCells().filter((cell) => change.earlierCell(cell)?.formula);
  const readBefore = replaced.flatMap((cell) => earlier.graph.precedents(cell).map(({ area }) => area));
  return cellsOf([...preparedLists(change), ...readBefore.filter((area) => sizeOf(area) === 1)]).filter(
    (cell) => isInput(change, cell) && standsAlone(scan, cell) && !scan.graph.isReferenced(cell),
  );
}

function inputAt(change: ChangeSet, area: Area): Input {
  const { scan } = change;
  const cells = cellsOf([area]);
  const first = cornerOf(area);
  const label = scan.rowLabel(first) || scan.columnLabel(first);
  const values = cells.map((cell) => scan.number(cell) ?? 0);
  const isFlag =
    values.every((value) => value === 0 || value === 1) && values.includes(1) && !isPercentage(scan, first);
  const isDiscrete = isFlag || (values.every(Number.isInteger) && isCount(label) && !says("rate", label));
  return { area, first, cells, label, isDiscrete, isOwn: change.written.overlaps(area) };
}

/** The inputs that the work wrote, those that its formulas are calculated from, and then those of its sections. */
export const inputsOf = cached((change: ChangeSet): TracedInputs => {
  if (change.written.areas.length === 0) return { inputs: [], isComplete: true };
  const { cells: traced, isComplete } = traceBack(change, [change.written.areas, change.sections.areas]);
  const cells = [...traced, ...unreadAssumptions(change)];
  const order = new Map(cells.map((cell, index) => [keyOf(cell), index] as const).reverse());
  const rows = coalesceCells(cells).flatMap((area) => (heightOf(area) > TALLEST_LIST ? [area] : rowsOf(area)));
  const rank = ({ first }: Input) => order.get(keyOf(first)) ?? 0;
  return { inputs: rows.map((area) => inputAt(change, area)).sort((a, b) => rank(a) - rank(b)), isComplete };
});

export const isRate = ({ scan }: ChangeSet, { first, cells, label }: Input): boolean =>
  isPercentage(scan, first) || says("rate", label) || cells.every((cell) => Math.abs(scan.number(cell) || 1) < 1);

const mover =
  ({ scan }: ChangeSet, { cells }: Input) =>
  (text: string, adjust: (value: number) => number): Move => ({
    text,
    assignments: cells.map((cell) => ({ area: areaOf(cell), value: adjust(scan.number(cell) ?? 0) })),
  });

/** A tenth each way, or one each way for a count. A zero, which no share of it would move, is raised. */
function usualMoves(change: ChangeSet, input: Input): Move[] {
  const values = input.cells.map((cell) => change.scan.number(cell) ?? 0);
  const move = mover(change, input);
  const isSwitch = input.isDiscrete && values.every((value) => value === 0 || value === 1);
  if (isSwitch && values.length === 1 && says("choice", input.label)) return [move("rises by 1", (value) => value + 1)];
  if (isSwitch) return [move("is switched", (value) => 1 - value)];
  if (input.isDiscrete) return [move("falls by 1", (value) => value - 1), move("rises by 1", (value) => value + 1)];
  if (values.every((value) => value === 0)) {
    const raised = isRate(change, input) ? 0.05 : 10;
    return [move(`is ${raised}`, () => raised)];
  }
  return [move("rises by 10%", (value) => value * (1 + STEP)), move("falls by 10%", (value) => value * (1 - STEP))];
}

/** The usual moves that the input's data validation allows, or else one that it does. None if none is found. */
export function movesOf(change: ChangeSet, input: Input): Move[] {
  const isAllowed = ({ assignments }: Move) => !change.copy.refusalOf(assignments);
  const usual = usualMoves(change, input).filter(isAllowed);
  if (usual.length > 0) return usual;
  const move = mover(change, input);
  const choice = choicesAt(change.copy.snapshot, input.first)
    .filter((item) => typeof item === "number")
    .find((item) => item !== change.scan.number(input.first));
  const other = [
    ...(choice === undefined ? [] : [move(`is ${choice}`, () => choice)]),
    ...[1, 0.01].flatMap((by) => [
      move(`rises by ${by}`, (value) => value + by),
      move(`falls by ${by}`, (value) => value - by),
    ]),
  ].find(isAllowed);
  return other ? [other] : [];
}

/** One of a list of shares that add up to the whole, so that it cannot move alone. */
export function isShareOfWhole({ scan }: ChangeSet, { first }: Input): boolean {
  const shareAt = (cell: CellAddress) => {
    const value = scan.typedNumber(cell);
    return value !== undefined && value >= 0 && value <= 100 ? value : undefined;
  };
  return DIRECTIONS.some((direction) => {
    const sums = [-1, 1].map((side) => {
      const running = [0];
      for (let by = side; shareAt(direction.step(first, by)) !== undefined && running.length < 60; by += side)
        running.push((running.at(-1) ?? 0) + (shareAt(direction.step(first, by)) ?? 0));
      return running;
    });
    const own = shareAt(first) ?? Number.NaN;
    const whole = own <= 1 ? 1 : 100;
    return sums[0]?.some((before) => sums[1]?.some((after) => Math.abs(before + own + after - whole) < 1e-9));
  });
}
