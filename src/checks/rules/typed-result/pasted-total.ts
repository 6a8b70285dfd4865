import { sumBy } from "es-toolkit";
import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { saysCheck } from "../../../analysis/structure/checks.ts";
import { digitsOf, feedsBack, isRoundingOf, lastPlaceOf } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  type Direction,
  DOWN,
  isActual,
  isHeading,
  isPercentage,
  isUnderPeriod,
} from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { tiesOf } from "../../../analysis/ties/ties.ts";
import { groupBy } from "../../../base/lists.ts";
import { areaOf, type CellAddress, coalesceCells, formatCell, formatPosition } from "../../../formula/address.ts";
import { contains } from "../../../formula/rect.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import { assumptionsOf } from "../../evidence/assumptions.ts";
import { isForecast } from "../../evidence/history.ts";
import { isCalculated, isControl, isDataSheet } from "../../evidence/series.ts";
import { defineRule, type Fault, figure, filledFrom } from "../../rule.ts";
import { evidenceIn } from "./derivations.ts";
import { amountsUsed, cellsUsed, formulaFor, type Recipe, recipesFor, resultOf } from "./recipes.ts";

/** Typed numbers side by side, each of which may be the total of the line that crosses it. */
interface TypedRun {
  readonly cells: readonly CellAddress[];
  /** The way that the items would run. */
  readonly direction: Direction;
  readonly label: string;
}

/** A recipe and the cells that it explains. */
interface Fit {
  readonly recipe: Recipe;
  readonly footing: ReadonlySet<CellAddress>;
}

const REACH = { labelled: 2000, unlabelled: 25 };
const MOST_RECIPES = 30;
const TELLING_DIGITS = 6;
/** After this many typed rows without a total, they are a table of records. */
const LONGEST_STATEMENT = 300;
/** Published totals are out by this share, from items that were rounded or revised. */
const ROUNDING = 1e-4;
const CHECK_DISTANCES = [1, 2, -1, -2];

/** Any line can be picked into a sum that fits only where that line is zero. */
function usesEveryLine(scan: Scan, { recipe, footing }: Fit): boolean {
  if (recipe.isList) return true;
  const amounts = [...footing].map((cell) => amountsUsed(scan, recipe, cell));
  return recipe.terms.every((_, term) => amounts.some((each) => each[term] !== 0));
}

function bestFit(
  scan: Scan,
  { cells, direction, label }: TypedRun,
  sample: CellAddress,
  side: number,
): Fit | undefined {
  const isLabelled = saysTotal(label);
  const reach = isLabelled ? REACH.labelled : REACH.unlabelled;
  let [best, tried]: [Fit | undefined, number] = [undefined, 0];
  const combine = side < 0 && (isLabelled || says("result", label));
  for (const recipe of recipesFor(scan, sample, { direction, side, reach, combine })) {
    const footing = new Set(cells.filter((cell) => isRoundingOf(scan.number(cell) ?? 0, resultOf(scan, recipe, cell))));
    // A line of zeros that heads the list belongs to it, though the total cannot tell.
    const goesOn = recipe.isList && recipe.terms.at(-1)?.[0] === (best?.recipe.terms.at(-1)?.[0] ?? 0) + side;
    const fit = { recipe, footing };
    if (footing.size + Number(goesOn) > (best?.footing.size ?? 0) && usesEveryLine(scan, fit)) best = fit;
    if (++tried >= MOST_RECIPES) break;
  }
  return best;
}

/** The less a line looks like a total, the more digits must agree before it is taken for one. */
function isConvincing(scan: Scan, { cells, label }: TypedRun, { recipe, footing }: Fit): boolean {
  const hasRule = (cell: CellAddress) => scan.cell(cell)?.style?.borderTop !== undefined;
  const isRuled = cells.every((cell) => hasRule(cell) && !hasRule(DOWN.step(cell, -1)));
  const isBelowItems = cells.some((cell) => (recipe.terms[0]?.[0] ?? 0) < recipe.direction.index(cell));
  const looksTotal =
    saysTotal(label) || (recipe.isList && isBelowItems && footing.size > 2 && (isRuled || says("result", label)));
  const added = [...footing].filter((cell) => looksTotal || amountsUsed(scan, recipe, cell).filter(Boolean).length > 1);
  const digits = evidenceIn(added.map((cell) => scan.number(cell) ?? 0));
  if (!looksTotal) return digits >= TELLING_DIGITS && footing.size >= 0.7 * cells.length;
  return digits >= (recipe.isList ? 1 : 4) && footing.size >= 0.4 * cells.length;
}

