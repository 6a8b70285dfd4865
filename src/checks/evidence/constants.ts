import { isYear } from "../../analysis/structure/headings.ts";
import { cached, type Formula, type Scan } from "../../analysis/structure/scan.ts";
import { childrenOf, isCall, numberIn, operandsIn, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";

/** Counts of the calendar and the clock, and halves. Powers of ten are ordinary too. */
const ORDINARY = new Set([0, 0.5, 2, 3, 4, 6, 7, 12, 24, 30, 52, 60, 360, 365, 365.25, 366, 1440, 3600, 8760, 86400]);

const LARGEST_TOLERANCE = 0.01;

function isOrdinary(number: number): boolean {
  const size = Math.abs(number);
  const isUnit = Number.isInteger(Math.log10(size)) && (size >= 1 || size < 0.01);
  return isUnit || ORDINARY.has(size) || isYear(size);
}

/** The rates and terms that a formula gives to the functions of finance. */
export const financeArguments = ({ calls }: Formula): Term[] =>
  calls.filter((call) => isCall(call, "NPV", "XNPV", "PMT", "IPMT", "PPMT", "PV", "FV", "NPER")).flatMap(childrenOf);

/** Numbers in arithmetic or finance. Other arguments, such as a column number or decimals, are not assumptions. */
export function constantsIn(formula: Formula): number[] {
  const { parts, references, isConstant } = formula;
  const operands = isConstant
    ? []
    : [...operandsIn(parts), ...(references.length > 0 ? financeArguments(formula) : [])];
  const compares = parts.some((part) => isCall(part, "<", "<=", ">", ">="));
  const added = parts.filter((part) => part.kind === "sum").flatMap(childrenOf);
  const isTolerance = (term: Term) =>
    compares && added.includes(term) && Math.abs(numberIn(term) ?? 1) <= LARGEST_TOLERANCE;
  const numbers = operands.filter((operand) => !isTolerance(operand)).flatMap((operand) => numberIn(operand) ?? []);
  return [...new Set(numbers)].filter((number) => !isOrdinary(number));
}

/** The fills that have each constant typed into them. */
export const fillsByConstant = cached((scan: Scan) => {
  const uses = [...groupBy(scan.fills, ({ formula }) => formula)].flatMap(([formula, fills]) =>
    constantsIn(formula).flatMap((constant) => fills.map((fill) => ({ constant, fill }))),
  );
  return groupBy(uses, ({ constant }) => constant);
});

/** The ways in which a formula spells an assumption: as it is, or for a rate as `1+rate` and `1-rate`. */
export const spellingsOf = (value: number): number[] =>
  [value, ...(Math.abs(value) < 1 ? [1 + value, 1 - value] : [])].map((form) => Number(form.toPrecision(12)));
