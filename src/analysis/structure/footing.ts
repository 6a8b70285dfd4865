import { sumBy } from "es-toolkit";
import type { Rect } from "../../formula/rect.ts";
import { entriesBetween } from "../../workbook/cells.ts";
import type { Cell, Row, Sheet } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";
import { digitsOf, lastPlaceOf } from "./evaluate.ts";
import { headingRuns, isDate } from "./headings.ts";
import { rowLabel } from "./labels.ts";
import { saysTotal } from "./sums.ts";

interface FootedColumn {
  readonly column: number;
  readonly stated: number;
  /** What the items come to. */
  readonly sum: number;
  /** Exactly, or as nearly as items that were each rounded can. */
  readonly foots: boolean;
}

interface Footing {
  readonly row: number;
  readonly label: string;
  /** From the top. Empty, as `columns` is, for a row that is called a total and fits nothing above it. */
  readonly items: readonly { readonly row: number; readonly sign: number }[];
  readonly columns: readonly FootedColumn[];
}

interface Line {
  readonly row: number;
  readonly cells: Row;
  /** A later line has the same figures, as the two sides of a balance sheet do. */
  readonly isRestated: boolean;
}

interface Fit {
  readonly count: number;
  /** Of each item from the top, where they are not all added. */
  readonly signs?: readonly number[];
  readonly columns: readonly FootedColumn[];
  readonly score: number;
}

/** How many lines are tried past the last that could belong to a total. */
const REACH = 40;
/** Up to this many items may each have either sign. Of more, only the first stands against the rest. */
const MOST_SIGNED = 5;
/** A longer table is a list of records, where only a label makes a row a total. */
const LONGEST_STATEMENT = 300;
/** The digits that must agree before a line is taken for a total: more for each liberty taken to make it fit. */
const DIGITS = { plain: 4, labelled: 1, liberty: 2 };
/** Rounding excuses at most this share of a total, and a column that is out by more than `far` may not be additive. */
const SHARE = { rounding: 0.02, far: 0.1 };

const isAmount = (cell: Cell | undefined): cell is Cell & { value: number } =>
  typeof cell?.value === "number" && !isDate(cell) && !cell.style?.numberFormat?.includes("%");

function amountAt({ cells }: Pick<Line, "cells">, column: number): number {
  const cell = cells.get(column);
  return isAmount(cell) ? cell.value : 0;
}

const gapOf = ({ stated, sum }: FootedColumn): number => Math.abs(stated - sum);
const isExact = (column: FootedColumn): boolean => gapOf(column) <= 1e-11 * Math.abs(column.stated) + 1e-9;
const isNear = (column: FootedColumn): boolean => gapOf(column) <= SHARE.far * Math.abs(column.stated);

/** Every way to add or subtract the items after the first. */
function signsFor(count: number): number[][] {
  if (count > REACH) return [];
  const ways = count > MOST_SIGNED ? [-1] : Array.from({ length: 2 ** (count - 1) - 1 }, (_, way) => way + 1);
  return ways.map((way) =>
    Array.from({ length: count }, (_, at) => (at > 0 && (way < 0 || (way >> (at - 1)) & 1) ? -1 : 1)),
  );
}

