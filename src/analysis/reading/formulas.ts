import { chunk, range } from "es-toolkit";
import { groupBy, splitWhere } from "../../base/lists.ts";
import { formatPosition, parseRect } from "../../formula/address.ts";
import {
  covers,
  heightOf,
  inReadingOrder,
  overlaps,
  type Position,
  type Rect,
  sizeOf,
  widthOf,
} from "../../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell } from "../../workbook/cells.ts";
import { topLeft } from "../../workbook/shift/rules.ts";
import { closeValue, type Sheet } from "../../workbook/snapshot.ts";
import { textOf } from "../structure/headings.ts";
import { rowLabel } from "../structure/labels.ts";
import { type Fragment, fragmentOver } from "./lines.ts";
import { formulaText, type Precision, remark, valueText, withoutSheet } from "./notation.ts";
import { headingNote } from "./profile.ts";
import { tellingValues } from "./results.ts";
import { breaksRun, type FilledRange, formulaOf, kindRemark } from "./runs.ts";
import { LONGEST_LIST } from "./typed.ts";

/** Up to this many rows with a label each are line items, and keep their own results. */
const MOST_LINE_ITEMS = 12;
/** A longer formula is written out once, and cited where it recurs. */
const LONGEST_REPEATED = 32;
/** The ends of a run show its size and trend. A result that they all share may be quoted, and keeps more. */
const RUN_DIGITS = 3;
const WIDEST_GAP = 2;
const MOST_RECTS = 24;
/** A formula that is its own result. */
const IS_NUMBER = /^=-?[\d.]+%?$/;

/** Runs of one formula along the same rows: the months between annual totals, or the two sides of a break. */
interface Fill {
  readonly first: FilledRange;
  readonly rects: readonly Rect[];
}

function gather(runs: readonly FilledRange[]): Fill[] {
  const alike = groupBy(runs, ({ rect, key, remarks }) => `${rect.top}:${rect.bottom}${remarks}${key}`);
  return [...alike.values()]
    .flatMap((group) =>
      // Three or more that stand far apart recur, like annual totals. Two are likely in different blocks.
      splitWhere(group, (before, next) => group.length === 2 && next.rect.left - before.rect.right > WIDEST_GAP + 1),
    )
    .flatMap((group) => chunk(group, MOST_RECTS))
    .flatMap((group) => group.slice(0, 1).map((first) => ({ first, rects: group.map(({ rect }) => rect) })))
    .sort((a, b) => inReadingOrder(topLeft(a.first.rect), topLeft(b.first.rect)));
}

function remarksOf(sheet: Sheet, { first, rects }: Fill): string {
  const isOdd = rects.length === 1 && sizeOf(first.rect) === 1 && breaksRun(sheet, topLeft(first.rect));
  return kindRemark(sheet, first) + first.remarks + remark(isOdd ? "breaks run" : undefined);
}

const rowsOf = ({ top, bottom }: Rect): number[] => range(top, bottom + 1);

/** A block's formula is on its first row's line, and its other rows must not seem to have none. */
const likeFirst = ({ rect, source }: FilledRange, row: number): string =>
  row === rect.top || source ? "" : ` like ${formatPosition(topLeft(rect))}`;

function isLineItems(sheet: Sheet, rect: Rect, tables: readonly Rect[]): boolean {
  const height = heightOf(rect);
  if (height === 1 || height > MOST_LINE_ITEMS || tables.some((table) => overlaps(table, rect))) return false;
  const labels = rowsOf(rect).map((row) => textOf(cellAt(sheet, row, rect.left)) ?? rowLabel(sheet, row, rect.left));
  return new Set(labels.filter((label) => label !== undefined && /\p{L}{2}/u.test(label))).size * 2 > height;
}

/** A row of figures that only repeats another in the same reading, which has its results. */
export function isLink(sheet: Sheet, run: FilledRange, reading: Rect): boolean {
  const { rect } = run;
  const formula = withoutSheet(formulaOf(sheet, run), sheet.name);
  const source =
    heightOf(rect) === 1 && widthOf(rect) > 2 && /^=[A-Z]+\$?\d+$/.test(formula) && parseRect(formula.slice(1));
  if (!source || source.top === rect.top || !covers(reading, { ...source, right: source.left + widthOf(rect) - 1 }))
    return false;
  return [...cellsIn(sheet, rect)].every(({ column, cell: { value } }) => {
    return typeof value === "number" && value === cellAt(sheet, source.top, source.left + column - rect.left)?.value;
  });
}

