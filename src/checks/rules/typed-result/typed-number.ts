import { sum } from "es-toolkit";
import { areasAt, feedsBack, numbersIn } from "../../../analysis/structure/evaluate.ts";
import { isDate } from "../../../analysis/structure/headings.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  type FormulaRun,
  isActual,
  isHeading,
  isInLine,
  isPercentage,
  isSeam,
  lengthOf,
  moveTo,
  staysInLine,
} from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { isTotal, keyOf, linkAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { groupBy } from "../../../base/lists.ts";
import { type CellAddress, coalesceCells, formatPosition } from "../../../formula/address.ts";
import { fromPattern } from "../../../formula/pattern.ts";
import { contains } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import { assumptionsOf } from "../../evidence/assumptions.ts";
import { isHistory } from "../../evidence/history.ts";
import { isControl, opensTimeline } from "../../evidence/series.ts";
import { hasItsInputs } from "../../evidence/suspects.ts";
import { defineRule, type Fault, type Fix, figure, filledWith } from "../../rule.ts";
import { headsDataTable, isBaseYear, isInputLine, type Stretch, stretchFrom, type Typed } from "./stretches.ts";

/** After this many lines of a fill with nothing wrong beside them, the other side is a table of data. */
const MOST_SOUND_LINES = 8;
/** So many digits do not agree by chance. */
const TELLING_DIGITS = 3;

const isNear = ({ value, result }: Typed, within: number): boolean =>
  result !== 0 && Math.abs(value - result) <= within * Math.abs(result);

/** Whether the formula builds on the cell before it in its line, on the side where the typed numbers are. */
function growsFrom({ run, direction, side }: Stretch): boolean {
  const next = direction.step(run.near, side);
  return areasAt(run.formula.references, run.near).some(
    (area) => isInLine(area, next, direction) && contains(area, next.row, next.column),
  );
}

/** "The same as the line before", which round inputs often are without a formula. */
function isDitto({ scan, run, direction }: Stretch): boolean {
  const source = linkAt(scan, run.near)?.cell;
  return source !== undefined && keyOf(source) === keyOf(direction.cross.step(run.near, -1));
}

/** Typed numbers with the formula on both sides, unless the layout takes turns between inputs and formulas. */
function interrupting(stretch: Stretch): readonly Typed[] {
  const { scan, run, resumes, typed, direction } = stretch;
  const [first, last] = [typed[0], typed.at(-1)];
  if (!resumes || !first || !last || run.length + resumes.length <= typed.length) return [];
  const isSolid = ({ near, far, length }: FormulaRun) =>
    length > 1 && Math.abs(direction.index(far) - direction.index(near)) < length;
  if (direction === ACROSS ? isSolid(run) || isSolid(resumes) : isSolid(run) && isSolid(resumes)) return typed;
  // Running subtotals, each the one before plus an item, have the same formula and a typed item between them.
  if (isTotal(run.formula.term) && staysInLine(run, direction)) return [];
  const takesTurns = isSeam(scan, run.near, first.cell, direction) && isSeam(scan, last.cell, resumes.near, direction);
  return takesTurns && !first.matches ? [] : typed;
}

const digitsIn = (typed: readonly Typed[]): number =>
  sum([...new Map(typed.map(({ value, digits }) => [value, digits])).values()]);

/** Numbers that equal what the formula would give, too often or too exactly for chance, and near misses among them. */
function reproduced(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction } = stretch;
  if (!typed.some(({ matches }) => matches)) return [];
  // Moved along its own line, a formula meets the same few numbers again.
  const isMoved = staysInLine(run, direction);

  const matching = typed.filter(
    ({ matches, echoes, cell }) => matches && !(isMoved && echoes) && !isHeading(scan, cell),
  );
  const worked = matching.filter(({ echoes }) => !echoes);
  const adjoining = matching[0] === typed[0] && !growsFrom(stretch) ? matching.filter(({ adjoins }) => adjoins) : [];
  const isProven =
    digitsIn(worked) >= (adjoining.length > 0 && !isMoved ? 1 : TELLING_DIGITS) ||
    (adjoining.length > 0 &&
      (isTotal(run.formula.term) || digitsIn(adjoining.slice(0, 1)) > (isDitto(stretch) ? TELLING_DIGITS : 1)));
  if (!isProven) return [];
  const last = typed.findLastIndex((each) => matching.includes(each));
  const isWholeLine = matching.length * 2 > last;
  if (!isWholeLine) return digitsIn(worked) > TELLING_DIGITS ? worked : adjoining.slice(0, 1);
  return typed.filter(
    (each, index) => matching.includes(each) || (!isMoved && (index < last || each.adjoins) && isNear(each, 0.1)),
  );
}

