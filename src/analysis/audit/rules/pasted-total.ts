import { type CellAddress, coalesceCells, formatPosition, formatRect } from "../../../formula/address.ts";
import { coalesce } from "../../../formula/rect.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import { digitsOf, feedsBack, isRoundingOf } from "../evaluate.ts";
import { type Fault, figure, filledFrom, type Rule } from "../fault.ts";
import { isActual, isHeading } from "../items.ts";
import { ACROSS, between, type Direction, DOWN, moveTo } from "../lines.ts";
import type { Scan } from "../scan.ts";
import { keyOf, membersAt, saysTotal } from "../sums.ts";

/** Which lines a total adds (1) and subtracts (-1), by their index. */
type Recipe = readonly (readonly [index: number, sign: number])[];

const REACH = { labelled: 2000, unlabelled: 25 };
/** How many of the nearest lines are tried in twos and threes. */
const COMBINED = { pairs: 25, triples: 8 };
const RESULT =
  /\b(?:net|gross|profit|ebitda|ebit|ebt|income|closing|ending|end of|balance|cash ?flows?|surplus|margin)\b/i;
/** Lines in a row without a label of a total, after which they are taken for a table of records. */
const LONGEST_STATEMENT = 300;

interface Item {
  readonly index: number;
  readonly value: number;
  /** Already part of a subtotal that stands nearer. */
  readonly covered: boolean;
}

function itemsFrom(scan: Scan, total: CellAddress, direction: Direction, side: number, reach: number): Item[] {
  const items: Item[] = [];
  const covered = new Set<string>();
  for (let [by, gap] = [1, 0]; by <= reach && gap < 6; by++) {
    const cell = direction.step(total, side * by);
    const value = scan.number(cell);
    gap = value === undefined ? gap + 1 : 0;
    if (value === undefined) continue;
    if (isHeading(scan, cell)) break;
    items.push({ index: direction.index(cell), value, covered: covered.has(keyOf(cell)) });
    for (const key of membersAt(scan, cell)?.keys() ?? []) covered.add(key);
  }
  return items;
}

function* recipesFor(total: number, items: readonly Item[], isResult: boolean): Generator<Recipe> {
  const fits = (result: number) => Math.abs(result - total) <= 0.5 && isRoundingOf(total, result);
  for (const list of [items, items.filter(({ covered }) => !covered)]) {
    let sum = 0;
    for (const [count, { index, value }] of list.entries()) {
      const nearer = (sign: number) => list.slice(0, count).map((item) => [item.index, sign] as const);
      if (count > 0 && fits(sum + value)) yield [...nearer(1), [index, 1]];
      if (count > 0 && isResult && fits(value - sum)) yield [...nearer(-1), [index, 1]];
      sum += value;
    }
  }
  if (!isResult) return;
  const near = items.slice(0, COMBINED.pairs);
  for (const [at, one] of near.entries()) {
    for (const [next, other] of near.entries()) {
      for (const sign of next < at ? [1, -1] : []) {
        const pair: Recipe = [
          [one.index, 1],
          [other.index, sign],
        ];
        if (fits(one.value + sign * other.value)) yield pair;
        for (const third of at < COMBINED.triples ? near.slice(0, next) : []) {
          for (const last of [1, -1])
            if (fits(one.value + sign * other.value + last * third.value)) yield [...pair, [third.index, last]];
        }
      }
    }
  }
}

function formulaFor(scan: Scan, recipe: Recipe, cell: CellAddress, direction: Direction): string {
  const terms = recipe
    .map(([index, sign]) => ({ cell: moveTo(cell, direction, index), sign }))
    .sort((a, b) => direction.index(a.cell) - direction.index(b.cell));
  const whole = between(terms[0]?.cell ?? cell, terms.at(-1)?.cell ?? cell);
  const count = [...scan.cellsIn(whole)].filter(({ cell: { value } }) => typeof value === "number").length;
  if (terms.every(({ sign }) => sign > 0) && count <= terms.length) return `=SUM(${formatRect(whole)})`;
  return `=${terms
    .map((term) => (term.sign > 0 ? "+" : "-") + formatPosition(term.cell))
    .join("")
    .replace(/^\+/, "")}`;
}

/** Typed numbers side by side in one line, which may each be the total of the line that crosses them. */
function judge(scan: Scan, line: readonly CellAddress[], direction: Direction, label: string): Fault | undefined {
  const typed = (cell: CellAddress) => scan.number(cell) ?? 0;
  const isLabelled = saysTotal(label);
  const isResult = isLabelled || RESULT.test(label);
  const telling = line.filter((cell) => typed(cell) !== 0);
  const samples = [...new Set([telling.at(-1), telling[telling.length >> 1], telling[0]])].slice(0, isResult ? 3 : 1);
  for (const [sample, side] of samples.flatMap((cell) => (cell ? [[cell, -1] as const, [cell, 1] as const] : []))) {
    if (side > 0 && !isLabelled) continue;
    const items = itemsFrom(scan, sample, direction, side, isLabelled ? REACH.labelled : REACH.unlabelled);
    let best: { recipe: Recipe; footing: CellAddress[] } | undefined;
    for (const recipe of recipesFor(typed(sample), items, isResult && side < 0)) {
      const footing = line.filter((cell) => isRoundingOf(typed(cell), resultOf(scan, recipe, cell, direction)));
      if (footing.length > (best?.footing.length ?? 0)) best = { recipe, footing };
      if (footing.length === line.length) break;
    }
    const fault = best && faultOf(scan, line, best.recipe, best.footing, direction, isLabelled);
    if (fault) return fault;
  }
  return undefined;
}