/**
 * Each run of formulas once, with its telling values. Those of line items follow row by row, except in `tables`.
 * @param reading the area being read, if there is a key to say what is left out
 */
export function foldedFormulas(
  sheet: Sheet,
  runs: readonly FilledRange[],
  tables: readonly Rect[],
  precision: Precision,
  reading?: Rect,
  omitsLinks = true,
): Fragment[] {
  const written = new Map<string, Position>();
  const cellsOf = (rects: readonly Rect[]) => rects.flatMap((rect) => [...cellsIn(sheet, rect)]);
  const results = (rects: readonly Rect[]) => {
    const cells = cellsOf(rects);
    if (!reading) return `→${tellingValues(cells, precision)}`;
    const varies = cells.some(({ cell }) => !closeValue(cell.value, cells[0]?.cell.value ?? null));
    return `→${tellingValues(cells, varies ? { ...precision, digits: RUN_DIGITS } : precision, "")}`;
  };
  return gather(runs).flatMap((fill) => {
    const { first, rects } = fill;
    const { rect } = first;
    const own = formulaText(reading ? withoutSheet(formulaOf(sheet, first), sheet.name) : formulaOf(sheet, first));
    const cited = own.length > LONGEST_REPEATED && !first.source ? written.get(first.key) : undefined;
    if (!cited) written.set(first.key, topLeft(rect));
    const formula = cited ? ` like ${formatPosition(cited)}` : own;
    if (!isLineItems(sheet, rect, tables)) {
      const isSaid =
        reading && (IS_NUMBER.test(own) || (omitsLinks && rects.length === 1 && isLink(sheet, first, reading)));
      const shown = isSaid ? "" : results(rects);
      const isColumn = heightOf(rect) > 2 && widthOf(rect) === 1 && rects.length === 1;
      const heading = isColumn ? headingNote(sheet, rect, precision.date1904) : "";
      return { ...topLeft(rect), rects, text: heading + formula + shown + remarksOf(sheet, fill) };
    }
    const items = rowsOf(rect).map((row) => {
      const inRow = rects.map((part) => ({ ...part, top: row, bottom: row }));
      return { row, column: rect.left, rects: inRow, text: likeFirst(first, row) + results(inRow) };
    });
    return [{ ...topLeft(rect), rects, text: `${formula}${remarksOf(sheet, fill)};` }, ...items];
  });
}

function resultFragments(cells: readonly PlacedCell[], precision: Precision): Fragment[] {
  return splitWhere(cells, (before, next) => next.row !== before.row || next.column !== before.column + 1)
    .flatMap((stretch) => chunk(stretch, LONGEST_LIST))
    .map((list) => ({
      ...fragmentOver(list, `→${list.map(({ cell }) => valueText(cell, precision)).join(" ")}`),
      // The results follow all the formulas that give them.
      column: list.at(-1)?.column ?? 0,
    }));
}

/** Each run of formulas once, and every result. A block's results follow row by row. */
export function formulasWithEveryValue(sheet: Sheet, runs: readonly FilledRange[], precision: Precision): Fragment[] {
  const later: PlacedCell[] = [];
  const fragments = runs.flatMap((run): Fragment | Fragment[] => {
    const { rect } = run;
    const cells = [...cellsIn(sheet, rect)];
    const formula = formulaText(formulaOf(sheet, run));
    const remarks = remarksOf(sheet, { first: run, rects: [rect] });
    if (heightOf(rect) === 1 && cells.length <= LONGEST_LIST) {
      const results = cells.map(({ cell }) => valueText(cell, precision)).join(" ");
      return { ...topLeft(rect), rects: [rect], text: `${formula}→${results}${remarks}` };
    }
    const head = { ...topLeft(rect), rects: [rect], text: `${formula}${remarks};` };
    if (run.source || widthOf(rect) === 1 || heightOf(rect) > MOST_LINE_ITEMS) {
      for (const placed of cells) later.push(placed);
      return head;
    }
    const results = resultFragments(cells, precision);
    return [head, ...results.map((one) => ({ ...one, text: likeFirst(run, one.row) + one.text }))];
  });
  return fragments.concat(resultFragments(later.sort(inReadingOrder), precision));
}
