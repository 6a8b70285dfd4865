import { cellsIn } from "../../../workbook/cells.ts";
import type { Snapshot } from "../../../workbook/snapshot.ts";
import { ORDER } from "../package/vocabulary.ts";
import { lacksStorableResult } from "./cell.ts";
import type { Saving } from "./saving.ts";

const MODES = { automatic: "auto", automaticExceptTables: "autoNoTable", manual: "manual" };

function mayHaveOutdatedResults({ sheets, calculation }: Snapshot): boolean {
  for (const sheet of sheets) {
    for (const { cell } of cellsIn(sheet)) {
      if (lacksStorableResult(cell) || cell.uncalculated) return true;
    }
  }
  return calculation.mode === "manual";
}

/** The settings, and what makes Excel calculate correctly after our changes. */
export function writeCalculation({ book, saved, now, contentsChanged, formulasRemoved }: Saving): void {
  const settings = () => book.parts.xml(book.path).ensure("calcPr", ORDER.workbook);
  const { mode, iterate, maxIterations, maxChange } = now.calculation;
  if (mode !== saved.calculation.mode) settings().set({ calcMode: MODES[mode] });
  if (iterate !== saved.calculation.iterate) settings().set({ iterate });
  if (maxIterations !== saved.calculation.maxIterations) settings().set({ iterateCount: maxIterations });
  if (maxChange !== saved.calculation.maxChange) settings().set({ iterateDelta: maxChange });
  // Excel trusts saved results, and would not know that one we could not calculate is out of date.
  if (contentsChanged && mayHaveOutdatedResults(now)) settings().set({ fullCalcOnLoad: true });
  // Excel rebuilds a missing chain, but takes one that lists a cell without a formula for corruption.
  if (formulasRemoved)
    for (const chain of book.parts.related(book.path, "calcChain")) book.parts.unrelate(book.path, chain);
}
