import { areasOfIdentity, type Equation, gapOf, identitiesOf } from "../evidence/identities.ts";
import { defineRule, figure, named } from "../rule.ts";

/** A balance sheet typed from rounded figures is out by about this share. */
const ROUNDING = 0.002;

/**
 * A balance sheet that is out, with no check of its own to say so. Totals that are typed are left, as reported figures.
 *
 *     Total assets                   =SUM(B1:B2)   300
 *     Total liabilities and equity   =SUM(B4:B5)   250
 */
export const outOfBalance = defineRule({
  name: "out-of-balance",
  needs: "values",
  isIndirect: true,
  *find(scan) {
    const gapIn = (equation: Equation) => Math.abs(gapOf(equation, (cell) => scan.cell(cell)?.value));
    const isOut = (equation: Equation) => gapIn(equation) > ROUNDING * Math.abs(scan.number(equation.cell) ?? 0) + 0.01;
    for (const identity of identitiesOf(scan)) {
      const [first, ...others] = identity.filter((equation) => !equation.check && isOut(equation));
      if (!first) continue;
      const message = `The balance sheet does not balance: ${named(scan, first.cell)} is ${figure(gapIn(first))} away from total assets.`;
      yield { severity: "warning", areas: areasOfIdentity([first, ...others]), message };
    }
  },
});