/** A source's own total, typed beside a check line that adds up the same items to prove that they were copied right. */
function isControlTotal(scan: Scan, { recipe, footing }: Fit): boolean {
  const { direction } = recipe;
  const proves = (check: CellAddress, total: CellAddress) =>
    saysCheck(direction.cross.label(scan, check)) &&
    cellsUsed(recipe, total).every((item) => !scan.number(item) || membersAt(scan, check)?.has(keyOf(item)));
  return [...footing].some((total) => CHECK_DISTANCES.some((by) => proves(direction.step(total, by), total)));
}

function faultOf(
  scan: Scan,
  line: TypedRun,
  { recipe, footing }: Fit,
  isReported: (cell: CellAddress) => boolean,
): Fault | undefined {
  const typed = (cell: CellAddress) => scan.number(cell) ?? 0;
  const isOff = (cell: CellAddress) =>
    !footing.has(cell) && !isPercentage(scan, cell) && Math.abs(resultOf(scan, recipe, cell) / typed(cell) - 1) < 0.1;
  // Reported totals are typed by right, as long as they add up and the forecast's are not typed.
  const isActuals = line.cells.every(
    (cell) => isActual(scan, cell) && scan.typedNumber(cellsUsed(recipe, cell)[0] ?? cell) !== undefined,
  );
  const isProof = isControlTotal(scan, { recipe, footing });
  const typedTotals = line.cells
    .filter((cell) => !isReported(cell) && (footing.has(cell) ? !isProof && !isControl(scan, cell) : isOff(cell)))
    .filter((cell) => !feedsBack(scan, cellsUsed(recipe, cell).map(areaOf), cell));
  const isExcused = isActuals && !typedTotals.some(isOff);
  const cells = isActuals && !isExcused ? typedTotals.filter(isOff) : typedTotals;
  const [first] = cells;
  if (!first) return undefined;
  const formula = formulaFor(recipe, first);
  const off = cells.find(isOff);
  const outcome = off
    ? `${formatPosition(off)} shows ${figure(typed(off))} where its items come to ${figure(resultOf(scan, recipe, off))}`
    : "it will not move when its items do";
  // Records often arrive with a total column. It matters once the figures that it adds are calculated.
  const isImported = line.direction === ACROSS && cellsUsed(recipe, first).every((cell) => !scan.formula(cell));
  // A statement that was copied in for a model to read comes with its totals. They matter where they do not add up.
  const isRounded = (cell: CellAddress) =>
    Math.abs(resultOf(scan, recipe, cell) - typed(cell)) <=
    Math.max((recipe.terms.length * lastPlaceOf(typed(cell))) / 2, ROUNDING * Math.abs(typed(cell)));
  const foots = cells.every((cell) => !isOff(cell) || isRounded(cell));
  const isTied = foots && cells.every((cell) => tiesOf(scan.snapshot).get(formatCell(cell))?.state === "found");
  const isReference = (cell: CellAddress) =>
    !scan.graph.isReferenced(cell) || (isUnderPeriod(scan, cell) && !isForecast(scan, cell));
  const isSource =
    foots &&
    scan.fills.length > 0 &&
    (isDataSheet(scan, first.sheet) || (assumptionsOf(scan).length > 0 && cells.every(isReference))) &&
    cellsUsed(recipe, first).every((cell) => !isCalculated(scan, cell));
  const title = scan.cell({ sheet: first.sheet, row: 0, column: 0 })?.value;
  const isRecord = isAside(`${first.sheet} | ${title} | ${scan.rowLabel(first)} | ${scan.columnLabel(first)}`);
  return {
    severity: isImported || isSource || isTied || isExcused ? "note" : "warning",
    ifNew: isRecord || isTied || isExcused ? "note" : "warning",
    areas: coalesceCells(cells),
    message: `This total is typed, not calculated: it stands for ${formula}, and ${outcome}.`,
    fix: isExcused ? undefined : filledFrom(formula, first),
  };
}

