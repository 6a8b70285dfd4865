import { areaOf, type CellAddress, coalesceCells, formatCell } from "../../formula/address.ts";
import type { Value } from "../../workbook/value.ts";
import { spell } from "../difference.ts";
import type { Fact } from "../examiner.ts";
import { figure } from "../fault.ts";
import { gapOf, type Identity, isFundingTable, plugIn, throughLinks } from "./identities.ts";
import { fact, type Report, type Subject } from "./subject.ts";
import { unfailingChecks } from "./unfailing-checks.ts";

const DIFFERENCE = /difference|variance|imbalance|check/i;
/** A balance sheet typed from rounded figures is out by about this share. */
const ROUNDING = 0.002;

/** Two cells with the very same formula agree by construction. */
function twinSides(subject: Subject, { terms }: Identity[0]): CellAddress[] {
  const sides = [...(terms ? throughLinks(subject, terms).values() : [])].map(({ cell }) => cell);
  const texts = sides.map((cell) => {
    const formula = subject.scan.formula(cell);
    return formula && !formula.isConstant ? `${cell.sheet} ${spell(formula.term, cell)}` : formatCell(cell);
  });
  return sides.length === 2 && texts[0] === texts[1] ? sides : [];
}

function identityFacts(subject: Subject, identity: Identity): Fact[] {
  const { scan, written } = subject;
  const last = identity.at(-1) ?? identity[0];
  const areas = coalesceCells(identity.map(({ cell }) => cell));
  const plug = plugIn(subject, last);
  if (plug && !isFundingTable(subject, plug)) {
    const message = `${subject.name(plug)} is a plug: it is worked out from the other side, so ${subject.name(last.cell)} agrees whatever is wrong.`;
    return [fact("plug", "judgment", [areaOf(plug)], message, !written.has(plug) && !written.has(last.cell))];
  }
  const twins = twinSides(subject, last);
  if (twins.length > 0 && [last.cell, ...twins].some((cell) => written.has(cell))) {
    const message = `${twins.map((cell) => subject.name(cell)).join(" and ")} have the same formula, so comparing them proves nothing.`;
    return [fact("unfailing-check", "judgment", areas, message)];
  }
  const [only, second] = last.terms ? throughLinks(subject, last.terms).values() : [];
  const isTypedGap = only && !second && scan.typedNumber(only.cell) === 0 && DIFFERENCE.test(scan.rowLabel(only.cell));
  if (last.terms && (!only || isTypedGap) && written.has(last.cell)) {
    const why = only ? `the difference in ${formatCell(only.cell)} is typed` : "it compares a figure with itself";
    return [fact("unfailing-check", "judgment", areas, `The check ${subject.name(last.cell)} cannot fail: ${why}.`)];
  }
  const isOut = (equation: Identity[0], valueAt: (cell: CellAddress) => Value | undefined) =>
    Math.abs(gapOf(equation, valueAt)) > ROUNDING * Math.abs(scan.number(equation.cell) ?? 0) + 0.01;
  const present = (cell: CellAddress) => scan.cell(cell)?.value;
  const out = last.check ? undefined : identity.find((equation) => isOut(equation, present));
  if (!out) return [];
  const message = `The balance sheet does not balance: ${subject.name(out.cell)} is ${figure(Math.abs(gapOf(out, present)))} away from total assets.`;
  return [
    fact(
      "out-of-balance",
      "judgment",
      areas,
      message,
      isOut(out, (cell) => subject.earlierCell(cell)?.value),
    ),
  ];
}

/** Checks that prove nothing, plugs, and a balance sheet that is out with no check to say so. */
export function weakCheckFacts(subject: Subject, identities: readonly Identity[]): Report {
  const report = unfailingChecks(subject);
  return { ...report, facts: [...report.facts, ...identities.flatMap((identity) => identityFacts(subject, identity))] };
}
