import { sum, sumBy } from "es-toolkit";
import { numbersIn } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  beside,
  cellsAlong,
  DIRECTIONS,
  type Direction,
  isAmount,
  isInLine,
  isVacant,
  lengthOf,
  moveTo,
  runFrom,
  UP,
} from "../../../analysis/structure/lines.ts";
import type { Fill, Formula, Scan } from "../../../analysis/structure/scan.ts";
import { isTotal, saysTotal } from "../../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isCall, isOneCell, type Reference } from "../../../analysis/structure/term.ts";
import { type Area, areasOverlap, type CellAddress, formatPosition, formatRect } from "../../../formula/address.ts";
import { enclose, type Rect, rectAt, sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import { outlierFault, outliersOf } from "../../evidence/outliers.ts";
import { withReference } from "../../rewrite.ts";
import { defineRule, type Fault, filledFrom, listed, quote } from "../../rule.ts";
import { flowLeftOut } from "./left-out-flow.ts";
import { isSubtotal, omittedAfter, omittedBefore, summarises, type Tally } from "./omissions.ts";
import { outgrownList, stopsShort } from "./outgrown-lists.ts";
import { skippedItem } from "./skipped-items.ts";

/** A run's cells all have one formula, so a few of them tell whether it is short. */
const MOST_SAMPLES = 12;

const AGGREGATES = ["SUBTOTAL", "AVERAGE", "MIN", "MAX", "MEDIAN", "COUNT"];
const LIST_READERS = [...AGGREGATES, "SUMIF", "SUMIFS", "SUMPRODUCT"];
const RETURNS = ["IRR", "XIRR", "NPV", "XNPV"];

function aggregatedRanges({ parts }: Formula, functions = AGGREGATES): Reference[] {
  return parts.flatMap((part) => {
    const summed = part.kind === "sum" ? part.addends.filter((addend) => addend.summed).map(({ term }) => term) : [];
    const terms = isCall(part, ...functions) ? part.operands : summed;
    return terms.filter((term) => term.kind === "reference").filter((term) => summed.length === 1 || !isOneCell(term));
  });
}

/** The stretch of its own line that a formula adds up: one range, or neighbouring cells joined by `+`. */
function talliedArea(scan: Scan, formula: Formula, cell: CellAddress, direction: Direction): Area | undefined {
  // A range that grows across the fill is a running total of one line.
  if (formula.references.map(direction.cross.axis).some(([from, to]) => from.relative !== to.relative))
    return undefined;
  const precedes = (area: Area) => isInLine(area, cell, direction) && direction.ends(area)[1] < direction.index(cell);
  const [range, other] = aggregatedRanges(formula).map((reference) => areaAt(reference, cell));
  if (range) return !other && precedes(range) ? range : undefined;
  if (!isTotal(formula.term) || addendsOf(formula.term).some(({ sign }) => sign < 0)) return undefined;
  const cells = formula.references.map((reference) => areaAt(reference, cell));
  const whole = { sheet: cell.sheet, ...cells.reduce<Rect>(enclose, cells[0] ?? rectAt(cell)) };
  const isList = cells.every(precedes) && sizeOf(whole) === cells.length;
  return isList && saysTotal(direction.cross.label(scan, cell)) ? whole : undefined;
}

function shortFault(
  scan: Scan,
  { block, first }: Fill,
  range: Area,
  omitted: readonly CellAddress[],
  direction: Direction,
): Fault {
  const items = omitted.map((cell) => moveTo(first, direction, direction.index(cell)));
  const whole = items.map(rectAt).reduce(enclose, range);
  const text = scan.cell(first)?.formula ?? "";
  const appended = `${text}+${items.map(formatPosition).join("+")}`;
  const fixed = withReference(text, first, range, whole) ?? (isTotal(scan.formula(first)?.term) ? appended : undefined);
  const names = omitted.map((cell) => {
    const label = direction.cross.label(scan, cell);
    return label ? `${quote(label)} (${formatPosition(cell)})` : formatPosition(cell);
  });
  return {
    severity: "warning",
    areas: [block],
    message: `This takes in ${formatRect(range)} and leaves out ${listed(names)}.`,
    ...(fixed && { fix: filledFrom(fixed, first) }),
  };
}

/** Lines that a neighbouring total finds figures in, and this one passes over. */
function omittedBeside(scan: Scan, { block, first }: Fill, range: Area, direction: Direction): CellAddress[] {
  const along = direction.cross;
  const [start, end] = direction.ends(range);
  for (const side of [-1, 1]) {
    const edge = moveTo(first, along, along.ends(block)[side < 0 ? 0 : 1]);
    const run = runFrom(scan, beside(scan, edge, along, side), along, side);
    const theirs = run && talliedArea(scan, run.formula, run.near, direction);
    if (!run || !theirs || run.formula.parts.length !== scan.formula(first)?.parts.length) continue;
    const [theirStart, theirEnd] = direction.ends(theirs);
    if (theirStart > start || theirEnd < end) continue;
    const extra = cellsAlong(first, direction, theirStart, theirEnd)
      .map(direction.index)
      .filter((index) => index < start || index > end)
      .filter((index) => [run.near, run.far].some((cell) => isAmount(scan, moveTo(cell, direction, index))));
    const omitted = extra.map((index) => moveTo(first, direction, index));
    // Adding a subtotal or an average of the same items would count them twice.
    const isOverreach =
      extra.some((index) => isSubtotal(scan, moveTo(run.near, direction, index), direction)) ||
      omitted.some((cell) => scan.formula(cell) && summarises(scan, { cell: first, direction, start, end }, cell));
    if (omitted.length > 0 && !isOverreach) return omitted;
  }
  return [];
}

/**
 * Another breakdown of the same total, a line worked out from the list, a quarter before a whole year of them, or a
 * figure past a gap that no label ties to the list.
 */
function mayStandApart(scan: Scan, range: Area, items: readonly CellAddress[], direction: Direction): boolean {
  const [item, other] = items;
  if (!item) return false;
  const [start, end] = direction.ends(range);
  const isPastGap = direction.index(item) > end + 1 && scan.number(direction.step(item, -1)) === undefined;
  if (isPastGap && !direction.cross.label(scan, item)) return true;
  if (!other && direction.index(item) >= start) return false;
  const list =
    direction === ACROSS
      ? { ...range, top: item.row, bottom: item.row }
      : { ...range, left: item.column, right: item.column };
  if (other)
    return closeValue(
      sumBy(items, (each) => scan.number(each) ?? 0),
      sum(numbersIn(scan, list)) || Number.NaN,
    );
  const isYear = direction === ACROSS && [4, 12].includes(lengthOf(range, direction));
  return (
    isYear || (isSubtotal(scan, item, direction) && scan.areasReadBy(item).some((area) => areasOverlap(area, list)))
  );
}

function shortTotal(scan: Scan, fill: Fill, direction: Direction): Fault | undefined {
  const { block, first, formula } = fill;
  // A range that moves along with its formula is a window, such as a trailing average.
  const range = lengthOf(block, direction) === 1 ? talliedArea(scan, formula, first, direction) : undefined;
  if (!range) return undefined;
  const [start, end] = direction.ends(range);
  const length = lengthOf(block, direction.cross);
  const count = Math.min(length, MOST_SAMPLES);
  const tallies = Array.from({ length: count }, (_, sample): Tally => {
    return { cell: direction.cross.step(first, Math.floor((sample * length) / count)), direction, start, end };
  });
  // One period that accounts for the line before the range shows that it is left out on purpose.
  const heads = tallies
    .filter(({ cell }) => isAmount(scan, moveTo(cell, direction, start - 1)))
    .map((tally) => omittedBefore(scan, tally));
  const before = heads.every(Boolean) ? heads.slice(0, 1) : [];
  const after = tallies.flatMap((tally) => omittedAfter(scan, tally) ?? []);
  const omitted = (isExcused: boolean) =>
    [before, after].flatMap((side) => side.find((omission) => omission?.isExcused === isExcused)?.cells ?? []);
  const items = omitted(false).length > 0 ? omitted(false) : omittedBeside(scan, fill, range, direction);
  if (items.length > 0) {
    const fault = shortFault(scan, fill, range, items, direction);
    // A sum that is only a factor picks the lines that it needs, and does not claim to be a list's total.
    const isSelection = isCall(formula.term, "*", "/") && items.every((item) => direction.index(item) < start);
    const isEmpty = (item: CellAddress) =>
      tallies.every(({ cell }) => isVacant(scan, moveTo(cell, direction, direction.index(item))));
    // An average of the peers that have a figure loses nothing by a blank, and is not waiting for one as a total is.
    const isHarmless = !isTotal(formula.term) && items.every(isEmpty);
    if (!isSelection && !isHarmless && !mayStandApart(scan, range, items, direction)) return fault;
    return { ...fault, severity: "note", ifNew: "warning", fix: undefined };
  }
  if (omitted(true).length === 0) return undefined;
  return { ...shortFault(scan, fill, range, omitted(true), direction), severity: "note", fix: undefined };
}

/**
 * Totals and other ranges that leave out part of their list.
 *
 *     Staff    90
 *     Travel   12             left out, unless another total counts it. As a memo or a rate it is a note.
 *     Total    =SUM(B1:B2)    found
 */
export const shortRange = defineRule({
  name: "short-range",
  needs: "values",
  isIndirect: true,
  *find(scan, { change, isAudit }) {
    for (const outlier of outliersOf(scan)) {
      if (outlier.difference.kind === "shorter")
        yield outlierFault(outlier, "This takes in less than the formulas around it.");
    }
    for (const fill of scan.fills) {
      yield* [...DIRECTIONS, UP].flatMap((direction) => shortTotal(scan, fill, direction) ?? []);
      yield* aggregatedRanges(fill.formula, LIST_READERS).flatMap((range) => outgrownList(scan, fill, range) ?? []);
    }
    for (const fill of isAudit ? scan.fills : [])
      yield* fill.formula.calls.flatMap((call) => (isCall(call, ...RETURNS) && flowLeftOut(scan, fill, call)) || []);
    if (!change) return;
    for (const fill of change.fills) {
      const ranges = aggregatedRanges(fill.formula, [...LIST_READERS, ...RETURNS]);
      yield* DIRECTIONS.flatMap((direction) => skippedItem(change, fill, direction) ?? []);
      yield* ranges.flatMap((range) => stopsShort(change, fill, range) ?? []);
    }
  },
});
