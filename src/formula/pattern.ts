import { translateFormulaToA1, translateFormulaToR1C1 } from "@borgar/fx";
import { formatPosition } from "./address.ts";
import type { Position } from "./rect.ts";

/** The formula in R1C1 form. Cells that were filled from one another have equal patterns. */
export function toPattern(formula: string, at: Position): string {
  return translateFormulaToR1C1(formula, formatPosition(at));
}

/** The A1 formula that a pattern gives in a cell. A reference that falls off the grid becomes #REF!. */
export function fromPattern(pattern: string, at: Position): string {
  return translateFormulaToA1(pattern, formatPosition(at), { wrapEdges: false });
}
