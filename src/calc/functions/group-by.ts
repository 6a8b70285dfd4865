import { range } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import type { Value } from "../../workbook/snapshot.ts";
import { errorIn, type Implementation, Lambda, matrixOf, type Operand } from "../formulas/operand.ts";
import { CALC_ERROR, toLogical, VALUE_ERROR } from "../values/coercion.ts";
import { sortByKeys } from "../values/comparison.ts";
import { Matrix } from "../values/matrix.ts";
import { integersOf } from "./arguments.ts";
import { singleOf } from "./lambda-helpers.ts";

const rowIn = (matrix: Matrix, row: number): Value[] => range(matrix.width).map((column) => matrix.get(row, column));

/** With one function and a grand total at most. The library's version needs its own syntax tree. */
export const GROUPBY: Implementation = ([fields, given, summary, headers, depth, sorting, filter], frame) => {
  const [keys, values] = [matrixOf(fields, frame), matrixOf(given, frame)];
  const looksHeaded = typeof values.get(0, 0) === "string" && typeof values.get(1, 0) === "number";
  const integers = integersOf([headers, depth, sorting], [Number(looksHeaded), 1, 1], frame);
  if ("error" in integers) return integers;
  const [heading, totals, sortColumn] = integers;
  if (!(summary instanceof Lambda) || Math.abs(totals) > 1 || heading === 2 || sorting instanceof Matrix) {
    return frame.refuse("uses a form of GROUPBY that Crossfoot cannot calculate");
  }
  const isOffTable = sortColumn === 0 || Math.abs(sortColumn) > keys.width + values.width;
  if (keys.height !== values.height || isOffTable) return errorIn(fields) ?? errorIn(given) ?? VALUE_ERROR;

  const kept = matrixOf(filter ?? true, frame);
  const rows = range(Math.max(keys.stored.height, values.stored.height))
    .slice(heading % 2)
    .filter((row) => toLogical(kept.get(row, 0)) === true);
  if (rows.length === 0) return CALC_ERROR;
  const slice = (members: readonly number[], column: number): Operand =>
    Matrix.column(members.map((row) => values.get(row, column)));
  const summarise = (members: readonly number[]) =>
    rowIn(values, 0).map((_, column) =>
      singleOf(summary.call([slice(members, column), slice(rows, column)].slice(0, summary.arity), frame), frame),
    );

  const groups = groupBy(rows, (row) => JSON.stringify(rowIn(keys, row)).toLowerCase());
  const sortKeys = [Math.abs(sortColumn) - 1, ...range(keys.width)].map((column, rank) => ({
    valueAt: (line: readonly Value[]) => line[column] ?? null,
    direction: rank === 0 ? Math.sign(sortColumn) : 1,
  }));
  const lines = [...groups.values()].map((members) => [...rowIn(keys, members[0]), ...summarise(members)]);
  const total = [...rowIn(keys, 0).map((_, column) => (column === 0 ? "Total" : "")), ...summarise(rows)];
  const table = [
    ...(heading === 3 ? [[...rowIn(keys, 0), ...rowIn(values, 0)]] : []),
    ...(totals < 0 ? [total] : []),
    ...sortByKeys(lines, sortKeys),
    ...(totals > 0 ? [total] : []),
  ];
  return new Matrix(table.length, total.length, table.flat());
};
