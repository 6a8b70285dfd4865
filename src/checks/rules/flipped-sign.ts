import { profitRank, type Role, says } from "../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import { DOWN, isInLine } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { isTotal, type Member, membersAt } from "../../analysis/structure/sums.ts";
import { type CellAddress, formatPosition } from "../../formula/address.ts";
import { heightOf } from "../../formula/rect.ts";
import { differenceOf } from "../evidence/difference.ts";
import { halvesOf } from "../evidence/halves.ts";
import { doubtfulOutlier, outliersOf } from "../evidence/outliers.ts";
import { defineRule, type Fault, filledFrom, quote } from "../rule.ts";

const LONGEST_TOTAL = 12;

/** A member whose name says which way it moves its total: `way` is 1 if down, and -1 if it is added back. */
interface Charge extends Member {
  readonly way: number;
}

function chargesAmong(scan: Scan, total: CellAddress, members: readonly Member[]): Charge[] {
  const lines = members.map((member) => {
    const label = scan.rowLabel(member.cell);
    return { ...member, label, rank: profitRank(label) };
  });
  const own = profitRank(scan.rowLabel(total));
  const [base, other] = lines.filter(({ weight, rank }) => weight > 0 && rank >= 0);
  const way = own > 0 && base && !other ? Math.sign(own - base.rank) : 0;
  const isRoll = says("closing", scan.rowLabel(total)) && lines.some(({ label }) => says("opening", label));
  const isOperating = (["beforeDepreciation", "beforeInterest"] as const).some((role) =>
    says(role, scan.rowLabel(total)),
  );
  // A list of costs may begin with "Less:" too, and then has nothing above to take them from.
  const hasBase = ({ row }: CellAddress) =>
    lines.some(
      ({ cell, weight, label }) => cell.row < row && !says("deduction", label) && weight * (scan.number(cell) ?? 0) > 0,
    );
  return lines.flatMap(({ cell, weight, label, rank }) => {
    if (rank >= 0 || says("movement", label) || (way > 0 && isOperating && says("belowTheLine", label))) return [];
    const isNamed = (role: Role) => says(role, label) && !says("credit", label);
    if (way !== 0) return isNamed("charge") || isNamed("cost") ? { cell, weight, way } : [];
    return (says("deduction", label) || (isRoll && isNamed("outflow"))) && hasBase(cell)
      ? { cell, weight, way: 1 }
      : [];
  });
}

/**
 * A total that a charge or a deduction raises in every period.
 *
 *     Pre-tax profit   900
 *     Tax              180
 *     Net income       =B1+B2    found. With a tax of -180 it is left, as is EBITDA that adds depreciation back.
 */
function chargeAdded(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (block.top !== block.bottom || !isTotal(formula.term)) return undefined;
  if (
    !areasAt(formula.references, first).every(
      (area) => isInLine(area, first, DOWN) && area.bottom < first.row && heightOf(area) <= LONGEST_TOTAL,
    )
  )
    return undefined;
  const members = [...(membersAt(scan, first)?.values() ?? [])].filter(({ cell }) => scan.number(cell) !== undefined);
  const cells = cellsOf([block]);
  const wrong = chargesAmong(scan, first, members).find(({ cell, weight, way }) => {
    const effects = cells.map(({ column }) => way * weight * (scan.number({ ...cell, column }) ?? 0));
    // A loss is rightly lessened by its tax.
    const isGain = cells.some((own) => (scan.number(own) ?? 0) > 0);
    return isGain && effects.some(Boolean) && effects.every((effect) => effect >= 0);
  });
  if (!wrong) return undefined;
  const { cell } = wrong;
  const message = `${quote(scan.rowLabel(cell))} ${wrong.way > 0 ? "raises this instead of lowering it" : "is taken off here, where it should be added back"}.`;
  const [kept, more] = members.filter((member) => member.cell !== cell);
  const fixed =
    kept &&
    !more &&
    kept.weight > 0 &&
    `=${formatPosition(kept.cell)}${wrong.weight > 0 ? "-" : "+"}${formatPosition(cell)}`;
  return {
    severity: "warning",
    ifNew: "note",
    areas: [block],
    message,
    ...(fixed && { fix: filledFrom(fixed, first) }),
  };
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
    yield* scan.fills.flatMap((fill) => chargeAdded(scan, fill) ?? []);
  },
});
