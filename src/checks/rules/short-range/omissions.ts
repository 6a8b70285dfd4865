import { sum, sumBy } from "es-toolkit";
import { periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { checksOf, saysCheck } from "../../../analysis/structure/checks.ts";
import { digitsOf, numbersIn } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  between,
  cellsAlong,
  type Direction,
  isAmount,
  isInLine,
  isLike,
  lengthOf,
  moveTo,
  staysInLine,
  UP,
} from "../../../analysis/structure/lines.ts";
import { cellsOf, type Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, linkAt, membersAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { type Area, areaOf, type CellAddress } from "../../../formula/address.ts";
import { contains, overlaps, sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";

/** A total and the stretch of its own line that it adds up, which comes before it. */
export interface Tally {
  readonly cell: CellAddress;
  /** The way that the items run. */
  readonly direction: Direction;
  readonly start: number;
  readonly end: number;
}

/** Items that a total leaves out. */
export interface Omission {
  readonly cells: readonly CellAddress[];
  /** A label says that they do not belong, as "of which" or "First quarter" does. */
  readonly isExcused: boolean;
}

const MOST_OMITTED = 3;
const WIDEST_GAP = 12;
const FILLED_LIST = 5;
const MOST_READERS = 40;
const TELLING_DIGITS = 3;

const itemAt = ({ cell, direction }: Tally, index: number) => moveTo(cell, direction, index);

/** Whether the cell is listed as an item that the total takes in is: with a label, or under a period. */
function isListedLike(scan: Scan, cell: CellAddress, item: CellAddress, direction: Direction): boolean {
  const [label = "", itemLabel = ""] = [cell, item].map((each) => direction.cross.label(scan, each));
  if (direction !== ACROSS) return label !== "" || itemLabel === "";
  return periodShape(label) === periodShape(itemLabel) && periodShape(label).includes("#");
}

/** The total's own name says where it starts and stops, as "Jan-Jun total" does beside July. */
export function namesItsEnds(scan: Scan, tally: Tally, omitted: CellAddress): boolean {
  // Three letters tell "Jun" from "Jul" and take "June" for the first. A number is kept whole.
  const wordsAt = (cell: CellAddress): string[] =>
    (
      tally.direction.cross
        .label(scan, cell)
        .toLowerCase()
        .match(/\p{L}+|\d+/gu) ?? []
    ).map((word) => (/\d/.test(word) ? word : word.slice(0, 3)));
  const [own, left] = [wordsAt(tally.cell), wordsAt(omitted)];
  const isNamed = (index: number) =>
    wordsAt(itemAt(tally, index)).some((word) => own.includes(word) && !left.includes(word));
  const isPeriod = periodShape(tally.direction.cross.label(scan, omitted)).includes("#");
  return isPeriod && isNamed(tally.start) && isNamed(tally.end);
}

/** Another version of the same line, such as a profit as modelled over the profit as reported. */
function repeatsItem(scan: Scan, cell: CellAddress, item: CellAddress): boolean {
  const number = scan.number(cell) ?? 0;
  return digitsOf(number) >= TELLING_DIGITS && closeValue(number, scan.number(item) ?? 0);
}

function isExcused(scan: Scan, tally: Tally, cell: CellAddress, item: CellAddress): boolean {
  const { cell: total, direction } = tally;
  if (namesItsEnds(scan, tally, cell)) return true;
  const [label = "", itemLabel = ""] = [cell, item].map((each) => direction.cross.label(scan, each));
  const isOtherKind = says("memo", label) || saysCheck(label) || (says("driver", label) && !says("driver", itemLabel));
  return says("partial", direction.cross.label(scan, total)) || (isOtherKind && direction !== ACROSS);
}

/** The formulas of the total's own line that read the cell. */
function readersInLine(scan: Scan, { cell: total, direction }: Tally, cell: CellAddress): CellAddress[] {
  const index = direction.cross.index(total);
  return scan.graph
    .dependents(areaOf(cell))
    .filter((area) => area.sheet === total.sheet && lengthOf(area, direction) <= MOST_READERS)
    .filter((area) => direction.cross.ends(area)[0] <= index && index <= direction.cross.ends(area)[1])
    .flatMap((area) =>
      cellsOf([direction !== ACROSS ? { ...area, left: index, right: index } : { ...area, top: index, bottom: index }]),
    )
    .filter((reader) => keyOf(reader) !== keyOf(total));
}

const holds = (area: Area, cell: CellAddress) => area.sheet === cell.sheet && contains(area, cell.row, cell.column);

/** The totals that the cell is added into, directly or through one more. */
function totalsOf(scan: Scan, tally: Tally, cell: CellAddress): CellAddress[] {
  const direct = (member: CellAddress) =>
    readersInLine(scan, tally, member).filter((reader) => membersAt(scan, reader));
  return direct(cell).flatMap((total) => [total, ...direct(total)]);
}

/** The cell is left out on purpose if it is in the total already, joins it further on, or belongs to another list. */
function isCountedElsewhere(scan: Scan, tally: Tally, cell: CellAddress): boolean {
  const { direction, start, end } = tally;
  const totals = totalsOf(scan, tally, cell);
  const isListed = (total: CellAddress) =>
    scan.areasReadBy(total).some((area) => holds(area, cell) && sizeOf(area) > 1 && isInLine(area, cell, direction));
  const isItem = (total: CellAddress) =>
    start <= direction.index(total) &&
    direction.index(total) <= end &&
    membersAt(scan, total)?.get(keyOf(cell))?.weight === 1;
  if (totals.some((total) => isListed(total) || isItem(total))) return true;
  const onward = new Set(totalsOf(scan, tally, tally.cell).map(keyOf));
  return totals.some((total) => onward.has(keyOf(total)));
}

/** A total of other cells in the same line. One that adds up a crossing line is an item like any other. */
export const isSubtotal = (scan: Scan, cell: CellAddress, direction: Direction): boolean =>
  membersAt(scan, cell) !== undefined && scan.areasReadBy(cell).every((area) => isInLine(area, cell, direction));

/** Another total or an average of the same items, or the total itself once more. */
export function summarises(scan: Scan, tally: Tally, cell: CellAddress): boolean {
  const { direction, start, end } = tally;
  const items = between(itemAt(tally, start), itemAt(tally, end));
  const read = scan.areasReadBy(cell);
  if (read.some((area) => holds(area, tally.cell))) return true;
  const covered = sumBy(read, (area) => (isInLine(area, cell, direction) && overlaps(area, items) ? sizeOf(area) : 0));
  if (covered > 1 && (membersAt(scan, cell) || read.every((area) => overlaps(area, items) || sizeOf(area) === 1)))
    return true;
  const numbers = numbersIn(scan, items).filter(Boolean);
  return numbers.length > 1 && closeValue(sum(numbers), scan.number(cell) ?? 0);
}

function isOmitted(scan: Scan, tally: Tally, cell: CellAddress, nearestItem: CellAddress): boolean {
  return (
    isLike(scan, cell, nearestItem) &&
    isListedLike(scan, cell, nearestItem, tally.direction) &&
    !scan.areasReadBy(tally.cell).some((area) => holds(area, cell)) &&
    !summarises(scan, tally, cell) &&
    !isCountedElsewhere(scan, tally, cell) &&
    !checksOf(scan.snapshot).some((check) => keyOf(check.cell) === keyOf(cell))
  );
}

/** Items between the end of the range and the total. */
export function omittedAfter(scan: Scan, tally: Tally): Omission | undefined {
  const { cell, direction, end } = tally;
  const gap = direction.index(cell) - end - 1;
  // A summary at the top of a sheet has other figures between it and its table.
  if (gap > (direction === UP ? 1 : WIDEST_GAP)) return undefined;
  const last = itemAt(tally, end);
  const cells = cellsAlong(cell, direction, end + 1, end + gap).filter((each) => scan.number(each) !== undefined);
  if (cells.length === 0 || cells.length > MOST_OMITTED) return undefined;
  if (!cells.every((item) => isOmitted(scan, tally, item, last))) return undefined;
  const isApart = (item: CellAddress) =>
    saysTotal(direction.cross.label(scan, item)) || isExcused(scan, tally, item, last);
  return { cells, isExcused: cells.some(isApart) };
}

/** An item that heads the same list as the range, just before its start. */
export function omittedBefore(scan: Scan, tally: Tally): Omission | undefined {
  const { cell, direction, start, end } = tally;
  const [item, first] = [itemAt(tally, start - 1), itemAt(tally, start)];
  if (!isAmount(scan, item) || (direction === ACROSS && isAmount(scan, itemAt(tally, start - 2)))) return undefined;
  if (direction !== ACROSS && repeatsItem(scan, item, first)) return undefined;
  const [label = "", totalLabel = ""] = [item, cell].map((each) => direction.cross.label(scan, each));

  // A roll-forward begins with the balance brought forward, whatever stands above it.
  const broughtForward = linkAt(scan, first)?.cell;
  const isCarried = broughtForward && keyOf(broughtForward) === keyOf(direction.cross.step(cell, -1));
  if (isCarried || (says("opening", direction.cross.label(scan, first)) && !says("opening", label))) return undefined;

  // A list filled from one formula begins where the fill does.
  const [own, filled] = [scan.formula(item), scan.formula(first)];
  const isFilledList = filled && end - start >= FILLED_LIST && filled === scan.formula(itemAt(tally, end));
  if (isFilledList && own && own !== filled) return undefined;
  const isSum = isSubtotal(scan, item, direction);
  // One list may follow another's total. A running result, such as EBIT after EBITDA, builds on it.
  const isNewList = saysTotal(totalLabel) || totalLabel === "" || direction === UP;
  if ([label, totalLabel].every((each) => says("closing", each))) return undefined;
  if (isSum && isNewList) return undefined;
  const isBold = (each: CellAddress) => scan.cell(each)?.style?.bold === true;
  if ((isBold(item) && !isBold(first) && !isSum) || !isOmitted(scan, tally, item, first)) return undefined;
  // A figure brought in over a statement that was copied, which does not call its last line a total, is there to compare.
  const isCopied = !filled || staysInLine({ formula: filled, near: first }, direction.cross);
  const isBroughtIn = !isNewList && isCopied && linkAt(scan, item) !== undefined && !says("opening", label);
  const omission = {
    cells: [item],
    isExcused: isBroughtIn || (isNewList && saysTotal(label)) || isExcused(scan, tally, item, first),
  };
  if (says("opening", label)) return omission;
  // A line that the items are worked out from is their driver. One that other sums use has a purpose of its own,
  // unless this one claims to be the total of its list.
  const readers = readersInLine(scan, tally, item);
  const drives = readers.some((reader) => start <= direction.index(reader) && direction.index(reader) <= end);
  const isUsed = readers.some((reader) => scan.formula(reader)?.term.kind === "sum");
  return (drives && !isSum) || (isUsed && !saysTotal(totalLabel)) ? undefined : omission;
}
