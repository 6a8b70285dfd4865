import { raceSignal } from "race-signal";
import { counted } from "../../base/wording.ts";
import type { Examination } from "../../checks/examiner.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import type { Model } from "../../model/model.ts";
import { readTargets } from "../../workbook/commit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { RoundEntry } from "../entries.ts";
import { Halt } from "../halt.ts";
import { parseReview } from "../review.ts";
import type { Role } from "../role.ts";
import type { Agent, Run } from "../run.ts";
import { runSubagent } from "../subagent.ts";
import { describeExamination, describeRequest, reviewerBrief } from "./briefs.ts";
import { look, type Screenshots, takeScreenshots } from "./look.ts";
import { describeReplaced } from "./replaced.ts";
import { sectionsOf } from "./sections.ts";
import type { RoundRecord } from "./verdict.ts";
import type { NetChange } from "./work.ts";

const REVIEWER_TURNS = 12;
/** A fix made on seeing the screenshots is looked at again, this many times in all. */
const LOOKS = 2;

export interface Verification {
  readonly run: Run;
  readonly agent: Agent;
  /** With the playbook already in its prompt. */
  readonly reviewer: { readonly role: Role; readonly model: Model };
  readonly turnLimit: number;
  /** Only the evaluation sets this. */
  readonly skipped?: boolean;
}

interface Checked {
  readonly now: Snapshot;
  readonly change: NetChange;
  readonly sections: readonly Area[];
  readonly examination: Examination;
  readonly screenshots: Screenshots;
}

async function calculateIfManual(run: Run): Promise<string | undefined> {
  const { workbook, gate, signal } = run;
  if ((await workbook.read({ fresh: true, signal })).calculation.mode !== "manual") return undefined;
  const { status } = await gate.proposeCalculation(run, "Verification");
  return status === "applied"
    ? undefined
    : "Calculation is manual and the workbook was not recalculated, so its values may be out of date.";
}

async function check(run: Run, entry: RoundEntry): Promise<Checked> {
  const { workbook, examiner, transcript, work, signal } = run;
  transcript.update(entry, { stage: "checking" });
  const stale = await calculateIfManual(run);
  const targets = await readTargets(workbook, work.inverse, signal);
  const change = work.netChange(targets);
  const sections = sectionsOf(targets, change);
  const now = await workbook.read({ formats: sections, signal });
  const { before, mismatches } = work;
  const changed = { after: now, before, inverse: change.inverse, written: change.written, sections, mismatches };
  const found = await raceSignal(examiner.examine(changed, { signal }), signal);
  const examination = { ...found, unverifiable: stale ?? found.unverifiable };
  transcript.update(entry, { sections: sections.map(formatArea), examination });
  const screenshots = await takeScreenshots(run, now, sections);
  transcript.update(entry, { pictures: screenshots.pictures });
  return { now, change, sections, examination, screenshots };
}

/** Checks in code and by eye until the agent stops changing things. The findings returned are always of the final state. */
async function checkAndLook(
  run: Run,
  agent: Agent,
  entry: RoundEntry,
): Promise<Checked & Pick<RoundRecord, "checked" | "notChecked">> {
  const { work } = run;
  for (let looks = 0; ; looks++) {
    const state = await check(run, entry);
    const { pictures, notChecked } = state.screenshots;
    if (looks === LOOKS)
      return {
        ...state,
        checked: [],
        notChecked: [...notChecked, "The last fixes were screenshotted, but no model looked at them."],
      };
    const writes = work.writes;
    run.transcript.update(entry, { stage: "looking" });
    const saw = await look(run, agent, state.now, state.screenshots, describeExamination(state.examination));
    if (work.writes > writes) continue;
    if (!saw)
      return {
        ...state,
        checked: [],
        notChecked: [
          ...notChecked,
          `${agent.model.id} has no vision, so it read the displayed text in place of the screenshots.`,
        ],
      };
    return {
      ...state,
      notChecked,
      checked: pictures.length > 0 ? [`${counted(pictures.length, "screenshot")}, read by ${agent.model.id}.`] : [],
    };
  }
}

/** Steps 2 to 4 of the pass: code's checks, the screenshots, and a Reviewer who has none of the agent's reasoning. */
export async function runRound(verification: Verification, entry: RoundEntry): Promise<RoundRecord> {
  const { run, agent, reviewer } = verification;
  const { transcript, work } = run;
  const { change, sections, examination, checked, notChecked } = await checkAndLook(run, agent, entry);
  transcript.update(entry, { stage: "reviewing" });
  const brief = reviewerBrief(describeRequest(transcript.entries.get(), run.id), change, sections, examination);
  const task = [brief, ...describeReplaced(work.before, change.inverse)].join("\n\n");
  const report = await runSubagent(run, { ...reviewer, task, maxTurns: REVIEWER_TURNS, parent: entry.id });
  run.signal.throwIfAborted();
  if (report.error instanceof Halt) run.checkSpending();
  const review = report.ending === "failed" ? undefined : parseReview(report.text);
  if (!review) {
    const doubt =
      report.ending === "failed" ? `The Reviewer failed. ${report.text}` : "The Reviewer gave no valid report.";
    return { examination, checked, notChecked, doubt };
  }
  transcript.update(entry, { review });
  const rushed =
    report.ending === "out-of-turns"
      ? [`The Reviewer ran out of turns, so its review may be incomplete. ${review.suggestions.join(" ")}`.trim()]
      : [];
  const reviewed = `An independent review, by ${reviewer.model.id}.`;
  return {
    examination,
    review,
    reviewedBy: reviewer.model.id,
    checked: [...checked, reviewed],
    notChecked: [...notChecked, ...rushed, ...review.notChecked.map((text) => `By the Reviewer: ${text}`)],
  };
}
