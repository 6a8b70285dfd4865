import { copyOf } from "../../calc/what-if/copy.ts";
import { isAnchor, modelNames } from "../../workbook/parts/anchors.ts";
import { defineRule, quote } from "../rule.ts";
import { assertionResults } from "../run-checks.ts";

/** Saved checks that the change would have failed, had it not also rewritten or removed them. */
export const changedAssertion = defineRule({
  name: "changed-assertion",
  needs: "change",
  *find(_, { change: { copy, earlier, hasMoves } }) {
    // After a move the old formulas name other cells.
    if (hasMoves || earlier.assertions.length === 0 || earlier.snapshot.parts === copy.snapshot.parts) return;
    const [held, results] = [assertionResults(earlier), assertionResults(copy)];
    const names = [...modelNames(copy.snapshot.names), ...earlier.snapshot.names.filter(isAnchor)];
    const unchanged = assertionResults(copyOf({ ...copy.snapshot, names, parts: earlier.snapshot.parts }));
    for (const [index, { label, place, state }] of unchanged.entries()) {
      const isKept = results.some((now) => now.place === place || (now.label === label && now.state === "fails"));
      if (state !== "fails" || held[index]?.state !== "passes" || isKept) continue;
      const message = `The saved check ${quote(label)}, ${place}, would fail now, and was changed or removed.`;
      yield { severity: "warning", areas: [], message };
    }
  },
});
