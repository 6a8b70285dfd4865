import { scalarOf } from "../../analysis/structure/evaluate.ts";
import { isPlaceholder } from "../../analysis/structure/headings.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { areaAt, childrenOf, isCall, numberIn, partsOf, type Term } from "../../analysis/structure/term.ts";
import { widthOf } from "../../formula/rect.ts";
import { brokenIn, mendFromNeighbours } from "../broken.ts";
import { type Fault, place, quote, type Rule } from "../fault.ts";

/** Why a part of a formula fails whatever the inputs, or fails on a word where a figure is due. */
function failureOf(scan: Scan, { first }: Fill, part: Term): Pick<Fault, "severity" | "message"> | undefined {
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
  return undefined;
}

export const maskedError: Rule = {
  name: "masked-error",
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
      yield { severity: failure.severity, areas: [fill.block], message, ...mendFromNeighbours(scan, fill) };
    }
  },
};
