import { says } from "../../../analysis/lexicon/lexicon.ts";
import { isDifference, saysCheck, unwrapped } from "../../../analysis/structure/checks.ts";
import { evaluate } from "../../../analysis/structure/evaluate.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, isCall } from "../../../analysis/structure/term.ts";
import { type CellAddress, coalesceCells, formatCell } from "../../../formula/address.ts";
import { heightOf, sizeOf } from "../../../formula/rect.ts";
import type { Row } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { spell } from "../../evidence/difference.ts";
import {
  areasOfIdentity,
  type Equation,
  equationOf,
  identitiesOf,
  isFundingTable,
  plugIn,
  throughLinks,
} from "../../evidence/identities.ts";
import { defineRule, type Fault, figure, warnings } from "../../rule.ts";
import { unfailingChecks } from "./overtyping.ts";

/** Why algebra alone shows that a check always passes. */
function whyVacuous(scan: Scan, equation: Equation): string | undefined {
  const { cell, terms } = equation;
  const term = scan.formula(cell)?.term;
  const [, yes, no] = isCall(term, "IF") ? term.operands : [];
  if (yes && no && spell(yes, cell) === spell(no, cell)) return "it shows the same either way";
  if (!terms) return undefined;
  if (terms.size === 0) return "it compares a figure with itself";
  const [one, other, third] = [...throughLinks(scan, terms).values()].map((member) => member.cell);
  if (!one) return "one side only repeats the other";
  if (!other && scan.typedNumber(one) === 0 && says("difference", scan.rowLabel(one)))
    return `the difference in ${formatCell(one)} is typed`;
  const spelling = (side: CellAddress) => {
    const formula = scan.formula(side);
    return formula && !formula.isConstant ? `${side.sheet} ${spell(formula.term, side)}` : formatCell(side);
  };
  if (other && !third && spelling(one) === spelling(other))
    return `${formatCell(one)} and ${formatCell(other)} have the same formula`;
  const plug = plugIn(scan, equation);
  return plug && `${formatCell(plug)} is a plug, worked out from the other side`;
}

function mentionsCheck(cells: Row): boolean {
  for (const { value } of cells.values())
    if (value !== null) return typeof value === "string" && says("endsInCheck", value) && saysCheck(value);
  return false;
}

/** A line that calls itself a check and has its verdict typed in. */
function* typedVerdicts(scan: Scan): Generator<Fault> {
  for (const { name: sheet, rows } of scan.snapshot.sheets) {
    for (const [row, cells] of rows) {
      if (!mentionsCheck(cells)) continue;
      const others = [...cells].filter(([, { value }]) => value !== null).slice(1);
      const isTyped = others.every(
        ([column, { value }]) =>
          (String(value) === "0" || says("pass", String(value))) &&
          (scan.formula({ sheet, row, column })?.isConstant ?? true),
      );
      const areas = coalesceCells(others.map(([column]) => ({ sheet, row, column })));
      if (isTyped && areas.length > 0)
        yield { severity: "warning", areas, message: "This check cannot fail: its result is typed in." };
    }
  }
}

/** A new difference that comes to nothing and feeds nothing is a check, whatever it is called. */
function unnamedCheck({ scan, copy }: ChangeSet, { block, first, formula }: Fill): string | undefined {
  for (const { operands } of formula.calls.filter((call) => isCall(call, "<", "<=", ">", ">="))) {
    const [gap, tolerance] = operands;
    const sides = isCall(gap, "ABS") && isDifference(gap) ? addendsOf(unwrapped(gap)) : [];
    const size = Math.max(0, ...sides.map((side) => Math.abs(evaluate(scan, { kind: "sum", addends: [side] }, first))));
    const allowed = evaluate(scan, tolerance, first);
    if (size > 0 && allowed >= size / 2)
      return `This check cannot fail: it allows a gap of ${figure(allowed)} between figures of about ${figure(size)}.`;
  }
  const isGap = isDifference(formula.term) && Math.abs(scan.number(first) ?? 1) < 1e-6;
  if (!isGap || copy.checkAt(first) || scan.graph.readers(block).length > 0 || isFundingTable(scan, first))
    return undefined;
  const reason = sizeOf(block) === 1 || heightOf(block) === 1 ? whyVacuous(scan, equationOf(scan, first)) : undefined;
  return reason && `This difference cannot be anything but nothing: ${reason}.`;
}

/**
 * Checks that cannot fail. Algebra finds these anywhere, and a change's own checks are also tried with wrong figures.
 *
 *     Assets          =SUM(B1:B2)
 *     Claims          =B3
 *     Balance check   =B3-B4    found. With claims added up from their own items, it is left.
 */
export const vacuousCheck = defineRule({
  name: "vacuous-check",
  needs: "calculation",
  isIndirect: true,
  *find(scan, { change, log }) {
    for (const identity of identitiesOf(scan)) {
      const [first, ...others] = identity.filter(({ check }) => check && check.passing !== false);
      const last = others.at(-1) ?? first;
      const reason = last && whyVacuous(scan, last);
      if (!first || !last || !reason) continue;
      yield {
        severity: "warning",
        ifNew: plugIn(scan, last) && isFundingTable(scan, first.cell) ? "note" : "warning",
        areas: areasOfIdentity([first, ...others]),
        message: `This check cannot fail: ${reason}.`,
      };
    }
    yield* typedVerdicts(scan);
    if (change)
      yield* [...unfailingChecks(change, log), ...warnings(change.fills, (fill) => unnamedCheck(change, fill))];
  },
});
