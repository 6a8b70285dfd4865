import { match } from "../../analysis/lexicon/lexicon.ts";
import { numbersIn } from "../../analysis/structure/evaluate.ts";
import { between, DIRECTIONS, type Direction, isInLine } from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { areaAt, type Call, isCall, isOneCell, numberIn, type Term } from "../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { defineRule, warnings } from "../rule.ts";

/** A yearly rate may be taken over quarters or months. */
const PERIODS_IN_YEAR = [1, 4, 12];

/** The two figures of a compound growth rate, and the number of periods that is typed into it. */
function growthIn(call: Call): { ends: readonly (Term | undefined)[]; count: number | undefined } | undefined {
  const [first, second, third, fourth] = call.operands;
  if (isCall(call, "RRI")) return { ends: [second, third], count: numberIn(first) };
  if (isCall(call, "RATE") && !numberIn(second) && second?.kind !== "reference")
    return { ends: [third?.kind === "sum" ? third.addends[0]?.term : third, fourth], count: numberIn(first) };
  const isRoot = isCall(call, "^", "POWER") && isCall(first, "/") && isCall(second, "/");
  return isRoot && numberIn(second.operands[0]) === 1
    ? { ends: first.operands, count: numberIn(second.operands[1]) }
    : undefined;
}

/** By the years in their headings, or else by the figures between them. */
function spansOf(scan: Scan, one: CellAddress, other: CellAddress, direction: Direction): number[] {
  const [from, to] = [one, other].map((cell) => {
    const heading = direction.cross.label(scan, cell);
    return Number(/(?:19|20)(\d\d)/.exec(heading)?.[1] ?? match("fiscalYear", heading)?.[1]);
  });
  const steps = numbersIn(scan, between(one, other)).length - 1;
  const years = Math.abs((to ?? Number.NaN) - (from ?? Number.NaN));
  return [...(years > 0 ? [years] : []), ...PERIODS_IN_YEAR.map((periods) => steps / periods)];
}

function miscounted(scan: Scan, { first }: Fill, call: Call): string | undefined {
  const { ends = [], count } = growthIn(call) ?? {};
  const [one, other] = ends.flatMap((term) =>
    term?.kind === "reference" && isOneCell(term) ? cornerOf(areaAt(term, first)) : [],
  );
  const direction = one && other && DIRECTIONS.find((way) => isInLine(areaOf(one), other, way));
  // Two lines of a list, such as exit and entry equity, are no series.
  if (!direction || count === undefined || !/\d/.test(direction.cross.label(scan, one))) return undefined;
  const spans = spansOf(scan, one, other, direction);
  if (spans.includes(count) || (spans[0] ?? 0) < 2) return undefined;
  return `This compounds over ${count} periods, and ${formatPosition(one)} and ${formatPosition(other)} are ${spans[0]} apart.`;
}

/**
 * A compound growth rate over another number of periods than its figures span.
 *
 *               2024   2025   2026   2027
 *     Revenue   100    110    121    133    =(E2/B2)^(1/4)-1    found: four figures have three steps between them
 */
export const periodCount = defineRule({
  name: "period-count",
  needs: "values",
  find: (scan) =>
    warnings(scan.fills, (fill) => fill.formula.calls.map((call) => miscounted(scan, fill, call)).find(Boolean)),
});