const partsOf = (scan: Scan, recipe: Recipe, cell: CellAddress, direction: Direction): number[] =>
  recipe.map(([index, sign]) => sign * (scan.number(moveTo(cell, direction, index)) ?? 0));

const resultOf = (scan: Scan, recipe: Recipe, cell: CellAddress, direction: Direction): number =>
  partsOf(scan, recipe, cell, direction).reduce((sum, part) => sum + part, 0);

function faultOf(
  scan: Scan,
  line: readonly CellAddress[],
  recipe: Recipe,
  footing: readonly CellAddress[],
  direction: Direction,
  isLabelled: boolean,
): Fault | undefined {
  const typed = (cell: CellAddress) => scan.number(cell) ?? 0;
  const added = footing.filter(
    (cell) => isLabelled || partsOf(scan, recipe, cell, direction).filter(Boolean).length > 1,
  );
  const evidence = [...new Set(added.map(typed))].reduce((digits, value) => digits + (value ? digitsOf(value) : 0), 0);
  const isList = formulaFor(
    scan,
    recipe,
    footing[0] ?? line[0] ?? { sheet: "", row: 0, column: 0 },
    direction,
  ).startsWith("=SUM");
  if (evidence < (isLabelled ? (isList ? 1 : 4) : 6) || footing.length < line.length * (isLabelled ? 0.4 : 0.7))
    return undefined;
  const isOff = (cell: CellAddress) =>
    !footing.includes(cell) && Math.abs(resultOf(scan, recipe, cell, direction) / typed(cell) - 1) < 0.1;
  const reads = (cell: CellAddress) =>
    coalesce(recipe.map(([index]) => moveTo(cell, direction, index))).map((rect) => ({ sheet: cell.sheet, ...rect }));
  const cells = line.filter(
    (cell) => (isOff(cell) || (footing.includes(cell) && !isActual(scan, cell))) && !feedsBack(scan, reads(cell), cell),
  );
  const [first] = cells;
  if (!first) return undefined;
  const formula = formulaFor(scan, recipe, first, direction);
  const off = cells.find(isOff);
  const outcome = off
    ? `${formatPosition(off)} shows ${figure(typed(off))} where its items come to ${figure(resultOf(scan, recipe, off, direction))}`
    : "it will not move when its items do";
  return {
    severity: "warning",
    areas: coalesceCells(cells),
    message: `This total is typed, not calculated: it stands for ${formula}, and ${outcome}.`,
    mend: filledFrom(formula, first),
  };
}

function* typedLines(scan: Scan, { name: sheet, rows }: Sheet): Generator<[CellAddress[], Direction, string]> {
  const totalColumns = new Map<number, { cells: CellAddress[]; label: string }>();
  let records = 0;
  for (const [row, cells] of rows) {
    const line: CellAddress[] = [];
    for (const [column, { value }] of cells) {
      const cell = { sheet, row, column };
      if (typeof value === "string" && column > 0 && value.length < 40 && saysTotal(value)) {
        const earlier = totalColumns.get(column);
        if (earlier?.cells.length) yield [earlier.cells, ACROSS, earlier.label];
        totalColumns.set(column, { cells: [], label: value });
      } else if (typeof value === "number" && scan.typedNumber(cell) !== undefined && !isHeading(scan, cell)) {
        line.push(cell);
        totalColumns.get(column)?.cells.push(cell);
      }
    }
    const label = line[0] ? scan.rowLabel(line[0]) : "";
    records = line.length > 0 && !saysTotal(label) ? records + 1 : 0;
    if (line.length > 0 && records < LONGEST_STATEMENT) yield [line, DOWN, label];
  }
  for (const { cells, label } of totalColumns.values()) if (cells.length > 0) yield [cells, ACROSS, label];
}

export const pastedTotal: Rule = {
  name: "pasted-total",
  *find(scan, isReported) {
    const calculating = new Set(scan.fills.map(({ first }) => first.sheet));
    for (const sheet of scan.snapshot.sheets) {
      for (const [line, direction, label] of typedLines(scan, sheet)) {
        const fault = line.every(isReported) ? undefined : judge(scan, line, direction, label);
        // A sheet without a formula is a report or an export, where typed totals are to be expected.
        if (fault) yield calculating.has(sheet.name) ? fault : { ...fault, severity: "note" };
      }
    }
  },
};
