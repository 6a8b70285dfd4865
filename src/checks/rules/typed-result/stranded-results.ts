import { says } from "../../../analysis/lexicon/lexicon.ts";
import { digitsOf } from "../../../analysis/structure/evaluate.ts";
import { namesMeasure } from "../../../analysis/structure/key-outputs.ts";
import { isAmount, isInLine, isPercentage } from "../../../analysis/structure/lines.ts";
import { saysTotal } from "../../../analysis/structure/sums.ts";
import { areaOf, type CellAddress, cornerOf } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { isCalculated, type Series, standsAlone } from "../../evidence/series.ts";

/** Nobody types this many digits for an assumption. */
const UNROUNDED = 11;
/** More digits than the round figures of a plan have. */
const UNPLANNED = 4;
const REACH = 3;

/** A step of a calculation, as against a result or a ratio, that no other line takes further. */
function leadsNowhere(change: ChangeSet, cell: CellAddress, { direction }: Series): boolean {
  const { scan, copy, written } = change;
  const label = direction.label(scan, cell);
  const isStep = !namesMeasure(label) && !saysTotal(label) && !says("notAnItem", label) && !isPercentage(scan, cell);
  const feedsNothing = scan.graph
    .dependents(areaOf(cell))
    .every((readers) => isInLine(readers, cell, direction) || copy.checkAt(cornerOf(readers)));
  return written.has(cell) && isStep && Math.abs(scan.number(cell) ?? 0) >= 1 && !copy.checkAt(cell) && feedsNothing;
}

/**
 * Why a typed row under calculated ones is their result: it has a result's digits, or the calculation stops just before it.
 *
 *     Sales      =B1*B2
 *     Rebates    =B3*2%    feeds nothing
 *     Proceeds   11377.8   found. A round 11000 is left.
 */
export function strandedBy(change: ChangeSet, line: Series): string | undefined {
  const { scan } = change;
  const { cells, values, last, direction, label } = line;
  const before = (by: number) => direction.cross.step(last, -by);
  const follows = (cell: CellAddress) => [cell, direction.cross.step(cell, -1)].every((each) => isAmount(scan, each));
  if (says("assumed", label) || (cells.length === 1 && !standsAlone(scan, last))) return undefined;
  if (!cells.every(follows) || !isCalculated(scan, before(1))) return undefined;
  const digits = Math.max(...values.map(digitsOf));
  if (digits >= UNROUNDED) return "it stands among formulas, and has the digits of a result";
  for (let by = 1; digits >= UNPLANNED && by <= REACH && isCalculated(scan, before(by)); by++) {
    if (leadsNowhere(change, before(by), line))
      return `it stands where ${change.name(before(by))}, which feeds nothing, should lead`;
  }
  return undefined;
}
