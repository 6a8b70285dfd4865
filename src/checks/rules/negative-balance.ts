import { says } from "../../analysis/lexicon/lexicon.ts";
import { feedsBack } from "../../analysis/structure/evaluate.ts";
import {
  DIRECTIONS,
  type Direction,
  isInLine,
  isUnderPeriod,
  lengthOf,
  moveTo,
} from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { keyOf, linkAt, membersAt } from "../../analysis/structure/sums.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf, formatPosition } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { titlesOver } from "../evidence/assumptions.ts";
import { defineRule, type Fault, figure } from "../rule.ts";

/** Less than this share of the balance before is rounding. */
const ROUNDING = 1e-3;
const NOISE = 1e-6;
const LONGEST = 2000;

/** The balance that a cell carries on from: the one before it in its line, or its namesake in an earlier block. */
function carriedFrom(scan: Scan, cell: CellAddress, direction: Direction): CellAddress | undefined {
  const before = direction.step(cell, -1);
  if (scan.number(before) !== undefined) {
    // Every subtotal on the way to a closing balance carries it too, and none of those opens the next period.
    const openings = scan.graph
      .dependents(areaOf(before))
      .map((area) => moveTo(cornerOf(area), direction, direction.index(cell)))
      .filter(
        (opening) => opening.sheet === cell.sheet && keyOf(linkAt(scan, opening)?.cell ?? cell) === keyOf(before),
      );
    const isCarried =
      membersAt(scan, cell)?.get(keyOf(before))?.weight === 1 ||
      openings.some((opening) => feedsBack(scan, scan.areasReadBy(cell), opening));
    return isCarried ? before : undefined;
  }
  const label = direction.label(scan, cell);
  return [...(membersAt(scan, cell)?.values() ?? [])]
    .flatMap((member) => (member.weight === 1 && linkAt(scan, member.cell)?.cell) || [])
    .find((source) => !isInLine(areaOf(source), cell, direction) && direction.label(scan, source) === label);
}

function overdrawn(scan: Scan, { block, first, formula }: Fill, direction: Direction): Fault | undefined {
  if (formula.term.kind !== "sum" || formula.references.length === 0 || linkAt(scan, first)) return undefined;
  if (lengthOf(block, direction.cross) > 1 || sizeOf(block) > LONGEST) return undefined;
  const cells = cellsOf([block]);
  const balanceAt = (cell: CellAddress) => scan.number(cell) ?? 0;
  const noise = NOISE * Math.max(...cells.map((cell) => Math.abs(balanceAt(cell))), 1);
  const below = cells.filter((cell) => balanceAt(cell) < -noise);
  const start = below.find((cell) => balanceAt(direction.step(cell, -1)) >= -noise);
  const before = start && carriedFrom(scan, start, direction);
  if (!start || !before) return undefined;
  const [highest, lowest] = [Math.max(...[before, ...cells].map(balanceAt)), Math.min(...below.map(balanceAt))];
  const label = direction.label(scan, start);
  if (-lowest < ROUNDING * highest || says("eitherSign", label)) return undefined;
  // Debt is sometimes shown below zero throughout.
  if (highest <= noise && below.length * 2 > cells.length) return undefined;
  const isHeld =
    says("holding", label) || (says("balance", label) && says("holding", titlesOver(scan, start)[0] ?? ""));
  return {
    severity: isHeld ? "warning" : "note",
    ifNew: "note",
    sharesCells: true,
    areas: coalesceCells(below),
    message: `This balance goes below zero in ${formatPosition(start)}, as far as ${figure(lowest)}: more goes out than was there.`,
  };
}

/** Cash or a book value that is worked out afresh in each period, starts above zero and goes below it. */
function exhausted(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (
    block.top < block.bottom ||
    sizeOf(block) < 3 ||
    sizeOf(block) > LONGEST ||
    formula.isConstant ||
    linkAt(scan, first)
  )
    return undefined;
  const cells = cellsOf([block]);
  const opening = scan.number(first) ?? 0;
  const below = opening > 0 ? cells.filter((cell) => (scan.number(cell) ?? 0) < -ROUNDING * opening) : [];
  const [start] = below;
  if (!start || !says("heldAtEnd", scan.rowLabel(first)) || !isUnderPeriod(scan, first)) return undefined;
  const message = `This goes below zero in ${formatPosition(start)}, which what it is named for cannot.`;
  return { severity: "warning", ifNew: "note", sharesCells: true, areas: coalesceCells(below), message };
}

/**
 * A balance that is carried from period to period, and goes below zero. For cash, stock or a loan that is a warning.
 *
 *     Opening         100    =B3    =C3
 *     Sold            40     50     30
 *     Closing stock   60     10     -20    found. A cumulative cash flow, which starts below zero, is left.
 */
export const negativeBalance = defineRule({
  name: "negative-balance",
  needs: "values",
  find: (scan) =>
    scan.fills.flatMap(
      (fill) => DIRECTIONS.map((way) => overdrawn(scan, fill, way)).find(Boolean) ?? exhausted(scan, fill) ?? [],
    ),
});
