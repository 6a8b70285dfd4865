import { uniq, uniqBy } from "es-toolkit";
import type { Concern, Verdict, VerdictKind } from "../entries.ts";
import { describeConcern } from "../review.ts";
import { inheritedConcerns, type Raised, settle } from "./points.ts";

/** What one round established. Whatever did not run is absent. */
export interface RoundRecord extends Raised {
  /** Code's errors and warnings at any time in the round, with those that the agent fixed on seeing them. */
  readonly raised?: readonly Concern[];
  readonly reviewedBy?: string;
  readonly checked: readonly string[];
  readonly notChecked: readonly string[];
  /** Why this round cannot vouch for the work. */
  readonly doubt?: string;
}

function kindOf(problems: readonly Concern[], reason: string | undefined, judgments: readonly Concern[]): VerdictKind {
  if (problems.length > 0) return "problems-remain";
  if (reason !== undefined) return "not-verified";
  return judgments.length > 0 ? "needs-judgment" : "verified";
}

/** Every point of every round ends as fixed, cleared or shown. */
export function verdictOf(
  last: RoundRecord,
  earlier: readonly Pick<RoundRecord, keyof Raised | "raised">[] = [],
): Verdict {
  const { examination, review, reviewedBy } = last;
  const rounds = [...earlier, last];
  const { problems, judgments, noted } = settle(last);
  const reason =
    last.doubt ?? examination?.unverifiable ?? (examination && review ? undefined : "Verification did not finish.");
  const isAmong = (concerns: readonly Concern[]) => (old: Concern) =>
    concerns.some(({ issue, cells }) => issue === old.issue || cells.some((cell) => old.cells.includes(cell)));
  const isOpen = isAmong([...problems, ...judgments]);
  const cleared = uniqBy(
    rounds.flatMap((round) => settle(round).cleared),
    describeConcern,
  ).filter((point) => ![...problems, ...judgments, ...noted].some(({ issue }) => issue === point.issue));
  const raised = rounds.flatMap((round) => [...(round.raised ?? []), ...(round.review?.concerns ?? [])]);
  const kind = kindOf(problems, reason, judgments);
  return {
    kind,
    reason: kind === "not-verified" ? reason : undefined,
    problems,
    judgments,
    noted,
    cleared,
    suggestions: uniq(rounds.flatMap((round) => round.review?.suggestions ?? [])),
    inherited: inheritedConcerns(examination),
    fixed: uniqBy(raised, describeConcern).filter((old) => !isOpen(old) && !isAmong(cleared)(old)),
    checked: [...(examination?.checked ?? []), ...last.checked],
    notChecked: [
      ...(examination?.notChecked ?? []),
      ...last.notChecked,
      ...(reason && kind !== "not-verified" ? [reason] : []),
    ],
    reviewedBy,
  };
}

/** For changes whose run ended before verification could. */
export const unverified = (reason: string): Verdict => verdictOf({ checked: [], notChecked: [], doubt: reason });
