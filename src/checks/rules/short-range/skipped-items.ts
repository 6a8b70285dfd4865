import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import { isAmount, isPercentage } from "../../../analysis/structure/items.ts";
import { type Direction, DOWN, isInLine, moveTo } from "../../../analysis/structure/lines.ts";
import type { Fill } from "../../../analysis/structure/scan.ts";
import { membersAt, saysTotal } from "../../../analysis/structure/sums.ts";
import { areaOf, areasOverlap, type CellAddress, cornerOf } from "../../../formula/address.ts";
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
 *     Staff   90
 *     Total   =B1+B3
 */
export function skippedItem(change: ChangeSet, { block, first }: Fill, direction: Direction): Fault | undefined {
  const { scan } = change;
  const members = [...(membersAt(scan, first)?.values() ?? [])];
  const places = members.map(({ cell }) => direction.index(cell));
  const [start, end, own] = [Math.min(...places), Math.max(...places), direction.index(first)];
  const label = direction.cross.label(scan, first);
  const isInOwnLine = end < own && members.every(({ cell }) => isInLine(areaOf(cell), first, direction));
  const like = members.find(({ cell }) => isAmount(scan, cell))?.cell;
  if (!like || !isInOwnLine || own - start > LONGEST_TOTAL) return undefined;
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
    const belongs = isTotalOf(cell) ? name !== "" : says("result", label) && says("charge", name);
    const isDetail = indentOf(cell) > indentOf(like);
    return (
      belongs &&
      !isDetail &&
      isItem(change, cell, like, direction) &&
      !isReadAlong(change, cell, direction) &&
      !summarises(cell)
    );
  });
  if (!skipped) return undefined;
  const message = `${change.name(first)} leaves out ${change.name(skipped)}, which nothing else reads.`;
  return { severity: says("excluding", label) ? "note" : "warning", areas: [block], message };
}
