import type { CellError, Value } from "../../../workbook/snapshot.ts";
import { type Frame, type Implementation, matrixOf, type Operand } from "../../formulas/operand.ts";
import { finite, NUMBER_ERROR } from "../../values/coercion.ts";
import type { Values } from "../../values/matrix.ts";
import { libraryFunction } from "../library.ts";

// Ways to write an override. Its arguments have been converted already, so a number is a number.

/** A logical arrives as 1 or 0, and an argument that was not given as undefined, for a default to stand in. */
const numbersFrom = (operands: readonly Operand[]) =>
  operands.map((given) => (given === undefined ? given : Number(given))) as number[];

/** A function of numbers. NaN and infinity are #NUM!. */
export const numeric =
  (calculate: (...numbers: number[]) => Value): Implementation =>
  (operands) => {
    const result = calculate(...numbersFrom(operands));
    return typeof result === "number" ? finite(result) : result;
  };

/** The library's function, but for the numbers to which `instead` has an answer. */
export function except(name: string, instead: (...numbers: number[]) => Value | undefined): Implementation {
  const original = libraryFunction(name);
  return (operands, frame) => {
    const result = instead(...numbersFrom(operands));
    return result === undefined ? original(operands, frame) : typeof result === "number" ? finite(result) : result;
  };
}

/** The library's function, but an error for the numbers that Excel refuses. */
export const refusing = (name: string, isRefused: (...numbers: number[]) => boolean, error: CellError = NUMBER_ERROR) =>
  except(name, (...numbers) => (isRefused(...numbers) ? error : undefined));

/** The library's function, with something done around it. */
export function around(
  name: string,
  wrap: (operands: readonly Operand[], original: (...given: Operand[]) => Values, frame: Frame) => Operand,
): Implementation {
  const original = libraryFunction(name);
  return (operands, frame) => wrap(operands, (...given) => original(given, frame), frame);
}

export const numbersIn = (operands: readonly Operand[], frame: Frame): number[] =>
  operands.flatMap((operand) => matrixOf(operand, frame).items()).filter((value) => typeof value === "number");

/** The same override under several names. */
export const each = (names: string, define: (name: string) => Implementation): Record<string, Implementation> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, define(name)]));

const MOST_STEPS = 3_000_000;

/** For a function that takes a step, or makes a value, for each of some count. Past the limit it is marked as too large. */
export const bounded =
  (stepsOf: (...numbers: number[]) => number, implementation: Implementation): Implementation =>
  (operands, frame) => {
    if (Math.abs(stepsOf(...numbersFrom(operands))) > MOST_STEPS) throw new RangeError("Too many steps");
    return implementation(operands, frame);
  };