/** The last open lines that best explain a line. If it is called a total, its own block will do where that comes near. */
function bestFit(line: Line, columns: readonly number[], open: readonly Line[], label: string, reach: Reach) {
  const isCalled = saysTotal(label);
  const needed = isCalled ? DIGITS.labelled : DIGITS.plain - Number(says("result", label));
  const tallies = columns.map((column) => {
    const stated = amountAt(line, column);
    return { column, stated, sum: 0, items: 0, unit: lastPlaceOf(stated), digits: stated === 0 ? 0 : digitsOf(stated) };
  });
  const fitOf = (count: number, signs?: readonly number[]): Fit => {
    const lines = signs ? open.slice(-count) : [];
    let [digits, footed, exact] = [0, 0, 0];
    const own = tallies.map(({ column, stated, sum: added, items, unit, digits: telling }) => {
      const sum = signs ? sumBy(lines, (item, at) => (signs[at] ?? 1) * amountAt(item, column)) : added;
      const slack = Math.min(Math.round(Math.sqrt(items)) * unit, SHARE.rounding * Math.abs(stated));
      const found = { column, stated, sum, foots: Math.abs(stated - sum) <= slack * 1.001 + 1e-9 };
      if (!found.foots) return found;
      footed++;
      exact += Number(isExact(found));
      if (items > 1 || (isCalled && isExact(found))) digits += telling;
      return found;
    });
    const liberties = Number(footed < own.length) + Number(exact < footed) + Number(signs !== undefined && count > 2);
    const isProved = digits >= needed + liberties * DIGITS.liberty && (isCalled || footed * 2 >= own.length);
    return { count, signs, columns: own, score: isProved ? footed + exact / (own.length + 1) : 0 };
  };
  let best: Fit | undefined;
  let near: Fit | undefined;
  for (let count = 1; count <= Math.min(open.length, (best?.count ?? (isCalled ? reach.all : 0)) + REACH); count++) {
    for (const tally of tallies) {
      const amount = amountAt(open[open.length - count] ?? line, tally.column);
      tally.sum += amount;
      tally.items += Number(amount !== 0);
      if (tally.items <= REACH) tally.unit = Math.min(tally.unit, lastPlaceOf(amount));
    }
    // Far up a list, only its start is worth trying.
    if (count > REACH && count < reach.block - REACH) continue;
    // Where two sides balance, the last item of one is the other side less the rest, and is no total.
    const isSide = count > 2 && open[open.length - count]?.isRestated;
    for (const signs of [undefined, ...(isSide ? [] : signsFor(count))]) {
      const fit = fitOf(count, signs);
      if (fit.score > (best?.score ?? 0)) best = fit;
      if (isCalled && !signs && count > 1 && count === reach.block && fit.columns.some(isNear)) near = fit;
    }
    if (best?.columns.every(isExact)) break;
  }
  return best ?? near;
}

/** In open lines: those since the last total, and those since the last one that could not be explained. */
interface Reach {
  block: number;
  all: number;
}

/**
 * Adds up a table of typed figures as an auditor would. A total is known by its arithmetic, so in any language, and then
 * stands in for its items. Percentages are left out.
 *
 *     Sales          900   800
 *     Cost of sales  500   450
 *     Gross profit   400   350    foots
 *     Overheads      123   100
 *     Profit         268   250    foots in one column, so it is a total, and the other is out by 9
 */
export function footTable(sheet: Sheet, rect: Rect): Footing[] {
  const footings: Footing[] = [];
  const open: Line[] = [];
  const reach: Reach = { block: 0, all: 0 };
  const isStatement = rect.bottom - rect.top < LONGEST_STATEMENT;
  const rows = () => entriesBetween(sheet.rows, rect.top, rect.bottom);
  const columnsIn = (cells: Row) =>
    [...entriesBetween(cells, rect.left, rect.right)].flatMap(([at, cell]) => (isAmount(cell) ? at : []));
  // A total that has become a formula carries the noise of its addition.
  const figuresIn = (cells: Row) => `${columnsIn(cells).map((column) => amountAt({ cells }, column).toPrecision(12))}`;
  const lastWith = new Map(isStatement ? Array.from(rows(), ([row, cells]) => [figuresIn(cells), row]) : []);
  for (const [row, cells] of rows()) {
    const line = { row, cells, isRestated: isStatement && lastWith.get(figuresIn(cells)) !== row };
    const columns = columnsIn(cells);
    if (columns.every((column) => amountAt(line, column) === 0)) continue;
    if (isStatement && headingRuns(cells).some(({ timeline }) => timeline)) continue;
    const label = rowLabel(sheet, row, columns[0] ?? 0) ?? "";
    const isCalled = saysTotal(label);
    const fit = isStatement || isCalled ? bestFit(line, columns, open, label, reach) : undefined;
    const items = fit ? open.splice(-fit.count).map((item, at) => ({ row: item.row, sign: fit.signs?.[at] ?? 1 })) : [];
    if (fit || isCalled) footings.push({ row, label, items, columns: fit?.columns ?? [] });
    open.push(line);
    reach.block = fit || isCalled ? 0 : reach.block + 1;
    reach.all = isCalled && !fit ? 0 : Math.max(reach.all - items.length, 0) + 1;
  }
  // A price or an average has a figure in a total's row too.
  const additive = new Set(footings.flatMap(({ columns }) => columns.flatMap((at) => (at.foots ? at.column : []))));
  return footings.map((footing) => ({
    ...footing,
    columns: footing.columns.filter((column) => additive.has(column.column) || isNear(column)),
  }));
}
