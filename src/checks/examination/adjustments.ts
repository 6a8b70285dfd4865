import { isYear } from "../../analysis/structure/headings.ts";
import { isHeading } from "../../analysis/structure/items.ts";
import { addendsOf, numberIn } from "../../analysis/structure/term.ts";
import type { Fact } from "../examiner.ts";
import { figure } from "../fault.ts";
import { fact, type Subject } from "./subject.ts";
import { COUNTED, withoutPeriods } from "./vocabulary.ts";

/** Whole numbers up to here count periods or places. */
const LARGEST_COUNT = 12;
/** Steps of the calendar, the clock and a percentage, and the half of a mid-year convention. */
const STEPS = [0.5, 24, 30, 52, 60, 100, 360, 365];
const LARGEST_TOLERANCE = 0.001;

const isAmount = (size: number): boolean =>
  size > LARGEST_TOLERANCE && !(Number.isInteger(size) && size <= LARGEST_COUNT) && !STEPS.includes(size);

/** Formulas of the work that end by adding a typed amount to their result, which is how a figure is forced. */
export function adjustmentFacts(subject: Subject): Fact[] {
  const { scan, copy } = subject;
  return subject.fills.flatMap(({ block, first, formula }) => {
    // A number that leads is what the rest is taken from, as in `=5000-B2`.
    const amount = addendsOf(formula.term)
      .slice(1)
      .map(({ term }) => Math.abs(numberIn(term) ?? 0))
      .find(isAmount);
    if (amount === undefined || copy.checkAt(first) || isHeading(scan, first)) return [];
    const isDifferenceOfYears = isYear(amount) && Math.abs(scan.number(first) ?? 0) < 100;
    if (isDifferenceOfYears || COUNTED.test(withoutPeriods(scan.rowLabel(first)))) return [];
    const message = `${subject.name(first)} is adjusted by ${figure(amount)}, typed into its formula where no reader will see it.`;
    return [fact("plug", "judgment", [block], message)];
  });
}