/** A line of totals with a typed one among them, whether or not it adds up. */
function typedTotals(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction } = stretch;
  if (!isTotal(run.formula.term) || !staysInLine(run, direction.cross)) return [];
  const isLabelled = saysTotal(direction.label(scan, run.near));
  return typed.filter((each) => {
    const hasItems = areasAt(run.formula.references, each.cell).some((area) => numbersIn(scan, area).length > 0);
    if (each.value === 0) return each.adjoins && each.result === 0 && (isLabelled || (hasItems && run.length > 1));
    const within = isLabelled || (run.length > 2 && each === typed[0]) ? 0.5 : 0.02;
    return hasItems && (each.adjoins || isLabelled) && isNear(each, within);
  });
}

/** One number at the end of a filled line, where the lines around it carry on. */
function overtypedEnd(stretch: Stretch): readonly Typed[] {
  const { scan, run, typed, direction, side } = stretch;
  const [only, second] = typed.filter(({ adjoins }) => adjoins);
  if (!only || second || run.length < (direction === ACROSS ? 2 : 4) || growsFrom(stretch)) return [];
  if (direction.index(only.cell) !== direction.index(run.near) + side || !hasItsInputs(scan, run, only.cell)) return [];
  if (isDate(scan.cell(only.cell)) !== isDate(scan.cell(run.near)) || isHeading(scan, only.cell)) return [];

  if (only.matches) return [only];
  // A leading number may be the input that the row repeats, or the nothing that a balance starts from.
  const followsPeriod = run.formula.references.some((reference) => direction.axis(reference)[0].relative);
  const looksBack = run.formula.references.map(direction.axis).some(([end]) => end.relative && end.offset < 0);
  if (side < 0 && (!followsPeriod || (only.value === 0 && (only.result !== 0 || looksBack)))) return [];
  return isSeam(scan, run.near, only.cell, direction) && !isNear(only, side > 0 ? 0.5 : 0.15) ? [] : [only];
}

const isRead = ({ scan, run }: Stretch, { cell }: Typed): boolean =>
  feedsBack(scan, areasAt(run.formula.references, cell), cell);

/** `isHistory` marks those under a heading for actuals, beside a forecast. */
function overtyped(stretch: Stretch): (Typed & { readonly isHistory: boolean })[] {
  const { scan, run, direction } = stretch;
  // In a model, reported periods that agree with the formula after them were copied from the accounts.
  const isCopied = ({ cell, matches }: Typed) =>
    direction === ACROSS &&
    stretch.side < 0 &&
    matches &&
    stretch.typed.length > 1 &&
    assumptionsOf(scan).length > 0 &&
    isHistory(scan, cell);
  const isReported = (each: Typed) => (isActual(scan, each.cell) && !isActual(scan, run.near)) || isCopied(each);
  // A number that the formula's own inputs are worked out from is an input, unless it claims to be their total.
  const claimsTotal = saysTotal(direction.label(scan, run.near));
  const inferred = [
    ...[...reproduced(stretch), ...overtypedEnd(stretch)].filter((each) => !isRead(stretch, each)),
    ...typedTotals(stretch).filter((each) => claimsTotal || !isRead(stretch, each)),
  ].filter((each) => !isInputLine(stretch, each) && (each.adjoins || !isControl(scan, each.cell)));
  const isAlike = ({ cell, matches }: Typed) =>
    matches || direction === ACROSS || isPercentage(scan, cell) === isPercentage(scan, run.near);
  const inside = interrupting(stretch);
  return [...new Set([...inside, ...inferred])]
    .filter(isAlike)
    .map((each) => ({ ...each, isHistory: isReported(each) && !inside.includes(each) }));
}

