import { isError, type Value } from "../../workbook/snapshot.ts";
import {
  errorIn,
  type Frame,
  firstOf,
  type Implementation,
  matricesOf,
  matrixOf,
  type Operand,
  Reference,
} from "../formulas/operand.ts";
import { toNumber, VALUE_ERROR } from "../values/coercion.ts";
import { Matrix, pairUp, sameSize } from "../values/matrix.ts";
import { Tally } from "./tally.ts";

// The library rereads a range for every formula, which makes a column of running totals quadratic.

/** Text and logical values count as numbers when given outright, and are skipped in a range. */
function tallyOf(operands: readonly Operand[], frame: Frame): Tally {
  const tally = new Tally();
  for (const operand of operands) {
    if (operand instanceof Reference || operand instanceof Matrix) {
      for (const matrix of matricesOf(operand, frame)) tally.addMatrix(matrix);
    } else tally.add(toNumber(firstOf(operand, frame), frame.cells.snapshot.date1904));
  }
  return tally;
}

function sumProduct(operands: readonly Operand[], frame: Frame): Value {
  const failed = operands.map(errorIn).find(Boolean);
  const matrices = operands.map((operand) => matrixOf(operand, frame));
  if (failed) return failed;
  if (matrices.some((matrix) => !sameSize(matrix, matrices[0] ?? matrix))) return VALUE_ERROR;
  const products = pairUp(matrices, (row, column) => {
    let product = 1;
    for (const matrix of matrices) {
      const value = matrix.get(row, column);
      if (isError(value)) return value;
      product *= typeof value === "number" ? value : 0;
    }
    return product;
  });
  return tallyOf([products], frame).total;
}

export const TOTALS: Readonly<Record<string, Implementation>> = {
  SUM: (operands, frame) => tallyOf(operands, frame).total,
  AVERAGE: (operands, frame) => tallyOf(operands, frame).average,
  MIN: (operands, frame) => tallyOf(operands, frame).minimum,
  MAX: (operands, frame) => tallyOf(operands, frame).maximum,
  COUNT: (operands, frame) => tallyOf(operands, frame).numbers,
  COUNTA: (operands, frame) => tallyOf(operands, frame).filled,
  SUMPRODUCT: sumProduct,
};
