import { range } from "es-toolkit";
import { isError, type Value } from "../../workbook/snapshot.ts";
import { errorIn, firstOf, type Implementation, matrixOf, type Operand } from "../formulas/operand.ts";
import { toLogical, toNumber, VALUE_ERROR } from "../values/coercion.ts";
import { type SortKey, sortByKeys } from "../values/comparison.ts";
import { Matrix } from "../values/matrix.ts";

// The library's SORT refuses several keys, and does not keep "x" and "X" in their order.

const directionOf = (given: Value = null): number => (typeof given === "number" ? given : given === null ? 1 : NaN);

function sorted(matrix: Matrix, keys: readonly SortKey<number>[], across: boolean): Operand {
  if (keys.some(({ direction }) => direction !== 1 && direction !== -1)) return VALUE_ERROR;
  const lines = sortByKeys(
    range(across ? matrix.width : matrix.height),
    keys.map((key) => ({ ...key, ordersErrors: true })),
  );
  return Matrix.build(matrix, (row, column) =>
    across ? matrix.get(row, lines[column] ?? 0) : matrix.get(lines[row] ?? 0, column),
  );
}

const sort: Implementation = ([given, index, order, byColumn], frame) => {
  const matrix = matrixOf(given, frame);
  const across = toLogical(firstOf(byColumn, frame));
  if (isError(across)) return across;
  const indexes = matrixOf(index, frame)
    .items()
    .map((each) => Math.trunc(Number(toNumber(each ?? 1))) - 1);
  if (!indexes.every((each) => each >= 0 && each < (across ? matrix.height : matrix.width)))
    return errorIn(given) ?? VALUE_ERROR;
  const directions = matrixOf(order, frame).items();
  const keys = indexes.map((each, rank) => ({
    valueAt: (line: number) => (across ? matrix.get(each, line) : matrix.get(line, each)),
    direction: directionOf(directions[rank] ?? directions[0]),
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
    direction: directionOf(firstOf(pairs[2 * rank + 1], frame)),
  }));
  return sorted(matrix, keys, across);
};

export const SORTING: Readonly<Record<string, Implementation>> = { SORT: sort, SORTBY: sortBy };
