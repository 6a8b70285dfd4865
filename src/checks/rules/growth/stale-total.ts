import { sumBy, uniqBy } from "es-toolkit";
import { digitsOf } from "../../../analysis/structure/evaluate.ts";
import { DIRECTIONS, type Direction, isAmount } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, type Fault, figure } from "../../rule.ts";
import { isSubtotal } from "../short-range/omissions.ts";

const LONGEST = 200;
const MOST_CELLS = 100;

/** The amounts that follow a cell in its line, or with -1 those that lead up to it. */
function amountsFrom(scan: Scan, cell: CellAddress, direction: Direction, side: number): CellAddress[] {
  const cells: CellAddress[] = [];
  for (let at = direction.step(cell, side); isAmount(scan, at) && cells.length < LONGEST; at = direction.step(at, side))
    cells.push(at);
  return cells;
}

/** A typed figure at the end of a list was its total, and the list has changed. */
function outdated(change: ChangeSet, total: CellAddress, direction: Direction): Fault | undefined {
  const { scan, earlierScan, written } = change;
  const [typed, origin] = [scan.typedNumber(total), change.origin(total)];
  if (!typed || !origin || written.has(total)) return undefined;
  const sumIn = (each: Scan, cells: readonly CellAddress[]) => sumBy(cells, (cell) => each.number(cell) ?? 0);
  const items = amountsFrom(earlierScan, origin, direction, -1);
  const due = sumIn(scan, amountsFrom(scan, total, direction, -1));
  const wasTotal =
    items.length + digitsOf(typed) > 4 && items.length > 1 && closeValue(sumIn(earlierScan, items), typed);
  const message = `${change.name(total)} is typed. It was the total of its list, which now comes to ${figure(due)}.`;
  return wasTotal && !closeValue(due, typed) ? { severity: "warning", areas: [areaOf(total)], message } : undefined;
}

/** The items' formula was filled on over their total. */
function overrun(change: ChangeSet, cell: CellAddress, direction: Direction): Fault | undefined {
  const { scan, earlierScan } = change;
  const [origin, formula] = [change.origin(cell), scan.formula(cell)];
  const label = direction.cross.label(scan, cell);
  if (!origin || !formula || formula !== scan.formula(direction.step(cell, -1))) return undefined;
  const wasTotal =
    isSubtotal(earlierScan, origin, direction) &&
    earlierScan.formula(origin) !== earlierScan.formula(direction.step(origin, -1));
  const isBlank = scan
    .areasReadBy(cell)
    .some((area) => scan.addressesIn(area).every((at) => scan.number(at) === undefined));
  const message = `${change.name(cell)} was a total, and now has the formula of its items.`;
  return wasTotal && isBlank && label !== "" && label === direction.cross.label(earlierScan, origin)
    ? { severity: "warning", areas: [areaOf(cell)], message }
    : undefined;
}

/**
 * A total that was right before the change, and is a total no longer.
 *
 *     Rent    900
 *     Gym     45      new
 *     Total   900     found, as it is typed and was the sum
 */
export const staleTotal = defineRule({
  name: "stale-total",
  needs: "change",
  *find(scan, { change }) {
    const cells = change.writtenCells().filter((cell) => isAmount(scan, cell));
    const ends = [...new Set([...cells.slice(0, MOST_CELLS), ...cells.slice(-MOST_CELLS)])];
    for (const direction of DIRECTIONS) {
      const totals = uniqBy(
        ends.flatMap((cell) => amountsFrom(scan, cell, direction, 1).slice(-1)),
        keyOf,
      );
      yield* totals.flatMap((total) => outdated(change, total, direction) ?? []);
      yield* ends.flatMap((cell) => overrun(change, cell, direction) ?? []);
    }
  },
});
