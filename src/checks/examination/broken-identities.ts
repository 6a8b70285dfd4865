import { passes } from "../../analysis/structure/checks.ts";
import { isActual } from "../../analysis/structure/items.ts";
import type { Formula } from "../../analysis/structure/scan.ts";
import { isCall } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import type { Scenario } from "../../calc/scenario.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { closeValue, isError, type Value } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { figure } from "../fault.ts";
import { type Equation, gapOf, type Identity, throughLinks } from "./identities.ts";
import { type Input, isShareOfWhole, type Move } from "./inputs.ts";
import { fact, type Subject } from "./subject.ts";

const MOST_NAMED = 3;
/** For a balance sheet without a check, which has no tolerance of its own. */
const TOLERANCE = 0.02;
/** A check that trips by less than this share of its figures is tripped by rounding. */
const ROUNDING = 1e-4;

export interface Flex {
  readonly input: Input;
  readonly move: Move;
  readonly scenario: Scenario;
}

export interface Break {
  readonly identity: Identity;
  readonly equation: Equation;
  readonly input: Input;
  readonly move: Move;
  readonly gap: number;
  /** Nothing but a fault in the formulas explains it. */
  readonly isTelling: boolean;
}

type Values = (cell: CellAddress) => Value | undefined;

/** Undefined where there is no telling. */
function holds(equation: Equation, valueAt: Values): boolean | undefined {
  const { check, cell } = equation;
  const value = check ? valueAt(cell) : gapOf(equation, valueAt);
  if (value === undefined || value === null || value === "" || isError(value) || Number.isNaN(value)) return undefined;
  return passes(check ?? { passValue: 0, tolerance: TOLERANCE }, value);
}

/**
 * Typed balances must agree with one another, so moving one alone breaks a sound model: by just the amount moved, or by
 * the same amount in every period. A flow that is left out opens a gap that changes from period to period.
 */
function isTypedBalance(
  { scan }: Subject,
  { move }: Flex,
  gaps: readonly number[],
  broken: readonly number[],
): boolean {
  const isConstant = gaps.length > 1 && gaps.every((gap) => closeValue(gap, gaps[0] ?? 0, 1e-4));
  const steps = move.assignments.map(({ area, value }) => Math.abs(Number(value) - (scan.number(cornerOf(area)) ?? 0)));
  const sizes = [...steps, steps.reduce((sum, step) => sum + step, 0)];
  const isStep = (gap: number) =>
    sizes.some((size) => [1, 1e3, 1e6].some((unit) => closeValue(Math.abs(gap) * unit, size, 1e-4)));
  return isConstant || (steps.length > 1 ? isStep(broken[0] ?? 0) : broken.every(isStep));
}

/** Its gap is a count of failures, which says nothing of their size. */
const isVerdict = (formula: Formula | undefined): boolean =>
  formula?.parts.every((part) => isCall(part, "=", "<>", "*") || part.kind !== "call") === true &&
  formula.calls.some((call) => isCall(call, "=", "<>"));

const isControl = ({ scan, copy }: Subject, cell: CellAddress): boolean =>
  scan.typedNumber(cell) !== undefined &&
  scan.graph.dependents(areaOf(cell)).every((area) => copy.checkAt(cornerOf(area)));

/** A comparison with a typed figure, such as a control total, holds only at today's inputs. */
function comparesCalculations(subject: Subject, { terms }: Equation): boolean {
  const sides = [...(terms ? throughLinks(subject, terms).values() : [])];
  const isFigure = (cell: CellAddress) =>
    subject.scan.typedNumber(cell) === undefined && !isVerdict(subject.scan.formula(cell));
  return sides.filter(({ cell }) => isFigure(cell)).length > 1 && !sides.some(({ cell }) => isControl(subject, cell));
}

export function breaksIn(subject: Subject, identities: readonly Identity[], flex: Flex): Break[] {
  const { scan } = subject;
  const { input, move, scenario } = flex;
  const present: Values = (cell) => scan.cell(cell)?.value ?? null;
  const flexed: Values = (cell) => scenario.value(cell);
  const shift = (equation: Equation) => gapOf(equation, flexed) - gapOf(equation, present);
  return identities.flatMap((identity) => {
    const broken = identity.filter((equation) => holds(equation, flexed) === false && holds(equation, present));
    const [equation] = broken;
    if (!equation || isActual(scan, input.first) || isShareOfWhole(subject, input)) return [];
    if (isTypedBalance(subject, flex, identity.map(shift), broken.map(shift))) return [];
    const gap = Math.max(...broken.map((each) => Math.abs(shift(each))));
    // A check that is no difference, and trips on a count, is guarding the range of that count.
    if (input.isDiscrete && Number.isNaN(gap)) return [];
    const size = Math.max(
      0,
      ...[...(equation.terms?.values() ?? [])].map(({ cell }) => Math.abs(scan.number(cell) ?? 0)),
    );
    const isTelling = !input.isDiscrete && gap > ROUNDING * size && comparesCalculations(subject, equation);
    return [{ identity, equation, input, move, gap, isTelling }];
  });
}

/** Whether the same move broke the same identity before the work. */
function brokeBefore(subject: Subject, { equation, move }: Break): boolean {
  const assignments = move.assignments.flatMap(({ area, value }) => {
    const origin = subject.origin(cornerOf(area));
    return origin ? [{ area: areaOf(origin), value }] : [];
  });
  if (subject.earlierCell(equation.cell)?.formula === undefined) return false;
  const scenario = subject.earlier.assigned(assignments);
  const valueAt: Values = (cell) => {
    const origin = subject.origin(cell);
    return origin && scenario.value(origin);
  };
  return holds(equation, valueAt) === false;
}

export function breakFacts(subject: Subject, breaks: readonly Break[]): Fact[] {
  return [...groupBy(breaks, ({ identity }) => identity)].map(([identity, all]) => {
    const telling = all.filter(({ isTelling }) => isTelling);
    const candidates = telling.length > 0 ? telling : all;
    const fresh = candidates.slice(0, 4).find((each) => !brokeBefore(subject, each));
    const { equation, input, move, gap } = fresh ?? all[0];
    const others = [...new Set(all.map((each) => each.input))].filter((other) => other !== input);
    const now = equation.check ? `The check ${subject.name(equation.cell)} holds` : "The balance sheet balances";
    const then = `${gap > 0 ? `is out by ${figure(gap)}` : "fails"} when ${subject.name(input.first)} ${move.text}`;
    const more =
      others.length > 0
        ? ` Moving ${someOf(
            others.map(({ first }) => subject.name(first)),
            MOST_NAMED,
          )} breaks it too.`
        : "";
    const cause = telling.length > 0 ? " One side does not follow the inputs." : "";
    const text = `${now} now, but ${then}.${more}${cause}`;
    const areas = coalesceCells(identity.map(({ cell }) => cell));
    return fact("fragile-check", telling.length > 0 ? "judgment" : "suspicion", areas, text, !fresh);
  });
}
