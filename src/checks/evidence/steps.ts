import type { Direction } from "../../analysis/structure/lines.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { keyOf, linkAt } from "../../analysis/structure/sums.ts";
import { areaOf, areasOverlap, type CellAddress } from "../../formula/address.ts";

/** How a cell departs from the one before it in its line. */
export interface Step {
  /** The cell before or after it only repeats its own predecessor. */
  readonly isBetweenLevels: boolean;
  readonly buildsOn: boolean;
  /** It reads a figure from elsewhere. One two periods back is a slip of the reference, and no such figure. */
  readonly bringsFigure: boolean;
  readonly isTypedLevel: boolean;
}

/**
 * In a line that only repeats the period before, a cell unlike the others is how the level changes.
 *
 *     Plant   500   =B1   =C1+$B$9   =D1    builds on, and brings a figure
 *     Rent    900   =B2   =C2*1.04   =D2    builds on
 *     Staff   12    =B3   15         =D3    a typed level
 */
export function stepAt(scan: Scan, cell: CellAddress, direction: Direction): Step {
  const repeats = (at: CellAddress) => {
    const link = linkAt(scan, at);
    return link?.weight === 1 && keyOf(link.cell) === keyOf(direction.step(at, -1));
  };
  const [before, read] = [direction.step(cell, -1), scan.areasReadBy(cell)];
  const nearby = [-2, -1, 0].map((by) => areaOf(direction.step(cell, by)));
  return {
    isBetweenLevels: repeats(before) || repeats(direction.step(cell, 1)),
    buildsOn: read.some((area) => areasOverlap(area, areaOf(before))),
    bringsFigure: read.some((area) => !nearby.some((near) => areasOverlap(area, near))),
    isTypedLevel: scan.typedNumber(cell) !== undefined && scan.number(cell) !== scan.number(before),
  };
}
