import { isError, type Value } from "../../../workbook/snapshot.ts";
import { type Implementation, matrixOf, Reference } from "../../formulas/operand.ts";
import { DIVISION_ERROR, NUMBER_ERROR, significant, toNumber, VALUE_ERROR } from "../../values/coercion.ts";
import { around, except, numeric } from "./define.ts";

/** A quotient is rounded as Excel rounds it first, so that 0.3 is a multiple of 0.1. */
const multiple = (round: (quotient: number) => number, number: number, step: number): number =>
  step === 0 ? 0 : significant(round(significant(number / step) || Math.sign(number / step)) * step);

export const floor = numeric((number, step) => {
  if (number > 0 && step < 0) return NUMBER_ERROR;
  return step === 0 && number !== 0 ? DIVISION_ERROR : multiple(Math.floor, number, step);
});

export const ceiling = numeric((number, step) =>
  number > 0 && step < 0 ? NUMBER_ERROR : multiple(Math.ceil, number, step),
);

/** FLOOR.MATH and its kin, whose mode turns negative numbers the other way. */
export const toMultiple = (round: (quotient: number) => number): Implementation =>
  numeric((number, step = 1, mode = 0) =>
    mode !== 0 && number < 0 ? -multiple(round, -number, Math.abs(step)) : multiple(round, number, Math.abs(step)),
  );

/** The library overflows when asked to keep more digits than the number has. */
export const rounding = (name: string): Implementation =>
  except(name, (number, digits = 0) => (number === 0 || Math.abs(number) * 10 ** digits >= 1e16 ? number : undefined));

/** Excel refuses a quotient from here on. */
const LARGEST_QUOTIENT = 1_125_900_000_000;

/** The library rounds the remainder. */
export const modulo = numeric((number, divisor) => {
  if (divisor === 0) return DIVISION_ERROR;
  if (Math.abs(number / divisor) >= LARGEST_QUOTIENT) return NUMBER_ERROR;
  const remainder = number % divisor;
  return remainder !== 0 && remainder < 0 !== divisor < 0 ? remainder + divisor : remainder;
});

const LARGEST_BITS = 2 ** 48;

/** The library keeps only 32 bits. */
export const bitwise = (operate: (a: bigint, b: bigint) => bigint): Implementation =>
  numeric((a, b) => {
    const isSound = [a, b].every((number) => Number.isInteger(number) && number >= 0 && number < LARGEST_BITS);
    return isSound ? Number(operate(BigInt(a), BigInt(b))) : NUMBER_ERROR;
  });

/** GCD and LCM: the library counts a lone blank as 0, and reads text by its own rules. */
export const ofIntegers = (name: string): Implementation =>
  around(name, (operands, original, frame) => {
    const given = operands.flatMap((operand): Value[] => {
      const values = matrixOf(operand, frame).items();
      return operand instanceof Reference && values.length > 1 ? values.map((value) => value ?? 0) : values;
    });
    const numbers = given
      .filter((value) => value !== null)
      .map((value) => (typeof value === "boolean" ? VALUE_ERROR : toNumber(value)));
    if (numbers.length === 0) return VALUE_ERROR;
    const failed = numbers.find(isError);
    if (failed) return failed;
    const result = numbers.every((number) => Number(number) < 2 ** 53) && original(...numbers);
    return typeof result === "number" ? result : NUMBER_ERROR;
  });

const NUMERALS: Readonly<Record<string, number>> = { I: 1, V: 5, X: 10, L: 50, C: 100, D: 500, M: 1000 };

/** Excel takes any order of numerals: each that is less than a later one is subtracted. */
export const arabic: Implementation = ([given]) => {
  const [, minus, numerals] = /^(-?)([IVXLCDM]{0,255})$/.exec(String(given).trim().toUpperCase()) ?? [];
  if (numerals === undefined) return VALUE_ERROR;
  let [total, greatest] = [0, 0];
  for (const numeral of [...numerals].reverse()) {
    const worth = NUMERALS[numeral] ?? 0;
    total += worth < greatest ? -worth : worth;
    greatest = Math.max(greatest, worth);
  }
  return minus ? 0 - total : total;
};
