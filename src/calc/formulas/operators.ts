import { isError, LONGEST_TEXT, type Value } from "../../workbook/snapshot.ts";
import { cancelled, DIVISION_ERROR, finite, NUMBER_ERROR, toNumber, toText, VALUE_ERROR } from "../values/coercion.ts";
import { compare, isEqual, ORDERS, type Plain } from "../values/comparison.ts";
import { itemOf, Matrix, pairUp, sameSize, type Values } from "../values/matrix.ts";
import type { Evaluate } from "./operand.ts";

// The library's own operators turn TRUE&"" into "1" and call numbers equal that differ in the 13th digit.

type Operator = (left: Value, right: Value, date1904: boolean) => Value;

function arithmetic(operate: (a: number, b: number) => Value): Operator {
  return (left, right, date1904) => {
    const a = toNumber(left, date1904);
    if (typeof a !== "number") return a;
    const b = toNumber(right, date1904);
    return typeof b === "number" ? operate(a, b) : b;
  };
}

export function power(base: number, exponent: number): Value {
  if (base === 0 && exponent <= 0) return exponent === 0 ? NUMBER_ERROR : DIVISION_ERROR;
  // Excel takes odd roots of negative numbers, which a growth rate over three or five years can meet.
  const root = 1 / exponent;
  const isOddRoot = base < 0 && Math.abs(root - Math.round(root)) < 1e-12 && Math.abs(Math.round(root)) % 2 === 1;
  return finite(isOddRoot ? -((-base) ** exponent) : base ** exponent);
}

function join(left: Value, right: Value): Value {
  if (isError(left)) return left;
  if (isError(right)) return right;
  const text = toText(left) + toText(right);
  return text.length > LONGEST_TEXT ? VALUE_ERROR : text;
}

function comparison(holds: (left: Plain, right: Plain) => boolean): Operator {
  return (left, right) => (isError(left) ? left : isError(right) ? right : holds(left, right));
}

const OPERATORS: Readonly<Record<string, Operator>> = {
  "+": arithmetic((a, b) => finite(a + b)),
  "-": arithmetic((a, b) => finite(a - b)),
  "*": arithmetic((a, b) => finite(a * b)),
  "/": arithmetic((a, b) => (b === 0 ? DIVISION_ERROR : finite(a / b))),
  "^": arithmetic(power),
  "&": join,
  ...Object.fromEntries(
    Object.entries(ORDERS).map(([symbol, holds]) => [symbol, comparison((a, b) => holds(compare(a, b)))]),
  ),
  "=": comparison(isEqual),
  "<>": comparison((a, b) => !isEqual(a, b)),
};

const LAST_OPERATORS: Readonly<Record<string, Operator>> = {
  "+": arithmetic((a, b) => finite(cancelled(a + b, a))),
  "-": arithmetic((a, b) => finite(cancelled(a - b, a))),
};

/** @param last whether it is the formula's last operation */
export function operation(
  symbol: string,
  left: Evaluate<Values>,
  right: Evaluate<Values>,
  last = false,
): Evaluate<Values> {
  const operate = (last ? LAST_OPERATORS[symbol] : undefined) ?? OPERATORS[symbol];
  if (!operate) return (frame) => frame.refuse(`uses the operator ${symbol}`);
  return (frame, variables) => {
    const a = left(frame, variables);
    const b = right(frame, variables);
    const { date1904 } = frame.cells.snapshot;
    if (!(a instanceof Matrix || b instanceof Matrix)) return operate(a, b, date1904);
    if (a instanceof Matrix && !(b instanceof Matrix)) return a.map((item) => operate(item, b, date1904));
    if (b instanceof Matrix && !(a instanceof Matrix)) return b.map((item) => operate(a, item, date1904));
    if (a instanceof Matrix && b instanceof Matrix && sameSize(a, b) && sameSize(a.stored, b.stored))
      return a.map((item, index) => operate(item, b.values[index] ?? null, date1904));
    const matrices = [a, b].filter((side) => side instanceof Matrix);
    return pairUp(matrices, (row, column) => operate(itemOf(a, row, column), itemOf(b, row, column), date1904));
  };
}
