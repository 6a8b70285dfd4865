import type { Formula } from "../../analysis/structure/scan.ts";
import { areaOf } from "../../formula/address.ts";
import { movedInputs } from "../evidence/moved-inputs.ts";
import { defineRule, named } from "../rule.ts";

/** Errors that no value of an input excuses: the formula has a branch that cannot work. */
const LATENT = ["#REF!", "#NAME?", "#VALUE!"];
const PICKS = /LOOKUP|MATCH|INDEX|CHOOSE|OFFSET|INDIRECT|SWITCH/;

/**
 * Written formulas that become errors when an input moves a little.
 *
 *     Sales       95
 *     Threshold   100
 *     Bonus       =IF(B1>B2,(B1-B2)*A2,0)    found: A2 is text, which shows once sales pass 100
 */
export const fragileFormula = defineRule({
  name: "fragile-formula",
  needs: "change",
  *find(scan, context) {
    const seen = new Set<Formula | undefined>();
    for (const { cell, error, input, move } of movedInputs(context).errors) {
      const formula = scan.formula(cell);
      const picks = formula?.calls.some(({ name }) => PICKS.test(name));
      // A key that is moved off its list is not found, which says nothing about the model.
      if (seen.has(formula) || (picks && (input.isDiscrete || error === "#N/A"))) continue;
      seen.add(formula);
      yield {
        severity: LATENT.includes(error) && !picks && !input.isDiscrete ? "warning" : "note",
        areas: [areaOf(cell)],
        message: `${named(scan, cell)} becomes ${error} when ${named(scan, input.first)} ${move.text}.`,
      };
    }
  },
});
