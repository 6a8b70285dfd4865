import { reads } from "../../../analysis/lexicon/figure-words.ts";
import { DIRECTIONS, type Direction, isInLine, lengthOf } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, linkAt } from "../../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isCall, isOneCell, numberIn, type Reference } from "../../../analysis/structure/term.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../../formula/address.ts";
import { defineRule, type Fault } from "../../rule.ts";
import { upstreamOf } from "../neighbours.ts";
import { isTimeline } from "./periods.ts";

const SHORTEST = 3;

/** Something that the cell reads takes in earlier periods, or may: a growing range, a count of periods, a criterion. */
function remembers(scan: Scan, cell: CellAddress, direction: Direction): boolean {
  return upstreamOf(scan, cell, 4).some((each) => {
    const { references = [], calls = [] } = scan.formula(each) ?? {};
    const isSamePeriod = each.sheet === cell.sheet && direction.index(each) === direction.index(cell);
    const looksBack = (reference: Reference) => {
      const [from, to] = direction.axis(reference);
      const isCarry = from.relative && from.offset < 0 && isInLine(areaAt(reference, each), each, direction);
      return from.relative !== to.relative || isCarry || (each !== cell && from.relative && from.offset < 0);
    };
    return each.sheet !== cell.sheet
      ? references.length > 0
      : isSamePeriod && (references.some(looksBack) || (each === cell && calls.length > 0));
  });
}

function restarts(scan: Scan, { block, first, formula }: Fill, direction: Direction): Fault | undefined {
  const { term, references, calls } = formula;
  if (lengthOf(block, direction) < SHORTEST) return undefined;
  const fault = (message: string): Fault => ({ severity: "warning", areas: [block], message });
  const moves = (reference: Reference) => direction.axis(reference).every((end) => end.relative);
  const [moving, fixed] = [references.filter(moves), references.filter((each) => !moves(each))];
  const before = direction.step(first, -1);
  const start = fixed.find((each) => isOneCell(each) && keyOf(cornerOf(areaAt(each, first))) === keyOf(before));
  const isOverTime = isTimeline(scan, first, direction);
  const isUplift = calls.some(
    (call) =>
      isCall(call, "*") &&
      call.operands.some(
        (each) => addendsOf(each).some((addend) => numberIn(addend.term) === 1) && each.kind === "sum",
      ),
  );
  if (start && moving.length === 0 && isUplift && calls.length === 1)
    return fault(
      `Every period grows from ${formatPosition(before)}, and not from the period before, so all are the same.`,
    );
  const second = direction.step(first, 1);
  if (moving.length === 0 || remembers(scan, second, direction)) return undefined;
  const [only, more] = addendsOf(term);
  const isRunning = reads("running", direction.label(scan, first));
  const lines = new Set(moving.map((reference) => direction.cross.ends(areaAt(reference, first)).join()));
  const isOfOneLine = lines.size === 1 && moving.every((each) => lengthOf(areaAt(each, first), direction.cross) === 1);
  if (only?.summed && !more && isOfOneLine && only.term.kind === "reference" && isOneCell(only.term)) {
    // Across a statement it may be the subtotal of a section with one line.
    const severity = isRunning || direction.line === "column" ? "warning" : "note";
    return { ...fault("This adds up one cell. For a running total, the start of its range needs a $."), severity };
  }
  const isSum = term.kind === "sum" && calls.length === 0;
  // The line opens with its first flow, and every later period adds to that flow.
  const seed = linkAt(scan, before)?.cell;
  const isSeeded = seed && isOfOneLine && fixed.some((each) => keyOf(cornerOf(areaAt(each, first))) === keyOf(seed));
  if (isSum && ((start && (isOverTime || isRunning || (seed && isOfOneLine))) || isSeeded))
    return fault(`Every period starts again from ${formatPosition(before)}, so what came between is lost.`);
  const isOpened = isSum && fixed.length === 1;
  const isFlowOnly =
    (isOverTime || (isOfOneLine && moving.some((each) => direction.axis(each)[0].offset < 0))) &&
    moving.every((each) => each.sheet === undefined);
  const [added] = addendsOf(term).filter(({ sign, term: part }) => sign > 0 && part === fixed[0]);
  const opening = isOpened && added && fixed[0] ? scan.rowLabel(cornerOf(areaAt(fixed[0], first))) : undefined;
  const hasFlows = isOverTime || moving.length > 1;
  const isBalance =
    opening !== undefined &&
    hasFlows &&
    (reads("opening", opening) || (moving.length > 1 && reads("balance", direction.label(scan, first))));
  return (isRunning && (isFlowOnly || isOpened)) || isBalance
    ? fault("This is named as a running figure, and no period of it takes in all that came before.")
    : undefined;
}

/**
 * A running total, balance or growth that starts again in each period.
 *
 *               Jan   Feb         Mar
 *     Flow      5     7           4
 *     So far    =B2   =$B3+C2     =$B3+D2    found. With =B3+C2, or SUM($B2:C2), it is left.
 */
export const lostCarry = defineRule({
  name: "lost-carry",
  needs: "change",
  find: (scan, { change }) =>
    change.fills.flatMap((fill) => DIRECTIONS.flatMap((way) => restarts(scan, fill, way) ?? [])),
  // A total of one item is common in finished work, so there it takes a name that says otherwise.
  audit: (scan) =>
    scan.fills
      .filter(
        ({ first, formula }) =>
          formula.references.length > 1 || formula.calls.length > 0 || reads("running", scan.rowLabel(first)),
      )
      .flatMap((fill) => DIRECTIONS.flatMap((way) => restarts(scan, fill, way) ?? [])),
});
