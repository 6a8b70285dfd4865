import { sumBy } from "es-toolkit";
import { LAST_COLUMN, LAST_ROW } from "../../formula/rect.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import {
  areaIn,
  errorIn,
  extentOf,
  type Frame,
  firstOf,
  type Implementation,
  matricesOf,
  matrixOf,
  type Operand,
  Reference,
} from "../formulas/operand.ts";
import { NOT_AVAILABLE, toNumber, VALUE_ERROR } from "../values/coercion.ts";
import { largest, type Matrix, sameSize } from "../values/matrix.ts";
import { criterionOf } from "./criteria.ts";
import { firstWhere } from "./search.ts";
import { type Matches, select } from "./selection.ts";

// The library scans its ranges anew for every formula, so ten times the table costs it a hundred times the time.

type Measure = (matches: Matches) => Value;

/** @param pairs each range, followed by its criterion */
function measureWhere(measure: Measure, measured: Operand, pairs: readonly Operand[], frame: Frame): Value {
  const given = [measured, ...pairs.filter((_, index) => index % 2 === 0)];
  const failed = given.map(errorIn).find(Boolean);
  if (failed) return failed;
  const size = extentOf(measured);
  const isSound = (range: Operand) => sameSize(extentOf(range), size) && areaIn(range);
  if (pairs.length % 2 !== 0 || !given.every(isSound)) return VALUE_ERROR;
  const matrices = given.map((range) => matrixOf(range, frame));
  const stored = largest(matrices.map((matrix) => matrix.stored));
  const [values, ...ranges] = matrices.map((matrix) => matrix.storing(stored));
  const { date1904 } = frame.cells.snapshot;
  const conditions = ranges.map((range, index) => ({
    range,
    criterion: criterionOf(firstOf(pairs[2 * index + 1], frame), date1904),
  }));
  return values ? measure(select(conditions, values)) : VALUE_ERROR;
}

const withMany =
  (measure: Measure): Implementation =>
  ([measured, ...pairs], frame) =>
    measureWhere(measure, measured, pairs, frame);

/** SUMIF takes only the corner of its third argument, and the size from its first. */
function withOne(measure: Measure): Implementation {
  return ([range, criterion, measured], frame) => {
    const area = areaIn(measured);
    if (!area) return measureWhere(measure, measured ?? range, [range, criterion], frame);
    const { height, width } = extentOf(range);
    const [bottom, right] = [Math.min(area.top + height - 1, LAST_ROW), Math.min(area.left + width - 1, LAST_COLUMN)];
    return measureWhere(measure, new Reference([{ ...area, bottom, right }]), [range, criterion], frame);
  };
}

const countWhere: Implementation = (pairs, frame) => measureWhere(({ count }) => count, pairs[0], pairs, frame);

const rankings = new WeakMap<Matrix, Float64Array>();

/** How many of the range's numbers are less than the number, equal to it and greater. */
function standing(range: Matrix, number: number): [number, number, number] {
  const sorted =
    rankings.get(range) ?? Float64Array.from(range.items().filter((value) => typeof value === "number")).sort();
  rankings.set(range, sorted);
  const [less, upTo] = [firstWhere(sorted, (other) => other >= number), firstWhere(sorted, (other) => other > number)];
  return [less, upTo - less, sorted.length - upTo];
}

/** The library's RANK needs its own kind of reference. Unlike a criterion, it tells numbers apart by their last bit. */
function rank(sharesTies: boolean): Implementation {
  return ([given, range, order], frame) => {
    const [number, ascending] = [toNumber(firstOf(given, frame)), toNumber(firstOf(order, frame))];
    if (isError(number) || isError(ascending)) return isError(number) ? number : ascending;
    const standings = matricesOf(range, frame).map((matrix) => standing(matrix, number));
    const count = (side: 0 | 1 | 2) => sumBy(standings, (counts) => counts[side]);
    if (count(1) === 0) return errorIn(range) ?? NOT_AVAILABLE;
    return count(ascending ? 0 : 2) + (sharesTies ? (count(1) + 1) / 2 : 1);
  };
}

export const CONDITIONAL: Readonly<Record<string, Implementation>> = {
  SUMIF: withOne(({ tally }) => tally.total),
  AVERAGEIF: withOne(({ tally }) => tally.average),
  SUMIFS: withMany(({ tally }) => tally.total),
  AVERAGEIFS: withMany(({ tally }) => tally.average),
  MINIFS: withMany(({ tally }) => tally.minimum),
  MAXIFS: withMany(({ tally }) => tally.maximum),
  COUNTIF: countWhere,
  COUNTIFS: countWhere,
  COUNTBLANK: ([range], frame) => countWhere([range, ""], frame),
  RANK: rank(false),
  "RANK.EQ": rank(false),
  "RANK.AVG": rank(true),
};
