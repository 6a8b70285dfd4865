import { isError, type Value } from "../../workbook/value.ts";
import { errorIn, firstOf, type Implementation, matrixOf, type Operand } from "../formulas/operand.ts";
import { toLogical, toNumber } from "../values/coercion.ts";
import { compare } from "../values/comparison.ts";
import { VALUE_ERROR } from "../values/errors.ts";
import { Matrix } from "../values/matrix.ts";
import { itemsOf } from "./reshaping.ts";

// The library's SORT refuses several keys, and does not keep "x" and "X" in their order.

interface SortKey {
  readonly valueAt: (line: number) => Value;
  readonly direction: Value;
}

/** Errors sort after all else, and blanks last in either direction. */
export function sortOrder(a: Value, b: Value, direction: number): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (isError(a) || isError(b) ? Number(isError(a)) - Number(isError(b)) : compare(a, b));
}

function sorted(matrix: Matrix, keys: readonly SortKey[], across: boolean): Operand {
  if (keys.some(({ direction }) => direction !== 1 && direction !== -1)) return VALUE_ERROR;
  const lines = Array.from({ length: across ? matrix.width : matrix.height }, (_, line) => line).sort((a, b) => {
    for (const { valueAt, direction } of keys) {
      const order = sortOrder(valueAt(a), valueAt(b), Number(direction));
      if (order !== 0) return order;
    }
    return 0;
  });
  return Matrix.build(matrix, (row, column) =>
    across ? matrix.get(row, lines[column] ?? 0) : matrix.get(lines[row] ?? 0, column),
  );
}

const sort: Implementation = ([given, index, order, byColumn], frame) => {
  const matrix = matrixOf(given, frame);
  const across = toLogical(firstOf(byColumn, frame));
  if (isError(across)) return across;
  const indexes = itemsOf(index, frame).map((each) => Math.trunc(Number(toNumber(each ?? 1))) - 1);
  if (!indexes.every((each) => each >= 0 && each < (across ? matrix.height : matrix.width)))
    return errorIn(given) ?? VALUE_ERROR;
  const directions = itemsOf(order, frame);
  const keys = indexes.map((each, rank) => ({
    valueAt: (line: number) => (across ? matrix.get(each, line) : matrix.get(line, each)),
    direction: directions[rank] ?? directions[0] ?? 1,
  }));
  return sorted(matrix, keys, across);
};

const sortBy: Implementation = ([given, ...pairs], frame) => {
  const matrix = matrixOf(given, frame);
  const lines = pairs.filter((_, index) => index % 2 === 0).map((line) => matrixOf(line, frame));
  const across = lines.some(({ width }) => width > 1);
  const fits = ({ height, width }: Matrix) =>
    across ? height === 1 && width === matrix.width : height === matrix.height;
  if (!lines.every(fits)) return [given, ...pairs].map(errorIn).find(Boolean) ?? VALUE_ERROR;
  const keys = lines.map((key, rank) => ({
    valueAt: (line: number) => key.get(line, line),
    direction: firstOf(pairs[2 * rank + 1], frame) ?? 1,
  }));
  return sorted(matrix, keys, across);
};

export const SORTING: Readonly<Record<string, Implementation>> = { SORT: sort, SORTBY: sortBy };
