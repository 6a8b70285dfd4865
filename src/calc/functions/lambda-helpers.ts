import { rectAt } from "../../formula/rect.ts";
import type { Value } from "../../workbook/snapshot.ts";
import {
  columnOf,
  errorIn,
  extentOf,
  type Frame,
  type Implementation,
  Lambda,
  type Operand,
  partOf,
  Reference,
  rowOf,
  valuesOf,
} from "../formulas/operand.ts";
import { CALC_ERROR, NOT_AVAILABLE, VALUE_ERROR } from "../values/coercion.ts";
import { largest, Matrix } from "../values/matrix.ts";
import { integersOf } from "./arguments.ts";

// The library's versions can call only lambdas that its own parser made.

type Call = (...operands: Operand[]) => Operand;

/** A function whose last argument is a LAMBDA. */
function helper(run: (operands: readonly Operand[], call: Call, frame: Frame) => Operand): Implementation {
  return (operands, frame) => {
    const lambda = operands.at(-1);
    if (!(lambda instanceof Lambda)) return errorIn(lambda) ?? VALUE_ERROR;
    return run(operands.slice(0, -1), (...given) => lambda.call(given, frame), frame);
  };
}

/** An array cannot hold arrays. */
export function singleOf(operand: Operand, frame: Frame): Value {
  const values = valuesOf(operand, frame);
  return values instanceof Matrix ? CALC_ERROR : values;
}

/** An item of a range stays a reference, so that the LAMBDA can OFFSET from it. */
function itemIn(source: Operand, row: number, column: number): Operand {
  if (source instanceof Matrix) return source.stretched(row, column);
  const { height, width } = extentOf(source);
  if (!(source instanceof Reference) || height * width === 1) return source;
  return row < height && column < width ? partOf(source, rectAt({ row, column })) : NOT_AVAILABLE;
}

/** The first argument of SCAN and REDUCE may be left out. */
const startAndSource = (operands: readonly Operand[]): [Operand, Operand] => [operands.at(-2) ?? null, operands.at(-1)];

export const LAMBDA_HELPERS: Readonly<Record<string, Implementation>> = {
  MAP: helper((sources, call, frame) =>
    Matrix.build(largest(sources.map(extentOf)), (row, column) =>
      singleOf(call(...sources.map((source) => itemIn(source, row, column))), frame),
    ),
  ),
  BYROW: helper(([source], call, frame) =>
    Matrix.build({ height: extentOf(source).height, width: 1 }, (row) => singleOf(call(rowOf(source, row)), frame)),
  ),
  BYCOL: helper(([source], call, frame) =>
    Matrix.build({ height: 1, width: extentOf(source).width }, (_row, column) =>
      singleOf(call(columnOf(source, column)), frame),
    ),
  ),
  SCAN: helper((operands, call, frame) => {
    let [carried, source] = startAndSource(operands);
    return Matrix.build(extentOf(source), (row, column) => {
      const value = singleOf(call(carried, itemIn(source, row, column)), frame);
      carried = value;
      return value;
    });
  }),
  REDUCE: helper((operands, call) => {
    let [carried, source] = startAndSource(operands);
    const { height, width } = extentOf(source);
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) carried = call(carried, itemIn(source, row, column));
    }
    return carried;
  }),
  MAKEARRAY: helper((operands, call, frame) => {
    const integers = integersOf(operands, [1, 1], frame);
    if ("error" in integers) return integers;
    const [height, width] = integers;
    if (height < 1 || width < 1) return VALUE_ERROR;
    return Matrix.build({ height, width }, (row, column) => singleOf(call(row + 1, column + 1), frame));
  }),
  ISOMITTED: ([given]) => given === undefined,
};
