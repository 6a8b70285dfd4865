import { type CellAddress, coalesceCells, formatPosition } from "../../../formula/address.ts";
import { fromPattern } from "../../../formula/pattern.ts";
import { contains } from "../../../formula/rect.ts";
import { isDate, isYear } from "../../headings.ts";
import { areasAt, digitsOf, evaluate, feedsBack, isRoundingOf, numbersIn } from "../evaluate.ts";
import { type Fault, figure, filledWith, type Rule } from "../fault.ts";
import { isActual, isHeading } from "../items.ts";
import {
  ACROSS,
  beside,
  DIRECTIONS,
  type Direction,
  isInLine,
  isSeam,
  isVacant,
  lengthOf,
  moveTo,
  type Run,
  runFrom,
} from "../lines.ts";
import { hasItsInputs } from "../outliers.ts";
import type { Fill, Scan } from "../scan.ts";
import { isTotal, saysTotal } from "../sums.ts";

/** The typed numbers that follow a run of formulas in its line, with what its formula would give for each. */
interface Stretch {
  readonly scan: Scan;
  readonly run: Run;
  readonly direction: Direction;
  readonly side: number;
  readonly typed: readonly Typed[];
  /** The run's formula again, straight after the typed numbers. */
  readonly resumes: Run | undefined;
}

interface Typed {
  readonly cell: CellAddress;
  readonly value: number;
  readonly result: number;
  readonly matches: boolean;
  /** No other formula or words come between it and the run. */
  readonly adjoins: boolean;
}

const WIDEST_GAP = 8;
const MOST_MISSES = 12;
const MOST_PASSED = 4;
/** After this many lines of a fill with nothing beside them, the other side is a table of data. */
const MOST_EMPTY_LINES = 24;

function stretchFrom(scan: Scan, edge: CellAddress, direction: Direction, side: number): Stretch | undefined {
  const formula = scan.formula(edge);
  const typed: Typed[] = [];
  let [gap, misses, passed, adjoins] = [0, 0, 0, true];
  let cell = direction.step(edge, side);
  for (; gap <= WIDEST_GAP && misses <= MOST_MISSES && passed <= MOST_PASSED; cell = direction.step(cell, side)) {
    const value = scan.typedNumber(cell);
    if (value !== undefined) {
      const result = evaluate(scan, formula?.term, cell);
      const matches = value !== 0 && isRoundingOf(value, result);
      typed.push({ cell, value, result, matches, adjoins });
      [gap, misses] = [0, matches ? 0 : misses + 1];
    } else if (scan.formula(cell) === formula) break;
    else if (isVacant(scan, cell)) [gap, adjoins] = [gap + 1, adjoins && gap === 0];
    else [adjoins, passed] = [false, passed + 1];
  }
  const run = typed.length > 0 ? runFrom(scan, edge, direction, -side) : undefined;
  const resumes = adjoins && scan.formula(cell) === formula ? runFrom(scan, cell, direction, side) : undefined;
  return run && { scan, run, direction, side, typed, resumes };
}

/** Whether the formula builds on the cell before it in its line, on the side where the typed numbers are. */
function growsFrom({ run, direction, side }: Stretch): boolean {
  const next = direction.step(run.near, side);
  return areasAt(run.formula.references, run.near).some(
    (area) => isInLine(area, next, direction) && contains(area, next.row, next.column),
  );
}

/** A total or ratio of the line's own cells means nothing when it is moved along that line. */
const readsOwnLine = ({ run, direction }: Stretch): boolean =>
  areasAt(run.formula.references, run.near).every((area) => isInLine(area, run.near, direction));

function isInput({ scan, run }: Stretch, { cell }: Typed): boolean {
  return feedsBack(scan, areasAt(run.formula.references, cell), cell);
}

/** Typed numbers with the formula on both sides, unless the line takes turns between inputs and formulas. */
function interrupting(stretch: Stretch): readonly Typed[] {
  const { scan, run, resumes, typed, direction, side } = stretch;
  const [first] = typed;
  if (!resumes || !first || run.length + resumes.length <= typed.length) return [];
  if (run.length + resumes.length > 3 && direction === ACROSS) return typed;
  const isTyped = (cell: CellAddress | undefined) => cell !== undefined && scan.typedNumber(cell) !== undefined;
  const takesTurns =
    isTyped(beside(scan, run.far, direction, -side)) || isTyped(beside(scan, resumes.far, direction, side));
  const isInputLine =
    isSeam(scan, run.near, first.cell, direction) &&
    [-1, 1].some((way) => isTyped(beside(scan, first.cell, direction.cross, way)));
  const isShort = run.length + resumes.length <= 3;
  return isInputLine && (takesTurns || direction !== ACROSS) && isShort ? [] : typed;
}

