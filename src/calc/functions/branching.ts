import { isError, type Value } from "../../workbook/snapshot.ts";
import { type Evaluate, type Frame, type Operand, type Variables, valuesOf } from "../formulas/operand.ts";
import { NOT_AVAILABLE, toLogical, toNumber, VALUE_ERROR } from "../values/coercion.ts";
import { compare } from "../values/comparison.ts";
import { combine, Matrix } from "../values/matrix.ts";

/**
 * Says which argument is the result, or gives the result itself. `test` evaluates an argument on demand,
 * so a branch that is not taken is never read and closes no cycle.
 */
type Choice = (test: (index: number) => Value, count: number) => number | { readonly result: Value };

const chooseIf: Choice = (test, count) => {
  const condition = toLogical(test(0));
  if (isError(condition)) return { result: condition };
  return condition ? 1 : count > 2 ? 2 : { result: false };
};

const chooseIfs: Choice = (test, count) => {
  for (let index = 0; index + 1 < count; index += 2) {
    const condition = toLogical(test(index));
    if (isError(condition)) return { result: condition };
    if (condition) return index + 1;
  }
  return { result: NOT_AVAILABLE };
};

const chooseByNumber: Choice = (test, count) => {
  const number = toNumber(test(0));
  if (isError(number)) return { result: number };
  return number >= 1 && number < count ? Math.floor(number) : { result: VALUE_ERROR };
};

const chooseByMatch: Choice = (test, count) => {
  const wanted = test(0);
  if (isError(wanted)) return { result: wanted };
  for (let index = 1; index + 1 < count; index += 2) {
    const candidate = test(index);
    if (isError(candidate)) return { result: candidate };
    if (compare(wanted, candidate) === 0) return index + 1;
  }
  return count % 2 === 0 ? count - 1 : { result: NOT_AVAILABLE };
};

function chooseOnError(catches: (error: string) => boolean): Choice {
  return (test) => {
    const value = test(0);
    return isError(value) && catches(value.error) ? 1 : { result: value };
  };
}

function branching(choose: Choice): (parts: readonly Evaluate[]) => Evaluate {
  return (parts) => (frame, variables) => {
    let arrays: Map<number, Matrix> | undefined;
    const choice = choose((index) => {
      const values = valuesOf(parts[index]?.(frame, variables), frame);
      if (!(values instanceof Matrix)) return values;
      arrays = new Map([[index, values]]);
      return NOT_AVAILABLE;
    }, parts.length);
    if (arrays) return chooseEach(choose, parts, arrays, frame, variables);
    return typeof choice === "number" ? parts[choice]?.(frame, variables) : choice.result;
  };
}

/** Once a test meets an array, every branch is needed. */
function chooseEach(
  choose: Choice,
  parts: readonly Evaluate[],
  known: ReadonlyMap<number, Matrix>,
  frame: Frame,
  variables: Variables | undefined,
): Operand {
  const operands = parts.map((part, index) => known.get(index) ?? valuesOf(part(frame, variables), frame));
  return combine(operands, (items) => {
    const choice = choose((index) => items[index] ?? null, items.length);
    return typeof choice === "number" ? (items[choice] ?? 0) : choice.result;
  });
}

export const BRANCHING: ReadonlyMap<string, (parts: readonly Evaluate[]) => Evaluate> = new Map([
  ["IF", branching(chooseIf)],
  ["IFS", branching(chooseIfs)],
  ["CHOOSE", branching(chooseByNumber)],
  ["SWITCH", branching(chooseByMatch)],
  ["IFERROR", branching(chooseOnError(() => true))],
  ["IFNA", branching(chooseOnError((error) => error === "#N/A"))],
]);
