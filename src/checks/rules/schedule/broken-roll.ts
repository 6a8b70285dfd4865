import { periodShape, says } from "../../../analysis/lexicon/lexicon.ts";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { ACROSS, DIRECTIONS, type Direction, isAmount, lengthOf, moveTo } from "../../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { membersAt } from "../../../analysis/structure/sums.ts";
import { type CellAddress, coalesceCells, formatPosition } from "../../../formula/address.ts";
import { isHistory } from "../../evidence/history.ts";
import { defineRule, type Fault, figure } from "../../rule.ts";

import { periodOrder } from "./periods.ts";

const MOST_PERIODS = 600;
/** As a share of the balance. Typed accounts are out by as much. */
const ROUNDING = 0.002;

const agrees = (opened: number, closed: number): boolean =>
  isRoundingOf(opened, closed) || Math.abs(opened - closed) <= ROUNDING * Math.abs(closed) + 0.01;

/** What a closing balance is worked out from, that is named as the opening one. */
function openingOf(scan: Scan, closing: CellAddress, direction: Direction): CellAddress | undefined {
  const line = direction.cross;
  return [...(membersAt(scan, closing)?.values() ?? [])].find(
    ({ cell, weight }) =>
      weight === 1 &&
      cell.sheet === closing.sheet &&
      direction.index(cell) === direction.index(closing) &&
      line.index(cell) < line.index(closing) &&
      says("opening", direction.label(scan, cell)) &&
      isAmount(scan, cell),
  )?.cell;
}

function unrolled(scan: Scan, { block, first, formula }: Fill, direction: Direction): Fault | undefined {
  const periods = lengthOf(block, direction);
  if (formula.term.kind !== "sum" || periods < 2 || periods > MOST_PERIODS || lengthOf(block, direction.cross) > 1)
    return undefined;
  const opening = says("closing", direction.label(scan, first)) ? openingOf(scan, first, direction) : undefined;
  if (!opening) return undefined;
  const pairs = cellsOf([block])
    .slice(0, -1)
    .map((closing) => ({ closing, next: moveTo(opening, direction, direction.index(closing) + 1) }));
  // Published accounts put the latest year first.
  const runsBack = pairs.some(({ closing, next }) => {
    const opened = scan.number(direction.step(next, -1));
    const isCarriedBack =
      opened &&
      agrees(opened, scan.number(direction.step(closing, 1)) ?? 0) &&
      !agrees(opened, scan.number(closing) ?? 0);
    return isCarriedBack || periodOrder(scan, next, closing, direction) < 0;
  });
  if (runsBack) return undefined;
  const broken = pairs.filter(({ closing, next }) => {
    const [closed, opened] = [scan.number(closing), scan.number(next)];
    if (closed === undefined || opened === undefined) return false;

    // A schedule may be switched off, a year may follow its own quarters, and accounts are restated.
    const isSwitched = opened === 0 && (scan.formula(next)?.calls.length ?? 0) > 0;
    const shapes = [closing, next].map((cell) =>
      periodShape(direction.cross.label(scan, cell)).replace(/#[aefpb]/i, "#"),
    );
    const isReported = direction === ACROSS && scan.typedNumber(next) !== undefined && isHistory(scan, next);
    return !agrees(opened, closed) && !isSwitched && shapes[0] === shapes[1] && shapes[0]?.includes("#") && !isReported;
  });
  const [sample] = broken;
  if (!sample) return undefined;
  const [opened, closed] = [sample.next, sample.closing].map((cell) => figure(scan.number(cell) ?? 0));
  return {
    severity: "warning",
    ifNew: "note",
    areas: coalesceCells(broken.map(({ next }) => next)),
    message: `This period opens with ${opened}, and the one before closed with ${closed} (${formatPosition(sample.closing)}).`,
  };
}

/**
 * A period that does not open with what the one before closed with, whatever its formula.
 *
 *               2025      2026
 *     Opening   100       =$B1      found: 100, after a close of 70
 *     Repaid    -30       -30
 *     Closing   =B1+B2    =C1+C2
 */
export const brokenRoll = defineRule({
  name: "broken-roll",
  needs: "values",
  find: (scan) => scan.fills.flatMap((fill) => DIRECTIONS.flatMap((way) => unrolled(scan, fill, way) ?? [])),
});
