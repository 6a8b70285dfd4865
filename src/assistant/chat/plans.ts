import { entriesOf, type PlanEntry } from "../../agent/entries.ts";
import { describePlan } from "../../agent/plan.ts";
import { newId } from "../../agent/transcript.ts";
import type { Draft } from "../assistant.ts";
import type { Job, Runner } from "./runner.ts";

/** The buttons of a plan card, and the commands that stand for them. */
export function planActions(runner: Runner) {
  const { transcript, mode } = runner.session;
  const onOpenPlan = (jobFor: (entry: PlanEntry, remarks?: Draft) => Job) => (planId: string, remarks?: Draft) =>
    runner.launch(() => {
      const entry = entriesOf(transcript.entries.get(), "plan").find(({ id }) => id === planId);
      return entry?.status === "open" ? jobFor(entry, remarks) : undefined;
    });
  return {
    reviewPlan: onOpenPlan((entry) => runner.clickJob({ kind: "review-plan", plan: entry.id })),
    revisePlan: onOpenPlan(() => {
      mode.set("plan");
      return runner.requestJob({ text: "Revise the plan in the light of its review, and submit it again." });
    }),
    promotePlan: onOpenPlan((entry, remarks) => {
      const run = newId();
      mode.set("work");
      transcript.update(entry, { status: "promoted", promotedIn: run });
      const text = `Carry out the plan. ${remarks?.text ?? ""}`.trim();
      return runner.requestJob({ ...remarks, text }, run, () => {
        transcript.add("checklist", { checklist: entry.plan.steps.map((text) => ({ text, status: "pending" })) });
        transcript.add("briefing", {
          text: `[Crossfoot] The user promoted this plan. Its steps are now the checklist: keep it current with update_checklist.\n${describePlan(entry.plan)}`,
        });
      });
    }),
  };
}