/** Numbers that equal what the formula would give, too often or too exactly for chance, and those among them. */
function reproduced(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction } = stretch;
  const isCopy = run.formula.references.length === 1 && run.formula.calls.length === 0 && !isTotal(run.formula.term);
  if (readsOwnLine(stretch) && isCopy) return [];
  const matching = typed.filter(({ matches, cell }) => matches && !isHeading(scan, cell));
  const evidence = [...new Set(matching.map(({ value }) => value))].reduce(
    (digits, value) => digits + digitsOf(value),
    0,
  );
  const adjoins = matching.some((each) => each.adjoins && (direction === ACROSS || run.length > 1));
  if (evidence < (adjoins && !isCopy ? 1 : adjoins ? 2 : 3) + Number(growsFrom(stretch))) return [];
  const last = typed.findLastIndex((each) => each.matches);
  const among = typed.filter((each, index) => (index <= last || each.adjoins) && isNear(each));
  return matching.length > 1 || adjoins ? [...new Set([...matching, ...among])] : matching;
}

const isNear = ({ value, result }: Typed, within = 0.1): boolean =>
  Math.abs(value - result) <= within * Math.abs(result) && result !== 0;

/** A line of totals with a typed one among them, whether or not it adds up. */
function typedTotals(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction } = stretch;
  const crosses = areasAt(run.formula.references, run.near).every((area) => isInLine(area, run.near, direction.cross));
  if (!isTotal(run.formula.term) || !crosses) return [];
  const isLabelled = saysTotal(direction.label(scan, run.near));
  return typed.filter((each) => {
    const items = areasAt(run.formula.references, each.cell).flatMap((area) => numbersIn(scan, area));
    if (each.value === 0) return each.adjoins && each.result === 0 && (isLabelled || run.length > 1);
    return items.length > 0 && (each.adjoins || isLabelled) && isNear(each, isLabelled ? 0.5 : 0.02);
  });
}

/** One number at the end of a filled line, where the lines around it carry on. */
function overtypedEnd(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction, side } = stretch;
  const [only, second] = typed.filter(({ adjoins }) => adjoins);
  if (!only || second || run.length < (direction === ACROSS ? 2 : 4) || growsFrom(stretch)) return [];
  if (direction.index(only.cell) !== direction.index(run.near) + side || !hasItsInputs(scan, run, only.cell)) return [];
  if (isDate(scan.cell(only.cell)) !== isDate(scan.cell(run.near)) || isYear(only.value)) return [];
  const readsItsOwn = run.formula.references.some((reference) => direction.axis(reference)[0].relative);
  if (only.matches) return [only];
  if (side < 0 && (!readsItsOwn || only.value === 0)) return [];
  return isSeam(scan, run.near, only.cell, direction) && !(side > 0 && isNear(only, 0.5)) ? [] : [only];
}

function faultOf(stretch: Stretch): Fault | undefined {
  const { scan, run, direction } = stretch;
  const inferred = [...reproduced(stretch), ...typedTotals(stretch), ...overtypedEnd(stretch)].filter(
    (each) => !isActual(scan, each.cell) && !isInput(stretch, each),
  );
  const faulty = [...new Set([...interrupting(stretch), ...inferred])].sort(
    (a, b) => direction.index(a.cell) - direction.index(b.cell),
  );
  const [first] = faulty;
  if (!first) return undefined;
  const formula = fromPattern(run.formula.pattern, first.cell);
  const outcome = first.matches
    ? ", which gives the same for now"
    : Number.isFinite(first.result)
      ? `, which gives ${figure(first.result)}`
      : "";
  return {
    severity: "warning",
    areas: coalesceCells(faulty.map(({ cell }) => cell)),
    message: `${figure(first.value)} is typed where its ${direction.line} has formulas. Filled from ${formatPosition(run.near)}, ${formatPosition(first.cell)} would be ${formula}${outcome}.`,
    mend: filledWith(run.formula.pattern),
  };
}

function* faultsBeside(scan: Scan, { block, first }: Fill, direction: Direction, side: number): Generator<Fault> {
  const corner = moveTo(first, direction, direction.ends(block)[side < 0 ? 0 : 1]);
  for (let [line, empty] = [0, 0]; line < lengthOf(block, direction.cross) && empty < MOST_EMPTY_LINES; line++) {
    const stretch = stretchFrom(scan, direction.cross.step(corner, line), direction, side);
    const fault = stretch && faultOf(stretch);
    empty = fault ? 0 : empty + 1;
    if (fault) yield fault;
  }
}

export const typedNumber: Rule = {
  name: "typed-number",
  *find(scan) {
    const fills = scan.fills.filter(({ block, formula }) => !formula.isConstant && !block.fills);
    for (const direction of DIRECTIONS) {
      for (const side of [1, -1]) for (const fill of fills) yield* faultsBeside(scan, fill, direction, side);
    }
  },
};
