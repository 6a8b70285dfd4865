import { sumBy } from "es-toolkit";
import { formulaText, labelNote, oneLine, quote } from "../../analysis/reading/notation.ts";
import { someOf } from "../../base/wording.ts";
import type { Effect } from "../../calc/what-if/questions.ts";
import { cornerOf, formatArea } from "../../formula/address.ts";
import { fromPattern, toPattern } from "../../formula/pattern.ts";
import { sizeOf } from "../../formula/rect.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { formulaProblem } from "../../workbook/formula-problem.ts";
import { looksTyped } from "../../workbook/looks-typed.ts";
import { resolveArea } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { validateTrial } from "./trial.ts";

const MOST_CELLS = 10_000;

/** A trial value, or the formula of the range's first cell. Null empties the cells. */
export interface Assumption {
  readonly range: string;
  readonly value: string | number | boolean | null;
}

/** @param sheet for ranges that name none */
export function editsAssuming(snapshot: Snapshot, assumptions: readonly Assumption[], sheet?: string): Edit[] {
  const placed = assumptions.map(({ range, value }) => ({ area: resolveArea(snapshot, range, sheet), value }));
  if (sumBy(placed, ({ area }) => sizeOf(area)) > MOST_CELLS)
    refuse(`Assume at most ${MOST_CELLS.toLocaleString("en-US")} cells. Give ranges such as B4:F4, not whole lines.`);
  const edits = placed.map(({ area, value }) => {
    if (typeof value === "string" && value.startsWith("=")) {
      const problem = formulaProblem(snapshot, value);
      if (problem) refuse(`${formatArea(area)}: ${problem}`);
      const pattern = toPattern(value, cornerOf(area));
      return setCellsOf(area, (row, column) => ({ formula: fromPattern(pattern, { row, column }) }));
    }
    const likeness = typeof value === "string" && looksTyped(value);
    if (likeness) refuse(`"${value}" is text that looks like ${likeness}. Send a plain value, such as 0.05 for 5%.`);
    return setCellsOf(area, () => ({ value: value === "" ? null : value }));
  });
  validateTrial(snapshot, edits);
  return edits;
}

/** What was assumed, and what follows from it anywhere in the workbook. */
export function describeAssumed(assumptions: readonly Assumption[], effect: Effect): string[] {
  const shown = ({ value }: Assumption) =>
    typeof value !== "string" ? String(value ?? "blank") : value.startsWith("=") ? formulaText(value) : quote(value);
  const listed = (heading: string, items: readonly string[]) =>
    items.length > 0 ? [`${heading}: ${oneLine(someOf(items, 8, "; "))}`] : [];
  const outputs = effect.outputs.map(
    ({ cell, label, before, after }) => `${cell}${labelNote(label)} ${before} → ${after ?? "cannot predict"}`,
  );
  const faults = [
    ...listed(
      "New errors",
      effect.newErrors.map(({ cells, error }) => `${error} in ${cells}`),
    ),
    ...listed(
      "Checks that would fail",
      effect.failingChecks.map(({ cell, label }) => `${quote(label)} ${cell}`),
    ),
    ...listed(
      "Cannot predict",
      effect.unpredictable.map(({ cells, reason }) => `${cells} (${reason})`),
    ),
  ];
  return [
    ...listed(
      "Assumed",
      assumptions.map((one) => `${one.range} ${shown(one)}`),
    ),
    ...listed("Key outputs", outputs),
    ...(faults.length > 0 ? faults : ["No new error, and no check starts to fail."]),
  ];
}
