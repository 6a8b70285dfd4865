import { areasAt } from "../../analysis/structure/evaluate.ts";
import { isAmount, isPercentage } from "../../analysis/structure/items.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isInLine,
  lengthOf,
  moveTo,
} from "../../analysis/structure/lines.ts";
import type { Fill, Formula } from "../../analysis/structure/scan.ts";
import { keyOf, membersAt, saysTotal } from "../../analysis/structure/sums.ts";
import { areaAt, isCall, isOneCell, type Reference } from "../../analysis/structure/term.ts";
import { areaOf, areasOverlap, type CellAddress, cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { regionAt } from "../../formula/region.ts";
import type { Fact } from "../examiner.ts";
import { isCalculated } from "./lines.ts";
import { AreaSet, fact, type Subject } from "./subject.ts";
import { ASIDE, NOT_AN_ITEM, periodShape, SELECTIVE, SPAN } from "./vocabulary.ts";

const AGGREGATES = ["AVERAGE", "MEDIAN", "SUBTOTAL", "SUMPRODUCT", "SUMIF", "SUMIFS", "IRR", "XIRR", "NPV", "XNPV"];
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

/** Read by anything but a check, or the total or ratio of its own line, which crosses the direction. */
const isReadAlong = ({ scan, copy }: Subject, cell: CellAddress, direction: Direction): boolean =>
  scan.graph
    .dependents(areaOf(cell))
    .some((area) => !isInLine(area, cell, direction.cross) && !copy.checkAt(cornerOf(area)));

function continuesList(
  subject: Subject,
  total: CellAddress,
  cell: CellAddress,
  last: CellAddress,
  direction: Direction,
): boolean {
  const { scan } = subject;
  if (!isItem(subject, cell, last, direction)) return false;
  if (direction === DOWN) return scan.formula(cell) === scan.formula(last) && !isReadAlong(subject, cell, DOWN);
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
  const label = `${scan.rowLabel(first)} ${isInLine(range, first, ACROSS) ? scan.columnLabel(first) : ""}`;
  if (SELECTIVE.test(label) || SPAN.test(label)) return [];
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
function skipsLine(subject: Subject, { block, first }: Fill, direction: Direction): Fact[] {
  const { scan } = subject;
  const members = [...(membersAt(scan, first)?.values() ?? [])];
  const places = members.map(({ cell }) => direction.index(cell));
  const [start, end, own] = [Math.min(...places), Math.max(...places), direction.index(first)];
  const label = direction.cross.label(scan, first);
  const isInOwnLine = end < own && members.every(({ cell }) => isInLine(areaOf(cell), first, direction));
  const like = members.find(({ cell }) => isAmount(scan, cell))?.cell;
  if (!like || !isInOwnLine || own - start > LONGEST_TOTAL || /before|pre-|excl/i.test(label)) return [];
  const adds = members.every(({ weight }) => weight > 0);
  // Whatever a sum is called, a line that was worked out among its items, and leads nowhere, was meant for it.
  const isAmongItems = (cell: CellAddress) =>
    members.length > 1 &&
    direction.index(cell) <= end + 1 &&
    isCalculated(scan, cell) &&
    Math.abs(scan.number(cell) ?? 0) >= 1;
  const isTotalOf = (cell: CellAddress) => adds && ((direction === DOWN && saysTotal(label)) || isAmongItems(cell));
  const summarises = (cell: CellAddress) =>
    membersAt(scan, cell) !== undefined ||
    (adds &&
      areasAt(scan.formula(cell)?.references ?? [], cell).some((area) =>
        members.some((member) => areasOverlap(area, areaOf(member.cell))),
      ));
  const indentOf = (cell: CellAddress) => scan.cell({ ...cell, column: 0 })?.style?.indent ?? 0;
  const skipped = Array.from({ length: own - start }, (_, by) => moveTo(first, direction, start + by)).find((cell) => {
    const name = direction.cross.label(scan, cell);
    const belongs = isTotalOf(cell) ? name !== "" : RESULT.test(label) && CHARGE.test(name) && !RESULT.test(name);
    const isDetail = indentOf(cell) > indentOf(like);
    return (
      belongs &&
      !isDetail &&
      isItem(subject, cell, like, direction) &&
      !isReadAlong(subject, cell, direction) &&
      !summarises(cell)
    );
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

/** An item between the end of a sum and the sum itself, which is typed or calculated as the others are and belongs to no other line. */
function leavesGap(subject: Subject, { block, first }: Fill, direction: Direction): Fact[] {
  const { scan } = subject;
  const cell = direction === DOWN ? { ...first, column: block.right } : first;
  const members = [...(membersAt(scan, cell)?.values() ?? [])].filter((each) =>
    isInLine(areaOf(each.cell), cell, direction),
  );
  const [item, last] = [direction.step(cell, -1), direction.step(cell, -2)];
  const isList = members.every(
    ({ cell: each, weight }) => weight > 0 && direction.index(each) <= direction.index(last),
  );
  if (
    lengthOf(block, direction) > 1 ||
    members.length < 2 ||
    !isList ||
    !members.some((member) => keyOf(member.cell) === keyOf(last))
  )
    return [];
  const isAlike = isCalculated(scan, item) === isCalculated(scan, last);
  const isOmitted =
    isAlike &&
    !isReadAlong(subject, item, direction) &&
    isItem(subject, item, last, direction) &&
    !membersAt(scan, item);
  if (!isOmitted || SELECTIVE.test(direction.cross.label(scan, cell))) return [];
  const message = `The sum in ${formatCell(cell)} leaves out ${formatCell(item)}, which stands between it and its items.`;
  return [fact("short-range", "judgment", [block], message)];
}

/** Totals of the work that leave something out. The audit finds those that stop short in their own column. */
export const omissionFacts = (subject: Subject): Fact[] =>
  subject.fills.flatMap((fill) =>
    [
      ...DIRECTIONS.flatMap((direction) => [
        ...skipsLine(subject, fill, direction),
        ...leavesGap(subject, fill, direction),
      ]),
      ...aggregatedRanges(fill.formula).flatMap((range) => stopsShort(subject, fill, range)),
    ].slice(0, 1),
  );
