import type { Frame } from "../formulas/frame.ts";
import { errorIn, extentOf, type Implementation, matrixOf, type Operand, partOf } from "../formulas/operand.ts";
import { CALC_ERROR } from "../values/errors.ts";
import { integersOf } from "./arguments.ts";
import { libraryFunction } from "./library.ts";

// The library's TAKE and DROP give values where Excel gives a reference, and its SORT and CHOOSEROWS refuse a list of numbers.

/** @param keep the first and last index that remain of a length */
function cutting(keep: (count: number, length: number) => [number, number], omitted: number): Implementation {
  return ([given, ...counts], frame) => {
    const integers = integersOf(counts, [omitted, omitted], frame);
    if (errorIn(given) || "error" in integers) return "error" in integers ? integers : given;
    const { height, width } = extentOf(given);
    const [[top, bottom], [left, right]] = [keep(integers[0], height), keep(integers[1], width)];
    return top > bottom || left > right ? CALC_ERROR : partOf(given, { top, left, bottom, right });
  };
}

function itemsOf(operand: Operand, frame: Frame): Operand[] {
  const { values, count } = matrixOf(operand, frame);
  return values.slice(0, count);
}

function choosing(name: string): Implementation {
  const original = libraryFunction(name);
  return ([given, ...indexes], frame) => original([given, ...indexes.flatMap((index) => itemsOf(index, frame))], frame);
}

const sortOnce = libraryFunction("SORT");

/** Sorting is stable, so several keys are sorted on from the last to the first. */
const sort: Implementation = ([given, index, order, byColumn], frame) => {
  const orders = itemsOf(order, frame);
  return itemsOf(index, frame).reduceRight(
    (sorted, key, rank) => sortOnce([sorted, key ?? 1, orders[rank] ?? orders[0] ?? 1, byColumn ?? false], frame),
    given,
  );
};

export const RESHAPING: Readonly<Record<string, Implementation>> = {
  TAKE: cutting(
    (count, length) => (count < 0 ? [Math.max(length + count, 0), length - 1] : [0, Math.min(count, length) - 1]),
    Infinity,
  ),
  DROP: cutting((count, length) => (count < 0 ? [0, length + count - 1] : [count, length - 1]), 0),
  CHOOSEROWS: choosing("CHOOSEROWS"),
  CHOOSECOLS: choosing("CHOOSECOLS"),
  SORT: sort,
};
