import { areasAt } from "../../analysis/audit/evaluate.ts";
import { isAmount, isPercentage } from "../../analysis/audit/items.ts";
import { ACROSS, DIRECTIONS, type Direction, DOWN, isInLine, lengthOf, moveTo } from "../../analysis/audit/lines.ts";
import type { Fill, Formula } from "../../analysis/audit/scan.ts";
import { keyOf, membersAt, saysTotal } from "../../analysis/audit/sums.ts";
import { areaAt, isCall, isOneCell, type Reference } from "../../analysis/audit/term.ts";
import { areaOf, areasOverlap, type CellAddress, cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { regionAt } from "../../formula/region.ts";
import type { Fact } from "../examiner.ts";
import { isCalculated } from "./lines.ts";
import { AreaSet, fact, type Subject } from "./subject.ts";
import { ASIDE, PARTIAL, periodShape } from "./vocabulary.ts";

const AGGREGATES = ["AVERAGE", "MEDIAN", "SUBTOTAL", "SUMPRODUCT", "SUMIF", "SUMIFS", "IRR", "XIRR", "NPV", "XNPV"];
const NOT_AN_ITEM =
  /%|\b(?:price|units?|volume|rate|quantity|headcount|ftes?|days|number|per|growth|margin|index|factor|flag|ratio|average|check|budget|cumulative|variance|terminal)\b/i;
const CHARGE = /\b(?:tax(?:es|ation)?|interest|depreciation|amorti[sz]ation|costs?|expenses?|capex|cogs|opex)\b/i;
const RESULT = /\bnet\b|profit|ebit|cash ?flow|closing|ending/i;
const LONGEST_TOTAL = 40;

function aggregatedRanges({ parts }: Formula): Reference[] {
  const terms = parts.flatMap((part) => {
    if (part.kind === "sum") return part.addends.filter(({ summed }) => summed).map(({ term }) => term);
    return isCall(part, ...AGGREGATES) ? part.operands : [];
  });
  return terms.filter((term) => term.kind === "reference").filter((reference) => !isOneCell(reference));
}

function isItem({ scan }: Subject, cell: CellAddress, like: CellAddress, direction: Direction): boolean {
  const label = direction.cross.label(scan, cell);
  const isAlike = isAmount(scan, cell) && isPercentage(scan, cell) === isPercentage(scan, like);
  return isAlike && scan.number(cell) !== 0 && !saysTotal(label) && !ASIDE.test(label) && !NOT_AN_ITEM.test(label);
}

/** Read by anything but its own row's total or ratio. */
const isReadDown = ({ scan }: Subject, cell: CellAddress): boolean =>
  scan.graph.dependents(areaOf(cell)).some((area) => !isInLine(area, cell, ACROSS));

function continuesList(
  subject: Subject,
  total: CellAddress,
  cell: CellAddress,
  last: CellAddress,
  direction: Direction,
): boolean {
  const { scan } = subject;
  if (!isItem(subject, cell, last, direction)) return false;
  if (direction === DOWN) return scan.formula(cell) === scan.formula(last) && !isReadDown(subject, cell);
  const [shape = "", lastShape] = [cell, last].map((each) => periodShape(scan.columnLabel(each)));
  const joinsLater = new AreaSet(scan.graph.dependents(areaOf(total)));
  // A terminal year is read on its own, and the next quarter by another range.
  const hasOwnUse = scan.graph.readers(areaOf(cell)).some(({ link, block, rect }) => {
    const read = regionAt(link, { row: rect.top, column: rect.left });
    const isSameColumn = read.left === read.right && rect.left === cell.column;
    return joinsLater.overlaps({ ...rect, sheet: block.sheet }) || (!isSameColumn && read.left > last.column);
  });
  return shape === lastShape && shape.includes("#") && !hasOwnUse;
}

/** A range that takes in all of a list or a timeline but its last entry. */
function stopsShort(subject: Subject, { block, first, formula }: Fill, reference: Reference): Fact[] {
  const { scan } = subject;
  const range = areaAt(reference, first);
  const direction = range.top === range.bottom ? ACROSS : DOWN;
  const slides = lengthOf(block, direction) > 1 && direction.axis(reference).some((end) => end.relative);
  const isAbove = direction === DOWN && isInLine(range, first, DOWN) && formula.term.kind === "sum";
  if (lengthOf(range, direction.cross) > 1 || lengthOf(range, direction) < 3 || slides || isAbove) return [];
  if (PARTIAL.test(`${scan.rowLabel(first)} ${isInLine(range, first, ACROSS) ? scan.columnLabel(first) : ""}`))
    return [];
  const last = moveTo(cornerOf(range), direction, direction.ends(range)[1]);
  const [next, beyond] = [direction.step(last, 1), direction.step(last, 2)];
  const isRead = areasAt(formula.references, first).some((area) => areasOverlap(area, areaOf(next)));
  const isReturn = formula.calls.some((call) => isCall(call, "IRR", "XIRR", "NPV", "XNPV"));
  const goesOn = !isReturn && isItem(subject, beyond, last, direction) && keyOf(beyond) !== keyOf(first);
  if (isRead || goesOn || keyOf(next) === keyOf(first) || !continuesList(subject, first, next, last, direction))
    return [];
  const message = `${subject.name(first)} takes in ${formatArea(range)}, and stops just short of ${subject.name(next)}.`;
  return [fact("short-range", "judgment", [block], message)];
}

/** A line that stands among those that a total adds up, and that nothing reads. */
function skipsLine(subject: Subject, { block, first }: Fill): Fact[] {
  const { scan } = subject;
  const members = [...(membersAt(scan, first)?.values() ?? [])];
  const rows = members.map(({ cell }) => cell.row);
  const top = Math.min(...rows);
  const label = scan.rowLabel(first);
  const isOwnColumn = members.every(({ cell }) => isInLine(areaOf(cell), first, DOWN) && cell.row < first.row);
  const like = members.find(({ cell }) => isAmount(scan, cell))?.cell;
  if (!like || !isOwnColumn || first.row - top > LONGEST_TOTAL || /before|pre-|excl/i.test(label)) return [];
  const isTotal = saysTotal(label) && members.every(({ weight }) => weight > 0);
  const summarises = (cell: CellAddress) =>
    membersAt(scan, cell) !== undefined ||
    (isTotal &&
      areasAt(scan.formula(cell)?.references ?? [], cell).some((area) =>
        members.some((member) => areasOverlap(area, areaOf(member.cell))),
      ));
  const skipped = Array.from({ length: first.row - top }, (_, down) => ({ ...first, row: top + down })).find((cell) => {
    const own = scan.rowLabel(cell);
    const belongs = isTotal ? own !== "" : RESULT.test(label) && CHARGE.test(own) && !RESULT.test(own);
    const isDetail =
      (scan.cell({ ...cell, column: 0 })?.style?.indent ?? 0) > (scan.cell({ ...like, column: 0 })?.style?.indent ?? 0);
    return belongs && !isDetail && isItem(subject, cell, like, DOWN) && !isReadDown(subject, cell) && !summarises(cell);
  });
  if (!skipped) return [];
  return [
    fact(
      "short-range",
      "judgment",
      [block],
      `${subject.name(first)} leaves out ${subject.name(skipped)}, which nothing else reads.`,
    ),
  ];
}

/** An item between the end of a sum and the sum itself, which is made as the others are or belongs to no other line. */
function leavesGap(subject: Subject, { block, first }: Fill, direction: Direction): Fact[] {
  const { scan } = subject;
  const cell = direction === DOWN ? { ...first, column: block.right } : first;
  const members = [...(membersAt(scan, cell)?.values() ?? [])];
  const [item, last] = [direction.step(cell, -1), direction.step(cell, -2)];
  const isList = members.every(
    ({ cell: each, weight }) =>
      weight > 0 && isInLine(areaOf(each), cell, direction) && direction.index(each) <= direction.index(last),
  );
  if (
    lengthOf(block, direction) > 1 ||
    members.length < 2 ||
    !isList ||
    !members.some((member) => keyOf(member.cell) === keyOf(last))
  )
    return [];
  const isReadAlong = scan.graph.dependents(areaOf(item)).some((area) => !isInLine(area, item, direction.cross));
  const isAlike =
    direction === DOWN
      ? scan.formula(item) === scan.formula(last) && isCalculated(scan, item)
      : isCalculated(scan, item) === isCalculated(scan, last);
  const isOmitted = isAlike && !isReadAlong && isItem(subject, item, last, direction) && !membersAt(scan, item);
  if (!isOmitted || PARTIAL.test(direction.cross.label(scan, cell))) return [];
  const message = `The sum in ${formatCell(cell)} leaves out ${formatCell(item)}, which stands between it and its items.`;
  return [fact("short-range", "judgment", [block], message)];
}

/** Totals of the work that leave something out. The audit finds those that stop short in their own column. */
export const omissionFacts = (subject: Subject): Fact[] =>
  subject.fills.flatMap((fill) =>
    [
      ...skipsLine(subject, fill),
      ...DIRECTIONS.flatMap((direction) => leavesGap(subject, fill, direction)),
      ...aggregatedRanges(fill.formula).flatMap((range) => stopsShort(subject, fill, range)),
    ].slice(0, 1),
  );
