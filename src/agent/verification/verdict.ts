import type { Examination } from "../../calc/examiner.ts";
import type { Concern, Review, Verdict, VerdictKind } from "../entries.ts";
import { concernOf } from "./briefs.ts";

/** What one round established. Whatever did not run is absent. */
export interface RoundRecord {
  readonly examination?: Examination;
  readonly review?: Review;
  readonly reviewedBy?: string;
  readonly checked: readonly string[];
  readonly notChecked: readonly string[];
  /** Why this round cannot vouch for the work. */
  readonly doubt?: string;
}

function concernsOf({ examination, review }: RoundRecord): Concern[] {
  const facts = examination?.facts.filter(({ inherited, weight }) => !inherited && weight !== "suspicion") ?? [];
  return [...facts.map(concernOf), ...(review?.concerns ?? [])];
}

/** Certain faults come from code, so no review can take one off this list. */
export const problemsOf = (record: RoundRecord): Concern[] =>
  concernsOf(record).filter(({ needsJudgment }) => !needsJudgment);

function kindOf(problems: readonly Concern[], reason: string | undefined, judgments: readonly Concern[]): VerdictKind {
  if (problems.length > 0) return "problems-remain";
  if (reason !== undefined) return "not-verified";
  return judgments.length > 0 ? "needs-judgment" : "verified";
}

/** `earlier` are the problems that went back to the agent in earlier rounds. */
export function verdictOf(last: RoundRecord, earlier: readonly Concern[]): Verdict {
  const { examination, review, reviewedBy } = last;
  const concerns = concernsOf(last);
  const problems = problemsOf(last);
  const judgments = concerns.filter(({ needsJudgment }) => needsJudgment);
  const reason =
    last.doubt ?? examination?.unverifiable ?? (examination && review ? undefined : "Verification did not finish.");
  const cameBack = ({ cells, issue }: Concern) =>
    concerns.some((now) => now.issue === issue || now.cells.some((cell) => cells.includes(cell)));
  const kind = kindOf(problems, reason, judgments);
  return {
    kind,
    reason: kind === "not-verified" ? reason : undefined,
    problems,
    judgments,
    inherited: examination?.facts.filter(({ inherited }) => inherited).map(concernOf) ?? [],
    fixed: reason === undefined ? earlier.filter((problem) => !cameBack(problem)) : [],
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
export const unverified = (reason: string): Verdict => verdictOf({ checked: [], notChecked: [], doubt: reason }, []);
