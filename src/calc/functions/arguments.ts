import type { CellError } from "../../workbook/snapshot.ts";
import { type Frame, firstOf, type Operand } from "../formulas/operand.ts";
import { toNumber } from "../values/coercion.ts";

/**
 * Arguments as whole numbers, or the first error among them.
 * @param defaults for each, what it is when left out or left empty
 */
export function integersOf<const Defaults extends readonly number[]>(
  operands: readonly Operand[],
  defaults: Defaults,
  frame: Frame,
): { [Index in keyof Defaults]: number } | CellError {
  const integers: number[] = [];
  for (const [index, fallback] of defaults.entries()) {
    const number = toNumber(firstOf(operands[index], frame) ?? fallback);
    if (typeof number !== "number") return number;
    integers.push(Math.trunc(number));
  }
  return integers as { [Index in keyof Defaults]: number };
}
