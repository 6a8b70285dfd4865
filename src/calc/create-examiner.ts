import { audit } from "../analysis/audit/audit.ts";
import { changedValues, newErrors } from "../analysis/changed-values.ts";
import { formatArea } from "../formula/address.ts";
import { dismissedFindings } from "../workbook/stored-list.ts";
import { Calculator } from "./calculator.ts";
import type { Examiner } from "./examiner.ts";
import { calculateMissing } from "./recalculate.ts";

/** Works on the caller's own thread. */
export function createExaminer(): Examiner {
  return {
    async audit(snapshot, work) {
      const { findings, coverage } = audit(calculateMissing(snapshot), { onProgress: work?.onProgress });
      const ids = new Set(dismissedFindings.read(snapshot));
      return {
        coverage,
        findings: findings.filter(({ id }) => !ids.has(id)),
        dismissed: findings.filter(({ id }) => ids.has(id)),
      };
    },
    async effect(snapshot, edits) {
      const changes = [...changedValues(snapshot, new Calculator(snapshot).apply(edits))];
      const errors = newErrors(changes).map(({ area, error }) => ({ cells: formatArea(area), error }));
      return { moved: changes.length, outputs: [], newErrors: errors, failingChecks: [], unpredictable: [] };
    },
    withMissingValues: async (snapshot) => calculateMissing(snapshot),
    async examine({ after, inverse, before = new Calculator(after).apply(inverse) }) {
      const facts = newErrors(changedValues(before, after)).map(
        ({ area, error }) =>
          ({
            rule: "new-error",
            cells: [formatArea(area)],
            message: `Now shows ${error}.`,
            weight: "certain",
            inherited: false,
          }) as const,
      );
      return { facts, checked: ["New error values, on every sheet."], notChecked: [] };
    },
  };
}
