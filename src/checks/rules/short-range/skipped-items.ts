import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import {
  cellsAlong,
  type Direction,
  DOWN,
  isAmount,
  isInLine,
  isLike,
  lengthOf,
} from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { membersAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { type Area, areaOf, areasOverlap, type CellAddress, cornerOf } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { isCalculated } from "../../evidence/series.ts";
import { worstFirst } from "../../finding.ts";
import type { Fault } from "../../rule.ts";

import { namesItsEnds } from "./omissions.ts";

const LONGEST_TOTAL = 40;

export const isItem = (scan: Scan, cell: CellAddress, like: CellAddress): boolean =>
  isLike(scan, cell, like) && scan.number(cell) !== 0;

/** Its label calls it a total, a memo or a driver, which a total may rightly leave out. */
export function isNamedApart(scan: Scan, cell: CellAddress, direction: Direction): boolean {
  const label = direction.cross.label(scan, cell);
  return saysTotal(label) || isAside(label) || says("notAnItem", label);
}

/** Read by anything but a check, or the total or ratio of its own line, which crosses the direction. */
export const isReadAlong = ({ scan, copy }: ChangeSet, cell: CellAddress, direction: Direction): boolean =>
  scan.graph
    .dependents(areaOf(cell))
    .some((area) => !isInLine(area, cell, direction.cross) && !copy.checkAt(cornerOf(area)));

/**
 * A row that stands among those that a new total adds up, and that nothing reads.
 *
 *     Rent    40
 *     Power   12        skipped, unless it is indented as a detail of Rent or another formula reads it
 *     Staff   90
 *     Total   =B1+B3
 */
export function skippedItem(change: ChangeSet, { block, first }: Fill, direction: Direction): Fault | undefined {
  // An item may be nil in the first period, and the last column may hold totals.
  const totals = direction === DOWN && block.right > block.left ? [first, { ...first, column: block.right }] : [first];
  return totals.flatMap((total) => skippedAt(change, block, total, direction) ?? []).sort(worstFirst)[0];
}

function skippedAt(change: ChangeSet, block: Area, total: CellAddress, direction: Direction): Fault | undefined {
  const { scan } = change;
  const all = [...(membersAt(scan, total)?.values() ?? [])];
  const members = all.filter(({ cell }) => isInLine(areaOf(cell), total, direction));
  const places = members.map(({ cell }) => direction.index(cell));
  const [start, end, own] = [Math.min(...places), Math.max(...places), direction.index(total)];
  const label = direction.cross.label(scan, total);
  const like = members.find(({ cell }) => isAmount(scan, cell))?.cell;
  if (!like || end >= own) return undefined;
  const adds = members.every(({ weight }) => weight > 0);
  const isList = adds && members.length > 1;
  // The only entry between a list and its sum, typed or calculated as the one before it is.
  const endsList = (cell: CellAddress) =>
    isList &&
    end === own - 2 &&
    direction.index(cell) === own - 1 &&
    lengthOf(block, direction) === 1 &&
    isCalculated(scan, cell) === isCalculated(scan, direction.step(cell, -1));
  const readsItems = (cell: CellAddress) =>
    scan.areasReadBy(cell).some((area) => members.some((member) => areasOverlap(area, areaOf(member.cell))));
  const indentOf = (cell: CellAddress) => scan.cell({ ...cell, column: 0 })?.style?.indent ?? 0;
  const belongs = (cell: CellAddress) => {
    if (members.length < all.length || indentOf(cell) > indentOf(like) || (adds && readsItems(cell))) return false;
    const name = direction.cross.label(scan, cell);
    const isStep =
      isList && direction.index(cell) <= end + 1 && isCalculated(scan, cell) && Math.abs(scan.number(cell) ?? 0) >= 1;
    if (isStep || (adds && direction === DOWN && saysTotal(label))) return name !== "";
    return says("result", label) && says("charge", name);
  };
  const reach = own - start > LONGEST_TOTAL ? 1 : own - start;
  const unread = cellsAlong(total, direction, own - reach, own - 1)
    .filter((cell) => (endsList(cell) || belongs(cell)) && isItem(scan, cell, like))
    .filter((cell) => !isReadAlong(change, cell, direction) && !membersAt(scan, cell));
  const skipped = unread.find((cell) => !isNamedApart(scan, cell, direction)) ?? unread[0];
  if (!skipped) return undefined;
  const message = `${change.name(total)} leaves out ${change.name(skipped)}, which nothing else reads.`;
  const isExcused =
    namesItsEnds(scan, { cell: total, direction, start, end }, skipped) ||
    says("selective", label) ||
    says("excluding", label) ||
    isNamedApart(scan, skipped, direction);
  return { severity: isExcused ? "note" : "warning", areas: [block], message };
}
