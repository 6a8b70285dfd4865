import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { quote } from "../analysis/reading/notation.ts";
import { anchoredAssertion, savedAssertions } from "../analysis/saved/assertions.ts";
import type { CheckResult } from "../checks/examiner.ts";
import { sameName } from "../formula/address.ts";
import { parseFormula } from "../formula/syntax.ts";
import { refuse } from "../workbook/errors.ts";

const TEST = /[<>=]|\b(?:AND|OR|NOT|XOR|EXACT|IS[A-Z]+)\(/i;

/** Any number but zero counts as TRUE, so a bare difference would pass just when it should fail. */
function requireTest(name: string, formula: string): void {
  if (TEST.test(formula.slice(1)) || parseFormula(formula)?.type === "ReferenceIdentifier") return;
  refuse(`The check "${name}" must come to TRUE or FALSE, as in =ABS(${formula.slice(1)})<0.01.`);
}

function noteOn({ label, place, state, detail }: CheckResult): string {
  const outcome = { passes: "holds now", fails: `FAILS now (${detail})`, unknown: `cannot be calculated (${detail})` };
  return `${quote(label)}, ${place}, ${outcome[state]}.`;
}

export const saveChecks = proposeTool({
  name: "save_checks",
  description:
    "Saves assertions in the workbook, in no cell. Every verification runs them. A name replaces its namesake.",
  input: z.object({
    checks: z.array(
      z.object({ name: z.string(), formula: z.string().describe('Must be TRUE, as in =MIN(BS!C5:G5)>=0. "" removes') }),
    ),
  }),
  label: () => "Save checks",
  async propose({ checks }, { workbook, card, examiner, signal }) {
    if (checks.length === 0 || checks.some(({ name }) => name.trim() === ""))
      refuse("Give at least one check, each with a name.");
    const snapshot = await workbook.read({ signal });
    const removals: string[] = [];
    const edits = savedAssertions.write(snapshot, (anchor) =>
      checks.reduce((saved, { name, formula: given }) => {
        const formula = given.trim().replace(/^(?=[^=])/, "=");
        const others = saved.filter((other) => !sameName(other.name, name));
        if (others.length < saved.length)
          removals.push(`${formula ? "Replaces" : "Removes"} the check ${quote(name)}.`);
        else if (!formula) refuse(`No saved check is named "${name}". run_checks lists them.`);
        if (!formula) return others;
        const stored = anchoredAssertion(snapshot, name, formula, anchor);
        requireTest(name, formula);
        return [...others, { name, formula: stored }];
      }, savedAssertions.read(snapshot)),
    );
    const present = await (card?.workbook ?? workbook).read({ signal });
    const { results } = await examiner.runChecks(present, [...(card?.edits ?? []), ...edits], { signal });
    const given = results.filter(
      ({ kind, label }) => kind === "assertion" && checks.some(({ name }) => name === label),
    );
    return { edits, notes: [...removals, ...given.map(noteOn)] };
  },
});
