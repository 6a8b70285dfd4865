import type { Examination } from "../../checks/examiner.ts";
import type { ChangeFinding } from "../../checks/finding.ts";
import type { Concern, Review, Verdict, VerdictKind } from "../entries.ts";
import { describeConcern } from "../review.ts";
import { concernOf, pointsOf } from "./briefs.ts";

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

/** Only a point for judgment can be cleared, and only by name and with a reason. Approving the whole clears none. */
function clearedIn({ examination, review }: RoundRecord): Map<ChangeFinding, string> {
  const points = examination ? pointsOf(examination) : [];
  return new Map(
    review?.cleared.flatMap(({ point, reason }) => {
      const finding = points[point - 1];
      return finding ? [[finding, reason] as const] : [];
    }),
  );
}

function concernsOf(record: RoundRecord): Concern[] {
  const cleared = clearedIn(record);
  const stands = (finding: ChangeFinding) => !finding.inherited && finding.severity !== "note" && !cleared.has(finding);
  return [...(record.examination?.findings.filter(stands).map(concernOf) ?? []), ...(record.review?.concerns ?? [])];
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
  const cleared = [...clearedIn(last)].map(
    ([finding, why]) => `Code questioned ${describeConcern(concernOf(finding))} The Reviewer cleared it: ${why}`,
  );
  const kind = kindOf(problems, reason, judgments);
  return {
    kind,
    reason: kind === "not-verified" ? reason : undefined,
    problems,
    judgments,
    inherited: examination?.findings.filter(({ inherited }) => inherited).map(concernOf) ?? [],
    fixed: reason === undefined ? earlier.filter((problem) => !cameBack(problem)) : [],
    checked: [...(examination?.checked ?? []), ...last.checked, ...cleared],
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
