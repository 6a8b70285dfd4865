import { says } from "../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import { DOWN, isInLine } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import { formatPosition } from "../../formula/address.ts";
import { differenceOf } from "../evidence/difference.ts";
import { halvesOf } from "../evidence/halves.ts";
import { doubtfulOutlier, outliersOf } from "../evidence/outliers.ts";
import { defineRule, type Fault, filledFrom, quote } from "../rule.ts";

/**
 * A profit that adds a positive cost, or subtracts a negative one.
 *
 *     Revenue         900
 *     Cost of sales   400
 *     Gross profit    =B1+B2    found. With costs of -400 it is left.
 */
function costAdded(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (formula.references.length !== 2 || block.top !== block.bottom || !says("profit", scan.rowLabel(first))) return;
  const [income, cost, other] = [...(membersAt(scan, first)?.values() ?? [])].sort((a, b) => a.cell.row - b.cell.row);
  if (!income || !cost || other || income.weight < 0) return;
  if (!areasAt(formula.references, first).every((area) => isInLine(area, first, DOWN))) return;
  const [from, label] = [scan.rowLabel(income.cell), scan.rowLabel(cost.cell)];
  if (!says("cost", label) || !(says("revenue", from) || says("gross", from))) return;
  const raises = cellsOf([block]).every(
    (cell) => cost.weight * (scan.number({ ...cell, row: cost.cell.row }) ?? 0) > 0,
  );
  if (!raises) return;
  const fixed = `=${formatPosition(income.cell)}${cost.weight > 0 ? "-" : "+"}${formatPosition(cost.cell)}`;
  const message = `${quote(label)} raises this profit instead of lowering it.`;
  return { severity: "warning", ifNew: "note", areas: [block], message, fix: filledFrom(fixed, first) };
}

export const flippedSign = defineRule({
  name: "flipped-sign",
  needs: "values",
  *find(scan, { isReported }) {
    for (const outlier of outliersOf(scan)) {
      if (outlier.difference.kind === "sign")
        yield doubtfulOutlier(scan, outlier, "A sign is the other way round here.");
    }
    for (const [one, other] of halvesOf(scan)) {
      if (differenceOf(one.formula.term, other.formula.term, one.first).kind !== "sign") continue;
      if (isReported(one.first) || isReported(other.first)) continue;
      const message = `This row changes sign in ${formatPosition(other.first)}, and is otherwise one formula. One part is the wrong way round.`;
      yield { severity: "warning", ifNew: "note", areas: [one.block, other.block], message };
    }
    yield* scan.fills.flatMap((fill) => costAdded(scan, fill) ?? []);
  },
});
