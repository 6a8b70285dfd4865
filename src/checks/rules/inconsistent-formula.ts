import type { Difference } from "../evidence/difference.ts";
import { doubtfulOutlier, outliersOf } from "../evidence/outliers.ts";
import { defineRule } from "../rule.ts";

const PROBLEMS: Partial<Record<Difference["kind"], string>> = {
  operator: "This formula has another operator or function than the ones around it.",
  constant: "This formula has a number in it that the ones around it do not.",
  longer: "This formula takes in more than the ones around it.",
  shifted: "This formula reads other cells than the ones around it would.",
  period: "This formula reads another column than the ones around it.",
  other: "This formula breaks a run of filled formulas.",
};

/**
 * A formula unlike the run that it stands in. A subtotal, or a break that recurs every quarter or year, is left.
 *
 *               FY26     FY27     FY28
 *     Units     10       12       15
 *     Revenue   =B2*$F1  =C2/$F1  =D2*$F1    FY27 is found
 */
export const inconsistentFormula = defineRule({
  name: "inconsistent-formula",
  needs: "values",
  *find(scan, { isReported }) {
    for (const outlier of outliersOf(scan)) {
      const problem = PROBLEMS[outlier.difference.kind];
      // The majority may be the ones at fault.
      if (problem && !isReported(outlier.model)) yield doubtfulOutlier(scan, outlier, problem);
    }
  },
});
