import { type Calculation, isError, sameValue, type Value } from "../../workbook/snapshot.ts";
import { itemOf, Matrix } from "../values/matrix.ts";
import type { Slot } from "./slot.ts";

/** Evaluates a member again. With `hideErrors`, the others go on seeing its last sound value. */
type Evaluate = (member: Slot, hideErrors: boolean) => void;

/** Rounds go on past the workbook's maximum change, within its limit on iterations, so that checks do not show noise. */
const SETTLED = 1e-13;

const valuesIn = ({ result }: Slot): readonly Value[] => (result instanceof Matrix ? result.items() : [result]);

/** Goes round a cycle whose members have been evaluated once. Says whether it converged. */
export function iterate(members: () => Slot[], step: Evaluate, { maxIterations, maxChange }: Calculation): boolean {
  const rounds = (hideErrors: boolean, limit: number) => {
    let change = Infinity;
    for (let round = 0; round < limit; round++) {
      const { largest, settled } = goRound(members, (member) => step(member, hideErrors));
      change = largest;
      if (settled) return true;
    }
    return change <= maxChange;
  };
  // A cold start divides by blanks, and that error would circulate for ever.
  const converged = rounds(true, maxIterations - 1);
  const hasErrors = members().some(({ result }) => isError(itemOf(result, 0, 0)));
  return hasErrors ? rounds(false, maxIterations) : converged;
}

function goRound(members: () => Slot[], step: (member: Slot) => void): { largest: number; settled: boolean } {
  const current = members();
  let [largest, settled] = [0, true];
  for (const member of current) {
    const before = valuesIn(member);
    const shown = member.value;
    step(member);
    if (isError(member.value) !== isError(shown)) settled = false;
    for (const [index, value] of valuesIn(member).entries()) {
      const old = before[index] ?? null;
      const isNumeric = typeof value === "number" && typeof old === "number";
      const change = isNumeric ? Math.abs(value - old) : sameValue(value, old) ? 0 : Infinity;
      largest = Math.max(largest, change);
      settled &&= change <= SETTLED * Math.max(1, isNumeric ? Math.abs(value) : 0);
    }
  }
  return members().length > current.length ? { largest: Infinity, settled: false } : { largest, settled };
}
