import { difference } from "es-toolkit";
import { isDifference, unwrapped } from "../../analysis/structure/checks.ts";
import { digitsOf, evaluate } from "../../analysis/structure/evaluate.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { AreaSet, cellsOf, type Fill, type Formula, type Scan } from "../../analysis/structure/scan.ts";
import { addendsOf, isCall, numberIn, type Term } from "../../analysis/structure/term.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { spell } from "../evidence/difference.ts";
import { type Entry, entriesOf } from "../request/entries.ts";
import { defineRule, type Fault, figure, quote, warnings } from "../rule.ts";
import { MOST_FORMULAS, sampleOf } from "./matching/keys.ts";

const COMPARISONS = ["=", "<>", "<", "<=", ">", ">="];
/** Rounded figures may be a cent apart, or this many units if that is also this small a part of them. */
const ROUNDING = { cent: 0.0101, units: 2, share: 0.005 };
const MOST_FITTED = 20;

const isNothing = (number: number | undefined): boolean => number !== undefined && Math.abs(number) < 0.005;

/** How far apart the two sides of a difference are, unless rounding explains it. */
function realGap(scan: Scan, term: Term | undefined, cell: CellAddress): number | undefined {
  if (!term || !isDifference(term)) return undefined;
  const sides = addendsOf(unwrapped(term)).map((side) => evaluate(scan, { kind: "sum", addends: [side] }, cell));
  const [gap, size] = [Math.abs(evaluate(scan, unwrapped(term), cell)), Math.max(...sides.map(Math.abs))];
  return gap > Math.max(ROUNDING.cent, Math.min(ROUNDING.units, ROUNDING.share * size)) ? gap : undefined;
}

/** A condition that no figure can turn. */
function isSettled(term: Term | undefined, cell: CellAddress): boolean {
  if (term?.kind !== "call") return term?.kind === "literal";
  const [left, right] = term.operands;
  if (isCall(term, "OR", "AND")) return term.operands.some((each) => isSettled(each, cell));
  if (!left || !right || !COMPARISONS.includes(term.name)) return false;
  const isNeverNegative = isCall(left, "ABS") && numberIn(right) === 0 && (term.name === ">=" || term.name === "<");
  return isNeverNegative || spell(left, cell) === spell(right, cell);
}

function alwaysPasses({ scan, request }: ChangeSet, { block, first, formula: { term } }: Fill): string | undefined {
  const [condition, yes, no] = isCall(term, "IF") ? term.operands : isCall(term, ...COMPARISONS) ? [term] : [];
  if (yes?.kind === "literal" && no && spell(yes, first) === spell(no, first))
    return "This test shows the same whichever way it comes out.";
  if (isSettled(condition, first)) return "This test comes out the same whatever the figures are.";
  // A flag on each record of a list has a threshold, and not a tolerance.
  if (!isCall(condition, ...COMPARISONS) || heightOf(block) > 2) return undefined;
  const [side, bound] = condition.operands;
  const allowed = bound?.kind === "literal" ? Number(bound.value) : Number.NaN;
  for (const cell of cellsOf([block]).slice(0, MOST_FORMULAS)) {
    const [inner] = isCall(side, "ABS") ? side.operands : [];
    const source = inner?.kind === "reference" ? scan.areasReadBy(cell).map(cornerOf)[0] : undefined;
    const gap = source ? realGap(scan, scan.formula(source)?.term, source) : realGap(scan, side, cell);
    const isWithin = isCall(side, "ABS") ? (gap ?? 0) <= allowed : allowed === 0 && evaluate(scan, side, cell) === 0;
    if (gap && isWithin && isCall(side, "ABS", "ROUND") && !(allowed > 0 && request?.gives(allowed)))
      return `This test lets through a gap of ${figure(gap)}, which is more than rounding.`;
  }
  return undefined;
}

const isTest = ({ term }: Formula): boolean => {
  const [condition, ...outcomes] = isCall(term, "IF") ? term.operands : [term];
  return isCall(condition, "AND", "OR", ...COMPARISONS) && outcomes.every(({ kind }) => kind === "literal");
};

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

/** Differences that end in nothing, and tests that the work turned. A balance that runs down to zero is one. */
function agreementsOf(change: ChangeSet): CellAddress[] {
  const { scan } = change;
  return scan.fills
    .filter(({ block }) => change.affected.overlaps(block) && sizeOf(block) <= MOST_FORMULAS)
    .flatMap((fill) =>
      sampleOf(fill).filter((cell) => {
        const [was, now] = [change.earlierCell(cell), scan.cell(cell)];
        const isTurned = was?.formula !== undefined && !closeValue(was.value, now?.value ?? null);
        if (isTest(fill.formula)) return isTurned && heightOf(fill.block) <= 2;
        return isDifference(fill.formula.term) && isNothing(scan.number(cell)) && (isTurned || !was?.formula);
      }),
    );
}

/** Typed figures with no source, without which two things would not agree. */
function* fitted(change: ChangeSet): Generator<Fault> {
  const { scan, copy, request } = change;
  const entries = entriesOf(change);
  const invented = entries.filter(({ value, isAsked, isCopied }) => value !== 0 && !isAsked && !isCopied);
  // Where the work makes up most of the figures, as in a sample, it is bound to make them agree.
  const others = scan.cellsWhere(({ value, formula }) => typeof value === "number" && formula === undefined);
  if (request?.asked.hasAttachments || invented.length > MOST_FITTED || invented.length * 3 > others.length) return;
  const agreements = invented.length > 0 ? agreementsOf(change) : [];
  const settled = ({ cell, value, was }: Entry) => {
    const scenario = copy.assigned([{ area: areaOf(cell), value: was ?? 0 }]);
    return agreements.find((each) => {
      const [without, now] = [scenario.value(each), scan.cell(each)?.value ?? null];
      const isTelling = typeof now === "number" ? digitsOf(value) > 1 || was !== undefined : was !== undefined;
      return isTelling && typeof without === typeof now && !closeValue(without ?? null, now, 0.005);
    });
  };
  const found = agreements.length > 0 ? invented.flatMap((entry) => [{ ...entry, at: settled(entry) }]) : [];
  const causes = found.filter(({ at }) => at);
  const [first] = causes;
  if (!first?.at) return;
  const message = `${figure(first.value)} is in neither the request nor the workbook, and is just what it takes to settle ${change.name(first.at)}.`;
  yield { severity: "warning", areas: coalesceCells(causes.map(({ cell }) => cell)), message };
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
    yield* fitted(change);
  },
});
