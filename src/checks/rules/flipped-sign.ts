import { areasAt } from "../../analysis/structure/evaluate.ts";
import { DOWN, isInLine } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import { formatPosition } from "../../formula/address.ts";
import { type Fault, filledFrom, quote, type Rule } from "../fault.ts";
import { outlierFault, outliersOf } from "../outliers.ts";
import { cellsOf } from "../report.ts";

const PROFIT =
  /^(?:gross (?:profit|margin)|operating (?:profit|income)|net (?:profit|income)|(?:profit|income|earnings) (?:before|after)|ebitda|ebit|ebt)\b/i;
const REVENUE = /^(?:total |net )?(?:revenues?|sales|turnover)$/i;
const COST = /^(?:less:? |total )*(?:cost of|cogs|opex|operating (?:costs|expenses)|(?:costs|expenses)$)/i;

/** A profit line that adds a positive cost to revenue or to the profit above, or subtracts a negative one. */
function costAdded(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (formula.references.length !== 2 || block.top !== block.bottom || !PROFIT.test(scan.rowLabel(first))) return;
  const [income, cost, other] = [...(membersAt(scan, first)?.values() ?? [])].sort((a, b) => a.cell.row - b.cell.row);
  if (!income || !cost || other || income.weight < 0) return;
  if (!areasAt(formula.references, first).every((area) => isInLine(area, first, DOWN))) return;
  const [from, label] = [scan.rowLabel(income.cell), scan.rowLabel(cost.cell)];
  if (!COST.test(label) || !(REVENUE.test(from) || /^gross/i.test(from))) return;
  const raises = cellsOf([block]).every(
    (cell) => cost.weight * (scan.number({ ...cell, row: cost.cell.row }) ?? 0) > 0,
  );
  if (!raises) return;
  const mended = `=${formatPosition(income.cell)}${cost.weight > 0 ? "-" : "+"}${formatPosition(cost.cell)}`;
  const message = `${quote(label)} raises this profit instead of lowering it.`;
  return { severity: "warning", areas: [block], message, mend: filledFrom(mended, first) };
}

export const flippedSign: Rule = {
  name: "flipped-sign",
  *find(scan) {
    for (const outlier of outliersOf(scan)) {
      if (outlier.difference.kind === "sign") yield outlierFault(outlier, "A sign is the other way round here.");
    }
    yield* scan.fills.flatMap((fill) => costAdded(scan, fill) ?? []);
  },
};
