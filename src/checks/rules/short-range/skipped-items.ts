import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import { isAmount, isPercentage } from "../../../analysis/structure/items.ts";
import { type Direction, DOWN, isInLine, lengthOf } from "../../../analysis/structure/lines.ts";
import type { Fill } from "../../../analysis/structure/scan.ts";
import { membersAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { type Area, areaOf, areasOverlap, type CellAddress, cornerOf } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { isCalculated } from "../../evidence/series.ts";
import type { Fault } from "../../rule.ts";

const LONGEST_TOTAL = 40;

export function isItem({ scan }: ChangeSet, cell: CellAddress, like: CellAddress, direction: Direction): boolean {
  const label = direction.cross.label(scan, cell);
  const isAlike = isAmount(scan, cell) && isPercentage(scan, cell) === isPercentage(scan, like);
  return isAlike && scan.number(cell) !== 0 && !saysTotal(label) && !isAside(label) && !says("notAnItem", label);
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
 *     Roster   90
 *     Total   =B1+B3
 */
export function skippedItem(change: ChangeSet, { block, first }: Fill, direction: Direction): Fault | undefined {
  // An item may be nil in the first period, and the last column may hold totals.
  const last = direction === DOWN && block.right > block.left ? { ...first, column: block.right } : undefined;
  return skippedAt(change, block, first, direction) ?? (last && skippedAt(change, block, last, direction));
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
    areasAt(scan.formula(cell)?.references ?? [], cell).some((area) =>
      members.some((member) => areasOverlap(area, areaOf(member.cell))),
    );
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
  const skipped = Array.from({ length: reach }, (_, by) => direction.step(total, by - reach)).find(
    (cell) =>
      (endsList(cell) || belongs(cell)) &&
      isItem(change, cell, like, direction) &&
      !isReadAlong(change, cell, direction) &&
      !membersAt(scan, cell),
  );
  if (!skipped) return undefined;
  const message = `${change.name(total)} leaves out ${change.name(skipped)}, which nothing else reads.`;
  return {
    severity: says("selective", label) || says("excluding", label) ? "note" : "warning",
    areas: [block],
    message,
  };
}
