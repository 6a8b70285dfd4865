import { maxBy } from "es-toolkit";
import { isCount, says } from "../../analysis/lexicon/lexicon.ts";
import { digitsOf, numbersIn } from "../../analysis/structure/evaluate.ts";
import { isDate, isYear } from "../../analysis/structure/headings.ts";
import { ACROSS, isHeading } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { addendsOf, areaAt, areaOver, isCall, isOneCell, numberIn } from "../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import type { ChangeSet } from "../change-set.ts";
import { type Identity, identitiesOf, isFundingTable, lastOf, plugIn } from "../evidence/identities.ts";
import { doubtfulOutlier, type Outlier, outlierFault, outliersOf } from "../evidence/outliers.ts";
import { defineRule, type Fault, figure, filledFrom, named } from "../rule.ts";

const LAST_NUMBER = /\s*[+-]\s*[\d.]+\s*$/;
const LAST_REFERENCE = /\s*[+-]\s*(?:'(?:[^']|'')+'|[\w.]+)![$\w]+\s*$/;

function withoutLast(scan: Scan, { first }: Fill, last: RegExp): Pick<Fault, "fix"> {
  const formula = scan.cell(first)?.formula ?? "";
  return last.test(formula) ? { fix: filledFrom(formula.replace(last, ""), first) } : {};
}

/** A whole number up to here counts periods or places. So may a step of the calendar, the clock or a percentage. */
const LARGEST_COUNT = 12;
const STEPS = [0.5, 24, 30, 52, 60, 100, 360, 365];
const LARGEST_TOLERANCE = 0.001;

function mayBeCount(scan: Scan, cell: CellAddress, size: number): boolean {
  const isAge = isYear(size) && Math.abs(scan.number(cell) ?? 0) < 100;
  return (
    (Number.isInteger(size) && size <= LARGEST_COUNT) || STEPS.includes(size) || isAge || isCount(scan.rowLabel(cell))
  );
}

/**
 * A number tacked on to a total, or to any formula that a change has just written.
 *
 *     Total     =SUM(B1:B4)+250    found
 *     Revenue   =B5*(1+B6)+111     found in new work. With +12, which may count months, it is a note.
 *     °F        =B2*9/5+32         a note
 *     Days      =B9-B8+1           left, as is =5000-B2, where the rest is taken from the number
 */
function addedNumber(scan: Scan, fill: Fill, change: ChangeSet | undefined): Fault | undefined {
  const { block, first, formula } = fill;
  const addends = addendsOf(formula.term);
  const amounts = addends.slice(1).flatMap(({ sign, term }) => sign * (numberIn(term) ?? 0) || []);
  const amount = maxBy(
    amounts.filter((each) => Math.abs(each) !== 1 && Math.abs(each) > LARGEST_TOLERANCE),
    Math.abs,
  );
  if (amount === undefined || formula.isConstant || isDate(scan.cell(first))) return;
  const cells = addends.filter(({ term }) => term.kind === "reference");
  const isSum = addends[0]?.term.kind === "reference" && cells.length + amounts.length === addends.length;
  const isInTotal = isSum && (cells.length > 1 || cells[0]?.summed) && Math.abs(amount) !== 100;
  const isNew = change?.written.overlaps(block) && !change.copy.checkAt(first) && !isHeading(scan, first);
  if (!isInTotal && !isNew) return;
  // One figure, scaled and shifted by typed numbers alone, is a conversion or a tariff. The shift is no afterthought.
  const isConversion =
    formula.references.length === 1 &&
    formula.calls.length > 0 &&
    formula.calls.every((call) => isCall(call, "*", "/"));
  return {
    severity: isInTotal || !(isConversion || mayBeCount(scan, first, Math.abs(amount))) ? "warning" : "note",
    areas: [block],
    message: `${figure(amount)} is typed into this ${isInTotal ? "total" : "formula"}, where no reader will see it.`,
    ...withoutLast(scan, fill, LAST_NUMBER),
  };
}

/**
 * A round amount added to a typed figure, in a row whose other figures are typed plain.
 *
 *     Revenue   272241   =245009+40000   297938    found. =245009+38117 is left, as two reported lines.
 */
