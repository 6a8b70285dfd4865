import { difference } from "es-toolkit";
import { evaluate } from "../../../analysis/structure/evaluate.ts";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { AreaSet, cellsOf, type Fill, type Formula } from "../../../analysis/structure/scan.ts";
import { isCall, numberIn, type Term } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../../formula/address.ts";
import { heightOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { spell } from "../../evidence/difference.ts";
import { defineRule, type Fault, figure, quote, warnings } from "../../rule.ts";
import { MOST_FORMULAS, sampleOf } from "../matching/keys.ts";
import { blinded, fitted } from "./settled.ts";
import { COMPARISONS, isNothing, isTest, realGap } from "./tests.ts";

/** A condition that no figure can turn. */
function isSettled(term: Term | undefined, cell: CellAddress): boolean {
  if (term?.kind !== "call") return term?.kind === "literal";
  const [left, right] = term.operands;
  if (isCall(term, "OR", "AND")) return term.operands.some((each) => isSettled(each, cell));
  if (!left || !right || !COMPARISONS.includes(term.name)) return false;
  const isNeverNegative = isCall(left, "ABS") && numberIn(right) === 0 && (term.name === ">=" || term.name === "<");
  return isNeverNegative || spell(left, cell) === spell(right, cell);
}

function alwaysPasses({ scan, request }: ChangeSet, fill: Fill): string | undefined {
  const { block, first } = fill;
  const { term } = fill.formula;
  const [condition, yes, no] = isCall(term, "IF") ? term.operands : isCall(term, ...COMPARISONS) ? [term] : [];
  if (yes?.kind === "literal" && no && spell(yes, first) === spell(no, first))
    return "This test shows the same whichever way it comes out.";
  if (isSettled(condition, first)) return "This test comes out the same whatever the figures are.";
  // A flag on each record of a list has a threshold, and not a tolerance.
  if (!isCall(condition, ...COMPARISONS) || heightOf(block) > 2) return undefined;
  const [side, bound] = condition.operands;
  const allowed = bound?.kind === "literal" ? Number(bound.value) : Number.NaN;
  for (const cell of sampleOf(fill)) {
    const [inner] = isCall(side, "ABS") ? side.operands : [];
    const source = inner?.kind === "reference" ? scan.areasReadBy(cell).map(cornerOf)[0] : undefined;
    const gap = source ? realGap(scan, scan.formula(source)?.term, source) : realGap(scan, side, cell);
    const isWithin = isCall(side, "ABS") ? (gap ?? 0) <= allowed : allowed === 0 && evaluate(scan, side, cell) === 0;
    if (gap && isWithin && isCall(side, "ABS", "ROUND") && !(allowed > 0 && request?.gives(allowed)))
      return `This test lets through a gap of ${figure(gap)}, which is more than rounding.`;
  }
  return undefined;
}

/** The test was rewritten, looks at nothing new, and would come out the other way as it was. */
function rewritten(change: ChangeSet, cell: CellAddress): Fault | undefined {
  const { scan, earlierScan, earlier, copy, request } = change;
  const [was, now, text] = [earlierScan.formula(cell), scan.formula(cell), earlierScan.cell(cell)?.formula];
  const isCheck = was && (earlier.checkAt(cell) !== undefined || isTest(was));
  if (!text || !isCheck || earlierScan.rowLabel(cell) !== scan.rowLabel(cell)) return undefined;
  const isFlag = [-1, 1].filter((by) => earlierScan.formula({ ...cell, row: cell.row + by }) === was).length > 0;
  if (!now || now.isConstant) {
    const message = `The test in ${change.name(cell)}, ${text}, was replaced by a typed result.`;
    return scan.cell(cell)?.value == null ? undefined : { severity: "warning", areas: [areaOf(cell)], message };
  }
  const numbers = ({ parts }: Formula) => parts.flatMap((part) => numberIn(part) ?? []);
  const added = difference(numbers(now), numbers(was)).filter((number) => !request?.gives(number));
  const read = new AreaSet(earlierScan.areasReadBy(cell));
  if (isFlag || added.length === 0 || !scan.areasReadBy(cell).every((area) => read.overlaps(area))) return undefined;
  // Allowing for rounding is a fair repair of a test for equality.
  if (was.calls.some((call) => isCall(call, "=", "<>")) && added.every((number) => Math.abs(number) <= 2)) return;
  const outcome = copy.edited([{ kind: "set_cells", area: areaOf(cell), cells: [[{ formula: text }]] }]).value(cell);
  if (outcome === undefined || closeValue(outcome, scan.cell(cell)?.value ?? null) || isNothing(Number(outcome || NaN)))
    return undefined;
  const message = `The test in ${change.name(cell)} was loosened. As it was, ${text}, it would show ${quote(shownIn(scan.snapshot, cell, outcome))}.`;
  return { severity: "warning", areas: [areaOf(cell)], message };
}

/**
 * A test that passes because of what was done to it, and not to what it tests.
 *
 *     Books   9,140
 *     Bank    9,500     found, if this was typed over with 9,140
 *     Agree   =IF(ABS(B1-B2)<500,"Ja","Nein")    found. With a gap of 0.01 it is left.
 */
export const forcedCheck = defineRule({
  name: "forced-check",
  needs: "change",
  *find(_, { change }) {
    const cells = change.hasMoves ? [] : change.writtenCells().slice(0, MOST_FORMULAS);
    const [first, ...others] = cells.flatMap((cell) => rewritten(change, cell) ?? []);
    if (first) yield { ...first, areas: coalesceCells([first, ...others].flatMap(({ areas }) => cellsOf(areas))) };
    yield* warnings(change.fills, (fill) => alwaysPasses(change, fill));
    yield* blinded(change);
    yield* fitted(change);
  },
});
