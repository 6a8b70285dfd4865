import type { Assignment } from "../analysis/saved/sensitivities.ts";
import { checksOf } from "../analysis/structure/checks.ts";
import { shownIn } from "../analysis/structure/key-outputs.ts";
import type { Copy } from "../calc/what-if/copy.ts";
import { holds } from "../calc/what-if/effect.ts";
import { formatCell } from "../formula/address.ts";
import { findCell } from "../workbook/cells.ts";
import { displayText } from "../workbook/display.ts";
import { doubtfulSnapshots } from "./evidence/snapshots.ts";
import type { CheckResult, CheckRun } from "./examiner.ts";

const stateOf = (passing: boolean | undefined): CheckResult["state"] =>
  passing === undefined ? "unknown" : passing ? "passes" : "fails";

function cellResults({ snapshot }: Copy): CheckResult[] {
  return checksOf(snapshot).map(({ cell, label, kind, passing }) => {
    const { value = null, uncalculated } = findCell(snapshot, cell) ?? {};
    const state = stateOf(uncalculated === undefined ? passing : undefined);
    return { label, place: formatCell(cell), kind, state, detail: uncalculated ?? shownIn(snapshot, cell, value) };
  });
}

/** In the order of `copy.assertions`. */
export function assertionResults(copy: Copy, assignments: readonly Assignment[] = []): CheckResult[] {
  const predictions = copy.assertionsWith(assignments);
  return copy.assertions.map(({ name, formula, isLost }, index) => {
    const result = predictions[index] ?? { reason: "not calculated" };
    const shown = "value" in result ? displayText(result.value) : result.reason;
    const detail = isLost ? `${shown}, since it has lost a cell that it read. Save it again` : shown;
    return { label: name, place: formula, kind: "assertion", state: stateOf(holds(result)), detail };
  });
}

export const runChecks = (copy: Copy): CheckRun => ({
  results: [...cellResults(copy), ...assertionResults(copy)],
  snapshots: doubtfulSnapshots(copy).map(({ message }) => message),
});
