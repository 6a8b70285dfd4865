import { answerRequest } from "../../agent/conduct.ts";
import type { Staff } from "../../agent/delegation.ts";
import { entriesOf, type PlanEntry } from "../../agent/entries.ts";
import { describePlan } from "../../agent/plan.ts";
import { describeReview, parseReview } from "../../agent/review.ts";
import { runSubagent } from "../../agent/subagent.ts";
import { newId } from "../../agent/transcript.ts";
import { describeRequest } from "../../agent/verification/briefs.ts";
import type { Chat } from "../assistant.ts";
import { REVIEWER } from "../library/roles.ts";
import type { Runner } from "./runner.ts";

/** The buttons of a plan card. */
export function planActions(runner: Runner, staff: Staff): Pick<Chat, "reviewPlan" | "revisePlan" | "promotePlan"> {
  const { transcript, mode } = runner.session;
  const onOpenPlan = (act: (entry: PlanEntry) => void) => (planId: string) => {
    const entry = entriesOf(transcript.entries.get(), "plan").find(({ id }) => id === planId);
    if (entry?.status === "open" && !runner.running.get()) act(entry);
  };
  return {
    reviewPlan: onOpenPlan((entry) =>
      runner.errand(async (run) => {
        const model = await staff.modelFor(REVIEWER);
        transcript.update(entry, { status: "reviewing", reviewProblem: undefined });
        const task = [
          "Review this plan against the real workbook. Nothing in it has been done yet. Check that the cells it names hold what it thinks, that it would meet the request, and what it would break or has missed.",
          describeRequest(transcript.entries.get(), entry.run),
          `The plan:\n${describePlan(entry.plan)}`,
        ].join("\n\n");
        const report = await runSubagent(run, { role: REVIEWER, model, task, parent: entry.id });
        const reported = report.ending === "finished" || report.ending === "out-of-turns";
        const review = reported ? parseReview(report.text) : undefined;
        const rushed =
          report.ending === "out-of-turns"
            ? "The Reviewer ran out of turns, so its review may be incomplete."
            : undefined;
        const reviewProblem = review ? rushed : reported ? "The Reviewer gave no valid report." : report.text;
        transcript.update(entry, { status: "open", review, reviewProblem });
        if (review)
          transcript.add("briefing", {
            text: `[Crossfoot] The user had the plan reviewed.\n${describeReview(review)}`,
          });
      }),
    ),
    revisePlan: onOpenPlan(() => {
      mode.set("plan");
      runner.request({ text: "Revise the plan in the light of its review, and submit it again." });
    }),
    promotePlan: onOpenPlan((entry) => {
      const run = newId();
      mode.set("work");
      transcript.update(entry, { status: "promoted", promotedIn: run });
      runner.request({ text: "Carry out the plan." }, answerRequest, run);
      transcript.add("checklist", { checklist: entry.plan.steps.map((text) => ({ text, status: "pending" })) });
      transcript.add("briefing", {
        text: `[Crossfoot] The user promoted this plan. Its steps are now the checklist: keep it current with update_checklist.\n${describePlan(entry.plan)}`,
      });
    }),
  };
}
