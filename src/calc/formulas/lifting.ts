import { MAKE_REFERENCES, parameterOf } from "../../formula/signatures.ts";
import { itemOf, Matrix, pairUp } from "../values/matrix.ts";
import { type Frame, firstOf, type Implementation, type Operand, ReferenceMatrix } from "./operand.ts";

const TAKE_REFERENCES = /^(N|T|SUBTOTAL|COUNTBLANK|(SUM|COUNT|AVERAGE|MIN|MAX)IFS?)$/;

/** The function, called once for each item wherever an array is given for a single value. */
export function lifted(name: string, implementation: Implementation): Implementation {
  const takesReferences = TAKE_REFERENCES.test(name);
  const isLifted = (operand: Operand, index: number): operand is Matrix =>
    operand instanceof Matrix &&
    (parameterOf(name, index) === "value" || (takesReferences && operand instanceof ReferenceMatrix));

  function eachItem(operands: readonly Operand[], frame: Frame): Matrix {
    const lifts = operands.map(isLifted);
    const results: Operand[] = [];
    const matrix = pairUp(operands.filter(isLifted), (row, column) => {
      const items = operands.map((operand, index) => {
        if (!(lifts[index] && operand instanceof Matrix)) return operand;
        const asReference = operand instanceof ReferenceMatrix && parameterOf(name, index) !== "value";
        return asReference ? referenceAt(operand, row, column) : itemOf(operand, row, column);
      });
      const result = implementation(items, frame);
      results.push(result);
      return firstOf(result, frame);
    });
    return MAKE_REFERENCES.has(name) ? new ReferenceMatrix(matrix, results) : matrix;
  }

  return (operands, frame) => (operands.some(isLifted) ? eachItem(operands, frame) : implementation(operands, frame));
}

function referenceAt({ references, stored }: ReferenceMatrix, row: number, column: number): Operand {
  return references[Math.min(row, stored.height - 1) * stored.width + Math.min(column, stored.width - 1)];
}
