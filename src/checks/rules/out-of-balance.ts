import { compact } from "es-toolkit";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { isUnderPeriod } from "../../analysis/structure/lines.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { isTotal } from "../../analysis/structure/sums.ts";
import { areaOf, areasOverlap } from "../../formula/address.ts";
import { areasOfIdentity, type Equation, gapOf, identitiesOf } from "../evidence/identities.ts";
import { defineRule, type Fault, figure, named } from "../rule.ts";
import { readersOf } from "./neighbours.ts";

/** A balance sheet typed from rounded figures is out by about this share. */
const ROUNDING = 0.002;

/** Sources and uses that differ, with no formula that compares them. */
function unfunded(scan: Scan): Fault | undefined {
  const totals = scan.fills.filter(({ block, formula }) => block.top === block.bottom && isTotal(formula.term));
  const [sources = [], uses = []] = (["totalSources", "totalUses"] as const).map((role) =>
    totals.filter(({ first }) => says(role, scan.rowLabel(first)) && !isUnderPeriod(scan, first)),
  );
  const [one, other] = [sources[0]?.first, uses[0]?.first];
  if (!one || !other || one.sheet !== other.sheet) return undefined;
  const [raised, spent] = [one, other].map((cell) => Math.abs(scan.number(cell) ?? 0));
  const isCompared = readersOf(scan, areaOf(one)).some((cell) =>
    scan.areasReadBy(cell).some((area) => areasOverlap(area, areaOf(other))),
  );
  if (!raised || !spent || Math.abs(raised - spent) <= ROUNDING * raised || isCompared) return undefined;
  const message = `${named(scan, one)} is ${figure(raised)}, and ${named(scan, other)} is ${figure(spent)}.`;
  return { severity: "warning", ifNew: "note", areas: [one, other].map(areaOf), message };
}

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
    yield* compact([unfunded(scan)]);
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
