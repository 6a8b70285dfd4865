import { falseStatementsIn } from "../../checks/claims/statements.ts";
import { bulleted, describeConcern } from "../review.ts";
import type { Run } from "../run.ts";
import { checkInCode } from "./check.ts";
import { checkFigures } from "./figures.ts";
import { touchedBy } from "./sections.ts";
import { type Summary, summaryOf } from "./summary.ts";
import { verdictOf } from "./verdict.ts";

const MANUAL = "Calculation is manual, so the results that depend on it may be out of date.";

/**
 * Code's checks on a change of one cell, with no model request. With no review it cannot be verified, so it has a
 * verdict only if that is a bad one. Otherwise the answer is a note of what code found.
 */
export async function checkOneCell(run: Run, text: string): Promise<Summary | string> {
  const state = await checkInCode(run);
  const { now, examination } = state;
  const verdict = verdictOf({ examination, checked: [], notChecked: [], doubt: examination.unverifiable ?? "" });
  if (verdict.problems.length > 0 || examination.unverifiable)
    return summaryOf(verdict, await checkFigures(run, text, "summary"), state);
  const questions = [
    ...[...verdict.judgments, ...(verdict.noted ?? [])].map(describeConcern),
    ...falseStatementsIn(text, now, touchedBy(now, state.change)).map(({ issue }) => issue),
  ];
  return [
    `Code checked this one-cell change${questions.length > 0 ? "" : " and found no new fault"}. No model reviewed it.`,
    ...bulleted("It questions:", questions),
    ...bulleted("There before it:", verdict.inherited.map(describeConcern)),
    ...bulleted("Not checked:", [...verdict.notChecked, ...(now.calculation.mode === "manual" ? [MANUAL] : [])]),
  ].join("\n\n");
}
