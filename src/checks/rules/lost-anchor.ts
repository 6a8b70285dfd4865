import {
  ACROSS,
  between,
  DIRECTIONS,
  type Direction,
  isInLine,
  isUnderPeriod,
  lengthOf,
} from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { addendsOf, areaAt, isCall, isOneCell, type Reference } from "../../analysis/structure/term.ts";
import { cornerOf } from "../../formula/address.ts";
import { covers, sizeOf } from "../../formula/rect.ts";
import { isFilled } from "../../workbook/cells.ts";
import { financeArguments } from "../evidence/constants.ts";
import { outlierFault, outliersOf } from "../evidence/outliers.ts";
import { withReference } from "../rewrite.ts";
import { defineRule, type Fault, filledFrom, place } from "../rule.ts";

const SHORTEST_FILL = 3;

/** The cells that a formula multiplies or divides by, as in `*B2` or `*(1+B2)`. A blank addend is ordinary. */
export function factorsOf({ formula }: Fill): Reference[] {
  return formula.calls
    .filter((call) => isCall(call, "*", "/", "^"))
    .flatMap(({ operands }) =>
      operands.map((operand) => addendsOf(operand).filter(({ term }) => term.kind !== "literal")),
    )
    .flatMap(([only, other]) => (only?.term.kind === "reference" && !other && isOneCell(only.term) ? [only.term] : []));
}

/** The cells that a formula cannot do without: its factors, what it links to, and what it gives a function of finance. */
function requiredIn(fill: Fill): Reference[] {
  const [only, other] = addendsOf(fill.formula.term);
  const terms = [...(only && !other && !only.summed ? [only.term] : []), ...financeArguments(fill.formula)];
  return [...factorsOf(fill), ...terms.filter((term) => term.kind === "reference").filter(isOneCell)];
}

/**
 * A reference that starts on a lone input and, as the formula is filled, slides off it onto nothing.
 *
 *     Tax rate   25%
 *     Profit     100      120      150
 *     Tax        =B2*B1   =C2*C1   =D2*D1    found. With a rate in every column it is left.
 */
function slidingFactor(scan: Scan, fill: Fill, factor: Reference, direction: Direction): Fault | undefined {
  const { block, first } = fill;
  const length = lengthOf(block, direction);
  const input = areaAt(factor, first);
  const at = (reference: Reference, by: number) => cornerOf(areaAt(reference, direction.step(first, by)));
  if (!direction.axis(factor)[0].relative || !scan.number(cornerOf(input))) return;
  // A figure under no period, read by a fill that runs through periods, is an input and no sparse line.
  const isInput = direction === ACROSS && isUnderPeriod(scan, first) && !isUnderPeriod(scan, cornerOf(input));
  // A sheet's own line that starts with a figure and then stops is just sparse, unless the figure is a rate.
  const isAligned = factor.sheet === undefined && isInLine(input, first, direction.cross);
  if (isAligned && !isInput && (direction !== ACROSS || Math.abs(scan.number(cornerOf(input)) ?? 0) >= 1)) return;
  if (scan.number(at(factor, -1)) !== undefined && direction === ACROSS) return;
  let misses = 0;
  for (let by = 1; by < length; by++) {
    if (scan.number(at(factor, by)) === undefined) misses++;
    else if (direction === ACROSS || by > 20) return;
  }
  const goesOn = (other: Reference) =>
    other !== factor && direction.axis(other)[0].relative && isFilled(scan.cell(at(other, length - 1)));
  if (misses * 2 < length || scan.number(at(factor, length - 1)) !== undefined) return;
  if (!isInput && !fill.formula.references.some(goesOn)) return;
  const anchors = direction === ACROSS ? { $left: true, $right: true } : { $top: true, $bottom: true };
  const whole = lengthOf(block, direction.cross) === 1 && { $left: true, $right: true, $top: true, $bottom: true };
  const fixed = withReference(scan.cell(first)?.formula ?? "", first, input, whole || anchors);
  const next = at(factor, 1);
  return {
    severity: "warning",
    areas: [block],
    message: `${place(input, first)} has no $, so the fill slides off it to ${place(between(next, next), first)} and beyond, and ${misses} of these formulas find no number there.`,
    ...(fixed && { fix: filledFrom(fixed, first) }),
  };
}

export const lostAnchor = defineRule({
  name: "lost-anchor",
  needs: "values",
  *find(scan) {
    for (const outlier of outliersOf(scan)) {
      const { difference, model } = outlier;
      if (difference.kind !== "anchor") continue;
      const fault = outlierFault(outlier, `The reference to ${place(difference.expected, model)} has lost its $ here.`);
      // It reads the right cells, and does harm only once it is copied.
      const isHarmless = sizeOf(outlier.area) === 1 && covers(difference.found, difference.expected);
      yield isHarmless ? { ...fault, severity: "note", ifNew: "warning" } : fault;
    }
    for (const fill of scan.fills) {
      for (const direction of DIRECTIONS.filter((way) => lengthOf(fill.block, way) >= SHORTEST_FILL)) {
        yield* requiredIn(fill).flatMap((factor) => slidingFactor(scan, fill, factor, direction) ?? []);
      }
    }
  },
});
