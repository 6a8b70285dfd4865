import { sum } from "es-toolkit";
import { passes } from "../../analysis/structure/checks.ts";
import { isActual } from "../../analysis/structure/lines.ts";
import type { Formula } from "../../analysis/structure/scan.ts";
import { linkAt, membersAt } from "../../analysis/structure/sums.ts";
import { isCall } from "../../analysis/structure/term.ts";
import type { Scenario } from "../../calc/scenario.ts";
import { areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { closeValue, isError, type Value } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { type Equation, gapOf, type Identity, throughLinks } from "./identities.ts";
import { type Input, isShareOfWhole, type Move } from "./inputs.ts";

/** For a balance sheet without a check, which has no tolerance of its own. */
const TOLERANCE = 0.02;
/** A check that trips by less than this share of its figures is tripped by rounding. */
const ROUNDING = 1e-4;

export interface Trial {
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
  { scan }: ChangeSet,
  { move }: Trial,
  gaps: readonly number[],
  broken: readonly number[],
): boolean {
  const isConstant = gaps.length > 1 && gaps.every((gap) => closeValue(gap, gaps[0] ?? 0, 1e-4));
  const steps = move.assignments.map(({ area, value }) => Math.abs(Number(value) - (scan.number(cornerOf(area)) ?? 0)));
  const sizes = [...steps, sum(steps)];
  const isStep = (gap: number) =>
    sizes.some((size) => [1, 1e3, 1e6].some((unit) => closeValue(Math.abs(gap) * unit, size, 1e-4)));
  return isConstant || (steps.length > 1 ? isStep(broken[0] ?? 0) : broken.every(isStep));
}

/** Its gap is a count of failures, which says nothing of their size. */
const isVerdict = (formula: Formula | undefined): boolean =>
  formula?.parts.every((part) => isCall(part, "=", "<>", "*") || part.kind !== "call") === true &&
  formula.calls.some((call) => isCall(call, "=", "<>"));

const isControl = ({ scan, copy }: ChangeSet, cell: CellAddress): boolean =>
  scan.typedNumber(cell) !== undefined &&
  scan.graph.dependents(areaOf(cell)).every((area) => copy.checkAt(cornerOf(area)));

/** A comparison with a typed figure, such as a control total, holds only at today's inputs. */
function comparesCalculations(change: ChangeSet, { terms }: Equation): boolean {
  const sides = [...(terms ? throughLinks(change.scan, terms).values() : [])];
  const isFigure = (cell: CellAddress) =>
    change.scan.typedNumber(cell) === undefined && !isVerdict(change.scan.formula(cell));
  return sides.filter(({ cell }) => isFigure(cell)).length > 1 && !sides.some(({ cell }) => isControl(change, cell));
}

const isOnlyAdded = ({ scan }: ChangeSet, { area }: Input): boolean =>
  scan.graph.dependents(area).every((readers) => membersAt(scan, cornerOf(readers)) ?? linkAt(scan, cornerOf(readers)));

export function breaksIn(change: ChangeSet, identities: readonly Identity[], trial: Trial): Break[] {
  const { scan } = change;
  const { input, move, scenario } = trial;
  const present: Values = (cell) => scan.cell(cell)?.value ?? null;
  const moved: Values = (cell) => scenario.value(cell);
  const shift = (equation: Equation) => gapOf(equation, moved) - gapOf(equation, present);
  return identities.flatMap((identity) => {
    const broken = identity.filter((equation) => holds(equation, moved) === false && holds(equation, present));
    const [equation] = broken;
    if (!equation || isShareOfWhole(change, input)) return [];
    if (isTypedBalance(change, trial, identity.map(shift), broken.map(shift))) return [];
    const gap = Math.max(...broken.map((each) => Math.abs(shift(each))));
    // A check that is no difference, and trips on a count, is guarding the range of that count.
    if (input.isDiscrete && Number.isNaN(gap)) return [];
    // A count of failed flags has no size, and an opening balance that is moved alone is meant to trip it.
    const flags = [...(equation.terms?.values() ?? [])].filter(({ cell }) => isVerdict(scan.formula(cell)));
    if (flags.length > 0 || (Number.isNaN(gap) && isOnlyAdded(change, input))) return [];
    const sizes = [...(equation.terms?.values() ?? [])].map(({ cell }) => Math.abs(scan.number(cell) ?? 0));
    const mayMoveAlone = !input.isDiscrete && !isActual(scan, input.first);
    const isTelling = mayMoveAlone && gap > ROUNDING * Math.max(0, ...sizes) && comparesCalculations(change, equation);
    return [{ identity, equation, input, move, gap, isTelling }];
  });
}

/** Whether the same move broke the same identity before the work. */
export function brokeBefore(change: ChangeSet, { equation, move }: Break): boolean {
  const assignments = move.assignments.flatMap(({ area, value }) => {
    const origin = change.origin(cornerOf(area));
    return origin ? [{ area: areaOf(origin), value }] : [];
  });
  if (change.earlierCell(equation.cell)?.formula === undefined) return false;
  const scenario = change.earlier.assigned(assignments);
  const valueAt: Values = (cell) => {
    const origin = change.origin(cell);
    return origin && scenario.value(origin);
  };
  return holds(equation, valueAt) === false;
}
