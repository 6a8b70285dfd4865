import { periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  between,
  type Direction,
  DOWN,
  isAmount,
  isInLine,
  lengthOf,
  moveTo,
} from "../../../analysis/structure/lines.ts";
import { AreaSet, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, saysTotal } from "../../../analysis/structure/sums.ts";
import { areaAt, isCall, type Reference } from "../../../analysis/structure/term.ts";
import { areaOf, areasOverlap, type CellAddress, cornerOf, formatArea, formatRect } from "../../../formula/address.ts";
import { heightOf, widthOf } from "../../../formula/rect.ts";
import { regionAt } from "../../../formula/region.ts";
import type { ChangeSet } from "../../change-set.ts";
import { withReference } from "../../rewrite.ts";
import { type Fault, filledFrom, named, place } from "../../rule.ts";
import { namesItsEnds } from "./omissions.ts";
import { isItem, isNamedApart, isReadAlong } from "./skipped-items.ts";

const SHORTEST_LIST = 8;

/**
 * A range elsewhere that covers a list from its top, all but the last few records.
 *
 *     Orders!B2:B40   amounts
 *     Summary!B1      =SUM(Orders!B2:B37)    found. B2:B20 is left, as a part chosen on purpose.
 */
export function outgrownList(scan: Scan, { block, first, formula }: Fill, reference: Reference): Fault | undefined {
  const range = areaAt(reference, first);
  const moves = heightOf(block) > 1 && reference.rows.some((end) => end.relative);
  if (moves || widthOf(range) > 1 || heightOf(range) < SHORTEST_LIST || isInLine(range, first, DOWN)) return;
  const last = { ...cornerOf(range), row: range.bottom };
  const isEntry = (cell: CellAddress) => isAmount(scan, cell) && scan.formula(cell) === scan.formula(last);
  const isRecord = (cell: CellAddress) => isEntry(cell) && !saysTotal(scan.rowLabel(cell));
  if (!isRecord(last) || isRecord(DOWN.step(cornerOf(range), -1)) || formula.calls.some(({ name }) => name === "NPV"))
    return;
  let extra = 0;
  while (extra * 4 <= heightOf(range) && isRecord(DOWN.step(last, extra + 1))) extra++;
  const next = DOWN.step(last, 1);
  if (extra === 0 && isEntry(next)) {
    const message = `This reads ${place(range, first)}, and leaves out ${named(scan, next)}.`;
    return { severity: "note", areas: [block], message };
  }
  if (extra === 0 || extra * 4 > heightOf(range)) return;
  const omitted = between(next, DOWN.step(last, extra));
  const ranges = formula.references
    .map((each) => areaAt(each, first))
    .filter(({ top, bottom }) => top === range.top && bottom === range.bottom);
  const fixed = ranges.reduce<string | undefined>(
    (text, each) => text && (withReference(text, first, each, { bottom: omitted.bottom }) ?? text),
    scan.cell(first)?.formula,
  );
  return {
    severity: "warning",
    areas: [block],
    message: `This reads ${place(range, first)}, but the list goes on to ${formatRect(omitted)}.`,
    ...(fixed && fixed !== scan.cell(first)?.formula && { fix: filledFrom(fixed, first) }),
  };
}

function continuesList(
  change: ChangeSet,
  total: CellAddress,
  cell: CellAddress,
  last: CellAddress,
  direction: Direction,
): boolean {
  const { scan } = change;
  if (!isItem(scan, cell, last)) return false;
  if (direction === DOWN) return scan.formula(cell) === scan.formula(last) && !isReadAlong(change, cell, DOWN);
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

/**
 * A new range that takes in all of a list or a timeline but its last entry.
 *
 *                 FY26   FY27   FY28   FY29
 *     Cash flow   -90    30     40     55
 *     IRR         =IRR(B2:D2)               found, unless FY29 is read on its own, as a terminal year is
 */
export function stopsShort(
  change: ChangeSet,
  { block, first, formula }: Fill,
  reference: Reference,
): Fault | undefined {
  const { scan } = change;
  const range = areaAt(reference, first);
  const direction = range.top === range.bottom ? ACROSS : DOWN;
  const slides = lengthOf(block, direction) > 1 && direction.axis(reference).some((end) => end.relative);
  const isAbove = direction === DOWN && isInLine(range, first, DOWN) && formula.term.kind === "sum";
  if (lengthOf(range, direction.cross) > 1 || lengthOf(range, direction) < 3 || slides || isAbove) return undefined;
  const label = `${scan.rowLabel(first)} ${isInLine(range, first, ACROSS) ? scan.columnLabel(first) : ""}`;
  const last = moveTo(cornerOf(range), direction, direction.ends(range)[1]);
  const [next, beyond] = [direction.step(last, 1), direction.step(last, 2)];
  const isRead = areasAt(formula.references, first).some((area) => areasOverlap(area, areaOf(next)));
  const isReturn = formula.calls.some((call) => isCall(call, "IRR", "XIRR", "NPV", "XNPV"));
  const hasMore = isItem(scan, beyond, last) && !isNamedApart(scan, beyond, direction);
  const goesOn = !isReturn && hasMore && keyOf(beyond) !== keyOf(first);
  if (isRead || goesOn || keyOf(next) === keyOf(first) || !continuesList(change, first, next, last, direction))
    return undefined;
  const message = `${change.name(first)} takes in ${formatArea(range)}, and stops just short of ${change.name(next)}.`;
  const [start, end] = direction.ends(range);
  const isNamed = isInLine(range, first, direction) && namesItsEnds(scan, { cell: first, direction, start, end }, next);
  const mayBePartial =
    isNamed || says("selective", label) || says("span", label) || isNamedApart(scan, next, direction);
  return { severity: mayBePartial ? "note" : "warning", areas: [block], message };
}
