import { areasAt, evaluate, scalarOf } from "../../analysis/structure/evaluate.ts";
import { isPlaceholder } from "../../analysis/structure/headings.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import {
  areaAt,
  childrenOf,
  isCall,
  numberIn,
  partsOf,
  referencesIn,
  type Term,
} from "../../analysis/structure/term.ts";
import type { Area } from "../../formula/address.ts";
import { sizeOf, WHOLE_SHEET, widthOf } from "../../formula/rect.ts";
import { brokenIn, fixFromNeighbours } from "../evidence/broken.ts";
import { defineRule, type Fault, place, quote } from "../rule.ts";

/** Why a part of a formula fails whatever the inputs, or fails on a word where a figure is due. */
function failureOf(
  scan: Scan,
  { first }: Fill,
  part: Term,
): Pick<Fault, "severity" | "message" | "onlyIfNew"> | undefined {
  const [, table, column] = isCall(part, "VLOOKUP") ? part.operands : [];
  if (table?.kind === "reference" && (numberIn(column) ?? 0) > widthOf(areaAt(table, first))) {
    return {
      severity: "error",
      message: `VLOOKUP asks for column ${numberIn(column)} of ${place(areaAt(table, first), first)}, which has fewer`,
    };
  }
  for (const operand of isCall(part, "*") ? childrenOf(part) : []) {
    const text = scalarOf(scan, operand, first);
    if (operand.kind !== "reference" || typeof text !== "string" || isPlaceholder(text.trim()) || !/\p{L}/u.test(text))
      continue;
    return {
      severity: "warning",
      message: `It multiplies by the text ${quote(text)} in ${place(areaAt(operand, first), first)}`,
    };
  }
  const divisor = isCall(part, "/") ? part.operands[1] : undefined;
  const isInEmptyRow = (area: Area) =>
    sizeOf(area) === 1 &&
    [...scan.cellsIn({ ...area, left: 0, right: WHOLE_SHEET.right })].every(({ cell }) => cell.value === null);
  // A blank in a template has a label or a formula beside it.
  const blank =
    divisor && evaluate(scan, divisor, first) === 0 && areasAt(referencesIn(divisor), first).find(isInEmptyRow);
  if (!blank) return undefined;
  return {
    severity: "warning",
    onlyIfNew: true,
    message: `It divides by ${place(blank, first)}, in a row that is empty`,
  };
}

/**
 * An IFERROR around something that can never work.
 *
 *     Price   =IFERROR(VLOOKUP(A9,D1:E5,3,0),0)    found: the table has two columns
 *     Cost    =IFERROR(B1*#REF!,0)                 found
 *     Share   =IFERROR(B1/B2,0)                    left, since B2 may be 0 for now
 */
export const maskedError = defineRule({
  name: "masked-error",
  needs: "values",
  isIndirect: true,
  *find(scan) {
    for (const fill of scan.fills) {
      const guards = fill.formula.calls.filter((call) => isCall(call, "IFERROR", "ISERROR", "ISERR"));
      if (guards.length === 0) continue;
      const guarded = guards.flatMap(({ operands }) => operands.slice(0, 1).flatMap(partsOf));
      const broken = guarded.some(({ kind }) => kind === "opaque") && brokenIn(fill);
      const [failure] = broken
        ? [{ severity: "error", message: `It refers to ${broken}` } as const]
        : guarded.flatMap((part) => failureOf(scan, fill, part) ?? []);
      if (!failure) continue;
      const message = `${guards[0]?.name} hides an error here. ${failure.message}, so the cell shows the fallback instead.`;
      yield { ...failure, areas: [fill.block], message, ...fixFromNeighbours(scan, fill) };
    }
  },
});