function convincingFit(scan: Scan, line: TypedRun): Fit | undefined {
  const isLabelled = saysTotal(line.label);
  const telling = line.cells.filter((cell) => scan.number(cell) !== 0);
  // An unlabelled line needs several digits to convince, so one or two small numbers are not worth a search.
  const isPlain = !isLabelled && !says("result", line.label);
  const digits = () => sumBy(telling, (cell) => digitsOf(scan.number(cell) ?? 0));
  if (isPlain && line.cells.length < 3 && digits() < TELLING_DIGITS) return undefined;
  for (const sample of new Set([telling.at(-1), telling[0], isPlain ? undefined : telling[telling.length >> 1]])) {
    if (!sample) continue;
    for (const side of isLabelled || sample === telling.at(-1) ? [-1, 1] : [-1]) {
      const fit = bestFit(scan, line, sample, side);
      if (!fit || !isConvincing(scan, line, fit)) continue;
      // Revenue is also the sum of the costs and the profit below it, but there the last line is the result.
      const lastLabel = line.direction.cross.label(scan, cellsUsed(fit.recipe, sample).at(-1) ?? sample);
      if (side < 0 || !(says("result", lastLabel) || saysTotal(lastLabel))) return fit;
    }
  }
  return undefined;
}

/** Every row's typed numbers, and those under each heading that says "total". A pivot table's are its own business. */
function* typedLines(scan: Scan, { name: sheet, rows, objects }: Sheet): Generator<TypedRun> {
  const pivots = objects.flatMap(({ kind, rect }) => (kind === "pivot" && rect) || []);
  const isCandidate = (cell: CellAddress) =>
    scan.typedNumber(cell) !== undefined &&
    !isHeading(scan, cell) &&
    !pivots.some((pivot) => contains(pivot, cell.row, cell.column));
  const columns: TypedRun[] = [];
  const open = new Map<number, CellAddress[]>();
  let records = 0;
  for (const [row, line] of rows) {
    const cells: CellAddress[] = [];
    for (const [column, { value, formula }] of line) {
      if (typeof value === "string" && saysTotal(value)) {
        const under: CellAddress[] = [];
        columns.push({ cells: under, direction: ACROSS, label: value });
        open.set(column, under);
        records = 0;
      } else if (typeof value === "number" && !(formula && /[a-z]/i.test(formula))) {
        const cell = { sheet, row, column };
        cells.push(cell);
        open.get(column)?.push(cell);
      }
    }
    records = cells.length > 0 ? records + 1 : 0;
    // Tables may stand side by side, each with its own labels.
    const lines = records > LONGEST_STATEMENT ? [] : groupBy(cells.filter(isCandidate), (cell) => scan.rowLabel(cell));
    for (const [label, beside] of lines) yield { cells: beside, direction: DOWN, label };
  }
  for (const column of columns) yield { ...column, cells: column.cells.filter(isCandidate) };
}

/**
 * Typed numbers that are the sum or difference of the rows before them, with no formula beside them.
 *
 *     Rent    40    42
 *     Staff   90    95
 *     Total   130   137    found. It is a note under actuals, and left beside a check that adds up the same items.
 */
export const pastedTotal = defineRule({
  name: "pasted-total",
  needs: "values",
  *find(scan, { isReported }) {
    for (const sheet of scan.snapshot.sheets) {
      for (const line of typedLines(scan, sheet)) {
        const fit = line.cells.every(isReported) ? undefined : convincingFit(scan, line);
        const fault = fit && faultOf(scan, line, fit, isReported);
        if (fault) yield fault;
      }
    }
  },
});
