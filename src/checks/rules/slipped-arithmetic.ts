import { partition, range, sumBy, takeWhile, uniqBy } from "es-toolkit";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { isDifference } from "../../analysis/structure/checks.ts";
import { areasAt } from "../../analysis/structure/evaluate.ts";
import { ACROSS, DIRECTIONS, type Direction, DOWN } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { keyOf, linkAt, membersAt } from "../../analysis/structure/sums.ts";
import {
  areaAt,
  areaOver,
  childrenOf,
  isCall,
  numberIn,
  referencesIn,
  type Term,
} from "../../analysis/structure/term.ts";
import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf, formatPosition } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { spell } from "../evidence/difference.ts";
import { defineRule, type Fault, figure, warnings } from "../rule.ts";
import { MOST_FORMULAS } from "./matching/keys.ts";
import { readersOf } from "./neighbours.ts";

const LONGEST_WEIGHTS = 30;
/** Fractions that come this near to a whole were meant to make one. */
const NEARLY_WHOLE = 0.21;
/** Three thirds typed as 33% are out by this much. */
const ROUNDING = 0.0101;

/** `=B3-B2/B2` and `=B2*1+B1` are what is left when brackets are forgotten. */
function lostBrackets({ first, formula }: Fill): string | undefined {
  const isIdle = (term: Term) => {
    const [left, right] = term.kind === "call" ? term.operands : [];
    if (!left || !right) return false;
    return isCall(term, "/")
      ? spell(left, first) === spell(right, first)
      : isCall(term, "*") && left.kind === "reference" && numberIn(right) === 1;
  };
  const sums = formula.parts.filter((part) => part.kind === "sum" && part.addends.length === 2);
  return sums.flatMap(childrenOf).some(isIdle)
    ? "Part of this divides a figure by itself or multiplies it by 1, so brackets seem to be missing."
    : undefined;
}

/** Shares of a list that are divided by its last item, or by the total of part of it. */
function wrongWhole(scan: Scan, { block, first, formula: { term } }: Fill): string | undefined {
  const [part, whole] = isCall(term, "/") ? term.operands : [];
  if (part?.kind !== "reference" || whole?.kind !== "reference" || whole.rows[0].relative || heightOf(block) < 3)
    return undefined;
  const [item, divisor] = [cornerOf(areaAt(part, first)), cornerOf(areaAt(whole, first))];
  const total = DOWN.step(divisor, 1);
  const members = membersAt(scan, total);
  const isLastItem =
    keyOf(item) !== keyOf(divisor) &&
    !membersAt(scan, divisor) &&
    [item, divisor].every((cell) => members?.get(keyOf(cell))?.weight === 1);
  return isLastItem
    ? `These shares divide by the last item, ${formatPosition(divisor)}, and not by the total in ${formatPosition(total)}.`
    : undefined;
}

/** Each period opens with what the one before opened with, and no closing balance is carried anywhere. */
function opensUnchanged(scan: Scan, { first }: Fill, direction: Direction): string | undefined {
  const before = direction.step(first, -1);
  const link = linkAt(scan, first)?.cell;
  if (!link || keyOf(link) !== keyOf(before)) return undefined;
  const closing = scan.graph
    .dependents(areaOf(before))
    .map(cornerOf)
    .find((cell) => {
      const weights = [...(membersAt(scan, cell)?.values() ?? [])].map(({ weight }) => weight);
      const hasFlows = weights.includes(-1) && weights.filter((weight) => weight > 0).length > 1;
      const isRoll = weights.length > 1 && (hasFlows || says("opening", direction.label(scan, first)));
      return (
        isRoll &&
        scan
          .areasReadBy(cell)
          .slice(0, 1)
          .some((area) => keyOf(cornerOf(area)) === keyOf(before)) &&
        !scan.graph.isReferenced(cell)
      );
    });
  return (
    closing &&
    `This repeats ${formatPosition(before)}, and the balance that ${formatPosition(closing)} closes with is carried nowhere.`
  );
}

/** What a SUMPRODUCT weighs by, or what a fill shares one amount out by if no formula shows the rest of it. */
function weightsIn(scan: Scan, { block, first, formula: { term } }: Fill): Area[] {
  if (isCall(term, "SUMPRODUCT")) return areasAt(referencesIn(term), first);
  const factors = isCall(term, "*") ? term.operands.filter((each) => each.kind === "reference") : [];
  const [[share], [whole]] = partition(factors, ({ rows }) => rows[0].relative);
  if (!share || !whole || widthOf(block) > 1) return [];
  const showsRest = readersOf(scan, areaAt(whole, first)).some((cell) => isDifference(scan.formula(cell)?.term));
  const isTotalled = readersOf(scan, block).some((cell) => membersAt(scan, cell));
  return isTotalled && !showsRest ? [areaOver(share, block)] : [];
}

/** Typed fractions that made a whole before the change, or that a new SUMPRODUCT takes as weights. */
function* brokenWholes(change: ChangeSet): Generator<Fault> {
  const { scan, written } = change;
  const isFraction = (cell: CellAddress) => (scan.typedNumber(cell) ?? -1) >= 0 && (scan.number(cell) ?? 1) < 1;
  const lineThrough = (cell: CellAddress, direction: Direction) => {
    const side = (sign: number) =>
      takeWhile(
        range(1, LONGEST_WEIGHTS).map((by) => direction.step(cell, sign * by)),
        isFraction,
      );
    return [...side(-1).reverse(), cell, ...side(1)];
  };
  const edited = change
    .writtenCells()
    .filter(isFraction)
    .slice(0, MOST_FORMULAS)
    .flatMap((cell) => DIRECTIONS.map((direction) => lineThrough(cell, direction)))
    .filter((cells) =>
      closeValue(
        sumBy(cells, (cell) => Number(change.earlierCell(cell)?.value ?? 0)),
        1,
      ),
    );
  const weights = change.fills
    .flatMap((fill) => weightsIn(scan, fill))
    .flatMap((area) => (sizeOf(area) <= LONGEST_WEIGHTS && written.overlaps(area) ? [cellsOf([area])] : []))
    .filter(
      (cells) => cells.every(isFraction) && Math.abs(sumBy(cells, (cell) => scan.number(cell) ?? 0) - 1) < NEARLY_WHOLE,
    );
  for (const cells of uniqBy([...edited, ...weights], (line) => line.map(keyOf).join())) {
    const whole = sumBy(cells, (cell) => scan.number(cell) ?? 0);
    const message = `These shares add up to ${figure(100 * whole)}%, not to 100%.`;
    if (cells.length > 2 && Math.abs(whole - 1) > ROUNDING)
      yield { severity: "warning", areas: coalesceCells(cells), message };
  }
}

/**
 * New arithmetic whose shape shows a slip.
 *
 *     Growth    =C2-B2/B2          found
 *     Weights   50%   30%   30%    found, if they made 100% before
 *     Index     =B2/$B$2           left
 */
export const slippedArithmetic = defineRule({
  name: "slipped-arithmetic",
  needs: "change",
  *find(scan, { change }) {
    yield* warnings(
      change.fills,
      (fill) =>
        lostBrackets(fill) ??
        wrongWhole(scan, fill) ??
        opensUnchanged(scan, fill, ACROSS) ??
        opensUnchanged(scan, fill, DOWN),
    );
    yield* brokenWholes(change);
  },
  audit: (scan) =>
    warnings(
      scan.fills,
      (fill) =>
        lostBrackets(fill) ??
        wrongWhole(scan, fill) ??
        opensUnchanged(scan, fill, ACROSS) ??
        opensUnchanged(scan, fill, DOWN),
    ),
});
