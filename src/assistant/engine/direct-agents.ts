import initPrompt from "../../../playbooks/init.md?raw";
import type { Job } from "../../agent/complete.ts";
import { MAIN_AGENT_NAME, showPlan } from "../../agent/controls.ts";
import { describeReport, type Roster } from "../../agent/delegation.ts";
import { entriesOf, MAIN_THREAD } from "../../agent/entries.ts";
import { outcomeOf } from "../../agent/gate/read-back.ts";
import { planFromReport } from "../../agent/parse-plan.ts";
import type { Role } from "../../agent/role.ts";
import type { Run } from "../../agent/run.ts";
import { hasReported, NO_REPORT, type Report, runSubagent } from "../../agent/subagent.ts";
import { LONGEST_MEMORY, memoryEdit } from "../../workbook/parts/memory.ts";
import { mergeMemory } from "../../workbook/parts/merge-memory.ts";
import { MEMORY_PART } from "../../workbook/parts/names.ts";
import { EXPLORE, PLANNER } from "../library/roles.ts";

/** Runs an agent with no call to the main model, which gets the report with its next request. */
async function dispatch(
  run: Run,
  roster: Roster,
  role: Role,
  task: string,
  holdsReport?: () => boolean,
): Promise<Report> {
  const report = await runSubagent(run, { role, task, holdsReport, model: await roster.modelFor(role) });
  const seen = holdsReport?.() ? "" : ", and the user has seen its report";
  const text = `[Crossfoot] That command ran a sub-agent${seen}.\n${describeReport(run, role.title, undefined, report)}`;
  if (entriesOf(run.transcript.thread(MAIN_THREAD), "briefing").findLast(({ topic }) => !topic)?.text !== text)
    run.transcript.add("briefing", { text });
  run.signal.throwIfAborted();
  if (report.error) throw report.error;
  return report;
}

/** Ties the sub-agent to the card that shows its report, so that the report is not drawn twice. */
function shownOnCard({ transcript }: Run, parent: string): void {
  for (const entry of entriesOf(transcript.entries.get(), "subagent").slice(-1)) transcript.update(entry, { parent });
}

export const agentJob =
  (roster: Roster, name: string, task: string): Job =>
  async ({ run }) => {
    const role = roster.find(name);
    if (!role) throw new Error(`The agent ${name} is no longer there, or has been turned off.`);
    await dispatch(run, roster, role, task, () => run.work.writes > 0);
    return entriesOf(run.transcript.entries.get(), "subagent").findLast(
      (entry) => entry.run === run.id && entry.parent === undefined,
    );
  };

export const planJob =
  (roster: Roster, task: string): Job =>
  async ({ run }) => {
    if (entriesOf(run.transcript.entries.get(), "plan").some((plan) => plan.run === run.id)) return undefined;
    const report = await dispatch(run, roster, PLANNER, task);
    if (hasReported(report)) shownOnCard(run, showPlan(run, planFromReport(report.text, task)).id);
    return undefined;
  };

export const initJob =
  (roster: Roster): Job =>
  async ({ run }) => {
    const { workbook, gate, transcript, signal } = run;
    const report = await dispatch(run, roster, EXPLORE, initPrompt.trim());
    // A failure would offer Retry, which could only meet the same report again.
    const giveUp = (text: string) => void transcript.add("notice", { tone: "error", text });
    if (report.text === NO_REPORT)
      return giveUp("Explore used all its turns and gave no report, so there is nothing to save.");
    const merged = mergeMemory((await workbook.read({ signal })).parts[MEMORY_PART] ?? "", report.text);
    if (merged.length > LONGEST_MEMORY)
      return giveUp(
        `Workbook memory holds at most ${LONGEST_MEMORY} characters, and with this draft it would be ${merged.length}. Shorten the draft in Settings → Workbook memory.`,
      );
    const edits = [memoryEdit(merged)];
    const result = await gate.propose({ edits }, run, { name: MAIN_AGENT_NAME });
    if (result.status === "unchanged")
      transcript.add("notice", { tone: "info", text: "The workbook's memory already says all of that." });
    if (result.status === "read-only")
      transcript.add("notice", {
        tone: "warning",
        text: "Plan mode makes no changes. Switch to Work and run /init again to save this.",
      });
    transcript.add("briefing", {
      text: `[Crossfoot] ${outcomeOf(result, { label: "saving that as memory", edits, notes: [], isLast: false }).text}`,
    });
    return undefined;
  };