function outcomeOf({ value, result, matches }: Typed): string {
  if (!Number.isFinite(result)) return "";
  if (closeValue(value, result)) return ", which gives the same for now";
  return `, which gives ${matches ? Number(result.toPrecision(10)) : figure(result)}`;
}

function describe(typed: Typed, stretch: Stretch): string {
  const [{ cell, value }, { run, direction }] = [typed, stretch];
  const problem = `${figure(value)} is typed where its ${direction.line} has formulas`;
  if (!stretch.resumes && isRead(stretch, typed)) return `${problem}, and one of its own items is worked out from it.`;
  const formula = fromPattern(run.formula.pattern, cell);
  return `${problem}. Filled from ${formatPosition(run.near)}, ${formatPosition(cell)} would be ${formula}${outcomeOf(typed)}.`;
}

function faultsBeside(
  scan: Scan,
  { block, first, formula }: Fill,
  [direction, side]: readonly [Direction, number],
  isReported: (cell: CellAddress) => boolean,
): Fault[] {
  const corner = moveTo(first, direction, direction.ends(block)[side < 0 ? 0 : 1]);
  const found: (Typed & { isHistory: boolean; stretch: Stretch })[] = [];
  for (let [line, sound] = [0, 0]; line < lengthOf(block, direction.cross) && sound < MOST_SOUND_LINES; line++) {
    const stretch = stretchFrom(scan, direction.cross.step(corner, line), direction, side);
    const faulty = (stretch ? overtyped(stretch).map((each) => ({ ...each, stretch })) : [])
      .filter(({ cell }) => !isReported(cell))
      .sort((a, b) => direction.index(a.cell) - direction.index(b.cell));
    sound = faulty.length > 0 ? 0 : sound + 1;
    for (const each of faulty) found.push(each);
  }
  const fill = filledWith(formula.pattern);
  const isInterior = (cell: CellAddress) => [-1, 1].every((by) => scan.formula(direction.step(cell, by)) === formula);
  // Where an item is worked out from the typed number, filling the formula in would make a loop.
  const fix: Fix = (cell) =>
    feedsBack(scan, areasAt(formula.references, cell), cell) && !isInterior(cell) ? undefined : fill(cell);
  return [...groupBy(found, ({ isHistory }) => isHistory)].map(([isHistory, group]) => {
    const [areas, message] = [coalesceCells(group.map(({ cell }) => cell)), describe(group[0], group[0].stretch)];
    if (isHistory) return { severity: "note", areas, message };
    const opens = areas[0] !== undefined && opensTimeline(scan, areas[0]);
    const ifNew = opens ? "note" : "warning";
    // A model's weights are chosen to come to 100%, so that is typed as their target.
    const isWhole = ({ cell, value, matches }: Typed) =>
      value === 1 && matches && isPercentage(scan, cell) && assumptionsOf(scan).length > 0;
    const isMeant = group.every(
      (each) =>
        (opens && isBaseYear(each.stretch, each)) ||
        headsDataTable(scan, each.cell) ||
        (isWhole(each) && !isInterior(each.cell)),
    );
    return isMeant ? { severity: "note", ifNew, areas, message } : { severity: "warning", ifNew, areas, message, fix };
  });
}

/**
 * A number typed into a run of formulas, or beside one whose formula gives it.
 *
 *               FY24A   FY25     FY26   FY27
 *     Revenue   900     950      990    1040
 *     Costs     610     =C2*.6   594    =E2*.6    FY26 is found. FY24A is history, and at most a note.
 */
export const typedNumber = defineRule({
  name: "typed-number",
  needs: "values",
  *find(scan, { isReported }) {
    const fills = scan.fills.filter(({ block, formula }) => !formula.isConstant && !block.fills);
    for (const way of DIRECTIONS.flatMap((direction) => [[direction, 1] as const, [direction, -1] as const])) {
      for (const fill of fills) yield* faultsBeside(scan, fill, way, isReported);
    }
  },
});
