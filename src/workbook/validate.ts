import { shapeOf } from "../formula/shape.ts";
import { entryProblem } from "../formula/syntax.ts";
import { kindOf, sheetOf } from "./edit.ts";
import { refuseProtected } from "./edits/limits.ts";
import { refuse } from "./errors.ts";
import { formulaProblem } from "./formula-problem.ts";
import { mapFormulas } from "./formulas.ts";
import { requireSheet } from "./resolve.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Transaction } from "./transaction.ts";

function formulasIn(snapshots: readonly Snapshot[]): Set<string> {
  const formulas = new Set<string>();
  const collect = (formula: string) => {
    formulas.add(formula);
    return formula;
  };
  for (const snapshot of snapshots) mapFormulas(snapshot, collect);
  return formulas;
}

function validateEdits(transaction: Transaction, isProposal: boolean): void {
  const context = { isProposal, batch: transaction.edits };
  for (const [before, edit] of transaction) {
    const [kind, name] = [kindOf(edit), sheetOf(edit)];
    const sheet = name === undefined || edit.kind === "add_sheet" ? undefined : requireSheet(before, name);
    if (sheet?.protected && !kind.passesProtection) refuseProtected(sheet);
    kind.validate(before, edit, context);
  }
}

/** A formula that one of the `trusted` snapshots holds passes, whatever we make of it: Excel has taken it before. */
function validateFormulas(transaction: Transaction, isProposal: boolean, trusted: readonly Snapshot[]): void {
  let held: Set<string> | undefined;
  for (const { before, edits } of transaction.steps()) {
    const passed = new Set<string>();
    for (const [formula, place] of edits.flatMap((edit) => [...(kindOf(edit).formulas?.(edit, isProposal) ?? [])])) {
      // A filled formula is parsed once for each length that it comes in.
      const shape = formula.length + shapeOf(formula);
      if (passed.has(shape)) continue;
      const problem = isProposal ? formulaProblem(before, formula) : entryProblem(formula);
      if (problem) held ??= formulasIn([before, ...trusted]);
      else passed.add(shape);
      if (problem && !held?.has(formula)) refuse(`${place()}: ${problem}`);
    }
  }
}

/** Throws what Excel would refuse, or would take and get wrong, before anyone is asked to approve it. */
export function validate(transaction: Transaction): void {
  validateEdits(transaction, true);
  validateFormulas(transaction, true, []);
}

/** Throws only what Excel could not do at all. The inverse of a transaction that passed `validate` passes this. */
export const requirePossible = (transaction: Transaction): void => validateEdits(transaction, false);

/** Excel calls a file damaged if it holds a formula that could not have been typed. */
export const requireTypeable = (transaction: Transaction, saved: Snapshot): void =>
  validateFormulas(transaction, false, [saved]);