function adjustedFigure(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  const [base, added, more] = addendsOf(formula.term).map(({ term }) => Math.abs(numberIn(term) ?? 0));
  if (!base || !added || more !== undefined || sizeOf(block) > 1 || added > base * 10 || added * 100 < base) return;
  const isRound = digitsOf(added) <= 2 && added % 1000 === 0 && digitsOf(base) >= 4;
  const others = [-2, -1, 1, 2].map((by) => ACROSS.step(first, by)).filter((cell) => scan.typedNumber(cell));
  if (!isRound || others.length === 0 || others.some((cell) => scan.formula(cell)?.term.kind === "sum")) return;
  const message = `${figure(added)} adjusts the typed ${figure(base)}, where no reader will see it.`;
  return scan.graph.isReferenced(first) ? { severity: "warning", ifNew: "note", areas: [block], message } : undefined;
}

/** An amount added from a sheet that Excel's Unhide does not list, or from a cell that calls itself a plug. */
function concealedAddend(scan: Scan, fill: Fill): Fault | undefined {
  const { block, first, formula } = fill;
  const addends = addendsOf(formula.term);
  for (const [index, { term }] of addends.entries()) {
    if (term.kind !== "reference" || !isOneCell(term) || term.sheet === undefined) continue;
    const visibility = scan.sheet(term.sheet)?.visibility;
    if (visibility === "visible" || scan.sheet(first.sheet)?.visibility !== "visible") continue;
    const source = areaOver(term, block);
    const isNamed = says("plug", `${term.sheet} ${scan.rowLabel(cornerOf(areaAt(term, first)))}`);
    if ((visibility !== "veryHidden" && !isNamed) || !numbersIn(scan, source).some(Boolean)) continue;
    const { fix } = index > 0 && index === addends.length - 1 ? withoutLast(scan, fill, LAST_REFERENCE) : {};
    const how = visibility === "veryHidden" ? "a sheet that Excel's Unhide does not list" : "a hidden sheet";
    return {
      severity: "warning",
      areas: [block, source],
      message: `This takes an amount from ${formatArea(source)}, on ${how}.`,
      ...(fix && { fix: (cell) => (cell.sheet === first.sheet ? fix(cell) : undefined) }),
    };
  }
  return undefined;
}

function declaredPlug(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (formula.term.kind !== "sum" || sizeOf(block) > 1000 || !says("plug", scan.rowLabel(first))) return;
  if (cellsOf([block]).every((cell) => Math.abs(scan.number(cell) ?? 0) < 0.001)) return;
  const message = "This line is a balancing figure: it takes up whatever the rest gets wrong.";
  return { severity: "warning", areas: [block], message };
}

/** A balance sheet that is made to balance. Where it has a check, that is reported instead, as one that cannot fail. */
function balancingFigure(scan: Scan, identity: Identity): Fault | undefined {
  const last = lastOf(identity);
  const cell = last.check ? undefined : plugIn(scan, last);
  if (!cell) return undefined;
  const message = `${named(scan, cell)} is a plug: it is worked out from the other side, so ${named(scan, last.cell)} agrees whatever is wrong.`;
  return { severity: "warning", areas: [areaOf(cell)], message };
}

const ADJUSTED = "A typed number adjusts this formula.";

/** A first or last period is often half of one. */
function isHalved(scan: Scan, { area }: Outlier): boolean {
  const term = scan.formula(cornerOf(area))?.term;
  return isCall(term, "*", "/") && term.operands.some((operand) => numberIn(operand) === (term.name === "/" ? 2 : 0.5));
}

export const plug = defineRule({
  name: "plug",
  needs: "values",
  *find(scan, { change }) {
    yield* [
      ...outliersOf(scan)
        .filter(({ difference }) => difference.kind === "plug")
        .map((outlier) =>
          isHalved(scan, outlier) ? doubtfulOutlier(scan, outlier, ADJUSTED) : outlierFault(outlier, ADJUSTED),
        ),
      ...scan.fills.flatMap(
        (fill) => concealedAddend(scan, fill) ?? addedNumber(scan, fill, change) ?? adjustedFigure(scan, fill) ?? [],
      ),
    ];
    const remainders = [
      ...scan.fills.flatMap((fill) => declaredPlug(scan, fill) ?? []),
      ...identitiesOf(scan).flatMap((identity) => balancingFigure(scan, identity) ?? []),
    ];
    for (const fault of remainders)
      yield { ...fault, ifNew: fault.areas.some((area) => isFundingTable(scan, cornerOf(area))) ? "note" : "warning" };
  },
});
