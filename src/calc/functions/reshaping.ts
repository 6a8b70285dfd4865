import { errorIn, extentOf, type Implementation, matrixOf, partOf } from "../formulas/operand.ts";
import { CALC_ERROR } from "../values/coercion.ts";
import { integersOf } from "./arguments.ts";
import { libraryFunction } from "./library.ts";

// The library's TAKE and DROP give values where Excel gives a reference, and its CHOOSEROWS refuses a list of numbers.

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

function choosing(name: string): Implementation {
  const original = libraryFunction(name);
  return ([given, ...indexes], frame) =>
    original([given, ...indexes.flatMap((index) => matrixOf(index, frame).items())], frame);
}

export const RESHAPING: Readonly<Record<string, Implementation>> = {
  TAKE: cutting(
    (count, length) => (count < 0 ? [Math.max(length + count, 0), length - 1] : [0, Math.min(count, length) - 1]),
    Infinity,
  ),
  DROP: cutting((count, length) => (count < 0 ? [0, length + count - 1] : [count, length - 1]), 0),
  CHOOSEROWS: choosing("CHOOSEROWS"),
  CHOOSECOLS: choosing("CHOOSECOLS"),
};
