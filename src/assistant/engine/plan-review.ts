import reviewPrompt from "../../../playbooks/plan-review.md?raw";
import type { Roster } from "../../agent/delegation.ts";
import { entriesOf } from "../../agent/entries.ts";
import { describePlan } from "../../agent/plan.ts";
import { describeReview, parseReview } from "../../agent/review.ts";
import type { Run } from "../../agent/run.ts";
import { hasReported, runSubagent } from "../../agent/subagent.ts";
import { describeRequest } from "../../agent/verification/request.ts";
import { REVIEWER } from "../library/roles.ts";

/** Has a Reviewer hold a plan against the real workbook, and puts its report on the plan's card. */
export async function reviewPlan(run: Run, roster: Roster, planId: string): Promise<undefined> {
  const { transcript } = run;
  const entry = entriesOf(transcript.entries.get(), "plan").find(({ id }) => id === planId);
  if (entry?.status !== "open") return undefined;
  const model = await roster.modelFor(REVIEWER);
  transcript.update(entry, { status: "reviewing", reviewProblem: undefined });
  const task = [
    reviewPrompt.trim(),
    describeRequest(transcript.entries.get(), entry.run),
    `The plan:\n${describePlan(entry.plan)}`,
  ].join("\n\n");
  const report = await runSubagent(run, { role: REVIEWER, model, task, parent: entry.id });
  const review = hasReported(report) ? parseReview(report.text) : undefined;
  if (!review) {
    const reviewProblem = hasReported(report) ? "The Reviewer gave no valid report." : report.text;
    transcript.update(entry, { status: "open", review, reviewProblem });
    run.signal.throwIfAborted();
    if (report.error) throw report.error;
    return undefined;
  }
  const reviewProblem =
    report.ending === "out-of-turns" ? "The Reviewer ran out of turns, so its review may be incomplete." : undefined;
  transcript.update(entry, { status: "open", review, reviewProblem });
  transcript.add("briefing", { text: `[Crossfoot] The user had the plan reviewed.\n${describeReview(review)}` });
  return undefined;
}
