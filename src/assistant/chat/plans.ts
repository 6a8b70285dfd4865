import { entriesOf, type PlanEntry } from "../../agent/entries.ts";
import { describePlan } from "../../agent/plan.ts";
import { newId } from "../../agent/transcript.ts";
import type { Chat } from "../assistant.ts";
import type { Runner } from "./runner.ts";

/** The buttons of a plan card. */
export function planActions(runner: Runner): Pick<Chat, "reviewPlan" | "revisePlan" | "promotePlan"> {
  const { transcript, mode } = runner.session;
  const onOpenPlan = (act: (entry: PlanEntry) => void) => (planId: string) => {
    const entry = entriesOf(transcript.entries.get(), "plan").find(({ id }) => id === planId);
    if (entry?.status === "open" && !runner.running.get()) act(entry);
  };
  return {
    reviewPlan: onOpenPlan((entry) => runner.start({ kind: "review-plan", plan: entry.id })),
    revisePlan: onOpenPlan(() => {
      mode.set("plan");
      runner.request({ text: "Revise the plan in the light of its review, and submit it again." });
    }),
    promotePlan: onOpenPlan((entry) => {
      const run = newId();
      mode.set("work");
      transcript.update(entry, { status: "promoted", promotedIn: run });
      runner.request({ text: "Carry out the plan." }, run);
      transcript.add("checklist", { checklist: entry.plan.steps.map((text) => ({ text, status: "pending" })) });
      transcript.add("briefing", {
        text: `[Crossfoot] The user promoted this plan. Its steps are now the checklist: keep it current with update_checklist.\n${describePlan(entry.plan)}`,
      });
    }),
  };
}
