import { copyAfter, copyOf } from "../calc/what-if/copy.ts";
import { effectOf } from "../calc/what-if/effect.ts";
import { seekGoal } from "../calc/what-if/goal-seek.ts";
import { runTrials } from "../calc/what-if/trials.ts";
import type { Area } from "../formula/address.ts";
import { cellAt, cellsIn, withCells } from "../workbook/cells.ts";
import { findSheet, type Snapshot, withSheet } from "../workbook/snapshot.ts";
import { audit } from "./audit.ts";
import { displacedResults } from "./displaced.ts";
import { examine } from "./examine.ts";
import type { Examiner } from "./examiner.ts";
import { breachOnceCalculated } from "./locked-results.ts";
import { createProver } from "./review/create-prover.ts";
import { runChecks } from "./run-checks.ts";

function withMissingValues(snapshot: Snapshot, area: Area, calculated: Snapshot): Snapshot {
  const [sheet, source] = [findSheet(snapshot, area.sheet), findSheet(calculated, area.sheet)];
  if (!sheet || !source || sheet === source) return snapshot;
  const fresh = [...cellsIn(source, area)].filter(({ row, column, cell }) => cell !== cellAt(sheet, row, column));
  return withSheet(snapshot, withCells(sheet, fresh));
}

/** Works on the caller's own thread. */
export function createExaminer(): Examiner {
  return {
    ...createProver(),
    audit: async (snapshot, options) => audit(snapshot, options),
    effect: async (snapshot, edits) => effectOf(copyOf(snapshot), edits),
    displaced: async (snapshot, edits) => displacedResults(snapshot, edits),
    lockedResults: async (snapshot, edits) => breachOnceCalculated(snapshot, edits),
    withMissingValues: async (snapshot, areas) =>
      areas.reduce((filled, area) => withMissingValues(filled, area, copyOf(snapshot).snapshot), snapshot),
    whatIf: async (snapshot, question, work) => runTrials(copyAfter(snapshot, question.first ?? []), question, work),
    seekGoal: async (snapshot, goal) => seekGoal(copyOf(snapshot), goal),
    runChecks: async (snapshot, first) => runChecks(copyAfter(snapshot, first)),
    runScript: async (snapshot, request) => (await import("../calc/script/run-script.ts")).runScript(snapshot, request),
    examine: async (changed, work) => examine(changed, work),
  };
}
