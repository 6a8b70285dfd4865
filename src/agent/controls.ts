import planModePrompt from "../../playbooks/modes/plan.md?raw";
import { type Change, latestChanges } from "./change.ts";
import { delegate, type Roster } from "./delegation.ts";
import { entriesOf, type Plan, type PlanEntry } from "./entries.ts";
import { outcomeOf, READ_ONLY } from "./gate/read-back.ts";
import type { Run, Session } from "./run.ts";
import type { Controls, Outcome } from "./tool.ts";

export const MAIN_AGENT_NAME = "Crossfoot";

/** Shows a plan on a card, in place of any that was still open. */
export function showPlan({ transcript }: Session, plan: Plan): PlanEntry {
  for (const earlier of entriesOf(transcript.entries.get(), "plan")) {
    if (earlier.status === "open") transcript.update(earlier, { status: "superseded" });
  }
  return transcript.add("plan", { plan, status: "open" });
}

async function undo(run: Run, changes: readonly Change[], callId: string): Promise<Outcome> {
  if (run.mode.get() === "plan") return { status: "refused", text: READ_ONLY };
  if (changes.length === 0) return { status: "failed", text: "Error: there is no change of Crossfoot's to undo." };
  const result = await run.gate.proposeUndo(changes, run, { name: MAIN_AGENT_NAME, calls: [callId] });
  const label = `Undo of ${changes.map(({ title }) => `"${title}"`).join(", ")}`;
  return outcomeOf(result, { label, edits: [], notes: [], isLast: true });
}

/** What the main agent's control tools act through. */
export function controlsFor(run: Run, roster: Roster, callId: string): Controls {
  return {
    delegate: (tasks) => delegate(run, roster, tasks, callId),
    undo: (scope) => undo(run, latestChanges(run.gate.changes.get(), scope), callId),
    enterPlanMode() {
      run.mode.set("plan");
      return { status: "done", text: planModePrompt.trim() };
    },
    submitPlan(plan) {
      showPlan(run, plan);
      run.mode.set("plan");
      return {
        status: "done",
        text: "The plan is on a card for the user, who will promote it, have it reviewed, or reply.",
      };
    },
    setChecklist: (checklist) => run.transcript.add("checklist", { checklist }),
    ask: (question) => run.questions.ask(question, run.transcript, run.signal),
  };
}
