import { type Area, areaOf, type CellAddress } from "../../formula/address.ts";
import { contains, sizeOf } from "../../formula/rect.ts";
import { areasAt } from "./evaluate.ts";
import { isAmount, isPercentage } from "./items.ts";
import { ACROSS, type Direction, DOWN, isInLine, lengthOf, moveTo } from "./lines.ts";
import { cellsOf } from "./report.ts";
import type { Scan } from "./scan.ts";
import { keyOf, linkAt, membersAt, saysTotal } from "./sums.ts";

/** A total and the stretch of its own line that it adds up, which comes before it. */
export interface Tally {
  readonly cell: CellAddress;
  /** The way that the items run. */
  readonly direction: Direction;
  readonly start: number;
  readonly end: number;
}

const MOST_OMITTED = 3;
const WIDEST_GAP = 6;
const MOST_READERS = 40;
const MEMO = /\b(?:of which|memo|thereof|including|incl|excluded|note)\b/i;
const DRIVER =
  /%|\b(?:price|units?|volume|rate|quantity|qty|headcount|ftes?|days|number|per|growth|margin|index|factor|flag)\b/i;

const itemAt = ({ cell, direction }: Tally, index: number) => moveTo(cell, direction, index);

/** Whether the cell is of a kind with an item that the total does take in. */
function isLike(scan: Scan, cell: CellAddress, item: CellAddress, direction: Direction): boolean {
  if (!isAmount(scan, cell) || isPercentage(scan, cell) !== isPercentage(scan, item)) return false;
  const [label = "", itemLabel = ""] = [cell, item].map((each) => direction.cross.label(scan, each));
  if (direction === DOWN) return !MEMO.test(label) && (label !== "" || itemLabel === "");
  const shape = (heading: string) =>
    heading.replace(/\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*/gi, "#");
  return shape(label) === shape(itemLabel) && shape(label).includes("#");
}

/** The formulas of the total's own line that read the cell. */
function readersInLine(scan: Scan, { cell: total, direction }: Tally, cell: CellAddress): CellAddress[] {
  const index = direction.cross.index(total);
  return scan.graph
    .dependents(areaOf(cell))
    .filter((area) => area.sheet === total.sheet && lengthOf(area, direction) <= MOST_READERS)
    .filter((area) => direction.cross.ends(area)[0] <= index && index <= direction.cross.ends(area)[1])
    .flatMap((area) =>
      cellsOf([direction === DOWN ? { ...area, left: index, right: index } : { ...area, top: index, bottom: index }]),
    )
    .filter((reader) => keyOf(reader) !== keyOf(total));
}

const holds = (area: Area, cell: CellAddress) => area.sheet === cell.sheet && contains(area, cell.row, cell.column);
const readBy = (scan: Scan, cell: CellAddress) => areasAt(scan.formula(cell)?.references ?? [], cell);

/** The totals that the cell is added into, directly or through one more. */
function totalsOf(scan: Scan, tally: Tally, cell: CellAddress): CellAddress[] {
  const direct = (member: CellAddress) =>
    readersInLine(scan, tally, member).filter((reader) => membersAt(scan, reader));
  return direct(cell).flatMap((total) => [total, ...direct(total)]);
}

/** The cell is left out on purpose if it joins the total further on, or belongs to the range of another total. */
function isCountedElsewhere(scan: Scan, tally: Tally, cell: CellAddress): boolean {
  const inOtherRange = readersInLine(scan, tally, cell).some((reader) =>
    readBy(scan, reader).some((area) => holds(area, cell) && sizeOf(area) > 1 && isInLine(area, cell, tally.direction)),
  );
  if (inOtherRange) return true;
  const onward = new Set(totalsOf(scan, tally, tally.cell).map(keyOf));
  return totalsOf(scan, tally, cell).some((total) => onward.has(keyOf(total)));
}

function summarises(scan: Scan, tally: Tally, cell: CellAddress): boolean {
  const { direction, start, end } = tally;
  const covered = readBy(scan, cell)
    .filter((area) => isInLine(area, cell, direction))
    .map((area) => Math.min(direction.ends(area)[1], end) - Math.max(direction.ends(area)[0], start) + 1);
  const isSummary = membersAt(scan, cell) !== undefined || covered.some((count) => count > 1);
  return isSummary && covered.reduce((sum, count) => sum + Math.max(count, 0), 0) > 1;
}

/** Items between the end of the range and the total. */
export function omittedAfter(scan: Scan, tally: Tally): CellAddress[] {
  const { cell, direction, end } = tally;
  const gap = direction.index(cell) - end - 1;
  if (gap > WIDEST_GAP) return [];
  const cells = Array.from({ length: gap }, (_, by) => itemAt(tally, end + 1 + by)).filter(
    (each) => scan.number(each) !== undefined,
  );
  if (cells.length > MOST_OMITTED) return [];
  const own = readBy(scan, cell);
  const isOmitted = (item: CellAddress) =>
    isLike(scan, item, itemAt(tally, end), direction) &&
    !own.some((area) => holds(area, item)) &&
    !holds(readBy(scan, item)[0] ?? areaOf(item), cell) &&
    !summarises(scan, tally, item) &&
    !isCountedElsewhere(scan, tally, item);
  return cells.every(isOmitted) ? cells : [];
}

/** Items that head the same list as the range, just before its start. */
export function omittedBefore(scan: Scan, tally: Tally): CellAddress[] {
  const { cell, direction, start } = tally;
  const first = itemAt(tally, start);
  const item = itemAt(tally, start - 1);
  if (!isLike(scan, item, first, direction) || readBy(scan, cell).some((area) => holds(area, item))) return [];
  const [label = "", firstLabel = "", totalLabel = ""] = [item, first, cell].map((each) =>
    direction.cross.label(scan, each),
  );
  if (direction === ACROSS && isAmount(scan, itemAt(tally, start - 2))) return [];
  if (DRIVER.test(label) && !DRIVER.test(firstLabel)) return [];
  const isSubtotal =
    membersAt(scan, item) !== undefined && readBy(scan, item).every((area) => isInLine(area, item, direction));
  // One list may follow another's total. A running result, such as EBIT after EBITDA, builds on it.
  if ((isSubtotal || saysTotal(label)) && (saysTotal(totalLabel) || totalLabel === "")) return [];
  // A heading line that shows its list's total.
  const repeated = linkAt(scan, item)?.cell;
  if (summarises(scan, tally, item) || (repeated && keyOf(repeated) === keyOf(cell))) return [];
  // Shares of a figure add up to it, and not with it.
  if (Math.abs(scan.number(item) ?? 0) === Math.abs(scan.number(cell) ?? 0) && scan.number(cell) !== 0) return [];
  return isCountedElsewhere(scan, tally, item) ? [] : [item];
}
